"""A scaler is fitted on the training rows, and then asked to transform them and the queries."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..calling.models import Estimator
from ..introspection import has_method
from ._fitting import takes_one_argument
from ._registry import driver


def _takes_one_array(estimator: Estimator, method: str) -> bool:
    """No binding covers such a method, so it is called only where the data needs no other form."""
    binding = estimator.binding
    as_given = binding.containers == "arrays" and binding.at_a_time == "all"
    if not as_given or binding.transposed or binding.columns or not binding.fit:
        return False
    return has_method(estimator.subject, method) and takes_one_argument(estimator, method)


def _scale(
    estimator: Estimator, inputs: dict[str, Any], field: str, stored: dict[str, str]
) -> dict[str, Any]:
    X = inputs["X"]
    model = estimator.fit(inputs)
    record = {
        field: model.predictions(X),
        "transformed": model.predictions(inputs["queries"]) if "queries" in inputs else None,
    }
    for name, attribute in stored.items():
        shown = getattr(model.own, attribute, None)
        if shown is not None and np.size(shown) == X.shape[1]:
            record[name] = np.ravel(shown).copy()
    is_array = isinstance(record[field], np.ndarray) and record[field].dtype.kind == "f"
    if is_array and np.isfinite(record[field]).all() and _takes_one_array(estimator, "inverse_transform"):
        record["restored"] = model.own.inverse_transform(record[field].copy())
    # A setting that goes to another method than the constructor would not reach this one.
    alone = len(estimator.binding.fit_arguments) == 1 == len(estimator.binding.call_arguments)
    if is_array and alone and _takes_one_array(estimator, "fit_transform"):
        both = estimator.build(inputs).fit_transform(X.copy())
        record["at_once"] = both if isinstance(both, np.ndarray) else None
    return record


@driver(sets={"with_mean": "=True", "with_std": "=True"}, call="transform")
def standardize(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    return _scale(estimator, inputs, "standardized", {"mean": "mean_", "scale": "scale_", "variance": "var_"})


@driver(sets={"clip": "=False", "feature_range": "ends"}, call="transform")
def min_max_scale(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    ends = tuple(map(float, inputs.get("ends", (0, 1))))
    stored = {"minimum": "data_min_", "maximum": "data_max_", "range": "data_range_"}
    return _scale(estimator, {**inputs, "ends": ends}, "scaled", stored)
