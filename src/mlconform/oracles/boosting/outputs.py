"""Holds the labels, scores and probabilities of one answer to each other. That needs no ensemble."""

import numpy as np

from mlconform.numerics.arrays import Floats, Ints, Mask
from mlconform.numerics.budgets import PRECISIONS
from mlconform.oracles.boosting.ensembles import answers
from mlconform.oracles.materiality import allowed, probability_limit
from mlconform.vocabulary.findings import Finding, Malformed, first_failure, holds, within
from mlconform.vocabulary.operation import Trial


def is_signed(trial: Trial) -> bool:
    return bool(trial.conventions.get("labels", "zero_one") != "zero_one" and trial["y"].max() == 1)


def as_classes(trial: Trial, labels: Floats) -> Ints:
    """Read labels as the implementation writes them. What is no class becomes -1."""
    classes = (labels + 1) / 2 if is_signed(trial) else labels
    return np.where(np.isin(classes, np.arange(trial["y"].max() + 1)), classes, -1).astype(np.int64)


def as_written(trial: Trial, classes: Ints) -> Ints:
    return 2 * classes - 1 if is_signed(trial) else classes


def by_class(trial: Trial, kind: str) -> Floats | None:
    """Return the `scores` or the `probabilities` with a column for each class, if they are shown."""
    classes = int(trial["y"].max()) + 1
    if kind in trial.output and classes > 2:
        raise Malformed(f"the {kind} should have a column for each of the {classes} classes")
    if f"class_{kind}" in trial.output:
        table = answers(trial, f"class_{kind}")
        if table.shape[1] != classes:
            raise Malformed(f"the {kind} should have {classes} columns, and have {table.shape[1]}")
        return table
    if kind not in trial.output:
        return None
    values = answers(trial, kind)
    return np.column_stack([np.zeros(len(values)) if kind == "scores" else 1 - values, values])


def labels_among(trial: Trial, possible: Mask, what: str) -> Finding | None:
    """Judge that each prediction is a class that is `possible` [query, class], unless all of them are."""
    if "predictions" not in trial.output or possible.all():
        return None
    got = answers(trial, "predictions")
    chosen = as_classes(trial, got)[:, None] == np.arange(possible.shape[1])
    fits = (possible & chosen).any(axis=1) | possible.all(axis=1)
    return holds(fits.all(), np.where(fits, got, as_written(trial, possible.argmax(axis=1))), got, what)


def _may_lead(table: Floats, budget: Floats | float) -> Mask:
    return ~(table < table.max(axis=1, keepdims=True) - budget)


def probability_budget(trial: Trial) -> float:
    """Probabilities are often computed in single precision, whatever the fit was."""
    rounding = max(trial.precision.rounding(1.0), PRECISIONS["float32"].rounding(1.0))
    return float(allowed(trial, rounding * (trial["y"].max() + 1), probability_limit))


def probabilities_agree(trial: Trial, sum_to_one: bool = True) -> Finding | None:
    p = by_class(trial, "probabilities")
    if p is None:
        return None
    budget, scores = probability_budget(trial), by_class(trial, "scores")
    findings = [
        within(p, np.clip(np.nan_to_num(p), 0, 1), budget, "the probabilities"),
        within(p.sum(axis=1), np.ones(len(p)), budget, "the sums of the probabilities")
        if sum_to_one
        else None,
        labels_among(trial, _may_lead(p, budget), "the labels, against the largest probabilities"),
    ]
    if scores is not None:
        at_the_top = np.take_along_axis(p, scores.argmax(axis=1)[:, None], axis=1)[:, 0]
        what = "the probability of the class with the largest score"
        findings.append(within(at_the_top, p.max(axis=1), budget, what))
    return first_failure(findings)


def scores_agree(trial: Trial) -> Finding | None:
    scores = by_class(trial, "scores")
    if scores is None:
        return None
    budget = probability_budget(trial) * max(np.abs(scores[np.isfinite(scores)]).max(initial=0.0), 1.0)
    return labels_among(trial, _may_lead(scores, budget), "the labels, against the largest scores")


def unless_contradicted(found: Finding | None, *agreements: Finding | None) -> Finding | None:
    """Outputs that agree with each other say nothing of the fit, so alone they earn no pass."""
    return first_failure([found, *(one for one in agreements if one and not one.passed)])
