"""What a greedy tree is grown from, and the gain of every cut. The chapter on trees derives the budgets."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlconform.numerics.arrays import Floats, Ints, Mask
from mlconform.numerics.budgets import Precision

OfSums = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Growth:
    """What a greedy tree is grown from.

    `statistics[k, i]` is the k-th statistic of row i, with the row's weight multiplied in. `score` and
    `value` take them summed over many sets of rows, with k still on the first axis. A split gains
    score(left) + score(right) - score(node), and a score of -inf forbids a side. `min_gain` and
    `gain_budget` are in those units, and messages divide them by `unit`. A node whose `targets` are all
    equal need not be split. A row whose statistics are all zero counts as absent. With `node_weight`,
    `min_gain` shrinks with each node's share of the `unit`.
    """

    X: Floats
    statistics: Floats
    score: OfSums
    value: OfSums
    gain_budget: float
    value_budget: float
    targets: NDArray[Any] | None = None
    unit: float = 1.0
    max_depth: float | None = None
    min_leaf: int = 1
    min_split: int = 2
    min_gain: float = 0.0
    node_weight: OfSums | None = None

    def least_gain(self, sums: Floats) -> Floats:
        """Return what a split of each set must gain."""
        shares = self.node_weight(sums) / self.unit if self.node_weight else np.ones(sums.shape[1:])
        return self.min_gain * shares

    def sweep(self, ranked: Ints, real: Mask) -> tuple[Floats, Floats]:
        """Return the score of the `real` rows up to each place in `ranked`, and of those from it on."""
        statistics = self.statistics.take(ranked, axis=1)
        statistics *= real
        # Each side is summed from its own end, so that no sum is a difference.
        left, right = np.cumsum(statistics, axis=-1), np.cumsum(statistics[..., ::-1], axis=-1)[..., ::-1]
        return self.score(left), self.score(right)

    def leaf(self, rows: Ints) -> Floats:
        return self.value(self.statistics[:, rows].sum(axis=1))


def gini_score(counts: Floats) -> Floats:
    total = counts.sum(axis=0)
    return np.einsum("k...,k...->...", counts, counts - total) / total


def entropy_score(counts: Floats) -> Floats:
    return (counts * np.log2(np.where(counts > 0, counts / counts.sum(axis=0), 1))).sum(axis=0)


def squares_score(sums: Floats) -> Floats:
    return sums[1] * (sums[1] / sums[0])


CLASS_SCORES = {"gini": gini_score, "entropy": entropy_score}


def classification(
    X: Floats, y: Ints, s: Floats, criterion: str, precision: Precision, classes: int = 0, **limits: Any
) -> Growth:
    """Describe a tree of class shares. `limits` are the fields of `Growth` from `max_depth` on."""
    counts = np.eye(max(classes, y.max() + 1))[:, y] * s
    weight = float(s.sum())
    # The sweep may form W log2 W, and a count that should be 0 may be off by a rounding of W.
    logarithm = -np.log2(precision.eps) if criterion == "entropy" and (s % 1).any() else 0
    size = 1 + max(abs(np.log2(weight)), logarithm) if criterion == "entropy" else 1
    return Growth(
        X,
        counts,
        CLASS_SCORES[criterion],
        lambda sums: (sums / sums.sum(axis=0)).T,
        gain_budget=precision.rounding(weight * size, len(y)),
        value_budget=precision.rounding(1.0, len(y)),
        targets=y,
        unit=weight,
        **limits,
    )


def regression(
    X: Floats, y: Floats, s: Floats, precision: Precision, centred: bool = False, **limits: Any
) -> Growth:
    """Describe a tree of means. With `centred`, the budget is that of a route that centres y first."""
    centre, weight = np.average(y, weights=s), float(s.sum())
    size, spread = np.abs(y).max(), np.abs(y - centre).max()
    return Growth(
        X,
        np.stack([s, s * (y - centre)]),
        squares_score,
        lambda sums: centre + sums[1] / sums[0],
        gain_budget=precision.rounding(weight * size * (spread if centred else size), len(y)),
        value_budget=precision.rounding(size, len(y)),
        targets=y,
        unit=weight,
        **limits,
    )


@np.errstate(divide="ignore", invalid="ignore")
def cut_gains(growth: Growth, rows: Ints, sizes: Ints) -> tuple[Floats, Floats]:
    """Return the sorted values [feature, set, place], and the gain of a cut after each place but the last.

    Set k is the first `sizes[k]` entries of `rows[k]`. A cut that is not allowed gains -inf.
    """
    places = np.arange(rows.shape[1])
    real = places < sizes[:, None]
    x = np.where(real, growth.X.T.take(rows, axis=1), np.inf)
    ranked = rows[np.arange(len(rows))[:, None], np.argsort(x, axis=2)]
    x.sort(axis=2)
    left, right = growth.sweep(ranked, real)
    gains = left[..., :-1] + right[..., 1:] - left[..., -1:]
    roomy = np.minimum(places[1:], sizes[:, None] - places[1:]) >= growth.min_leaf
    return x, np.where(roomy & (x[..., :-1] < x[..., 1:]) & np.isfinite(gains), gains, -np.inf)


def best_gains(growth: Growth, rows: Ints, starts: Ints | None = None, sizes: Ints | None = None) -> Floats:
    """Return the best gain [set, feature], or -inf where a feature has no allowed cut.

    Set k is `sizes[k]` entries of `rows` from `starts[k]` on. By default, all of `rows` are one set.
    """
    if starts is None or sizes is None:
        starts, sizes = np.array([0]), np.array([len(rows)])
    best = np.full((len(sizes), growth.X.shape[1]), -np.inf)
    # Sets of a like size are padded to one width, and swept together.
    waiting = sizes > 1
    while waiting.any():
        width = sizes[waiting].max()
        batch = waiting & ((3 * sizes > width) | (width * waiting.sum() <= 256))
        padded = rows.take(starts[batch, None] + np.arange(width), mode="clip")
        best[batch] = cut_gains(growth, padded, sizes[batch])[1].max(axis=2).T
        waiting &= ~batch
    return best
