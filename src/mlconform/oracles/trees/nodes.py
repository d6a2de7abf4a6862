"""Certifies a tree that is shown, node by node, against the `Growth` that it should follow."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.trees.growth import Growth, best_gains
from mlconform.oracles.trees.structure import Tree
from mlconform.vocabulary.findings import PASSED, Finding, first_failure, holds, within


class NodeCertificate:
    """A tree with the rows that reach each node. Its arrays have one entry for each node."""

    def __init__(self, tree: Tree, growth: Growth, at_threshold: str) -> None:
        self.tree, self.growth = tree, growth
        rows, nodes = tree.visits(growth.X, at_threshold)
        count = len(tree.feature)
        self._visited = np.bincount(nodes, minlength=count) > 0
        present = growth.statistics.take(rows, axis=1).any(axis=0)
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
        scores = self._scores()
        return np.where(self.is_split, scores[self.tree.left] + scores[self.tree.right] - scores, 0.0)

    def _scores(self) -> Floats:
        return np.where(self.sizes > 0, self.growth.score(self.sums), 0.0)

    def right_values(self, leaves: Ints) -> Floats:
        return self.growth.value(self.sums[:, leaves])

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
        expected, got = self.right_values(leaves), self.tree.value[leaves]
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
        return first_failure(findings) or PASSED
