"""Logistic regression. `C` is the inverse of the penalty, as in scikit-learn."""

from __future__ import annotations

import functools
import math
from typing import Any

import numpy as np

from ..classes import Estimator, binding
from ..errors import Untaken
from ._iteration import HINTS, care, is_amount
from ._reading import linear_coefficients

_NEEDS = {"penalty": ["C", "penalty"], "fit_intercept": "fit_intercept", "sample_weight": "sample_weight"}
_METHODS = {"scores": "decision_function", "probabilities": "predict_proba", "labels": "predict"}


def _declarations(estimator: Estimator) -> dict[str, str]:
    return {"penalized_intercept": "yes"} if estimator.value("solver") == "liblinear" else {}


def _through_c(estimator: Estimator, penalty: float) -> dict[str, Any]:
    wanted: dict[str, Any] = {"C": 1 / penalty if penalty else math.inf}
    # Old versions of scikit-learn choose the kind of penalty with `penalty`, and new ones with `l1_ratio`.
    if estimator.value("penalty") != "deprecated":
        wanted["penalty"] = "l2"
    if estimator.value("l1_ratio"):
        wanted["l1_ratio"] = 0.0
    return wanted


@functools.lru_cache(maxsize=None)
def _takes_infinite_c(estimator: Estimator) -> bool:
    """A class that multiplies its loss by C is right, and has no unpenalised fit. Find out once."""
    if estimator.value("solver") == "liblinear":
        return False
    X, y = np.repeat([[-1.0], [1.0]], 4, axis=0), np.array([0, 0, 0, 1, 0, 1, 1, 1])
    try:
        record = _record(estimator.fit(X, y, **_through_c(estimator, 0), **care(estimator, None, None)), X, X)
        shown = [np.asarray(value, dtype=float) for name, value in record.items() if name in _METHODS]
        return all(np.isfinite(value).all() and np.any(value[0] != value[-1]) for value in shown)
    except Exception:
        return False


def _penalty(estimator: Estimator, penalty: float) -> dict[str, Any]:
    if estimator.names("C"):
        if not penalty and not _takes_infinite_c(estimator):
            raise Untaken("it does not take an infinite C, so it has no unpenalised fit")
        return _through_c(estimator, penalty)
    own = estimator.value("penalty")
    if is_amount(own) or estimator.theirs("penalty") != "penalty":
        return {"penalty": penalty}
    if penalty:
        raise Untaken("no parameter is known to set the penalty's strength (--map C=NAME names one)")
    return {"penalty": None} if own not in (None, "none") else {}


def _record(model: Any, X: Any, queries: Any) -> dict[str, Any]:
    record = linear_coefficients(model, X.shape[1])
    # The weights say all about the training rows, and the cases with queries test the methods.
    if queries is not None or not record:
        rows = X if queries is None else queries
        record.update(
            {field: getattr(model, name)(rows) for field, name in _METHODS.items() if hasattr(model, name)}
        )
    if "probabilities" not in record and _holds_fractions(record.get("labels")):
        record["probabilities"] = record.pop("labels")
    return record


def _holds_fractions(values: Any) -> bool:
    """Some classes return probabilities from `predict`."""
    array = np.asarray(values)
    return array.dtype.kind == "f" and bool((array % 1).any())


@binding(needs={**_NEEDS, **HINTS}, sets=["l1_ratio", "random_state", "solver"], declarations=_declarations)
def logistic_regression(
    estimator: Estimator,
    X: Any,
    y: Any,
    penalty: float = 0.0,
    fit_intercept: bool = True,
    sample_weight: Any = None,
    queries: Any = None,
    tolerance: float | None = None,
    max_iterations: int | None = None,
) -> dict[str, Any]:
    wanted = {**_penalty(estimator, penalty), **care(estimator, tolerance, max_iterations)}
    model = estimator.fit(
        X, y, fit_intercept=fit_intercept, sample_weight=sample_weight, random_state=0, **wanted
    )
    return _record(model, X, queries)
