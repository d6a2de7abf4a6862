"""The oracle for AdaBoost: the valid stumps of a round, and the vote that they lead to."""

from dataclasses import dataclass, replace

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.numerics.budgets import PRECISIONS, Precision
from mlconform.oracles.boosting.ensembles import GUARD
from mlconform.oracles.trees.growth import CLASS_SCORES
from mlconform.vocabulary.inputs import queries_of, weights_of
from mlconform.vocabulary.operation import Inputs

# The votes of a stump's left and right side.
_SIDES = np.array([[1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0]])


@dataclass(frozen=True, eq=False)
class Vote:
    """An ensemble so far. A score of NaN is left open by the thresholds."""

    row_weights: Floats
    scores: Floats
    alphas: tuple[float, ...] = ()
    errors: tuple[float, ...] = ()
    budgets: tuple[float, ...] = ()
    ended: bool = False


class AdaBoost:
    def __init__(
        self, inputs: Inputs, stump: str = "error", precision: Precision = PRECISIONS["float64"]
    ) -> None:
        self.X, self.queries = inputs["X"], queries_of(inputs)
        self.signs = 2.0 * inputs["y"] - 1
        self._rate, self._stump, self._precision = inputs["learning_rate"], stump, precision
        s = weights_of(inputs, len(self.X))
        self.start = Vote(s / s.sum(), np.zeros(len(self.queries)))
        self._order = np.argsort(self.X.T, axis=1)
        x = np.take_along_axis(self.X.T, self._order, axis=1)
        self._features, self._places = np.nonzero(x[:, :-1] < x[:, 1:])
        self._low, self._high = x[self._features, self._places], x[self._features, self._places + 1]
        self._classes = np.stack([self.signs < 0, self.signs > 0])

    def _sides(self, vote: Vote) -> tuple[Floats, Floats]:
        """Return the weight [class, cut] on the left and on the right of each cut."""
        counts = (self._classes * vote.row_weights)[:, self._order]
        left, right = np.cumsum(counts, axis=2), np.cumsum(counts[..., ::-1], axis=2)[..., ::-1]
        return left[:, self._features, self._places], right[:, self._features, self._places + 1]

    def first_error(self) -> float:
        """Return the least error of a first stump that gives its two sides different classes."""
        left, right = self._sides(self.start)
        return float(np.minimum(left[0] + right[1], left[1] + right[0]).min())

    def budget(self, vote: Vote, error: float = 0.5) -> float:
        """Bound what rounding does to the errors, weights and ties of the next round."""
        unit = self._precision.rounding(1.0, len(self.X) + len(vote.alphas)) + GUARD
        return float((vote.budgets[-1] if vote.budgets else 0) + 2 * unit / (error * (1 - error)))

    @np.errstate(divide="ignore", invalid="ignore")
    def valid_stumps(self, vote: Vote) -> list[tuple[Floats, Floats]]:
        """Return the votes of each best stump, on the rows and on the queries."""
        left, right = self._sides(vote)
        tie = self.budget(vote)
        edges = _SIDES[:, :1] * (left[1] - left[0]), _SIDES[:, 1:] * (right[1] - right[0])
        if self._stump in CLASS_SCORES:
            purity = CLASS_SCORES[self._stump](left) + CLASS_SCORES[self._stump](right)
            valid = (purity >= purity.max() - tie) & (edges[0] >= -tie) & (edges[1] >= -tie)
        else:
            errors = (1 - edges[0] - edges[1])[: 2 if self._stump == "opposite_sides" else 4] / 2
            valid = errors <= errors.min() + tie

        stumps: dict[bytes, tuple[Floats, Floats]] = {}
        for kind, cut in zip(*np.nonzero(valid[:2])):
            (below, above), j = _SIDES[kind], self._features[cut]
            votes = np.where(self.X[:, j] <= self._low[cut], below, above)
            at = self.queries[:, j]
            asked = np.where(at <= self._low[cut], below, np.where(at >= self._high[cut], above, np.nan))
            # Stumps that agree on the rows lead to the same later rounds.
            earlier = stumps.get(votes.tobytes(), (votes, asked))[1]
            stumps[votes.tobytes()] = votes, np.where(earlier == asked, asked, np.nan)
        constants = _SIDES[2 + np.flatnonzero(valid[2:].any(axis=1)), 0]
        return [*stumps.values(), *map(self._constant, constants)]

    def _constant(self, sign: float) -> tuple[Floats, Floats]:
        # A threshold at either end of a column also makes a stump that is constant on the rows.
        inside = ((self.queries >= self.X.min(axis=0)) & (self.queries <= self.X.max(axis=0))).all(axis=1)
        return np.full(len(self.X), sign), np.where(inside, sign, np.nan)

    def error(self, vote: Vote, votes: Floats) -> float:
        return float(vote.row_weights[votes != self.signs].sum())

    def after(self, vote: Vote, votes: Floats, asked: Floats) -> Vote:
        """Add a member, which has both mistakes and right answers."""
        error = self.error(vote, votes)
        alpha = self._rate * float(np.log((1 - error) / error)) / 2
        s = vote.row_weights * np.exp(-alpha * votes * self.signs)
        budgets = (*vote.budgets, self.budget(vote, error))
        scores = vote.scores + alpha * asked
        return Vote(s / s.sum(), scores, (*vote.alphas, alpha), (*vote.errors, error), budgets)

    def is_chance(self, vote: Vote, votes: Floats) -> bool:
        return self.error(vote, votes) >= 0.5 - self.budget(vote)

    def successors(self, vote: Vote) -> list[Vote]:
        """Return the ensembles one round later. Those that have run out of useful stumps stay as they are."""
        if vote.ended:
            return [vote]
        stumps = self.valid_stumps(vote)
        useful = [self.after(vote, *stump) for stump in stumps if not self.is_chance(vote, stump[0])]
        return useful if len(useful) == len(stumps) else [replace(vote, ended=True), *useful]
