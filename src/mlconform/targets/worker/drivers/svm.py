"""Support vector machines, linear and with a kernel."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..calling.models import Estimator
from ..errors import Untaken
from ._fitting import answers, holds_fractions, is_amount, rows_to_predict
from ._registry import driver


def _variants(estimator: Estimator) -> dict[str, str]:
    found = {"hinge": "squared"} if estimator.value("loss") == "squared_hinge" else {}
    # liblinear's intercept is the weight of a constant column, whose value this parameter sets.
    return {**found, "penalized_intercept": "yes"} if "intercept_scaling" in estimator.parameters else found


def _values(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    values = {"kernel": "linear", **inputs}
    if "max_iterations" in values and is_amount(estimator.value("max_iterations")):
        values["max_iterations"] += estimator.value("max_iterations")
    own = estimator.value("kernel")
    if not (callable(own) and "kernel" in estimator.binding.all_sources()):
        return values
    # The class wants a function, in a form that only it knows. So it keeps its own, if that is the one.
    if values.pop("kernel") not in getattr(own, "__name__", "").lower().replace("gaussian", "rbf"):
        raise Untaken("the class takes its kernel as a function, and has another one")
    return values


@driver("linear_svm", "kernel_svm", sets={"fit_intercept": "=True"}, declarations=_variants)
def machine(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    model, y = estimator.fit(_values(estimator, inputs)), inputs["y"]
    record = answers(model, rows_to_predict(inputs), ("scores", "labels"))
    # Some classes return scores from `predict`.
    if "scores" not in record and holds_fractions(record.get("labels")):
        record["scores"] = record.pop("labels")
    intercept: Any = getattr(model.own, "intercept_", None)
    if intercept is not None and np.size(intercept) == 1:
        record["intercept"] = np.ravel(intercept)[0]
    support, signed = getattr(model.own, "support_", None), getattr(model.own, "dual_coef_", None)
    if support is not None and signed is not None and np.size(support) == np.size(signed):
        duals = np.zeros(len(y))
        duals[support] = np.ravel(signed)
        record["duals"] = duals * np.where(y > 0, 1, -1) + 0.0
    linear = "weights" in estimator.signature["fields"]
    return {**record, **(model.coefficients(inputs["X"].shape[1]) if linear else {})}
