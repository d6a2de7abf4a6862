"""Compares what a classifier shows with the right scores, one for each row and class.

Scores are log-probabilities up to a shift that the classes of a row share, so only their differences count.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats, Ints, Mask
from mlconform.numerics.budgets import Precision
from mlconform.oracles.materiality import MATERIAL, TIGHT_SCORE, largest, off_by, score_limit
from mlconform.vocabulary.findings import Finding, Malformed, equal, within

Record = dict[str, Any]

ROW_FIELDS = ("probabilities", "log_probabilities", "scores", "labels")
_LARGEST_EXPONENT = 50


def log_sum_of_rows(table: Floats) -> Floats:
    top = table.max(axis=1, keepdims=True)
    return top + np.log(np.exp(table - top).sum(axis=1, keepdims=True))


def log_probabilities_of(scores: Floats) -> Floats:
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - log_sum_of_rows(shifted)


def probabilities_of(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def check_shapes(fit: Record, rows: int, classes: int) -> None:
    for name in ROW_FIELDS:
        wanted = (rows,) if name == "labels" else (rows, classes)
        if name in fit and fit[name].shape != wanted:
            raise Malformed(f"the field {name} should have shape {wanted}, and has shape {fit[name].shape}")


def on_rows(fit: Record, rows: Mask) -> Record:
    return {name: fit[name][rows] for name in ROW_FIELDS if name in fit}


def _at(table: Floats, columns: Ints) -> Floats:
    return np.take_along_axis(table, columns[:, None], axis=1)


def _sizes(table: Floats) -> Floats:
    return np.where(np.isfinite(table), np.abs(table), 0.0)


@dataclass(frozen=True)
class ClassScores:
    """`doubt` bounds the error that a right answer may have in each score. A score may be minus infinity."""

    scores: Floats
    doubt: Floats
    precision: Precision

    @cached_property
    def _logs(self) -> Floats:
        return log_probabilities_of(self.scores)

    @cached_property
    def _best(self) -> Ints:
        return self.scores.argmax(axis=1)

    @cached_property
    def _log_doubt(self) -> Floats:
        """Errors of at most d_k move the logarithm of the sum by at most ln(sum of p_k exp(d_k))."""
        sizes = 1 + _sizes(self.scores) + _sizes(_at(self.scores, self._best))
        doubt = self.doubt + self.precision.rounding(sizes, self.scores.shape[1])
        return doubt + log_sum_of_rows(self._logs + doubt)

    @cached_property
    def probability_doubt(self) -> Floats:
        own = np.exp(np.minimum(self._logs + self._log_doubt, _LARGEST_EXPONENT)) - np.exp(self._logs)
        # What the best class gains, the others lose.
        is_best = np.arange(own.shape[1]) == self._best[:, None]
        others = np.where(is_best, 0, own).sum(axis=1, keepdims=True)
        rounding = self.precision.rounding(1 + _sizes(_at(self.scores, self._best)), own.shape[1])
        return np.where(is_best, np.minimum(own, others), own) + rounding

    def _differences(self, got: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the answer's scores and the right ones, less the best class's, and the budget."""
        doubt = self.doubt + self.precision.rounding(1 + _sizes(got) + _sizes(self.scores))
        right = self.scores - _at(self.scores, self._best)
        return got - _at(got, self._best), right, doubt + _at(doubt, self._best)

    def labels(self, got: Ints, what: str = "labels") -> Finding:
        """Any class passes whose score may be the largest."""
        doubt = self.doubt + self.precision.rounding(1 + _sizes(self.scores))
        named = np.clip(got, 0, self.scores.shape[1] - 1)
        may_win = _at(self.scores + doubt, named)[:, 0] >= (self.scores - doubt).max(axis=1)
        return equal(got, np.where(may_win, named, self._best), what)

    def compare(self, fit: Record, source: str = "") -> Iterator[Finding]:
        """Yield a finding for each table of numbers that the answer shows."""
        if "probabilities" in fit:
            expected = np.exp(self._logs)
            yield within(fit["probabilities"], expected, self.probability_doubt, f"probabilities{source}")
        if "log_probabilities" in fit:
            yield within(fit["log_probabilities"], self._logs, self._log_doubt, f"log-probabilities{source}")
        if "scores" in fit:
            yield within(*self._differences(fit["scores"]), f"scores, less that of the best class{source}")

    def material_error(self, fit: Record, *, with_scores: bool = True) -> Finding | None:
        """Measure the error by the probabilities that each field stands for, and by the scores."""
        right, doubt = np.exp(self._logs), self.probability_doubt

        def off(got: Floats, expected: Floats, limit: float, doubt: Floats, noun: str) -> Finding | None:
            row = np.nan_to_num(np.abs(got - expected) / (limit + doubt), nan=np.inf).max(axis=1).argmax()
            return off_by(
                got[row], expected[row], limit, doubt[row], f"the {noun} of class {{}} in row {row}"
            )

        implied = [fit["probabilities"]] if "probabilities" in fit else []
        implied += [np.exp(fit["log_probabilities"])] if "log_probabilities" in fit else []
        implied += [np.exp(log_probabilities_of(fit["scores"]))] if "scores" in fit else []
        findings = [off(got, right, MATERIAL, doubt, "probability") for got in implied]
        if "scores" in fit and with_scores:
            got, expected, budget = self._differences(fit["scores"])
            limit, possible = score_limit(expected, 1.0, TIGHT_SCORE), np.isfinite(expected)
            got, expected = np.where(possible, got, 0), np.where(possible, expected, 0)
            findings.append(off(got, expected, limit, budget, "score, less the best one,"))
        if "labels" in fit:
            # A wrong label needs its probability raised, and the best one lowered, until the two meet.
            named = np.arange(right.shape[1]) == fit["labels"][:, None]
            nearest = np.where(named, (right + right.max(axis=1, keepdims=True)) / 2, right)
            nearest[~named.any(axis=1)] = np.nan
            noun = "probability, at the nearest that the label allows,"
            findings.append(off(nearest, right, MATERIAL, doubt + _at(doubt, self._best), noun))
        return largest(findings)
