"""The oracle for AdaBoost: the valid stumps of a round, and the vote that they lead to."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mlconform.numerics.arrays import Floats, Ints, Mask
from mlconform.numerics.budgets import PRECISIONS, Precision
from mlconform.oracles.boosting.ensembles import GUARD
from mlconform.oracles.trees.growth import CLASS_SCORES
from mlconform.vocabulary.inputs import queries_of, weights_of
from mlconform.vocabulary.operation import Inputs


class Stump(NamedTuple):
    """The class that a member gives each row, and the classes [query, class] that it may give the queries."""

    rows: Ints
    asked: Mask


@dataclass(frozen=True, eq=False)
class Vote:
    """An ensemble so far. `on_rows` has the tallies [row, class].

    The thresholds leave each tally [query, class] somewhere from `low` to `high`.
    """

    row_weights: Floats
    on_rows: Floats
    low: Floats
    high: Floats
    alphas: tuple[float, ...] = ()
    errors: tuple[float, ...] = ()
    budgets: tuple[float, ...] = ()
    ended: bool = False
    earlier: "Vote | None" = None


class AdaBoost:
    """With `needs_half`, a member must get half the weight right however many classes there are."""

    def __init__(
        self,
        inputs: Inputs,
        stump: str = "error",
        precision: Precision = PRECISIONS["float64"],
        needs_half: bool = False,
        stops_when_right: bool = False,
    ) -> None:
        self.X, self.y, self.queries = inputs["X"], inputs["y"], queries_of(inputs)
        self.classes = np.arange(self.y.max() + 1)
        self.chance = 0.5 if needs_half else 1 - 1 / len(self.classes)
        self._rate, self._stump, self._precision = inputs["learning_rate"], stump, precision
        s, nothing = weights_of(inputs, len(self.X)), np.zeros((len(self.queries), len(self.classes)))
        self.start = Vote(s / s.sum(), np.zeros((len(s), len(self.classes))), nothing, nothing)
        self._stops_when_right = stops_when_right
        self._order = np.argsort(self.X.T, axis=1)
        x = np.take_along_axis(self.X.T, self._order, axis=1)
        self._features, self._places = np.nonzero(x[:, :-1] < x[:, 1:])
        self._low, self._high = x[self._features, self._places], x[self._features, self._places + 1]

    def _sides(self, vote: Vote) -> tuple[Floats, Floats]:
        """Return the weight [class, cut] on the left and on the right of each cut."""
        counts = ((self.y == self.classes[:, None]) * vote.row_weights)[:, self._order]
        left, right = np.cumsum(counts, axis=2), np.cumsum(counts[..., ::-1], axis=2)[..., ::-1]
        return left[:, self._features, self._places], right[:, self._features, self._places + 1]

    def first_error(self) -> float:
        """Return the least error of a first stump that gives its two sides different classes."""
        return float(1 - _most_right_with_two_classes(*self._sides(self.start)).max())

    def budget(self, vote: Vote, error: float = 0.5) -> float:
        """Bound what rounding does to the errors, weights and ties of the next round."""
        unit = self._precision.rounding(1.0, len(self.X) + len(vote.alphas)) + GUARD
        return float((vote.budgets[-1] if vote.budgets else 0) + 2 * unit / (error * (1 - error)))

    @np.errstate(divide="ignore", invalid="ignore")
    def best_cuts(self, vote: Vote) -> tuple[Ints, Mask]:
        """Return the cuts of the best stumps, and the pairs [left class, right class, cut] they allow."""
        (left, right), tie = self._sides(vote), self.budget(vote)
        if self._stump in CLASS_SCORES:
            merit = CLASS_SCORES[self._stump](left) + CLASS_SCORES[self._stump](right)
        elif self._stump == "opposite_sides":
            merit = _most_right_with_two_classes(left, right)
        else:
            merit = left.max(axis=0) + right.max(axis=0)
        cuts = np.flatnonzero(merit >= merit.max() - tie)
        left, right = left[:, None, cuts], right[:, cuts]
        if self._stump in CLASS_SCORES:
            return cuts, (left >= left.max(axis=0) - tie) & (right >= right.max(axis=0) - tie)
        allowed = (self.classes[:, None] != self.classes) | (self._stump == "error")
        return cuts, (left + right >= merit.max() - tie) & allowed[:, :, None]

    def valid_stumps(self, vote: Vote) -> list[Stump]:
        cuts, pairs = self.best_cuts(vote)
        constants = np.flatnonzero(pairs[self.classes, self.classes].any(axis=1))
        pairs[self.classes, self.classes] = False
        stumps: dict[bytes, Stump] = {}
        for below, above, which in zip(*np.nonzero(pairs)):
            stump = self._stump_at(cuts[which], below, above)
            # Stumps that agree on the rows lead to the same later rounds.
            earlier = stumps.get(stump.rows.tobytes(), stump)
            stumps[stump.rows.tobytes()] = Stump(stump.rows, stump.asked | earlier.asked)
        return [*stumps.values(), *map(self._constant, constants.tolist())]

    def allows(self, vote: Vote, labels: Ints) -> bool:
        """Say whether a valid stump gives the rows these classes, without listing all that tie."""
        (cuts, pairs), low, high = self.best_cuts(vote), labels.min(), labels.max()
        if low < 0 or low == high:
            return bool(low >= 0 and pairs[low, low].any())
        for below, above in ((low, high), (high, low)):
            own = cuts[pairs[below, above]]
            given = np.where(self.X[:, self._features[own]] <= self._low[own], below, above)
            if (given == labels[:, None]).all(axis=0).any():
                return True
        return False

    def _stump_at(self, cut: int, below: int, above: int) -> Stump:
        low, high, at = self._low[cut], self._high[cut], self.queries[:, self._features[cut], None]
        asked = ((at < high) & (self.classes == below)) | ((at > low) & (self.classes == above))
        return Stump(np.where(self.X[:, self._features[cut]] <= low, below, above), asked)

    def _constant(self, label: int) -> Stump:
        # A threshold at either end of a column also makes a stump that is constant on the rows.
        outside = ((self.queries < self.X.min(axis=0)) | (self.queries > self.X.max(axis=0))).any(axis=1)
        return Stump(np.full(len(self.X), label), outside[:, None] | (self.classes == label))

    def error(self, vote: Vote, labels: Ints) -> float:
        return float(vote.row_weights[labels != self.y].sum())

    def after(self, vote: Vote, stump: Stump, error: float | None = None) -> Vote:
        """Add a member, which has both mistakes and right answers."""
        error = self.error(vote, stump.rows) if error is None else error
        alpha = self._rate * float(np.log((1 - error) / error * self.chance / (1 - self.chance))) / 2
        s = vote.row_weights * np.exp(np.where(stump.rows == self.y, -alpha, alpha))
        surely = stump.asked & (stump.asked.sum(axis=1, keepdims=True) == 1)
        on_rows = vote.on_rows + alpha * (stump.rows[:, None] == self.classes)
        return Vote(
            s / s.sum(),
            on_rows,
            vote.low + alpha * surely,
            vote.high + alpha * stump.asked,
            (*vote.alphas, alpha),
            (*vote.errors, error),
            (*vote.budgets, self.budget(vote, error)),
            ended=self._stops_when_right and np.array_equal(on_rows.argmax(axis=1), self.y),
            earlier=vote,
        )

    def is_chance(self, vote: Vote, stump: Stump) -> bool:
        return self.error(vote, stump.rows) >= self.chance - self.budget(vote)

    def successors(self, vote: Vote) -> list[Vote]:
        """Return the ensembles one round later. Those that have run out of useful stumps stay as they are."""
        if vote.ended:
            return [vote]
        stumps = self.valid_stumps(vote)
        useful = [self.after(vote, stump) for stump in stumps if not self.is_chance(vote, stump)]
        return useful if len(useful) == len(stumps) else [replace(vote, ended=True), *useful]


def _most_right_with_two_classes(left: Floats, right: Floats) -> Floats:
    second, first = np.sort(right, axis=0)[-2:]
    return (left + np.where(right == first, second, first)).max(axis=0)
