"""Plausible wrong implementations."""

from typing import Any

import numpy as np

from mlconform.chapters.glm_solvers import descend
from mlconform.chapters.regression.operations import (
    least_squares,
    polynomial_features,
    polynomial_regression,
    ridge,
)
from mlconform.numerics.arrays import Floats
from mlconform_reference import regression as right

Record = dict[str, Any]


def with_ones(X: Floats) -> Floats:
    return np.column_stack([np.ones(len(X)), X])


def truncated_solve(X: Floats, y: Floats, penalty: float = 0.0) -> Floats:
    """Solve on centred columns, and drop the directions a million times weaker than the strongest."""
    U, t, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    weights = Vt.T @ (np.where(t > 1e-6 * t[0], t / (t**2 + penalty), 0) * (U.T @ (y - y.mean())))
    return np.append(y.mean() - X.mean(axis=0) @ weights, weights)


@polynomial_features.pitfall("powers")
def from_power_zero(x: Floats, degree: int) -> Floats:
    """The powers run from 0 to degree - 1.

    A loop over `range(degree)` starts with a constant column and never reaches the highest power.
    """
    return np.column_stack([x**power for power in range(degree)])


@polynomial_features.pitfall("powers")
def with_constant_column(x: Floats, degree: int) -> Floats:
    """A column of ones comes first.

    The fit adds its own intercept, so a second constant column makes the design rank-deficient.
    """
    return np.vander(x, degree + 1, increasing=True)


@polynomial_features.pitfall("scales")
def integer_powers(x: Floats, degree: int) -> Any:
    """Whole numbers are raised to their powers as 64-bit integers, which wrap around.

    Convert to floats first.
    """
    whole = x.astype(np.int64)
    return (whole if (whole == x).all() else x)[:, None] ** np.arange(1, degree + 1)


@least_squares.pitfall("fitted_values", "coefficients")
def no_intercept(X: Floats, y: Floats) -> Floats:
    """No intercept is learnt: the fit is forced through the origin.

    The design needs a column of ones, or the data need centring.
    """
    return np.append(0, np.linalg.lstsq(X, y)[0])


@least_squares.pitfall("coefficients", "fitted_values")
def intercept_last(X: Floats, y: Floats) -> Floats:
    """The intercept comes last in the vector.

    Put it first, or return a record with `weights` and `intercept`.
    """
    return np.roll(np.linalg.lstsq(with_ones(X), y)[0], -1)


@least_squares.pitfall("fitted_values", "coefficients")
def mean_as_intercept(X: Floats, y: Floats) -> Floats:
    """The intercept is the mean of y, as if the columns were still centred.

    After fitting on centred data, subtract the weights times the column means.
    """
    return np.append(y.mean(), right.least_squares(X, y)["weights"])


@least_squares.pitfall("fitted_values", "zero_column")
def one_column_at_a_time(X: Floats, y: Floats) -> Floats:
    """Each weight is the slope of a separate simple regression.

    That is right only for uncorrelated columns.
    """
    centred = X - X.mean(axis=0)
    spread = (centred**2).sum(axis=0)
    weights = centred.T @ y / np.where(spread > 0, spread, 1)
    return np.append(y.mean() - X.mean(axis=0) @ weights, weights)


@least_squares.pitfall("predictions")
def queries_centred_on_themselves(X: Floats, y: Floats, queries: Floats) -> Record:
    """New rows are centred on their own mean.

    Centre them on the mean of the training rows.
    """
    fit = right.least_squares(X, y)
    return {**fit, "predictions": y.mean() + (queries - queries.mean(axis=0)) @ fit["weights"]}


@least_squares.pitfall("no_intercept")
def intercept_dropped_afterwards(X: Floats, y: Floats, fit_intercept: bool) -> Floats:
    """The intercept is fitted, then set to zero.

    The best line through the origin has another slope.
    """
    fit = right.least_squares(X, y)
    return np.append(fit["intercept"] * fit_intercept, fit["weights"])


@least_squares.pitfall("row_weights")
def squared_weights(X: Floats, y: Floats, fit_intercept: bool, sample_weight: Floats | None) -> Record:
    """Each row is multiplied by its weight, so it counts with the weight squared.

    Multiply by the square root.
    """
    squared = None if sample_weight is None else sample_weight**2
    return right.least_squares(X, y, fit_intercept=fit_intercept, sample_weight=squared)


@least_squares.pitfall("offset", "rank_deficient")
def inverted_normal_equations(X: Floats, y: Floats) -> Floats:
    """The normal equations square the condition number.

    The formula is right, but it loses twice the digits that QR or an SVD does, and rounding can hide that
    the matrix is singular.
    """
    A = with_ones(X)
    return np.linalg.inv(A.T @ A) @ A.T @ y


@least_squares.pitfall("collinearity", "scales")
def weak_directions_dropped(X: Floats, y: Floats) -> Floats:
    """Singular values below a millionth of the largest are treated as zero.

    A real direction of the data is thrown away. Scale the columns first, and cut off near the precision.
    """
    return truncated_solve(X, y)


@polynomial_regression.pitfall("coefficients", "fitted_values")
def highest_power_first(x: Floats, y: Floats, degree: int) -> Floats:
    """The coefficients run from the highest power down.

    That is the order of `numpy.polyfit`. The spec starts with the intercept.
    """
    fit = right.polynomial_regression(x, y, degree)
    return np.append(fit["intercept"], fit["weights"])[::-1]


@polynomial_regression.pitfall("predictions", "coefficients")
def centring_not_undone(x: Floats, y: Floats, degree: int, queries: Floats) -> Record:
    """The fit is made in x minus its mean, and then used as if it were in x.

    Shift new values by the same mean, and expand the coefficients back.
    """
    return right.polynomial_regression(x - x.mean(), y, degree, queries=queries)


@polynomial_regression.pitfall("offset", "scales", "high_degree")
def raw_powers_truncated(x: Floats, y: Floats, degree: int) -> Floats:
    """The raw powers are nearly dependent, and their weak directions are dropped.

    Centre and scale x before taking powers.
    """
    return truncated_solve(right.polynomial_features(x, degree), y)


@ridge.pitfall("coefficients", "fitted_values", "predictions")
def squared_penalty(X: Floats, y: Floats, penalty: float, queries: Floats) -> Record:
    """The penalty is squared.

    The rows stacked under the design must hold its square root.
    """
    return right.ridge(X, y, penalty**2, queries=queries)


@ridge.pitfall("coefficients", "fitted_values")
def penalty_on_every_entry(X: Floats, y: Floats, penalty: float) -> Floats:
    """The penalty is added to every entry of the matrix, not to its diagonal.

    Broadcasting accepts `X.T @ X + penalty` without complaint.
    """
    centred = X - X.mean(axis=0)
    weights = np.linalg.lstsq(centred.T @ centred + penalty, centred.T @ y)[0]
    return np.append(y.mean() - X.mean(axis=0) @ weights, weights)


@ridge.pitfall("no_intercept")
def first_weight_left_free(X: Floats, y: Floats, penalty: float, fit_intercept: bool) -> Floats:
    """The first coefficient is spared the penalty even when it is not an intercept.

    Without a column of ones, every coefficient is a weight.
    """
    A = with_ones(X) if fit_intercept else X
    return np.linalg.solve(A.T @ A + penalty * np.diag(np.arange(A.shape[1]) > 0), A.T @ y)


@ridge.pitfall("row_weights")
def normalised_weights(
    X: Floats, y: Floats, penalty: float, fit_intercept: bool, sample_weight: Floats | None
) -> Record:
    """The row weights are rescaled to average 1.

    That is harmless without a penalty, but here it changes the balance between the two terms.
    """
    rescaled = None if sample_weight is None else sample_weight / sample_weight.mean()
    return right.ridge(X, y, penalty, fit_intercept=fit_intercept, sample_weight=rescaled)


@ridge.pitfall("offset", "collinearity")
def uncentred_normal_equations(X: Floats, y: Floats, penalty: float) -> Floats:
    """The normal equations are formed from uncentred columns.

    A large mean swamps the variation about it. Centre first.
    """
    A = with_ones(X)
    return np.linalg.inv(A.T @ A + penalty * np.diag(np.arange(A.shape[1]) > 0)) @ A.T @ y


@ridge.pitfall("scales")
def truncated_ridge(X: Floats, y: Floats, penalty: float) -> Floats:
    """Singular values below a millionth of the largest are treated as zero.

    One column in large units then hides the others. The penalty already makes the problem well posed.
    """
    return truncated_solve(X, y, penalty)


def _descend(X: Floats, y: Floats, penalty: float, step_size: float, steps: int) -> Floats:
    return descend(lambda scores: scores, X, y, penalty, rate=step_size, steps=steps)


@least_squares.pitfall("defaults")
def timid_descent(X: Floats, y: Floats, step_size: float = 0.001, steps: int = 100) -> Floats:
    """The default steps are too short and too few to reach the minimum.

    On standardised columns, a step of 0.1 on the mean loss is safe. Stop when the gradient is small.
    """
    return _descend(X, y, 0, step_size, steps)


@polynomial_regression.pitfall("defaults")
def timid_descent_on_powers(
    x: Floats, y: Floats, degree: int, step_size: float = 0.001, steps: int = 100
) -> Floats:
    """The default steps are too short and too few to reach the minimum.

    Powers are correlated, so they need more steps than independent columns do.
    """
    return _descend(right.polynomial_features(x, degree), y, 0, step_size, steps)


@ridge.pitfall("defaults")
def timid_ridge(X: Floats, y: Floats, penalty: float, step_size: float = 0.001, steps: int = 100) -> Floats:
    """The default steps are too short and too few to reach the minimum.

    Stopping early shrinks the weights too, so it is easily taken for the penalty's work.
    """
    return _descend(X, y, penalty, step_size, steps)
