"""Support vector machines, linear and with a kernel, for classes and for a response."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..calling.models import Estimator, Model
from ..errors import Untaken
from ._fitting import answers, holds_fractions, rows_to_predict, with_more_iterations
from ._machines import read_machines, why_no_machines
from ._registry import driver


def _variants(estimator: Estimator) -> dict[str, str]:
    squared = estimator.value("loss") in ("squared_hinge", "squared_epsilon_insensitive")
    found = {"hinge": "squared"} if squared else {}
    # liblinear's intercept is the weight of a constant column, whose value this parameter sets.
    return {**found, "penalized_intercept": "yes"} if "intercept_scaling" in estimator.parameters else found


def _values(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    values = {"kernel": "linear", **with_more_iterations(estimator, inputs)}
    own = estimator.value("kernel")
    if not (callable(own) and "kernel" in estimator.binding.all_sources()):
        return values
    # The class wants a function, in a form that only it knows. So it keeps its own, if that is the one.
    if values.pop("kernel") not in getattr(own, "__name__", "").lower().replace("gaussian", "rbf"):
        raise Untaken("the class takes its kernel as a function, and has another one")
    return values


def _intercept_and_duals(model: Model, signs: Any) -> dict[str, Any]:
    """scikit-learn's `dual_coef_` has each support vector's dual, times its sign."""
    record = {}
    intercept: Any = getattr(model.own, "intercept_", None)
    if intercept is not None and np.size(intercept) == 1:
        record["intercept"] = np.ravel(intercept)[0]
    support, signed = getattr(model.own, "support_", None), getattr(model.own, "dual_coef_", None)
    if support is not None and signed is not None and np.size(support) == np.size(signed):
        duals = np.zeros(len(signs))
        duals[support] = np.ravel(signed)
        record["duals"] = duals * signs + 0.0
    return record


@driver(
    "linear_svm",
    "kernel_svm",
    handles=("class_count",),
    sets={"fit_intercept": "=True", "decision_function_shape": "=ovo"},
    declarations=_variants,
)
def machine(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    values, rows = _values(estimator, inputs), rows_to_predict(inputs)
    linear = "weights" in estimator.signature["fields"]
    if "class_count" in inputs:
        reason = why_no_machines(estimator, _values)
        if reason:
            raise Untaken(reason)
        return read_machines(estimator.fit(values), rows, linear)
    model = estimator.fit(values)
    record = answers(model, rows, ("scores", "labels"))
    # Some classes return scores from `predict`.
    if "scores" not in record and holds_fractions(record.get("labels")):
        record["scores"] = record.pop("labels")
    record.update(_intercept_and_duals(model, np.where(inputs["y"] > 0, 1, -1)))
    return {**record, **(model.coefficients(inputs["X"].shape[1]) if linear else {})}


@driver(handles=("kernel",), sets={"fit_intercept": "=True"}, declarations=_variants)
def svr(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    kernel, own = inputs.get("kernel", "linear"), estimator.value("kernel")
    if not estimator.takes("kernel"):
        # A class with no choice of kernel shows by its parameters which one it has.
        own = own if isinstance(own, str) else "rbf" if estimator.takes("gamma") else "linear"
        if own != kernel:
            raise Untaken(f"its kernel is always {own}")
    model = estimator.fit(_values(estimator, inputs))
    record = answers(model, rows_to_predict(inputs), ("predictions",))
    record.update(_intercept_and_duals(model, np.ones(len(inputs["y"]))))
    return {**record, **(model.coefficients(inputs["X"].shape[1]) if kernel == "linear" else {})}
