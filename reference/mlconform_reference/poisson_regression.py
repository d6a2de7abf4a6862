"""Poisson regression."""

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._inputs import Record, matrix, query_rows, row_weights, shares
from mlconform_reference._newton import RowLoss, newton_fit


def poisson_regression(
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
    """Minimise the weighted sum of exp(z) - y z, plus penalty / 2 * |weights|^2."""
    X = matrix("X", X)
    counts, s = shares("y", y, len(X)), row_weights(sample_weight, len(X))
    if not s @ counts:
        raise ValueError(
            "y must hold a count above 0, in a row whose weight is not zero"
        )
    queries = query_rows(queries, X)
    loss = RowLoss(
        value=lambda z: np.exp(z) - counts * z,
        slope=lambda z: np.exp(z) - counts,
        curvature=np.exp,
    )
    fit = newton_fit(loss, X, s, penalty, fit_intercept, tolerance, max_iterations)
    return {**fit, "predictions": np.exp(fit["intercept"] + queries @ fit["weights"])}
