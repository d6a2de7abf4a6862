"""The driver of a plain fit: it reads each field of the operation's record that the model shows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..calling.models import Estimator, Model
from ..introspection import REQUIRED
from ..values import numpy


def _is_amount(value: Any) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool) and value >= 0


def with_more_iterations(estimator: Estimator, inputs: Mapping[str, Any]) -> dict[str, Any]:
    values, own_cap = dict(inputs), estimator.value("max_iterations")
    if "max_iterations" in values and _is_amount(own_cap):
        values["max_iterations"] += own_cap
    return values


def with_care(estimator: Estimator, inputs: Mapping[str, Any]) -> dict[str, Any]:
    """Ask an iterative solver for more care, and never for less than it takes by itself."""
    values, own_tolerance = with_more_iterations(estimator, inputs), estimator.value("tolerance")
    if "tolerance" in values and _is_amount(own_tolerance):
        values["tolerance"] = min(own_tolerance, values["tolerance"])
    return values


def takes_one_argument(estimator: Estimator, method: str) -> bool:
    return sum(parameter.default is REQUIRED for parameter in estimator.parameters_of(method).values()) == 1


def derives_from_sklearn(own: Any) -> bool:
    models = (base for base in type(own).__mro__[:-1] if hasattr(base, "predict"))
    return any(base.__module__.split(".")[0] == "sklearn" for base in models)


def rows_to_predict(inputs: Mapping[str, Any]) -> Any:
    return inputs.get("queries", inputs["X"])


def holds_fractions(values: Any) -> bool:
    array = numpy().asarray(values)
    return array.dtype.kind == "f" and bool((array % 1).any())


def answers(model: Model, rows: Any, fields: Any) -> dict[str, Any]:
    """Ask the methods that give these fields. `labels` is another word for the predictions."""
    methods = {
        "scores": model.scores,
        "probabilities": model.probabilities,
        "predictions": model.predictions,
        "labels": model.predictions,
    }
    record = {field: ask(rows) for field, ask in methods.items() if field in fields}
    return {field: value for field, value in record.items() if value is not None}


def fit_and_read(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    fields, X = estimator.signature["fields"], inputs["X"]
    model = estimator.fit(with_care(estimator, inputs))
    record = model.coefficients(X.shape[1]) if "weights" in fields else {}
    if "fitted" in fields:
        record["fitted"] = model.predictions(X)
    # The weights say all about the training rows, and the cases with queries test the methods.
    if "queries" in inputs or not record:
        record.update(answers(model, rows_to_predict(inputs), fields))
    return record
