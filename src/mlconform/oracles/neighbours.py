"""Which rows must vote on each query, which may, and so which outcomes are valid."""

from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.vocabulary.operation import Trial


def separations(X: Floats, queries: Floats, metric: str) -> Floats:
    """Return what orders the rows for each query: the squared Euclidean distance, or the Manhattan one."""
    differences = queries[:, None, :] - X
    return (differences**2 if metric == "euclidean" else np.abs(differences)).sum(axis=2)


def _expansion_terms(X: Floats, queries: Floats) -> Floats:
    return (np.linalg.norm(queries, axis=1)[:, None] + np.linalg.norm(X, axis=1)) ** 2


class NeighboursCertificate:
    """Arrays have one row for each query, and one column for each training row or each class."""

    def __init__(self, trial: Trial) -> None:
        X, queries, self.k = trial["X"], trial["queries"], trial["k"]
        self.squared = trial.conventions["metric"] == "euclidean"
        self._may_exceed_k = trial.conventions["level_rows"] == "all"
        self.separations = scale = separations(X, queries, trial.conventions["metric"])
        if self.squared:
            scale = _expansion_terms(X - X.mean(axis=0), queries - X.mean(axis=0))
            if trial.level == "core":
                scale = np.maximum(scale, _expansion_terms(X, queries))
        self.slack = trial.precision.rounding(scale, X.shape[1])

        low, high = self.separations - self.slack, self.separations + self.slack
        first_left_out = np.sort(low)[:, [self.k]] if self.k < len(X) else np.inf
        self.must_vote = high < first_left_out
        self.may_vote = low <= np.sort(high)[:, [self.k - 1]]
        self.has_level_rows = self.may_vote.sum(axis=1) > self.k

        self.classes = np.unique(trial["y"])
        membership = (trial["y"][:, None] == self.classes).astype(float)
        self.fewest_votes = (self.must_vote @ membership).astype(np.int64)
        self.most_votes = (self.may_vote @ membership).astype(np.int64)

    @property
    def turnouts(self) -> range:
        """The numbers of rows that may vote."""
        return range(self.k, (self.may_vote.sum(axis=1).max() if self._may_exceed_k else self.k) + 1)

    def winners(self) -> Any:
        """Mark each class that has the most votes in some valid set of neighbours.

        A class does best by taking every open place that it can. It then wins if no rival already has
        more, and the rivals can fill the other places without passing it.
        """
        best = self.most_votes
        if not self._may_exceed_k:
            open_places = self.k - self.fewest_votes.sum(axis=1, keepdims=True)
            best = np.minimum(best, self.fewest_votes + open_places)
        room = np.minimum(self.most_votes[:, None, :], best[:, :, None]).sum(axis=2)
        return (best >= self.fewest_votes.max(axis=1, keepdims=True)) & (room >= self.k)

    def valid_votes_near(self, shares: Floats, turnout: int) -> Ints:
        """Return the votes that the shares stand for where those are valid, and valid votes elsewhere."""
        votes = np.rint(np.nan_to_num(shares * turnout).clip(self.fewest_votes, self.most_votes))
        spare = self.most_votes - self.fewest_votes
        open_places = self.k - self.fewest_votes.sum(axis=1, keepdims=True)
        in_class_order = self.fewest_votes + (open_places - spare.cumsum(axis=1) + spare).clip(0, spare)
        return np.where(votes.sum(axis=1, keepdims=True) == turnout, votes.astype(np.int64), in_class_order)
