"""The bindings that train and classify in one call."""

from __future__ import annotations

from typing import Any

import mlpack

DECLARATIONS = {
    "gaussian_naive_bayes.ddof": "1",
    "gaussian_naive_bayes.variance_floor": "1e-10",
    "softmax_regression.loss_scale": "mean",
    "softmax_regression.penalized_intercept": "yes",
}


def _classified(binding: Any, X: Any, y: Any, queries: Any, **options: Any) -> dict[str, Any]:
    result = binding(training=X, labels=y, test=(X if queries is None else queries).copy(), **options)
    return {"labels": result["predictions"], "probabilities": result.get("probabilities")}


def gaussian_naive_bayes(X: Any, y: Any, queries: Any = None) -> dict[str, Any]:
    return _classified(mlpack.nbc, X, y, queries)


def perceptron(X: Any, y: Any, queries: Any = None, max_iterations: int = 1000) -> dict[str, Any]:
    return _classified(mlpack.perceptron, X, y, queries, max_iterations=max_iterations)


def softmax_regression(
    X: Any,
    y: Any,
    penalty: float = 0.0,
    fit_intercept: bool = True,
    queries: Any = None,
    max_iterations: int = 10_000,
) -> dict[str, Any]:
    options = {"lambda_": float(penalty), "no_intercept": not fit_intercept, "max_iterations": max_iterations}
    return _classified(mlpack.softmax_regression, X, y, queries, **options)
