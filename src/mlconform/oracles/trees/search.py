"""Searches all the valid trees for one that gives the predictions of an answer.

The trees differ in how they break ties, and in where a threshold lies between two neighbouring values.
The children of a split are independent, so the search is over sets of rows, not over whole trees.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.trees.growth import Growth, OfSums, cut_gains

# Says whether the answer at some queries is that of a leaf with this value.
Fits = Callable[[Floats, Ints], bool]
# The queries that each child gets, and last those that no child takes.
Route = list[Ints]

_STEPS_FOR_A_ROW = 40
_LEAST_STEPS = 4000


class TooManyTrees(Exception):
    """The search was given up, so the case cannot be judged."""


@dataclass(frozen=True, eq=False)
class Node:
    value: Floats
    leaf_cost: float
    may_stop: bool
    splits: list["Split"]


@dataclass(frozen=True, eq=False)
class Split(ABC):
    feature: int
    gain: float
    parts: list[Ints]

    @abstractmethod
    def routes(self, X: Floats, at: Floats, queries: Ints) -> Iterator[Route]:
        """Yield each way in which the split may send on the rows `queries` of `at`, the likeliest first."""


class _Cut(Split):
    def routes(self, X: Floats, at: Floats, queries: Ints) -> Iterator[Route]:
        low, high = X[self.parts[0], self.feature].max(), X[self.parts[1], self.feature].min()
        x = at[queries, self.feature]
        inside = sorted(set(x[(low < x) & (x < high)].tolist()))
        usual = [max([low, *(value for value in inside if value <= low / 2 + high / 2)]), low, *inside[::-1]]
        for last in dict.fromkeys(usual):
            yield [queries[x <= last], queries[x > last], queries[:0]]


def best_cuts(growth: Growth, rows: Ints) -> list[Split]:
    """Return the threshold splits that tie for the best gain."""
    x, gains = (array[:, 0] for array in cut_gains(growth, rows[None], np.array([len(rows)])))
    cuts: list[Split] = []
    for feature, place in zip(*np.nonzero(np.isfinite(gains) & (gains >= gains.max() - growth.gain_budget))):
        goes_left = growth.X[rows, feature] <= x[feature, place]
        cuts.append(_Cut(feature, gains[feature, place], [rows[goes_left], rows[~goes_left]]))
    return cuts


@dataclass(frozen=True)
class Pruning:
    """A leaf costs `price` and the `loss` of its rows, in the units of the gain."""

    loss: OfSums
    price: float


class ValidTrees:
    """Every greedy tree for one problem. With `pruning`, every cheapest subtree of such a tree."""

    def __init__(
        self,
        growth: Growth,
        zero_gain: str,
        best_splits: Callable[[Growth, Ints], list[Split]] = best_cuts,
        pruning: Pruning | None = None,
    ) -> None:
        self.growth, self._zero_gain, self._best_splits, self._pruning = (
            growth,
            zero_gain,
            best_splits,
            pruning,
        )
        self.root = np.flatnonzero(growth.statistics.any(axis=0))
        self._nodes: dict[tuple[bytes, int], Node] = {}
        self._dearest: dict[Node, tuple[float, Split | None]] = {}
        self._steps = _LEAST_STEPS + _STEPS_FOR_A_ROW * len(self.root)

    def step(self) -> None:
        self._steps -= 1
        if self._steps < 0:
            raise TooManyTrees

    def node(self, rows: Ints, depth: int) -> Node:
        """Return what the rules allow at a node with these rows."""
        limit = self.growth.max_depth
        # Rows and features bound the depth of a subtree, so any more room than that is all the same.
        enough = len(rows) + self.growth.X.shape[1]
        room = enough if limit is None else int(min(limit - depth, enough))
        key = rows.tobytes(), room
        if key not in self._nodes:
            self.step()
            self._nodes[key] = self._examine(rows, room)
        return self._nodes[key]

    def _examine(self, rows: Ints, room: int) -> Node:
        growth, pruning = self.growth, self._pruning
        sums = growth.statistics[:, rows].sum(axis=1)
        cost = float(pruning.loss(sums)) + pruning.price if pruning else 0.0
        pure = growth.targets is not None and (growth.targets[rows] == growth.targets[rows[0]]).all()
        # Two leaves cost twice the price at least.
        cheap = pruning and cost < 2 * pruning.price - growth.gain_budget
        stopped = pure or cheap or room <= 0 or len(rows) < growth.min_split
        splits = [] if stopped else self._best_splits(growth, rows)
        best, least = max((split.gain for split in splits), default=-math.inf), growth.least_gain(sums)
        may_stop = bool(best <= least + growth.gain_budget)
        if splits and may_stop and not least and self._zero_gain == "split":
            may_stop = False
        elif best < least - growth.gain_budget or (best <= growth.gain_budget and self._zero_gain == "stop"):
            splits = []
        return Node(growth.leaf(rows), cost, may_stop, splits)

    def dearest(self, rows: Ints, depth: int) -> tuple[float, Split | None]:
        """Return the most that a pruned tree on these rows can cost, and its first split if it has one."""
        node = self.node(rows, depth)
        if not self._pruning:
            return 0.0, None if node.may_stop else node.splits[0]
        if node not in self._dearest:
            found: tuple[float, Split | None] = (node.leaf_cost, None) if node.may_stop else (-math.inf, None)
            for split in node.splits:
                if found[0] == node.leaf_cost:
                    break
                cost = sum(self.dearest(part, depth + 1)[0] for part in split.parts)
                if cost >= node.leaf_cost - self.growth.gain_budget:
                    found = node.leaf_cost, None
                elif cost > found[0]:
                    found = cost, split
            self._dearest[node] = found
        return self._dearest[node]

    def values(self, at: Floats, fits: Fits) -> Floats:
        """Return a valid tree's values at the rows of `at`: one that fits the answer, if any does."""
        return _Search(self, at, fits, self._pruning is not None).values()


class _Search:
    def __init__(self, trees: ValidTrees, at: Floats, fits: Fits, pruned: bool) -> None:
        self._trees, self._at, self._fits, self._pruned = trees, at, fits, pruned
        self._found: dict[tuple[Node, bytes], tuple[float, tuple[Split, Route] | None]] = {}

    def _cheapest(self, rows: Ints, depth: int, queries: Ints) -> tuple[float, tuple[Split, Route] | None]:
        """Return the least cost of a subtree that fits, or infinity, and its first split if it has one."""
        node = self._trees.node(rows, depth)
        key = node, queries.tobytes()
        if key not in self._found:
            self._trees.step()
            as_leaf = self._trees.dearest(rows, depth)[1] is None and self._fits(node.value, queries)
            self._found[key] = node.leaf_cost if as_leaf else math.inf, None
            for split, route in self._options(node, queries):
                if self._found[key][0] == 0:
                    break
                cost = self._cost(node, depth, split, route)
                if cost < self._found[key][0] and cost <= node.leaf_cost + self._trees.growth.gain_budget:
                    self._found[key] = cost, (split, route)
        return self._found[key]

    def _options(self, node: Node, queries: Ints) -> Iterator[tuple[Split, Route]]:
        for split in node.splits:
            for route in split.routes(self._trees.growth.X, self._at, queries):
                yield split, route

    def _cost(self, node: Node, depth: int, split: Split, route: Route) -> float:
        cost = 0.0 if not len(route[-1]) or self._fits(node.value, route[-1]) else math.inf
        for part, queries in zip(split.parts, route):
            if cost < math.inf:
                cost += self._cheapest(part, depth + 1, queries)[0]
        return cost

    def values(self) -> Floats:
        trees, everything = self._trees, np.arange(len(self._at))
        # Fitting parts of different pruned trees need not make a valid one, so those are never mixed.
        follow = self._cheapest(trees.root, 0, everything)[0] < math.inf or not self._pruned
        values = np.empty((len(self._at), *trees.node(trees.root, 0).value.shape))
        waiting = [(trees.root, 0, everything)]
        for rows, depth, queries in waiting:
            values[queries] = trees.node(rows, depth).value
            cost, chosen = self._cheapest(rows, depth, queries) if follow else (math.inf, None)
            if cost == math.inf and (split := trees.dearest(rows, depth)[1]):
                chosen = split, next(split.routes(trees.growth.X, self._at, queries))
            if chosen:
                waiting += [
                    (part, depth + 1, sent) for part, sent in zip(chosen[0].parts, chosen[1]) if len(sent)
                ]
        return values
