"""A perceptron may end at any separator, so it is held to what all of them share."""

import math
from typing import Any

import numpy as np

from mlconform.chapters.linear_classifiers.perceptron_families import EASY_BOUND, enough_steps, perceptron
from mlconform.numerics.arrays import Floats
from mlconform.oracles.materiality import score_limit
from mlconform.oracles.perceptron import mistake_bound, signed_rows
from mlconform.vocabulary.findings import Finding, Malformed, at_most, equal, first_failure, holds, within
from mlconform.vocabulary.inputs import queries_of
from mlconform.vocabulary.operation import Trial

# A random start is allowed this much in each coordinate, in units of the step size.
_START = 3


def _at_queries(trial: Trial, field: str) -> Any:
    count = len(queries_of(trial.inputs))
    if len(trial.output[field]) != count:
        raise Malformed(f"the field {field} should have one entry for each of {count} rows")
    return trial.output[field]


def _by_weights(trial: Trial, rows: Floats) -> tuple[Floats, Floats]:
    """Return the scores that the weights give, and their budgets."""
    weights, intercept = trial.output["weights"], trial.output.get("intercept", 0.0)
    terms = np.abs(rows) @ np.abs(weights) + abs(intercept)
    return rows @ weights + intercept, trial.precision.rounding(terms, len(weights))


def _sides(scores: Floats, budgets: Any, y: Any, what: str) -> Finding:
    """Rows on the boundary are right if one rule for the boundary suits them all."""
    findings = (
        equal(
            np.where(np.abs(scores) <= budgets, at_zero, np.where(np.isnan(scores), -1, scores > 0)), y, what
        )
        for at_zero in (0, 1)
    )
    return min(findings, key=lambda finding: finding.ratio)


def separation(trial: Trial) -> Finding | None:
    fit, X, y = trial.output, trial["X"], trial["y"]
    findings = []
    if np.array_equal(queries_of(trial.inputs)[: len(X)], X):
        if "labels" in fit:
            findings.append(
                equal(_at_queries(trial, "labels")[: len(X)], y, "the labels of the training rows")
            )
        if "scores" in fit:
            scores = _at_queries(trial, "scores")[: len(X)]
            budget = trial.precision.rounding(np.abs(scores).max())
            findings.append(_sides(scores, budget, y, "the sides of the training rows, by their scores"))
    if "weights" in fit:
        findings.append(_sides(*_by_weights(trial, X), y, "the sides of the training rows, by the weights"))
    return first_failure(findings)


def _separation_in_its_steps(trial: Trial) -> Finding | None:
    """A solver that was given too few steps may stop anywhere."""
    count, bound = trial.inputs.get("steps", trial.inputs.get("max_iterations")), mistake_bound(trial.inputs)
    if count is None:
        return (
            separation(trial)
            if bound <= EASY_BOUND or (trial.level == "robust" and bound < math.inf)
            else None
        )
    return separation(trial) if count >= enough_steps(len(trial["y"]), bound) else None


perceptron.check("separates")(_separation_in_its_steps)
perceptron.check("thin_margin", families=["offset"])(_separation_in_its_steps)
perceptron.check("defaults", families=["own_pace"])(_separation_in_its_steps)


@perceptron.check("consistent")
def consistent(trial: Trial) -> Finding | None:
    fit, findings = trial.output, []
    if "weights" in fit:
        scores, budgets = _by_weights(trial, queries_of(trial.inputs))
        if "scores" in fit:
            findings.append(
                within(_at_queries(trial, "scores"), scores, budgets, "scores, beside the weights")
            )
    elif "scores" in fit:
        scores = _at_queries(trial, "scores")
        budgets = trial.precision.rounding(np.abs(scores).max())
    else:
        return None
    if "labels" in fit:
        got = _at_queries(trial, "labels")
        expected = np.where(np.abs(scores) <= budgets, got == 1, scores > 0).astype(np.int64)
        findings.append(equal(got, expected, "labels, beside the signs of the scores"))
    return first_failure(findings)


@perceptron.check("mistake_bound")
def within_the_bound(trial: Trial) -> Finding | None:
    bound, rows = mistake_bound(trial.inputs), signed_rows(trial.inputs)
    if "mistakes" not in trial.output or bound == math.inf:
        return None
    start = _START * math.sqrt(rows.shape[1]) / min(trial.inputs.get("step_size", 1), 1)
    most = (math.sqrt(bound) + start / np.linalg.norm(rows, axis=1).max()) ** 2
    most *= len(rows) if trial.conventions["updates"] == "each_pass" else 1
    got = trial.output["mistakes"]
    if got < 0:
        return holds(False, "a count", got, "mistakes")
    return at_most(got, math.floor(most), 0, "mistakes")


perceptron.material_limit = score_limit
