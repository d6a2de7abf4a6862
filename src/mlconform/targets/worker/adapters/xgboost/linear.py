"""The linear booster, whose rounds are sweeps of coordinate descent. Its penalties are per unit of weight."""

from __future__ import annotations

from typing import Any

import numpy as np
import xgboost

from ._models import saved_model

DECLARATIONS = {
    f"{name}.loss_scale": "mean"
    for name in ("ridge", "logistic_regression", "poisson_regression", "softmax_regression")
}

_SWEEPS = 1000


def _boosted(
    X: Any, y: Any, sample_weight: Any, queries: Any, sweeps: int = _SWEEPS, **options: Any
) -> tuple[Any, Any]:
    """Return the booster and its predictions."""
    rows = xgboost.DMatrix(X, y, weight=sample_weight)
    booster = xgboost.Booster({"booster": "gblinear", "updater": "coord_descent", **options}, [rows])
    for sweep in range(sweeps):
        booster.update(rows, sweep)
    return booster, booster.predict(xgboost.DMatrix(X if queries is None else queries))


def _coefficients(booster: Any) -> dict[str, Any]:
    model, start = saved_model(booster)
    *weights, bias = model["weights"]
    return {"weights": weights, "intercept": start + bias}


def elastic_net(
    X: Any,
    y: Any,
    penalty: float,
    l1_ratio: float,
    sample_weight: Any = None,
    queries: Any = None,
    steps: int = _SWEEPS,
) -> dict[str, Any]:
    penalties = {"reg_alpha": penalty * l1_ratio, "reg_lambda": penalty * (1 - l1_ratio)}
    booster, answers = _boosted(X, y, sample_weight, queries, steps, **penalties)
    return {**_coefficients(booster), "predictions": answers}


def lasso(
    X: Any, y: Any, penalty: float, sample_weight: Any = None, queries: Any = None, steps: int = _SWEEPS
) -> dict[str, Any]:
    return elastic_net(X, y, penalty, 1.0, sample_weight, queries, steps)


def ridge(
    X: Any, y: Any, penalty: float, sample_weight: Any = None, queries: Any = None, steps: int = _SWEEPS
) -> dict[str, Any]:
    return elastic_net(X, y, penalty, 0.0, sample_weight, queries, steps)


def least_squares(
    X: Any, y: Any, sample_weight: Any = None, queries: Any = None, steps: int = _SWEEPS
) -> dict[str, Any]:
    return ridge(X, y, 0.0, sample_weight, queries, steps)


def logistic_regression(
    X: Any, y: Any, penalty: float = 0.0, sample_weight: Any = None, queries: Any = None
) -> dict[str, Any]:
    booster, answers = _boosted(X, y, sample_weight, queries, objective="binary:logistic", reg_lambda=penalty)
    return {**_coefficients(booster), "probabilities": answers}


def poisson_regression(
    X: Any, y: Any, penalty: float = 0.0, sample_weight: Any = None, queries: Any = None
) -> dict[str, Any]:
    booster, answers = _boosted(X, y, sample_weight, queries, objective="count:poisson", reg_lambda=penalty)
    return {**_coefficients(booster), "predictions": answers}


def softmax_regression(
    X: Any, y: Any, penalty: float = 0.0, sample_weight: Any = None, queries: Any = None, steps: int = _SWEEPS
) -> dict[str, Any]:
    classes = int(y.max()) + 1
    # With one start for every class, the biases are the intercepts, up to the shift that is free.
    options = {"objective": "multi:softprob", "num_class": classes, "base_score": 0.5, "reg_lambda": penalty}
    booster, answers = _boosted(X, y, sample_weight, queries, steps, **options)
    *weights, biases = np.reshape(saved_model(booster)[0]["weights"], (-1, classes))
    return {"weights": np.transpose(weights), "intercept": biases, "probabilities": answers}
