"""A scaler is fitted on the training rows, and then asked to transform them and the queries."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..calling.models import Estimator
from ._registry import driver


@driver(sets={"with_mean": "=True", "with_std": "=True"}, call="transform")
def standardize(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    model = estimator.fit(inputs)
    record = {
        "standardized": model.predictions(inputs["X"]),
        "transformed": model.predictions(inputs["queries"]) if "queries" in inputs else None,
    }
    for name in ("mean", "scale"):
        shown = getattr(model.own, f"{name}_", None)
        if shown is not None and np.size(shown) == inputs["X"].shape[1]:
            record[name] = np.ravel(shown)
    return record
