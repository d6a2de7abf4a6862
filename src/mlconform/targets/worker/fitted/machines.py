"""Support vector machines that are solved in the dual: SVC, SVR and classes like them."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np

from .columns import is_sparse
from .fit import Fit, Settings, class_weight_of, classes_of, is_sklearn
from .linear import linear_machine, solver_of

_KERNELS = {name: name for name in ("linear", "rbf", "poly")}
_WHY_NOT = "The kernel must be linear, rbf or poly, with coef0 at least 0."


def _dense(matrix: Any) -> Any:
    return np.asarray(matrix.toarray() if is_sparse(matrix) else matrix, dtype=float)


def _by_pair(model: Any, duals: Any) -> Any:
    """Unpack libsvm's table into one column for each pair of classes, positive on the side of the first."""
    of_class = np.repeat(np.arange(len(model.classes_)), model.n_support_)
    return np.column_stack(
        [
            np.where(of_class == first, duals[second - 1], 0) + np.where(of_class == second, duals[first], 0)
            for first, second in itertools.combinations(range(len(model.classes_)), 2)
        ]
    )


def _answer(model: Any) -> dict[str, Any]:
    if not all(hasattr(model, name) for name in ("dual_coef_", "support_vectors_", "intercept_")):
        return {}
    duals, vectors = np.atleast_2d(_dense(model.dual_coef_)), model.support_vectors_
    return {
        "duals": _by_pair(model, duals) if len(duals) > 1 else duals.T,
        "vectors": vectors if is_sparse(vectors) else _dense(vectors),
        "places": np.asarray(model.support_) if hasattr(model, "support_") else None,
        "intercept": np.ravel(model.intercept_).astype(float),
    }


def machine(model: Any, settings: Settings) -> Fit:
    if "kernel" not in settings and "gamma" not in settings:
        return linear_machine(model, settings)
    settings.ignore("gamma degree coef0 decision_function_shape break_ties")
    if "nu" in settings:
        raise settings.refusal("nu", "The spec has the machines with C only.")
    if not isinstance(settings.peek("kernel", "rbf"), str) or settings.peek("kernel", "rbf") not in _KERNELS:
        raise settings.refusal("kernel", _WHY_NOT)
    kernel, C = settings.take("kernel", "rbf"), float(settings.take("C", 1.0))
    problem: dict[str, Any] = {
        "kernel": kernel,
        "C": C,
        "several": "ovo",
        "tolerance": settings.peek("tol", 0),
    }
    if kernel != "linear":
        problem["gamma"] = settings.take("gamma")
        if not isinstance(problem["gamma"], (int, float, np.number)):
            settings.choose("gamma", {"scale": 0, "auto": 0})
            problem["own_gamma"] = getattr(model, "_gamma", None)
    if kernel == "poly":
        problem.update(degree=int(settings.take("degree", 3)), coef0=float(settings.take("coef0", 0.0)))
        if problem["coef0"] < 0:
            raise settings.refusal("coef0", _WHY_NOT)
    regresses = "epsilon" in settings and not hasattr(model, "classes_")
    problem.update({"epsilon": float(settings.take("epsilon"))} if regresses else {"classifies": True})
    operation = "svr" if regresses else "linear_svm" if kernel == "linear" else "kernel_svm"
    fit = Fit("machine", operation, problem, _answer(model), classes=classes_of(model), strength=("C", C, -1))
    fit.class_weight, fit.solver = class_weight_of(settings, fit.classes), solver_of(model, settings)
    if settings.peek("probability"):
        fit.unchecked.append("predict_proba, which comes from a cross-validation of its own")
    if not is_sklearn(model) and fit.classes and len(fit.classes) > 2 and not hasattr(model, "n_support_"):
        fit.doubts.append("the class does not say how it combines several classes")
    return fit
