"""Audits an answer that `judge` was given, if it has too many rows to be solved from scratch."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mlconform import UsageError
from mlconform.engine.audit import spec_fits
from mlconform.engine.audit.data import Given, Wording
from mlconform.engine.audit.report import AuditReport
from mlconform.engine.audit.running import audit_reading
from mlconform.engine.conventions import assignments
from mlconform.engine.report import WORST_FIRST
from mlconform.numerics.rows import Rows
from mlconform.targets.worker.fitted.reading import Reading
from mlconform.vocabulary.inputs import weights_of
from mlconform.vocabulary.operation import Conventions, Inputs

# A machine's dual is solved in time that is cubic in the rows. The other oracles are linear, but slow.
_MANY_FOR_A_MACHINE, _MANY = 1000, 10_000
_CHOICES = ("machines", "criterion", "at_threshold")


def is_large(operation: str, inputs: Inputs, conventions: Conventions, output: Mapping[str, Any]) -> bool:
    if (
        operation not in spec_fits.OPERATIONS
        or operation == "perceptron"
        or spec_fits.refusal(inputs, conventions)
    ):
        return False
    if ("tree" in operation and "tree" not in output) or (
        operation == "softmax_regression" and inputs["y"].max() < 2
    ):
        return False
    return len(inputs["y"]) > (_MANY_FOR_A_MACHINE if "C" in inputs else _MANY)


def _reading(operation: str, inputs: Inputs, conventions: Conventions, output: Mapping[str, Any]) -> Reading:
    X, y, classifies = inputs["X"], inputs["y"], operation in spec_fits.CLASSIFIERS
    total = float(weights_of(inputs, len(y)).sum())
    fit = spec_fits.fit_of(
        operation, inputs, conventions, output, Rows(X), 2.0 * y - 1 if classifies else 1.0, total
    )
    fit.name, fit.classes = "The answer", list(range(max(y.max() + 1, 2))) if classifies else None
    names = {"machine_scores": "scores", "predictions": "labels" if classifies else "predictions"}
    shown = ("scores", "machine_scores", "probabilities", "predictions", "labels")
    fit.shown = {names.get(name, name): output[name] for name in shown if name in output}
    fit.row_weights, fit.asked = inputs.get("sample_weight"), np.arange(len(y))
    if "queries" in inputs and fit.shown:
        # A query is a row that weighs nothing.
        count = len(inputs["queries"])
        fit.row_weights = np.append(weights_of(inputs, len(y)), np.zeros(count))
        fit.asked = np.arange(0 if "fitted" in output else len(y), len(y) + count)
        X, y = np.vstack([X, inputs["queries"]]), np.append(y, np.resize(y, count))
    if "fitted" in output and ("queries" in inputs or not fit.shown):
        fit.shown["predictions"] = np.append(output["fitted"], fit.shown.get("predictions", []))
    elif "fitted" in output:
        fit.shown["scores"] = output["fitted"]
    if not fit.shown:
        fit.asked = None
    return Reading(fit, X, y, None)


def audit_answer(
    operation: str,
    inputs: Inputs,
    conventions: Conventions,
    choices: Mapping[str, list[str]],
    output: Mapping[str, Any],
) -> AuditReport:
    """Return the report under the most favourable of the open choices."""
    matter = {name: choices[name] for name in _CHOICES if name in choices and name not in inputs}
    if inputs["y"].max() < 2:
        matter.pop("machines", None)
    reports, errors = [], []
    for chosen in assignments(conventions, matter):
        try:
            reports.append(audit_reading(_reading(operation, inputs, chosen, output), Given(), Wording()))
        except UsageError as error:
            errors.append(error)
        if reports and reports[-1].passed:
            break
    if not reports:
        raise errors[0]
    return max(reports, key=lambda report: WORST_FIRST.index(report.verdict))
