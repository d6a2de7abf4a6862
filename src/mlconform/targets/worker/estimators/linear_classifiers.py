"""Scores and labels, from a linear classifier whose weights are replaced."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from ..classes import Estimator, binding
from ..errors import Untaken
from ._planting import fitted_on_anything, plant, require_effect


@functools.lru_cache(maxsize=None)
def _model(estimator: Estimator, columns: int, method: str) -> Any:
    model = fitted_on_anything(estimator, columns, fit_intercept=True)
    if not hasattr(model, method):
        raise Untaken(f"the class has no {method}")
    probes = [{"coef_": np.full(columns, sign / columns), "intercept_": sign / 4} for sign in (1, -1)]
    require_effect(model, lambda planted: getattr(planted, method)(np.ones((2, columns))), probes)
    return model


def _ask(estimator: Estimator, method: str, X: Any, w: Any, b: float) -> Any:
    return getattr(plant(_model(estimator, len(w), method), {"coef_": w, "intercept_": b}), method)(X)


@binding(sets=["fit_intercept"])
def linear_score(estimator: Estimator, X: Any, w: Any, b: float) -> Any:
    return _ask(estimator, "decision_function", X, w, b)


@binding(sets=["fit_intercept"])
def linear_predict(estimator: Estimator, X: Any, w: Any, b: float) -> Any:
    return _ask(estimator, "predict", X, w, b)
