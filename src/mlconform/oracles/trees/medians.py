"""Trees under the absolute error, whose gains and leaves do not follow from sums."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats, Ints, Mask
from mlconform.numerics.budgets import Precision
from mlconform.oracles.medians import median_range
from mlconform.oracles.trees.growth import Growth
from mlconform.oracles.trees.nodes import NodeCertificate


def prefix_errors(ranks: Ints, values: Floats, s: Floats) -> Floats:
    """Return the least weighted absolute error of each prefix of `values[ranks]`, along the last axis.

    All the medians are found together, one bit of their rank at a time, as in a wavelet matrix. Each pass
    moves the entries whose bit is 0 to the front, so those that may still be a prefix's median stay in one
    run, from `start` to `end`. That takes n log n steps.
    """
    sums = np.stack([np.ones(s.shape), s, s * values[ranks]])
    _, weight, total = np.cumsum(sums, axis=-1)
    start, median = np.zeros((2, *ranks.shape), dtype=np.int64)
    end, below = start + np.arange(1, ranks.shape[-1] + 1), np.zeros(sums.shape)
    for bit in reversed(range((len(values) - 1).bit_length())):
        is_high = (ranks >> bit) & 1
        running = np.insert(np.cumsum(sums * (1 - is_high), axis=-1), 0, 0.0, axis=-1)
        before, after = (np.take_along_axis(running, place[None], axis=-1) for place in (start, end))
        goes_up = below[1] + (after[1] - before[1]) < weight / 2
        below += goes_up * (after - before)
        median += goes_up * 2**bit
        start, end = (
            np.where(goes_up, running[0, ..., -1:] + place - lows[0], lows[0]).astype(np.int64)
            for place, lows in ((start, before), (end, after))
        )
        order = np.argsort(is_high, axis=-1, kind="stable")
        ranks, sums = np.take_along_axis(ranks, order, -1), np.take_along_axis(sums, order[None], -1)
    errors: Floats = values.take(median, mode="clip") * (2 * below[1] - weight) + total - 2 * below[2]
    return errors


@dataclass(frozen=True, eq=False, kw_only=True)
class MedianGrowth(Growth):
    """The one statistic is the row's weight. A leaf's value is the range of its medians."""

    targets: Floats
    balance: float

    @cached_property
    def _ranked_targets(self) -> tuple[Floats, Ints]:
        values, ranks = np.unique(self.targets, return_inverse=True)
        return values - values[len(values) // 2], ranks

    def sweep(self, ranked: Ints, real: Mask) -> tuple[Floats, Floats]:
        values, ranks = self._ranked_targets
        both_ways = (
            np.stack([part, part[..., ::-1]]) for part in (ranks[ranked], self.statistics[0, ranked] * real)
        )
        left, right = -prefix_errors(next(both_ways), values, next(both_ways))
        return left, right[..., ::-1]

    def leaf(self, rows: Ints) -> Floats:
        return median_range(self.targets[rows], self.statistics[0, rows], self.balance)

    def error(self, rows: Ints) -> float:
        y, s = self.targets[rows], self.statistics[0, rows]
        return float(s @ np.abs(y - median_range(y, s)[0]))


def absolute(X: Floats, y: Floats, s: Floats, precision: Precision, **limits: Any) -> MedianGrowth:
    weight, size = float(s.sum()), np.abs(y).max()
    return MedianGrowth(
        X,
        s[None],
        np.zeros_like,
        np.zeros_like,
        gain_budget=precision.rounding(weight * size, len(y)),
        value_budget=precision.rounding(size, len(y)),
        targets=y,
        unit=weight,
        balance=precision.rounding(1.0, len(y)),
        **limits,
    )


class MedianNodeCertificate(NodeCertificate):
    growth: MedianGrowth

    def _scores(self) -> Floats:
        return np.array(
            [-self.growth.error(self.rows(n)) if size else 0.0 for n, size in enumerate(self.sizes)]
        )

    def right_values(self, leaves: Ints) -> Floats:
        low, high = np.transpose([self.growth.leaf(self.rows(leaf)) for leaf in leaves])
        return np.clip(np.nan_to_num(self.tree.value[leaves]), low, high)
