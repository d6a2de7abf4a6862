"""Least squares, polynomial regression and ridge regression."""

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike

from mlconform_reference._inputs import (
    Floats,
    Record,
    matrix,
    positive,
    row_weights,
    vector,
    whole,
)

# Columns of unit length that are dependent to this many digits differ only by rounding.
_RANK_CUTOFF = 1e-13


def polynomial_features(x: ArrayLike, degree: int) -> Floats:
    """Return the columns x, x^2, ..., x^degree."""
    return np.vander(vector("x", x), whole("degree", degree) + 1, increasing=True)[
        :, 1:
    ]


def least_squares(
    X: ArrayLike,
    y: ArrayLike,
    *,
    fit_intercept: bool = True,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
) -> Record:
    """Minimise the weighted sum of squared residuals."""
    return ridge(
        X,
        y,
        0.0,
        fit_intercept=fit_intercept,
        sample_weight=sample_weight,
        queries=queries,
    )


def ridge(
    X: ArrayLike,
    y: ArrayLike,
    penalty: float,
    *,
    fit_intercept: bool = True,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
) -> Record:
    """Minimise the weighted sum of squared residuals plus penalty * |weights|^2."""
    X = matrix("X", X)
    y, s = vector("y", y, len(X)), row_weights(sample_weight, len(X))
    # The best fit passes through the means, so centring removes the intercept.
    centred, x_mean = _centred(X, s) if fit_intercept else (X, np.zeros(X.shape[1]))
    target, y_mean = _centred(y, s) if fit_intercept else (y, 0.0)
    weights = _solve(centred, target, s, positive("penalty", penalty, or_zero=True))
    fit = {
        "weights": weights,
        "intercept": y_mean - x_mean @ weights,
        "fitted": y_mean + centred @ weights,
    }
    if queries is not None:
        fit["predictions"] = (
            y_mean + (matrix("queries", queries, X.shape[1]) - x_mean) @ weights
        )
    return fit


def _centred(values: Floats, s: Floats) -> tuple[Floats, Floats]:
    # Averaging the differences from one row turns a constant column into exact zeros.
    anchor = values[s.argmax()]
    shift = s @ (values - anchor) / s.sum()
    return values - anchor - shift, anchor + shift


def _solve(X: Floats, y: Floats, s: Floats, penalty: float) -> Floats:
    """Minimise |A w - target|^2 by the SVD, which does not square the condition."""
    # A row counts s times, and the penalty is one more residual for each weight.
    A = np.vstack([np.sqrt(s)[:, None] * X, np.sqrt(penalty) * np.eye(X.shape[1])])
    target = np.append(np.sqrt(s) * y, np.zeros(X.shape[1]))
    # With columns of unit length, the condition does not depend on their units.
    lengths = np.linalg.norm(A, axis=0)
    lengths[lengths == 0] = 1
    w = np.linalg.lstsq(A / lengths, target, rcond=_RANK_CUTOFF)[0] / lengths
    # Fitting what is left over wins back digits that rounding lost.
    return (
        w
        + np.linalg.lstsq(A / lengths, target - A @ w, rcond=_RANK_CUTOFF)[0] / lengths
    )


def polynomial_regression(
    x: ArrayLike, y: ArrayLike, degree: int, *, queries: ArrayLike | None = None
) -> Record:
    """Fit a polynomial by least squares on the powers of x."""
    x = vector("x", x)
    # Powers of values far from zero are nearly proportional, so fit in t = x - centre.
    centre = (x.min() + x.max()) / 2
    at = (
        None
        if queries is None
        else polynomial_features(vector("queries", queries) - centre, degree)
    )
    fit = least_squares(polynomial_features(x - centre, degree), y, queries=at)
    in_x = Polynomial([fit["intercept"], *fit["weights"]])(
        Polynomial([-centre, 1])
    ).coef
    coefficients = np.pad(in_x, (0, degree + 1 - len(in_x)))
    return {**fit, "intercept": coefficients[0], "weights": coefficients[1:]}
