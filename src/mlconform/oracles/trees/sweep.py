"""Certifies a tree on many rows: each column is sorted once, and then swept once for each level."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats, Ints, Mask
from mlconform.numerics.rows import Rows, spans
from mlconform.oracles.trees.growth import Growth
from mlconform.oracles.trees.nodes import NodeCertificate
from mlconform.oracles.trees.structure import Tree

_CELLS_AT_ONCE = 1 << 15
# The sorted rows and the ranks of so many cells take 70 MB. With more, a few columns are swept at a time.
_MOST_CELLS = 6_000_000
# scikit-learn never cuts between values that are closer than this. That is excused if the column is wide.
_RESOLUTION, _OF_THE_RANGE = 1e-7, 1e-5
# Running sums lose the digits of a side that is lighter than this share of all the rows.
_LIGHTEST = 1e-9


class Columns:
    """The features as a model sees them. With `cuts`, only those thresholds of each column are candidates."""

    def __init__(self, rows: Rows, dtype: Any, side: str, cuts: Sequence[Floats] | None = None) -> None:
        self.rows, self.side, self._dtype, self._cuts = rows, side, dtype, cuts
        self._kept: dict[tuple[int, ...], tuple[Any, Any]] = {}
        self._is_small = rows.count * rows.width <= _MOST_CELLS

    @cached_property
    def matrix(self) -> Floats:
        return np.vstack([self.rows[some].astype(self._dtype) for some in self.rows.blocks()])

    def leaves(self, tree: Tree) -> Ints:
        if self._is_small:
            parts = (self.matrix[some] for some in spans(self.rows.count, _CELLS_AT_ONCE))
        else:
            parts = (self.rows[some].astype(self._dtype) for some in self.rows.blocks())
        return np.concatenate([tree.leaves(part, self.side) for part in parts])

    def _ranked(self, at: int) -> tuple[Any, Any]:
        x = np.ascontiguousarray(self.matrix[:, at] if self._is_small else self.rows.column(at), self._dtype)
        order, ranks = np.argsort(x).astype(np.int32), np.zeros(len(x), dtype=np.int32)
        if self._cuts is not None:
            ranks[:] = np.searchsorted(self._cuts[at], x, "left" if self.side == "left" else "right")
            return order, ranks
        x = x[order]
        gap = min(_RESOLUTION, _OF_THE_RANGE * float(x[-1] - x[0]))
        ranks[order[1:]] = np.cumsum(x[1:] > x[:-1] + self._dtype(gap), dtype=np.int32)
        return order, ranks

    def groups(self) -> list[range]:
        width = self.rows.width
        at_once = width if self._is_small else max(_MOST_CELLS // 2 // self.rows.count, 1)
        return [range(width)[some] for some in spans(width, at_once)]

    def sorted(self, group: range) -> tuple[Any, Any]:
        """Return [column, place] the rows in rising order, and [column, row] ranks that no cut can part."""
        if tuple(group) not in self._kept:
            self._kept.clear()
            found = np.empty((2, len(group), self.rows.count), dtype=np.int32)
            for place, at in enumerate(group):
                found[0, place], found[1, place] = self._ranked(at)
            self._kept[tuple(group)] = found[0], found[1]
        return self._kept[tuple(group)]


@dataclass(frozen=True, eq=False)
class Sweep:
    """A growth's gains in their cheapest form: score(weight, sums) of each side, less that of the node.

    `weights` is None if all are 1. A cut counts only if each side weighs `least` or more, which may differ by
    node.
    """

    weights: Floats | None
    amounts: Sequence[Floats]
    score: Callable[[Floats, list[Floats]], Floats]
    least: Callable[["SweptNodes"], Any] = lambda nodes: 0.0
    # Whether a row of weight 0 counts towards the limits on rows.
    counts_weightless: bool = False


def squares(weight: Floats, sums: list[Floats]) -> Floats:
    total = sums[0] * sums[0]
    for more in sums[1:]:
        total += more * more
    return total / weight


def information(weight: Floats, sums: list[Floats]) -> Floats:
    return sum(counts * np.log2(np.maximum(counts / weight, 1e-300)) for counts in sums)  # type: ignore[return-value]


def sweep_of(growth: Growth, criterion: str, least: float = 0.0) -> Sweep:
    """Describe a growth of class shares or of means."""
    table = growth.statistics
    weights = table[0] if criterion == "squared" else table.sum(axis=0)
    given = None if (weights == 1).all() else weights
    if criterion == "gini" and len(table) == 2:
        # With two classes, the Gini impurity is twice the variance of the label.
        return Sweep(given, [table[1] * np.sqrt(2)], squares, lambda nodes: least)
    amounts = list(table[1:] if criterion == "squared" else table)
    return Sweep(given, amounts, information if criterion == "entropy" else squares, lambda nodes: least)


class SweptNodes(NodeCertificate):
    """The same certificate, in memory that grows with the rows and not with the depth."""

    def __init__(self, tree: Tree, growth: Growth, columns: Columns, sweep: Sweep, leaves: Ints) -> None:
        self.tree, self.growth, self._columns, self._sweep, self.leaves = tree, growth, columns, sweep, leaves
        # Called for each level of each group of columns.
        self.tick: Callable[[int, int], None] = lambda done, total: None
        inner = tree.order[tree.feature[tree.order] >= 0]
        self.levels = np.split(inner, np.flatnonzero(np.diff(tree.depth[inner])) + 1)
        self.present = growth.statistics.any(axis=0) | sweep.counts_weightless
        self._visited = self.totals(None) > 0
        self.sizes = self.totals(self.present).astype(np.int64)
        self.sums = np.array([self.totals(row) for row in growth.statistics])
        self.is_split = (self.sizes > 0) & (tree.feature >= 0)
        self.is_leaf = (self.sizes > 0) & (tree.feature < 0)

    def upwards(self, at_leaves: Any, combine: Any = np.add) -> Any:
        for level in self.levels[::-1]:
            at_leaves[level] = combine(at_leaves[self.tree.left[level]], at_leaves[self.tree.right[level]])
        return at_leaves

    def downwards(self, values: Any, combine: Any) -> Any:
        """Combine the value of each node with those of the nodes above it."""
        for level in self.levels:
            for children in (self.tree.left[level], self.tree.right[level]):
                values[children] = combine(values[children], values[level])
        return values

    def totals(self, values: Any) -> Floats:
        return self.upwards(np.bincount(self.leaves, values, len(self.tree.feature)))

    @cached_property
    def may_split(self) -> Mask:
        growth = self.growth
        may = self.sizes >= growth.min_split
        if growth.max_depth is not None:
            may &= self.tree.depth < growth.max_depth
        if growth.targets is not None:
            leaves, targets = self.leaves[self.present], growth.targets[self.present]
            one = np.zeros(len(may), dtype=targets.dtype)
            one[leaves] = targets
            may &= self.is_split | (np.bincount(leaves[targets != one[leaves]], minlength=len(may)) > 0)
        return may

    @cached_property
    @np.errstate(all="ignore")
    def best(self) -> Floats:
        tree, wanted = self.tree, (self.is_split | self.may_split) & (self.sizes > 1)
        best = np.full((len(wanted), self._columns.rows.width), -np.inf, dtype=float)
        depths, groups = range(int(tree.depth[wanted].max(initial=-1)) + 1), self._columns.groups()
        for number, group in enumerate(groups if len(depths) else []):
            rows, ranks = self._columns.sorted(group)
            rows = rows.copy()
            for depth in depths:
                self.tick(number * len(depths) + depth, len(groups) * len(depths))
                nodes = np.flatnonzero(wanted & (tree.depth == depth))
                level = _Level(self, self._sweep, nodes)
                for some in spans(len(group), max(_CELLS_AT_ONCE // level.total, 1)):
                    rows[some, : level.total] = grouped = level.grouped(rows[some].astype(np.intp))
                    columns = slice(group.start + some.start, group.start + some.stop)
                    best[nodes, columns] = level.best_gains(grouped, ranks[some])
                rows = rows[:, : level.total]
        return best


class _Level:
    """Some nodes of one depth, with their rows side by side. Arrays have one entry for each of those rows."""

    def __init__(self, certificate: SweptNodes, sweep: Sweep, nodes: Ints) -> None:
        self._sweep, sizes = sweep, certificate.sizes[nodes]
        self.total, self._starts = int(sizes.sum()), np.cumsum(sizes) - sizes
        # The place of each row's node, and one past the last for the other rows. Small keys sort by radix.
        places = np.full(len(certificate.sizes), len(nodes), dtype=np.min_scalar_type(len(nodes)))
        places[nodes] = np.arange(len(nodes))
        self._keys = certificate.downwards(places, np.minimum).take(certificate.leaves)
        self._keys[~certificate.present] = len(nodes)

        self._summed = [*sweep.amounts] + ([] if sweep.weights is None else [sweep.weights])
        self._wholes: list[Any] = [
            np.bincount(self._keys, each, len(nodes) + 1)[:-1] for each in self._summed
        ]
        self._wholes_by_row = [np.repeat(whole, sizes) for whole in self._wholes]
        weight: Any = 1.0 * sizes if sweep.weights is None else self._wholes[-1]
        self._own_scores = sweep.score(weight, self._wholes[: len(sweep.amounts)])

        on_left = np.arange(1.0, self.total + 1) - np.repeat(self._starts, sizes)
        self._counts = on_left, np.repeat(sizes, sizes) - on_left
        least = np.broadcast_to(sweep.least(certificate), certificate.sizes.shape)[nodes]
        self._least = np.repeat(np.maximum(least, _LIGHTEST * weight.sum()), sizes)
        fewest = np.maximum(certificate.growth.min_leaf, self._least if sweep.weights is None else 1)
        self._cramped = np.minimum(*self._counts) < fewest

    def grouped(self, rows: Ints) -> Ints:
        """Group each column's sorted rows by node, and drop those that reach none."""
        return _each_row(rows, np.argsort(self._keys.take(rows), axis=1, kind="stable")[:, : self.total])

    def best_gains(self, rows: Ints, ranks: Any) -> Floats:
        """Return [node, column], for the grouped rows of some columns."""
        left = []
        for values, whole in zip(self._summed, self._wholes):
            running = values.take(rows)
            # Each node's first row takes back the sum of the node before, so the sums start anew.
            running[:, self._starts[1:]] -= whole[:-1]
            left.append(np.cumsum(running, axis=1, out=running))
        right = [whole - part for whole, part in zip(self._wholes_by_row, left)]
        closed, levels = np.tile(self._cramped, (len(rows), 1)), _each_row(ranks, rows)
        closed[:, :-1] |= levels[:, 1:] == levels[:, :-1]
        weights: Any = self._counts
        if self._sweep.weights is not None:
            weights = left.pop(), right.pop()
            closed |= np.minimum(*weights) < self._least
        gains = self._sweep.score(weights[0], left)
        gains += self._sweep.score(weights[1], right)
        np.putmask(gains, closed, -np.inf)
        return (np.maximum.reduceat(gains, self._starts, axis=1) - self._own_scores).T


def _each_row(table: Any, places: Ints) -> Any:
    """The same as take_along_axis, at several times its speed."""
    return table.take(places + table.shape[1] * np.arange(len(table))[:, None] if len(table) > 1 else places)
