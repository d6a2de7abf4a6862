"""What a random tree is expected to say at a query, summed over every bootstrap sample and feature subset.

Where the spec leaves a choice, as at a tie, the lowest and the highest outcome are both kept. The bounds
therefore hold for every right implementation.
"""

import itertools
import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.trees.growth import CLASS_SCORES

MOST_SAMPLES = 25_000
MOST_POINTS = 6
MOST_COLUMNS = 8

# Calling more gains tied, or more samples unknown, only widens the bounds.
_TIE = 1e-4
_RARE = 1e-6

Rows = tuple[tuple[float, ...], ...]
# For each sample, a gain and the bounds [2, class, sample]: the least share, and minus the greatest.
Option = tuple[Floats, Floats]


@dataclass(frozen=True)
class Rules:
    criterion: str
    subset: int
    max_depth: int | None = None
    draws_more: bool = False
    hard: bool = False


def expected_shares(X: Floats, y: Ints, queries: Floats, rules: Rules) -> tuple[Floats, Floats] | None:
    """Return the least and the greatest expectation [query, class], or None if the case is too large."""
    rows, at = tuple(map(tuple, X.tolist())), tuple(map(tuple, queries.tolist()))
    cells = Counter(zip(rows, y.tolist()))
    samples = math.comb(len(y) + len(cells) - 1, len(y))
    if samples > MOST_SAMPLES or len({*rows, *at}) > MOST_POINTS or X.shape[1] > MOST_COLUMNS:
        return None
    return _expected(tuple(cells.items()), at, rules)


@np.errstate(divide="ignore", invalid="ignore")
def _expected(
    cells: tuple[tuple[tuple[tuple[float, ...], int], int], ...], queries: Rows, rules: Rules
) -> tuple[Floats, Floats]:
    points = sorted({*queries, *(row for (row, _), _ in cells)})
    drawn, chances = _samples(tuple(size for _, size in cells))
    counts = np.zeros((len(points), max(label for (_, label), _ in cells) + 1, len(chances)))
    for ((row, label), _), times in zip(cells, drawn):
        counts[points.index(row), label] = times
    trees = _RandomTrees(np.array(points), counts, rules)
    bounds = np.array([trees.bounds(tuple(range(len(points))), points.index(at), 0) for at in queries])
    low, negated = (bounds @ chances).transpose(1, 0, 2)
    return np.clip(low, 0, 1), np.clip(1 - chances.sum() - negated, 0, 1)


def _samples(sizes: tuple[int, ...]) -> tuple[Ints, Floats]:
    """Return how often each group of equal rows is drawn [group, sample], and each sample's probability."""
    rows, bars = sum(sizes), len(sizes) - 1
    places = np.array(list(itertools.combinations(range(rows + bars), bars)), dtype=np.int64)
    drawn = np.diff(places, axis=1, prepend=-1, append=rows + bars) - 1
    log_factorial = np.array([math.lgamma(count + 1) for count in range(rows + 1)])
    chances = np.exp(
        log_factorial[rows] - log_factorial[drawn].sum(axis=1) + drawn @ np.log(np.divide(sizes, rows))
    )
    return drawn[chances > _RARE].T, chances[chances > _RARE]


def _best(options: list[Option]) -> Option:
    gain = np.max([own for own, _ in options], axis=0)
    return gain, np.min([np.where(own >= gain - _TIE, bounds, np.inf) for own, bounds in options], axis=0)


class _RandomTrees:
    """The trees of all samples at once. A node is the points that reach it, drawn or not."""

    def __init__(self, points: Floats, counts: Floats, rules: Rules) -> None:
        self._counts, self._rules = counts, rules
        self._score = CLASS_SCORES[rules.criterion]
        self._columns, kinds = np.unique(points.T, axis=0, return_inverse=True)
        self._kinds = sorted(kinds.ravel().tolist())
        self._subsets = Counter(itertools.combinations(self._kinds, rules.subset))
        self._known: dict[tuple[tuple[int, ...], int, int], Floats] = {}

    def bounds(self, node: tuple[int, ...], query: int, depth: int) -> Floats:
        key = (node, query, 0 if self._rules.max_depth is None else depth)
        if key not in self._known:
            counts = self._counts[list(node)].sum(axis=0)
            leaf, mixed = self._leaf(counts), (counts > 0).sum(axis=0) > 1
            if depth != self._rules.max_depth and mixed.any():
                stay = (np.full(len(mixed), -np.inf), leaf)
                cuts = [_best([stay, *self._cuts(column, node, query, depth)]) for column in self._columns]
                leaf = np.where(mixed, self._over_subsets(cuts, leaf), leaf)
            self._known[key] = leaf
        return self._known[key]

    def _leaf(self, counts: Floats) -> Floats:
        if self._rules.hard:
            wins = (counts == counts.max(axis=0)).astype(float)
            return np.array([wins * (wins.sum(axis=0) == 1), -wins])
        shares = counts / np.maximum(counts.sum(axis=0), 1)
        return np.array([shares, -shares])

    def _cuts(self, column: Floats, node: tuple[int, ...], query: int, depth: int) -> list[Option]:
        """A point that was not drawn makes two cuts tie, so a threshold may fall on either side of it."""
        options = []
        for value in np.unique(column[list(node)])[:-1]:
            own = tuple(point for point in node if (column[point] <= value) == (column[query] <= value))
            near, whole = (self._counts[list(side)].sum(axis=0) for side in (own, node))
            gain = self._score(near) + self._score(whole - near) - self._score(whole)
            allowed = near.any(axis=0) & (whole - near).any(axis=0)
            options.append((np.where(allowed, gain, -np.inf), self.bounds(own, query, depth + 1)))
        return options

    def _over_subsets(self, cuts: list[Option], leaf: Floats) -> Floats:
        usable = np.array([gain > -np.inf for gain, _ in cuts])
        otherwise = leaf
        if self._rules.draws_more:
            found = [np.where(gain > _TIE, bounds, np.minimum(bounds, leaf)) for gain, bounds in cuts]
            otherwise = np.where(
                usable.any(axis=0), np.where(usable[:, None, None], found, np.inf).min(axis=0), leaf
            )
        outcomes, fullest = [], []
        for subset in self._subsets:
            gain, bounds = _best([cuts[kind] for kind in set(subset)])
            no_gain = np.where(gain > -np.inf, np.minimum(np.minimum(bounds, leaf), otherwise), otherwise)
            outcomes.append(np.where(gain > _TIE, bounds, no_gain))
            most = np.minimum(usable[self._kinds].sum(axis=0), len(subset))
            fullest.append(usable[list(subset)].sum(axis=0) == most)
        ways = np.array(list(self._subsets.values()))
        among_all = np.tensordot(ways / ways.sum(), outcomes, 1)
        if not self._rules.draws_more:
            return among_all
        # Drawing among the usable features only is the same as drawing a subset that has most of them.
        weights = ways[:, None] * fullest
        return np.minimum(
            among_all, (np.array(outcomes) * (weights / weights.sum(axis=0))[:, None, None]).sum(axis=0)
        )
