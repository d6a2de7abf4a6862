"""The lasso and the elastic net, by coordinate descent."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._inputs import (
    Floats,
    Record,
    matrix,
    positive,
    probabilities,
    row_weights,
    vector,
    whole,
)


def lasso(
    X: ArrayLike,
    y: ArrayLike,
    penalty: float,
    *,
    fit_intercept: bool = True,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
    tolerance: float = 1e-10,
    max_iterations: int = 100_000,
) -> Record:
    """Minimise half the mean squared residual plus penalty * the sum of |weights|."""
    return elastic_net(
        X,
        y,
        penalty,
        1.0,
        fit_intercept=fit_intercept,
        sample_weight=sample_weight,
        queries=queries,
        tolerance=tolerance,
        max_iterations=max_iterations,
    )


def elastic_net(
    X: ArrayLike,
    y: ArrayLike,
    penalty: float,
    l1_ratio: float,
    *,
    fit_intercept: bool = True,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
    tolerance: float = 1e-10,
    max_iterations: int = 100_000,
) -> Record:
    """Share the penalty between the sum of |weights| and half the sum of squares."""
    X = matrix("X", X)
    y, s = vector("y", y, len(X)), row_weights(sample_weight, len(X))
    l1 = positive("penalty", penalty) * float(probabilities("l1_ratio", l1_ratio))
    # The best fit passes through the means, so centring removes the intercept.
    s = s / s.sum()
    x_mean, y_mean = s @ X * fit_intercept, s @ y * fit_intercept
    weights, converged = _coordinate_descent(
        X - x_mean, y - y_mean, s, l1, penalty - l1, tolerance, max_iterations
    )
    if not converged:
        message = "the fit did not converge: raise max_iterations or the penalty"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    fit = {
        "weights": weights,
        "intercept": y_mean - x_mean @ weights,
        "fitted": y_mean + (X - x_mean) @ weights,
        "converged": converged,
    }
    if queries is not None:
        queries = matrix("queries", queries, X.shape[1])
        fit["predictions"] = y_mean + (queries - x_mean) @ weights
    return fit


def _coordinate_descent(
    X: Floats,
    y: Floats,
    s: Floats,
    l1: float,
    l2: float,
    tolerance: float,
    max_iterations: int,
) -> tuple[Floats, bool]:
    """Set each weight in turn to its best value. The row weights s sum to 1."""
    weights, residuals, mean_squares = np.zeros(X.shape[1]), y.copy(), s @ X**2
    still = positive("tolerance", tolerance) * np.sqrt(s @ y**2)
    for _ in range(whole("max_iterations", max_iterations)):
        before = weights.copy()
        # A column of zeros explains nothing, so its weight stays 0.
        for j in np.flatnonzero(mean_squares):
            residuals += weights[j] * X[:, j]
            correlation = float(s @ (X[:, j] * residuals))
            weights[j] = _soft_threshold(correlation, l1) / (mean_squares[j] + l2)
            residuals -= weights[j] * X[:, j]
        # Stop when no update moved the fitted values.
        if (np.abs(weights - before) * np.sqrt(mean_squares)).max() <= still:
            return weights, True
    return weights, False


def _soft_threshold(z: float, threshold: float) -> float:
    return max(z - threshold, 0.0) - max(-z - threshold, 0.0)
