"""Polynomials, whose one variable a model takes as a column."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..calling.models import Estimator
from ._registry import driver


@driver(sets={"fit_intercept": "=True"})
def polynomial_regression(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    X = inputs["x"][:, None]
    model = estimator.fit({**inputs, "X": X})
    predictions = model.predictions(inputs["queries"][:, None]) if "queries" in inputs else None
    return {
        **model.coefficients(inputs["degree"]),
        "fitted": model.predictions(X),
        "predictions": predictions,
    }


@driver(sets={"include_bias": "=False"}, call="transform")
def polynomial_features(estimator: Estimator, inputs: dict[str, Any]) -> Any:
    X = np.reshape(inputs["x"], (-1, 1))
    return estimator.fit({**inputs, "X": X}).predictions(X)
