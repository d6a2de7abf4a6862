"""Softmax regression."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..calling.models import Estimator
from ..errors import Untaken
from ._fitting import answers, rows_to_predict, with_care
from ._registry import driver
from .generalised_linear import _takes_infinite_c


def _declarations(estimator: Estimator) -> dict[str, str]:
    if estimator.value("solver") == "liblinear":
        return {"penalized_intercept": "yes", "multiclass": "one_against_rest"}
    return {"multiclass": "one_against_rest"} if estimator.value("multi_class") == "ovr" else {}


def _coefficients(model: Any, classes: int, columns: int) -> dict[str, Any]:
    """Read the tables that have scikit-learn's names, and its shapes too."""
    weights, intercept = getattr(model, "coef_", ()), getattr(model, "intercept_", ())
    rows = (classes, 1) if classes == 2 else (classes,)
    if any(np.shape(weights) == (count, columns) and np.size(intercept) == count for count in rows):
        return {} if intercept is None else {"weights": weights, "intercept": intercept}
    return {}


@driver(sets={"random_state": "=0", "l1_ratio": "l1_ratio"}, declarations=_declarations)
def softmax_regression(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    through_c = "1/penalty" in estimator.binding.all_sources()
    if through_c and not inputs["penalty"] and not _takes_infinite_c(estimator):
        raise Untaken("it does not take an infinite C, so it has no unpenalised fit")
    values = {**inputs, "l1_ratio": 0.0} if estimator.value("l1_ratio") else inputs
    model, y = estimator.fit(with_care(estimator, values)), inputs["y"]
    record = answers(model, rows_to_predict(inputs), estimator.signature["fields"])
    classes = y.shape[1] if y.ndim == 2 else len(np.unique(y))
    # Some classes return a row of probabilities, or a one-hot row, from `predict`.
    if np.shape(record.get("labels", ()))[1:] == (classes,):
        table = np.asarray(record.pop("labels"))
        if np.isin(table, (0, 1)).all():
            record["labels"] = table.argmax(axis=1)
        else:
            record.setdefault("probabilities", table)
    return {**_coefficients(model.own, classes, inputs["X"].shape[1]), **record}
