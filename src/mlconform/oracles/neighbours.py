"""Which rows must vote on each query, which may, and so which outcomes are valid."""

import itertools
import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats, Ints, Mask
from mlconform.vocabulary.operation import Trial

_PAIRS_AT_ONCE = 2**18
# Past this many ways to fill the open places, a mean is only held between the least and the greatest.
_MOST_WAYS = 1000
# It stands for a distance of 0. Its inverse square is finite, and outweighs any other row.
_TOUCHING = 1e-100
_PADDING, _GUARDED_PADDING = 1e-5, 1e-3

_WEIGHT_AT: dict[str, Callable[[Floats], Floats]] = {
    "inverse": lambda distance: 1 / distance,
    "inverse_square": lambda distance: 1 / distance**2,
    "shifted_inverse": lambda distance: 1 / (1 + distance),
}


def separations(X: Floats, queries: Floats, metric: str) -> Floats:
    """Return what orders the rows for each query: the squared Euclidean distance, or the Manhattan one."""
    size = np.square if metric == "euclidean" else np.abs
    total = np.zeros((len(queries), len(X)))
    for column, asked in zip(X.T, queries.T):
        total += size(asked[:, None] - column)
    return total


def _lengths(rows: Floats) -> Floats:
    return np.linalg.norm(rows, axis=1)


def is_weighted(trial: Trial) -> bool:
    return trial["voter_weights"] == "distance" or trial.conventions["weighting"] == "always"


class NeighboursCertificate:
    """Arrays have a row for each query, and a column for each training row that may vote on it.

    `rows` has the indices of those. Shorter lists are padded, and `may_vote` is false there.
    """

    def __init__(self, trial: Trial) -> None:
        self._trial, self.k = trial, trial["k"]
        self.squared = trial.conventions["metric"] == "euclidean"
        self._may_exceed_k = trial.conventions["level_rows"] == "all"
        counts, *found = map(np.concatenate, zip(*self._candidates()))
        self.may_vote = np.arange(counts.max()) < counts[:, None]
        self.rows, self.must_vote, self.separations, self.slack = map(self._padded, found)
        self.is_level = self.may_vote & ~self.must_vote
        self.has_level_rows = counts > self.k
        self.open_places = self.k - self.must_vote.sum(axis=1)

    def _candidates(self) -> Any:
        """Yield, for a few queries at a time, how many rows may vote and what is known of each."""
        trial, k = self._trial, self.k
        X, queries, centre = trial["X"], trial["queries"], trial["X"].mean(axis=0)
        lengths, centred = _lengths(X), _lengths(X - centre)
        step = max(_PAIRS_AT_ONCE // len(X), 1)
        for some in np.split(queries, range(step, len(queries), step)):
            apart = scale = separations(X, some, trial.conventions["metric"])
            if self.squared:
                scale = (_lengths(some - centre)[:, None] + centred) ** 2
                if trial.level == "core":
                    scale = np.maximum(scale, (_lengths(some)[:, None] + lengths) ** 2)
            slack = trial.precision.rounding(scale, X.shape[1])
            low, high = apart - slack, apart + slack
            must = high < (np.partition(low, k)[:, [k]] if k < len(X) else np.inf)
            may = low <= np.partition(high, k - 1)[:, [k - 1]]
            yield may.sum(axis=1), np.nonzero(may)[1], must[may], apart[may], slack[may]

    def _padded(self, values: Any) -> Any:
        table = np.zeros(self.may_vote.shape, values.dtype)
        table[self.may_vote] = values
        return table

    def _as_distance(self, separation: Floats) -> Floats:
        return np.sqrt(separation) if self.squared else separation

    @cached_property
    def nearest(self) -> Ints:
        """The columns of one valid set of neighbours, nearest first."""
        return np.argsort(np.where(self.may_vote, self.separations, np.inf), kind="stable")[:, : self.k]

    def of_nearest(self, table: Any) -> Any:
        return np.take_along_axis(table, self.nearest, axis=1)

    def marks(self, neighbours: Ints) -> Mask:
        """Mark the columns whose rows are listed."""
        apart = len(self._trial["X"]) * np.arange(len(neighbours))[:, None]
        return self.may_vote & np.isin(self.rows + apart, neighbours + apart)

    def with_voters(self, neighbours: Ints) -> "NeighboursCertificate":
        """Return the certificate under which the ties fall to these neighbours, which must be valid."""
        settled = NeighboursCertificate(self._trial)
        settled.must_vote = settled.may_vote = self.marks(neighbours)
        settled.is_level = np.zeros_like(self.is_level)
        settled.open_places = np.zeros_like(self.open_places)
        return settled

    def weights_at(self, distances: Floats) -> Floats:
        if not is_weighted(self._trial):
            return np.ones(distances.shape)
        return _WEIGHT_AT[self._trial.conventions["distance_weight"]](np.maximum(distances, _TOUCHING))

    @cached_property
    def weights(self) -> Floats:
        return self.weights_at(self._as_distance(self.separations))

    @cached_property
    def weight_bounds(self) -> tuple[Floats, Floats]:
        """The least and the greatest weight that rounding and padding can give each row."""
        trial, padding = self._trial, self._padding()
        farthest = self._as_distance(self.separations + self.slack)
        if trial.conventions["distance_weight"] == "inverse_square":
            farthest = np.sqrt((farthest + padding) ** 2 + padding)
        least = self.weights_at(farthest + padding)
        most = self.weights_at(self._as_distance(np.maximum(self.separations - self.slack, 0)))
        if not is_weighted(trial) or trial.conventions["distance_weight"] == "shifted_inverse":
            return least, most
        # Rows that equal the query weigh the same, wherever even the expansion is exact. Only ratios
        # matter, so their weight is held fixed and that of the others may fall to 0.
        eighths = 8 * trial["queries"]
        exact = ~(eighths % 1).any(axis=1) & (4 * trial.precision.eps * (eighths**2).sum(axis=1) < 1)
        equal = self.may_vote & (self.separations == 0) & exact[:, None]
        outweighed = equal.any(axis=1, keepdims=True) & ~equal
        return np.where(outweighed, 0, least), np.where(equal, least, most)

    def _padding(self) -> float:
        trial = self._trial
        if trial.conventions["guard"] == "yes":
            return _GUARDED_PADDING
        if trial.conventions["padding"] == "none":
            return 0.0
        return _PADDING * (1 if trial.level == "core" else min(1, np.ptp(trial["X"], axis=0).max()))

    @property
    def most_places(self) -> Ints:
        """How many of the level rows may vote."""
        return self.is_level.sum(axis=1) if self._may_exceed_k else self.open_places


class Votes:
    """The valid votes. Arrays have a row for each query and a column for each class that occurs."""

    def __init__(self, certificate: NeighboursCertificate, y: Ints) -> None:
        self._certificate = certificate
        self.classes, codes = np.unique(y, return_inverse=True)
        self._cells = codes[certificate.rows] + len(self.classes) * np.arange(len(certificate.rows))[:, None]
        least, most = certificate.weight_bounds
        level = certificate.is_level
        self._least, self._most = (self._by_class(bound * certificate.must_vote) for bound in (least, most))
        self._level_rows = self._by_class(level)
        # Level rows are equally far up to rounding, so only their number in each class matters.
        self._heaviest = (most * level).max(axis=1, keepdims=True)
        self._lightest = np.minimum(np.where(level, least, np.inf).min(axis=1, keepdims=True), self._heaviest)

    def _by_class(self, values: Any) -> Any:
        shape = len(self._cells), len(self.classes)
        return np.bincount(self._cells.ravel(), values.ravel(), math.prod(shape)).reshape(shape)

    def shares(self) -> Floats:
        """Return the shares under one valid set of neighbours."""
        certificate = self._certificate
        votes = np.zeros(certificate.rows.shape)
        np.put_along_axis(votes, certificate.nearest, certificate.of_nearest(certificate.weights), axis=1)
        return self._by_class(votes) / votes.sum(axis=1, keepdims=True)

    def can_win(self, predictions: Ints) -> Mask:
        """Say whether each prediction has the most votes in some valid set of neighbours.

        A class does best by taking every open place that it can. It then wins if no rival already has
        more, and the rivals can fill the other places without passing it.
        """
        certificate, own = self._certificate, predictions[:, None] == self.classes
        taken = np.minimum((self._level_rows * own).sum(axis=1), certificate.most_places)
        best = (self._most * own).sum(axis=1, keepdims=True) + taken[:, None] * self._heaviest
        lead = best - self._least
        with np.errstate(divide="ignore", invalid="ignore"):
            affordable = np.where(self._lightest > 0, np.floor(lead / self._lightest), np.inf)
        room = np.where(own, 0, np.minimum(affordable, self._level_rows)).sum(axis=1)
        return own.any(axis=1) & (lead >= 0).all(axis=1) & (taken + room >= certificate.open_places)

    def can_give(self, shares: Floats, budget: Any) -> Mask:
        """Say for each query whether some valid set of neighbours gives these shares."""
        fewest, most = self._certificate.open_places, self._certificate.most_places
        valid = np.zeros(len(shares), dtype=bool)
        for extra in range((most - fewest).max() + 1):
            valid |= self._can_give_with(shares, budget, np.minimum(fewest + extra, most)[:, None])
        return valid & (np.abs(shares.sum(axis=1) - 1) <= budget * len(self.classes))

    def _can_give_with(self, shares: Floats, budget: Any, places: Ints) -> Mask:
        """A share grows with the places that its class takes, so each class has a range of counts."""
        others_least, others_most = (_sum_of_others(votes) for votes in (self._least, self._most))
        fewest, most = np.full(shares.shape, np.inf), np.full(shares.shape, -np.inf)
        for taken in range(int(np.minimum(places, self._level_rows).max()) + 1):
            left = places - taken
            low, high = self._least + taken * self._lightest, self._most + taken * self._heaviest
            fits = (taken <= np.minimum(places, self._level_rows)) & (
                (low <= (shares + budget) * (low + others_most + left * self._heaviest))
                & (high >= (shares - budget) * (high + others_least + left * self._lightest))
            )
            fewest, most = np.where(fits, np.minimum(fewest, taken), fewest), np.where(fits, taken, most)
        return (fewest.sum(axis=1) <= places[:, 0]) & (places[:, 0] <= most.sum(axis=1))


def _sum_of_others(table: Floats) -> Floats:
    """Subtracting each entry from the total would lose the others beside a huge one."""
    before, after = (
        np.pad(np.cumsum(rows[:, :-1], axis=1), ((0, 0), (1, 0))) for rows in (table, table[:, ::-1])
    )
    return before + after[:, ::-1]


class Means:
    """The valid means of the neighbours' targets."""

    def __init__(self, certificate: NeighboursCertificate, y: Floats) -> None:
        self._certificate, self._targets = certificate, y[certificate.rows]
        self.largest_target = np.abs(self._targets * certificate.may_vote).max(axis=1)

    def means(self) -> Floats:
        """Return the means under one valid set of neighbours."""
        targets, weights = map(self._certificate.of_nearest, (self._targets, self._certificate.weights))
        return np.average(targets, axis=1, weights=weights)

    def can_give(self, means: Floats, budget: Floats) -> Mask:
        """Say for each query whether some valid set of neighbours has a mean within the budget of this.

        The mean is at most t exactly if the weighted residuals from t sum to at most 0.
        """
        certificate, (least, most) = self._certificate, self._certificate.weight_bounds
        over, under = self._targets - (means + budget)[:, None], (means - budget)[:, None] - self._targets
        pulls = np.array([np.minimum(least * residuals, most * residuals) for residuals in (over, under)])
        settled = np.where(certificate.must_vote, pulls, 0).sum(axis=2)
        valid = (settled <= 0).all(axis=0)
        fewest, most_places = certificate.open_places, certificate.most_places
        for query in np.flatnonzero(certificate.is_level.any(axis=1)):
            level = pulls[:, query, certificate.is_level[query]]
            places = range(fewest[query], most_places[query] + 1)
            valid[query] = any(_can_balance(settled[:, [query]], level, count) for count in places)
        return valid


def _can_balance(settled: Floats, level: Floats, count: int) -> bool:
    """Say whether some `count` of the level rows leave both sums at or below 0."""
    if math.comb(level.shape[1], count) > _MOST_WAYS:
        return bool((settled[:, 0] + np.sort(level)[:, :count].sum(axis=1) <= 0).all())
    ways = np.array(list(itertools.combinations(range(level.shape[1]), count)), dtype=np.int64)
    return bool((settled + level[:, ways].sum(axis=2) <= 0).all(axis=0).any())
