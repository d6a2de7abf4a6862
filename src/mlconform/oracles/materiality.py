"""Whether an error is material: large enough to matter to someone who uses the answer.

A check asks whether rounding and a usual tolerance explain an error, so its budget grows with the difficulty
of the data. The limits here depend on the answer alone. A material error is a finding that fails them.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.numerics.budgets import PRECISIONS, VACUOUS
from mlconform.vocabulary.findings import Finding, first_failure, within
from mlconform.vocabulary.operation import Check, Operation, Trial

# Of a probability's range, or of the spread of predictions or scores.
MATERIAL = 0.01
# What a solver at a tight tolerance may leave in a score on the scale of a margin or of log-odds.
TIGHT_SCORE = 1e-4


def probability_limit(probabilities: Any) -> float:
    return MATERIAL


def score_limit(scores: Any, unit: float = 0.0, noise: float = 0.0) -> float:
    """Return 1% of the range, and at least the `noise` that a right answer may carry.

    Scores that are equal but for that noise get 1% of `unit`, or else of their size.
    """
    finite = np.ravel(scores)[np.isfinite(np.ravel(scores))]
    size, spread = (float(np.abs(finite).max()), float(np.ptp(finite))) if finite.size else (0.0, 0.0)
    varies = spread > noise + PRECISIONS["float64"].rounding(size)
    return max(MATERIAL * (spread if varies else unit or size or 1.0), noise)


def logarithm_limit(values: Any) -> float:
    """A logarithm that is off by 0.01 stands for a number that is off by 1%, however near 0 it is."""
    return max(score_limit(values), MATERIAL)


def metric_limit(values: Any) -> Floats:
    """A metric is wrong unless it is right to single precision."""
    return PRECISIONS["float32"].rounding(np.nan_to_num(np.abs(values), posinf=0.0))


def allowed(trial: Trial, budget: Any, limit: Callable[[Any], Any], values: Any = None) -> Any:
    """Return a check's budget, or `limit(values)` if that is more and only material errors count."""
    return np.maximum(budget, limit(values)) if trial.material_only else budget


def off_by(got: Floats, best: Floats, limit: float, doubt: Any, what: str) -> Finding | None:
    """Compare the entry that is furthest off. `doubt` bounds the error of `best` itself, and rounding.

    Return None if the doubt could hide an error of several times the limit.
    """
    if not len(best):
        return None
    budget = np.broadcast_to(limit + doubt, best.shape)
    at = int(np.nan_to_num(np.abs(got - best) / budget, nan=np.inf).argmax())
    finding = within(float(got[at]), float(best[at]), float(budget[at]), what.format(at))
    return None if finding.passed and not np.min(doubt) <= limit * VACUOUS / MATERIAL else finding


def largest(findings: Iterable[Finding | None]) -> Finding | None:
    """Return the first material error. Without one, every part must have been measured."""
    listed = list(findings)
    found = first_failure(listed)
    return None if found and found.passed and not all(listed) else found


def scores_implied(labels: Any, boundary: float = 0.0) -> tuple[Floats, Floats]:
    """Return the least and the greatest score that each label, 0 or 1, can stand for."""
    side = np.where(np.isin(labels, (0, 1)), boundary, np.nan)
    return np.where(labels == 0, -np.inf, side), np.where(labels == 1, np.inf, side)


def material_checks(operation: Operation, checks: Sequence[Check]) -> list[Check]:
    """Return checks that only a material error fails."""
    if measure := operation.measure:
        return [replace(checks[0], judge=lambda trial: measure(_material_only(trial)))]

    def relaxed(check: Check) -> Check:
        return replace(
            check, judge=lambda trial: _resized(operation, check.judge(trial.once(_material_only)))
        )

    return [relaxed(check) for check in checks]


def _material_only(trial: Trial) -> Trial:
    return Trial(trial.inputs, trial.output, trial.conventions, trial.level, material_only=True)


def _resized(operation: Operation, finding: Finding | None) -> Finding | None:
    if not finding or finding.passed:
        return finding
    if finding.budget is None:
        # A split or a vote is right or wrong. A bound on numbers adds nothing to the size of their error.
        return None if operation.material_limit else finding
    if not np.any(finding.budget):
        return finding
    budget = np.maximum(finding.budget, (operation.material_limit or metric_limit)(finding.expected))
    return within(finding.got, finding.expected, budget, finding.what).because(finding.cause)
