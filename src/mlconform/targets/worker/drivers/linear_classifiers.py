"""Scores and labels, from a linear classifier whose weights are replaced."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from ..calling.models import Estimator
from ..errors import Untaken
from ..introspection import has_method
from ._planting import fitted_on_anything, plant, require_effect
from ._registry import driver


@functools.lru_cache(maxsize=None)
def _model(estimator: Estimator, columns: int, method: str) -> Any:
    model = fitted_on_anything(estimator, columns)
    if not has_method(type(model), method):
        raise Untaken(f"the class has no {method}")
    probes = [{"coef_": np.full(columns, sign / columns), "intercept_": sign / 4} for sign in (1, -1)]
    require_effect(model, lambda planted: getattr(planted, method)(np.ones((2, columns))), probes)
    return model


@driver("linear_score", "linear_predict", handles=("w", "b"), sets={"fit_intercept": "=True"})
def with_our_weights(estimator: Estimator, inputs: dict[str, Any]) -> Any:
    method = "decision_function" if estimator.signature["name"] == "linear_score" else "predict"
    model = plant(
        _model(estimator, len(inputs["w"]), method), {"coef_": inputs["w"], "intercept_": inputs["b"]}
    )
    return getattr(model, method)(inputs["X"])
