"""How far a model's predictions are from the certified ones, gathered block by block."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlconform.engine.audit.links import Link
from mlconform.numerics.arrays import Floats, Ints
from mlconform.numerics.budgets import VACUOUS
from mlconform.numerics.rows import Some
from mlconform.oracles.materiality import MATERIAL, TIGHT_SCORE, score_limit

# Near the infimum, a probability that is this close to 0 or 1 is on its way there.
_SATURATED = 1e-6


@dataclass
class Furthest:
    """The entry that differs most, and the range of the certified ones."""

    change: float = 0.0
    row: int = 0
    got: float = math.nan
    best: float = math.nan
    low: float = math.inf
    high: float = -math.inf

    def widen(self, best: Floats) -> None:
        self.low, self.high = min(self.low, float(best.min())), max(self.high, float(best.max()))

    def add(self, some: Some, got: Floats, best: Floats) -> None:
        self.widen(best)
        changes = np.abs(got - best)
        at = np.unravel_index(changes.argmax(), changes.shape)
        change = math.inf if np.isnan(changes[at]) else float(changes[at])
        if change > self.change or math.isnan(self.best):
            row = some.start + at[0] if isinstance(some, slice) else some[at[0]]
            self.change, self.row, self.got, self.best = change, int(row), float(got[at]), float(best[at])


class Changes:
    """`doubt` bounds the error of the certified scores. `unit` stands in for a spread of 0."""

    def __init__(
        self,
        link: Link,
        doubt: float = 0.0,
        unit: float = 1.0,
        scores_matter: bool = False,
        is_unbounded: bool = False,
    ) -> None:
        self.link, self._doubt, self._unit = link, doubt, unit
        self._scores_matter, self._is_unbounded = scores_matter and not is_unbounded, is_unbounded
        self.values, self.scores = Furthest(), Furthest()
        self.labels_changed = 0
        # A row whose label no scores within the limit can give.
        self.wrong_label: int | None = None

    def blank(self) -> "Changes":
        """Return one with the same limits, and no changes yet."""
        other = Changes(self.link, self._doubt, self._unit, self._scores_matter, self._is_unbounded)
        other.values, other.scores = (
            Furthest(low=old.low, high=old.high) for old in (self.values, self.scores)
        )
        return other

    def add(self, some: Some, got: Floats, best: Floats) -> None:
        """Compare the scores of some rows, and all that follows from them."""
        self.add_values(some, self.link.values(got), best)
        if self._scores_matter:
            self.scores.add(some, *(self.link.centred(z) for z in (got, best)))
        if self.link.sides is not None:
            self.labels_changed += int(np.count_nonzero(self.link.labels(got) != self.link.labels(best)))

    def add_values(self, some: Some, got: Floats, best_scores: Floats) -> None:
        best = self.link.values(best_scores)
        if got.shape[1] == 2 and best.shape[1] == 1:
            best = np.hstack([1 - best, best])
        if self._is_unbounded and self.link.quantity == "probability":
            # No finite weights are optimal, so a row that can be separated need only be on its own side.
            both = [np.hstack([1 - p, p]) if p.shape[1] == 1 else p for p in (got, best)]
            right = (both[1].max(axis=1) > 1 - _SATURATED) & (
                both[0].argmax(axis=1) == both[1].argmax(axis=1)
            )
            best = np.where((right & (np.ptp(both[0], axis=1) > 0))[:, None], got, best)
        self.values.add(some, got, best)

    def add_labels(self, rows: Ints, labels: Ints, best: Floats, slack: float | None = None) -> None:
        """By default a label may be that of any scores within the limit."""
        self.values.widen(self.link.values(best))
        if slack is None:
            slack = 4 * MATERIAL if self.link.quantity == "probability" else self.limit
        self.labels_changed = int(np.count_nonzero(~self.link.admits(labels, best, 0.0)))
        for at in np.flatnonzero(~self.link.admits(labels, best, slack + self._doubt))[:1]:
            self.wrong_label = int(rows[at])

    def _limit_of(self, found: Furthest, noise: float) -> float:
        return score_limit([found.low, found.high], self._unit, noise)

    @property
    def doubt(self) -> float:
        """The doubt of the predictions, which follows from that of the scores."""
        if self.link.quantity == "probability":
            return self._doubt / 2
        return self._doubt * (abs(self.values.high) if self.link.values is np.exp else 1)

    @property
    def limit(self) -> float:
        if self.link.quantity == "probability":
            return MATERIAL
        # A tight solver may leave this much in a margin or a logarithm.
        size = self.values.high if self.link.values is np.exp else self.link.quantity == "score"
        return self._limit_of(
            self.values, TIGHT_SCORE * size + 2 * self.doubt * (self.doubt < 1e-4 * self._unit)
        )

    @property
    def score_limit(self) -> float:
        return self._limit_of(self.scores, TIGHT_SCORE)

    @property
    def in_values(self) -> bool:
        return self.values.change > self.limit + self.doubt

    @property
    def in_scores(self) -> bool:
        return self._scores_matter and self.scores.change > self.score_limit + self._doubt

    @property
    def is_material(self) -> bool:
        return self.in_values or self.in_scores or self.wrong_label is not None

    @property
    def is_vacuous(self) -> bool:
        """Say whether the doubt could hide an error of several times the limit."""
        return not self.doubt <= self.limit * VACUOUS / MATERIAL


def points_of(link: Link, got: Floats, best: Floats) -> list[Any]:
    """Pair each row's certified prediction with the model's: of several, the one that differs most."""
    got, best = (got, best) if got.shape == best.shape else (got[:, -1:], best)
    tie_break = 1e-9 * best if link.quantity == "probability" else 0
    at = np.arange(len(got)), np.nan_to_num(np.abs(got - best) + tie_break).argmax(axis=1)
    return list(zip(best[at].tolist(), got[at].tolist()))
