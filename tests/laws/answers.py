"""Turns an implementation's answer into what a law speaks of: the spec's own variant, with its budget."""

import math

import hypothesis
import numpy as np
import pytest

from laws.ball import Ball
from laws.budgets import budget_of
from mlconform.document.spec import spec

# Variants that no law sees, since the inputs are encoded for them or the answer is converted here.
ABSORBED = {
    *("dtype", "input_form", "label_coding", "class_order", "clip"),
    *("log_base", "reduction", "matrix_rows", "predicted_labels", "labels"),
}
_NATS = {"2": math.log(2), "e": 1.0, "10": math.log(10)}


class Answer:
    """One answer. Whole numbers are exact and come as arrays, and any other number comes as a Ball."""

    def __init__(self, operation, inputs, conventions, output):
        self._operation, self._inputs, self._conventions = operation, inputs, conventions
        self._output = _completed(operation, inputs, output) if isinstance(output, dict) else output

    def __repr__(self):
        return repr(self._output)

    def result(self):
        returns = self._operation.signature.returns
        return self._read(returns, self._output) if returns else self

    def __getattr__(self, field):
        if field not in self._operation.signature.fields:
            raise AttributeError(field)
        if field not in self._output:
            pytest.skip(f"{self._operation.name} does not show {field}")
        return self._read(self._operation.signature.fields[field], self._output[field], field)

    def _read(self, slot, value, field=None):
        conventions = self._conventions
        if slot.element != "float":
            signed = conventions.get("predicted_labels", conventions.get("labels", "")).startswith("sign")
            return (value + 1) // 2 if signed else value
        budget = budget_of(self._operation, self._inputs, conventions, value, field)
        hypothesis.assume(budget is not None)
        # The law's own arithmetic, and the rounding of what it sends, get as much again.
        ball = Ball(value, 2 * np.asarray(budget)) / self._default_unit()
        return ball.T if conventions.get("matrix_rows") == "predicted" else ball

    def _default_unit(self):
        """Return what the declared variants multiply the spec's answer by."""
        conventions, factor = self._conventions, 1.0
        if "log_base" in conventions:
            default = spec().conventions_of[self._operation.name]["log_base"].default
            factor *= _NATS[default] / _NATS[conventions["log_base"]]
        if conventions.get("reduction", "").startswith("half"):
            factor /= 2
        if conventions.get("reduction", "").endswith("sum"):
            factor *= self._inputs.get("sample_weight", np.ones(len(self._inputs["y_true"]))).sum()
        return factor


def _completed(operation, inputs, record):
    """Add what a record implies for the training rows, so that a fit that shows only weights has laws."""
    chapter, implied = operation.signature.chapter, {}
    if "path" in record and len(record["path"]):
        implied["weights"] = record["path"][-1]
    if "transformed" in record and np.array_equal(inputs.get("queries"), inputs["X"]):
        implied["standardized"] = record["transformed"]
    if chapter in ("regression", "logistic_regression", "poisson_regression", "svm", "sparse"):
        scores = record.get("scores")
        if scores is None and "weights" in record:
            rows = (
                inputs["X"] if "X" in inputs else inputs["x"][:, None] ** np.arange(1, inputs["degree"] + 1)
            )
            scores = rows @ record["weights"] + record.get("intercept", 0.0)
        if scores is not None:
            implied = {
                "scores": scores,
                "fitted": scores,
                "probabilities": 1 / (1 + np.exp(-scores)),
                "predictions": np.exp(scores) if chapter == "poisson_regression" else scores,
            }
        if chapter in ("regression", "sparse") and "predictions" in record:
            implied["fitted"] = record["predictions"]
    if chapter == "boosting" and inputs.get("loss") == "squared" and "scores" in record:
        implied["predictions"] = record["scores"]
    return {name: value for name, value in implied.items() if name in operation.signature.fields} | record
