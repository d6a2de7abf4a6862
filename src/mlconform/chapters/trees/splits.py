"""The oracle for splits, and the judge of a whole tree, node by node.

Describe the problem as a `Growth` (`classification` and `regression` make the usual ones), then call
`Survey(tree, growth, at_threshold)` and ask it for findings. The chapter on trees derives the budgets.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlconform.chapters.common import Floats, Ints
from mlconform.chapters.trees.structure import Tree
from mlconform.numerics.budgets import Precision
from mlconform.vocabulary.findings import PASSED, Finding, holds, within, worst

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


def gini_score(counts: Floats) -> Floats:
    return -(counts * (1 - counts / counts.sum(axis=0))).sum(axis=0)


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
    x = np.where(real, growth.X.T[:, rows], np.inf)
    ranked = rows[np.arange(len(rows))[:, None], np.argsort(x, axis=2)]
    x.sort(axis=2)
    statistics = growth.statistics[:, ranked] * real
    # Each side is summed from its own end, so that no sum is a difference.
    left, right = np.cumsum(statistics, axis=3), np.cumsum(statistics[..., ::-1], axis=3)[..., ::-1]
    gains = growth.score(left[..., :-1]) + growth.score(right[..., 1:]) - growth.score(left[..., -1:])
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


def first_failure(*findings: Finding | None) -> Finding | None:
    """Return the first finding that fails, since later ones follow from it, or else the closest."""
    return next((finding for finding in findings if finding and not finding.passed), worst(*findings))


class Survey:
    """A tree with the rows that reach each node. Its arrays have one entry for each node."""

    def __init__(self, tree: Tree, growth: Growth, at_threshold: str) -> None:
        self.tree, self.growth = tree, growth
        rows, nodes = tree.visits(growth.X, at_threshold)
        count = len(tree.feature)
        self._visited = np.bincount(nodes, minlength=count) > 0
        present = growth.statistics[:, rows].any(axis=0)
        self._rows, self._nodes = rows[present], nodes[present]
        self.sizes = np.bincount(self._nodes, minlength=count)
        self._starts = np.cumsum(self.sizes) - self.sizes
        self.sums: Floats = np.array(
            [np.bincount(self._nodes, row[self._rows], count) for row in growth.statistics]
        )
        self.is_split = (self.sizes > 0) & (tree.feature >= 0)
        self.is_leaf = (self.sizes > 0) & (tree.feature < 0)

    def rows(self, node: int) -> Ints:
        return self._rows[self._starts[node] :][: self.sizes[node]]

    @cached_property
    def may_split(self) -> NDArray[np.bool_]:
        """Mark the nodes that are mixed, and that neither the depth nor the size stops."""
        growth = self.growth
        may = self.sizes >= growth.min_split
        if growth.max_depth is not None:
            may &= self.tree.depth < growth.max_depth
        if growth.targets is not None:
            differs = growth.targets[self._rows] != growth.targets[self._rows[self._starts[self._nodes]]]
            may &= np.bincount(self._nodes[differs], minlength=len(may)) > 0
        return may

    @cached_property
    def best(self) -> Floats:
        """The best gain [node, feature]. It is -inf where there is no cut, and at leaves that must stop."""
        return best_gains(
            self.growth, self._rows, self._starts, self.sizes * (self.is_split | self.may_split)
        )

    @cached_property
    @np.errstate(divide="ignore", invalid="ignore")
    def gains(self) -> Floats:
        """The gain of the split that each node makes, or 0."""
        scores = np.where(self.sizes > 0, self.growth.score(self.sums), 0.0)
        return np.where(self.is_split, scores[self.tree.left] + scores[self.tree.right] - scores, 0.0)

    def _to_beat(self, subset: int | None) -> Floats:
        """Return the least that the best of any `subset` features gains."""
        return np.sort(self.best, axis=1)[:, min(subset or self.best.shape[1], self.best.shape[1]) - 1]

    def _worst(self, excess: Floats, among: NDArray[np.bool_], say: Callable[[int], Finding]) -> Finding:
        """Return the largest excess over the gain's budget, or describe the first node that is over it."""
        ratios = np.where(among, excess, 0.0) / self.growth.gain_budget
        over = self.tree.order[~(ratios[self.tree.order] <= 1)]
        if not len(over):
            return Finding(max(float(ratios.max()), 0.0))
        ratio = float(ratios[over[0]])
        return replace(say(int(over[0])), ratio=ratio if ratio > 1 else np.inf)

    def best_splits(self, subset: int | None = None) -> Finding:
        """Judge that each split is the best one.

        With `subset`, it is the best on its own feature, and could win among that many features.
        """
        tree, unit = self.tree, self.growth.unit
        wanted = np.maximum(self._to_beat(subset), self.best[np.arange(len(self.best)), tree.feature])

        def say(node: int) -> Finding:
            what = f"the gain of splitting {tree.describe(node)} on x[{tree.feature[node]}]"
            return holds(False, wanted[node] / unit, self.gains[node] / unit, what)

        return self._worst(wanted - self.gains, self.is_split, say)

    def limits(self) -> Finding:
        """Judge that each split has rows on both sides, and keeps the limits on depth, size and gain."""
        tree, growth = self.tree, self.growth
        smaller = np.minimum(self.sizes[tree.left], self.sizes[tree.right])
        # Cutting off rows of weight zero is a split of zero gain.
        smaller = np.maximum(smaller, self._visited[tree.left] & self._visited[tree.right])
        deepest = np.inf if growth.max_depth is None else growth.max_depth
        fewest = growth.min_split if growth.min_split > 2 else 1
        for broken, expected, got, what in (
            (tree.depth >= deepest, f"at most {deepest}", tree.depth + 1, "the depth of the children of"),
            (smaller < growth.min_leaf, f"at least {growth.min_leaf}", smaller, "the rows on one side of"),
            (self.sizes < fewest, f"at least {fewest}", self.sizes, "the rows that are split at"),
        ):
            for node in np.flatnonzero(broken & self.is_split)[:1]:
                return holds(False, expected, int(got[node]), f"{what} {tree.describe(node)}")

        least = growth.least_gain(self.sums)

        def say(node: int) -> Finding:
            expected, got = f"at least {least[node] / growth.unit:.6g}", self.gains[node] / growth.unit
            return holds(False, expected, got, f"the gain at {tree.describe(node)}")

        return self._worst(least - self.gains, self.is_split, say)

    def complete(self, subset: int | None = None, zero_gain: bool = False) -> Finding:
        """Judge that no leaf has a useful split left: among some `subset` features, if that is given.

        With `zero_gain` and no limit on the gain, any split of a mixed node counts as useful.
        """
        growth, left = self.growth, self._to_beat(subset)
        excess: Floats = left - growth.least_gain(self.sums)
        if zero_gain and not growth.min_gain:
            excess = np.where(left > -np.inf, np.inf, 0.0)

        def say(node: int) -> Finding:
            expected = f"a split, which can gain {max(left[node], 0) / growth.unit:.6g}"
            return holds(False, expected, "a leaf", self.tree.describe(node))

        return self._worst(excess, self.is_leaf & self.may_split, say)

    def leaf_values(self) -> Finding:
        """Judge that each leaf holds the value of the rows that reach it."""
        leaves = np.flatnonzero(self.is_leaf)
        if not len(leaves):
            return PASSED
        expected, got = self.growth.value(self.sums[:, leaves]), self.tree.value[leaves]
        errors = np.nan_to_num(np.abs(got - expected), nan=np.inf).reshape(len(leaves), -1).max(axis=1)
        at = int(errors.argmax())
        what = (
            f"the value of {self.tree.describe(leaves[at])}" if errors[at] > self.growth.value_budget else ""
        )
        return within(got[at], expected[at], self.growth.value_budget, what)

    def everything(self, subset: int | None = None, zero_gain: bool = False) -> Finding:
        """Return the first of the four findings that fails, or else the closest."""
        findings = [
            self.limits(),
            self.best_splits(subset),
            self.complete(subset, zero_gain),
            self.leaf_values(),
        ]
        return first_failure(*findings) or PASSED
