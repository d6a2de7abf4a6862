"""Logistic, softmax and Poisson regression."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from ..calling.models import Estimator
from ..errors import Untaken
from ._fitting import answers, derives_from_sklearn, fit_and_read, holds_fractions, rows_to_predict, with_care
from ._registry import driver

_SETS = {"random_state": "=0", "l1_ratio": "l1_ratio"}


def _logistic_variants(estimator: Estimator) -> dict[str, str]:
    return {"penalized_intercept": "yes"} if estimator.value("solver") == "liblinear" else {}


@functools.lru_cache(maxsize=None)
def _takes_infinite_c(estimator: Estimator) -> bool:
    """A class that multiplies its loss by C is right, and has no unpenalised fit. Find out once."""
    if estimator.value("solver") == "liblinear":
        return False
    X, y = np.repeat([[-1.0], [1.0]], 4, axis=0), np.array([0, 0, 0, 1, 0, 1, 1, 1])
    try:
        record = fit_and_read(estimator, {"X": X, "y": y, "queries": X, "penalty": 0.0})
        shown = [np.squeeze(record[name]) for name in ("scores", "probabilities", "labels") if name in record]
        return all(np.isfinite(value).all() and np.any(value[0] != value[-1]) for value in shown)
    except Exception:
        return False


def _with_ridge_penalty(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    through_c = "1/penalty" in estimator.binding.all_sources()
    if through_c and not inputs["penalty"] and not _takes_infinite_c(estimator):
        raise Untaken("it does not take an infinite C, so it has no unpenalised fit")
    # New versions of scikit-learn choose the kind of penalty with this, and old ones refuse any value.
    return {**inputs, "l1_ratio": 0.0} if estimator.value("l1_ratio") else inputs


@driver(sets=_SETS, declarations=_logistic_variants)
def logistic_regression(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    record = fit_and_read(estimator, _with_ridge_penalty(estimator, inputs))
    # Some classes return probabilities from `predict`.
    if "probabilities" not in record and holds_fractions(record.get("labels")):
        record["probabilities"] = record.pop("labels")
    return record


def _softmax_variants(estimator: Estimator) -> dict[str, str]:
    if estimator.value("solver") == "liblinear":
        return {"penalized_intercept": "yes", "multiclass": "one_against_rest"}
    return {"multiclass": "one_against_rest"} if estimator.value("multi_class") == "ovr" else {}


def _class_coefficients(model: Any, classes: int, columns: int) -> dict[str, Any]:
    """Read the tables that have scikit-learn's names, and its shapes too."""
    weights, intercept = getattr(model, "coef_", ()), getattr(model, "intercept_", ())
    rows = (classes, 1) if classes == 2 else (classes,)
    if any(np.shape(weights) == (count, columns) and np.size(intercept) == count for count in rows):
        return {} if intercept is None else {"weights": weights, "intercept": intercept}
    return {}


@driver(sets=_SETS, declarations=_softmax_variants)
def softmax_regression(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    model, y = estimator.fit(with_care(estimator, _with_ridge_penalty(estimator, inputs))), inputs["y"]
    record = answers(model, rows_to_predict(inputs), estimator.signature["fields"])
    classes = y.shape[1] if y.ndim == 2 else len(np.unique(y))
    # Some classes return a row of probabilities, or a one-hot row, from `predict`.
    if np.shape(record.get("labels", ()))[1:] == (classes,):
        table = np.asarray(record.pop("labels"))
        if np.isin(table, (0, 1)).all():
            record["labels"] = table.argmax(axis=1)
        else:
            record.setdefault("probabilities", table)
    if derives_from_sklearn(model.own) and hasattr(model.own, "predict_log_proba"):
        record["log_probabilities"] = model.own.predict_log_proba(rows_to_predict(inputs))
    return {**_class_coefficients(model.own, classes, inputs["X"].shape[1]), **record}


driver("poisson_regression", sets={"alpha": "penalty/rows"})(fit_and_read)
