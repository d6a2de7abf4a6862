from __future__ import annotations

from typing import Any

import numpy as np
from river import feature_extraction, linear_model

from ._streaming import records, taught

# The prior acts on every column, and the only intercept is the weight of a column of ones.
DECLARATIONS = {"ridge.penalized_intercept": "yes"}


def perceptron(X: Any, y: Any, queries: Any = None, max_iterations: int = 1000) -> dict[str, Any]:
    """It leaves the passes to its caller. After one that changes nothing, so would all the rest."""
    model = linear_model.Perceptron()
    fit: dict[str, Any] = {}
    for _ in range(max_iterations):
        taught(model, X, y)
        before, fit = (
            fit,
            {"weights": [model.weights[j] for j in range(X.shape[1])], "intercept": model.intercept},
        )
        if fit == before:
            break
    return {
        **fit,
        "labels": [int(model.predict_one(row)) for row in records(X if queries is None else queries)],
    }


def ridge(X: Any, y: Any, penalty: float, fit_intercept: bool = True, queries: Any = None) -> dict[str, Any]:
    """The mean of the posterior is the ridge fit whose penalty is the precision of the prior."""
    rows, asked = (
        np.column_stack([table, np.ones(len(table))]) if fit_intercept else table
        for table in (X, X if queries is None else queries)
    )
    model = taught(linear_model.BayesianLinearRegression(alpha=penalty, beta=1), rows, y)
    tables = {"fitted": rows, "predictions": asked}
    return {field: list(map(model.predict_one, records(table))) for field, table in tables.items()}


def polynomial_features(x: Any, degree: int) -> Any:
    extender = feature_extraction.PolynomialExtender(degree)
    return [list(extender.transform_one(row).values()) for row in records(x[:, None])]
