"""Support vector machines, linear and with a kernel."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..classes import Estimator, binding
from ..errors import Untaken
from ._reading import linear_coefficients

_SHARED = {"C": "C", "sample_weight": "sample_weight", "tolerance": "tol", "max_iterations": "max_iter"}
_KERNEL = {name: name for name in ("kernel", "gamma", "degree", "coef0")}


def _variants(estimator: Estimator) -> dict[str, str]:
    found = {"hinge": "squared"} if estimator.value("loss") == "squared_hinge" else {}
    # liblinear's intercept is the weight of a constant column, whose value this parameter sets.
    return {**found, "penalized_intercept": "yes"} if estimator.names("intercept_scaling") else found


def _fit(estimator: Estimator, X: Any, y: Any, **wanted: Any) -> Any:
    if not estimator.names("tol"):
        # With no tolerance to stop at, max_iter is a number of steps, all of which would be taken.
        del wanted["max_iter"]
    elif wanted["max_iter"] and isinstance(estimator.value("max_iter"), int):
        wanted["max_iter"] += max(estimator.value("max_iter"), 0)
    own = estimator.value("kernel")
    if callable(own) and "kernel" in wanted:
        # The class wants a function, in a form that only it knows. So it keeps its own, if that is the one.
        name = getattr(own, "__name__", "").lower().replace("gaussian", "rbf")
        if wanted.pop("kernel") not in name:
            raise Untaken("the class takes its kernel as a function, and has another one")
    given = {name: value for name, value in wanted.items() if value is not None}
    return estimator.fit(X, y, fit_intercept=True, **given)


def _record(model: Any, y: Any, queries: Any) -> dict[str, Any]:
    methods = {"scores": "decision_function", "labels": "predict"}
    record = {field: getattr(model, name)(queries) for field, name in methods.items() if hasattr(model, name)}
    intercept: Any = getattr(model, "intercept_", None)
    if intercept is not None and np.size(intercept) == 1:
        record["intercept"] = np.ravel(intercept)[0]
    support, signed = getattr(model, "support_", None), getattr(model, "dual_coef_", None)
    if support is not None and signed is not None and np.size(support) == np.size(signed):
        duals = np.zeros(len(y))
        duals[support] = np.ravel(signed)
        record["duals"] = duals * np.where(y > 0, 1, -1) + 0.0
    return record


@binding(needs=_SHARED, sets=["kernel", "fit_intercept", "loss"], declarations=_variants)
def linear_svm(
    estimator: Estimator,
    X: Any,
    y: Any,
    C: float,
    sample_weight: Any = None,
    queries: Any = None,
    tolerance: float | None = None,
    max_iterations: int | None = None,
) -> dict[str, Any]:
    care = {"tol": tolerance, "max_iter": max_iterations}
    model = _fit(estimator, X, y, C=C, kernel="linear", sample_weight=sample_weight, **care)
    record = _record(model, y, X if queries is None else queries)
    return {**record, **linear_coefficients(model, X.shape[1])}


@binding(needs={**_SHARED, **_KERNEL}, sets=["fit_intercept", "loss"], declarations=_variants)
def kernel_svm(
    estimator: Estimator,
    X: Any,
    y: Any,
    C: float,
    kernel: str = "rbf",
    gamma: float | None = None,
    degree: int | None = None,
    coef0: float | None = None,
    sample_weight: Any = None,
    queries: Any = None,
    tolerance: float | None = None,
    max_iterations: int | None = None,
) -> dict[str, Any]:
    shape = {"kernel": kernel, "gamma": gamma, "degree": degree, "coef0": coef0}
    care = {"tol": tolerance, "max_iter": max_iterations}
    model = _fit(estimator, X, y, C=C, sample_weight=sample_weight, **shape, **care)
    return _record(model, y, X if queries is None else queries)
