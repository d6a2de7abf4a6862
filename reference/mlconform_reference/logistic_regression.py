"""Logistic regression."""

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._inputs import (
    Record,
    class_labels,
    matrix,
    query_rows,
    row_weights,
)
from mlconform_reference._newton import RowLoss, newton_fit
from mlconform_reference.losses import logistic_loss
from mlconform_reference.odds import sigmoid


def logistic_regression(
    X: ArrayLike,
    y: ArrayLike,
    *,
    penalty: float = 0.0,
    fit_intercept: bool = True,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
    tolerance: float = 1e-8,
    max_iterations: int = 100,
) -> Record:
    """Minimise the weighted sum of logistic losses plus penalty / 2 * |weights|^2."""
    X = matrix("X", X)
    y, s = class_labels("y", y, len(X), classes=2), row_weights(sample_weight, len(X))
    if len(set(y[s > 0])) < 2:
        raise ValueError("y must hold both classes, in rows whose weight is not zero")
    queries = query_rows(queries, X)
    # 1 - p is taken as sigmoid(-z), since p rounds to 1 from z = 37 on.
    loss = RowLoss(
        value=lambda z: logistic_loss((2 * y - 1) * z),
        slope=lambda z: np.where(y == 1, -sigmoid(-z), sigmoid(z)),  # p - y
        curvature=lambda z: sigmoid(z) * sigmoid(-z),  # p (1 - p)
    )
    fit = newton_fit(loss, X, s, penalty, fit_intercept, tolerance, max_iterations)
    scores = fit["intercept"] + queries @ fit["weights"]
    return {
        **fit,
        "scores": scores,
        "probabilities": sigmoid(scores),
        "labels": (scores > 0).astype(np.int64),
    }
