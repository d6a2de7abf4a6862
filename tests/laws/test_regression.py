"""The laws of least squares, polynomial regression and ridge."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from laws import law
from mlconform.strategies import features, numbers, sizes, vectors

n, d = sizes(4), sizes(1, 2)


@law("simple-regression", rejects="polynomial_regression.highest_power_first")
@given(x=vectors(n, -3, 3), y=vectors(n))
def test_a_polynomial_of_degree_one_is_the_line(ml, x, y):
    assert ml.polynomial_regression(x, y, 1).fitted == ml.least_squares(x[:, None], y).fitted


@law("polynomial-reduction", rejects="polynomial_regression.highest_power_first")
@given(x=vectors(n, -2, 2), y=vectors(n), degree=st.integers(1, 3))
def test_polynomial_regression_is_linear_regression_on_the_powers(ml, x, y, degree):
    powers = x[:, None] ** np.arange(1, degree + 1)
    assert ml.polynomial_regression(x, y, degree).fitted == ml.least_squares(powers, y).fitted


@law("vandermonde", rejects="polynomial_regression.highest_power_first")
@given(x=st.permutations([-1, 0, 1, 2]), y=vectors(st.integers(2, 4)))
def test_a_polynomial_passes_through_one_point_more_than_its_degree(ml, x, y):
    assert ml.polynomial_regression(x[: len(y)], y, len(y) - 1).fitted == y


@law("polynomial-reduction", rejects="polynomial_features.from_power_zero")
@given(x=vectors(), degree=st.integers(1, 5))
def test_each_power_is_x_times_the_one_before(ml, x, degree):
    powers = ml.polynomial_features(x, degree)
    assert powers[:, 0] == x
    assert powers[:, 1:] == x[:, None] * powers[:, :-1]


@law("normal-equations", rejects="least_squares.no_intercept")
@given(X=features(n, d), y=vectors(n))
def test_the_residuals_sum_to_zero(ml, X, y):
    assert (y - ml.least_squares(X, y).fitted).sum() == 0


@law("normal-equations", rejects="least_squares.one_column_at_a_time")
@given(X=features(n, d), y=vectors(n))
def test_the_residuals_are_orthogonal_to_every_column(ml, X, y):
    assert (y - ml.least_squares(X, y).fitted) @ X == 0


@law("least-squares-certificate", rejects="least_squares.mean_as_intercept")
@given(X=features(n, d), y=vectors(n), w=vectors(d), b=numbers())
def test_any_other_fit_pays_its_squared_distance_from_the_best(ml, X, y, w, b):
    best, other = ml.least_squares(X, y).fitted, X @ w + b
    assert ((y - best) ** 2).sum() + ((other - best) ** 2).sum() == ((y - other) ** 2).sum()


@law("ridge-shrinks", rejects="ridge.penalty_as_c", whatever=["loss_scale"])
@given(X=features(n, d), y=vectors(n), penalty=numbers(0.5, 10))
def test_a_larger_penalty_never_spreads_the_fit_further(ml, X, y, penalty):
    weak, strong = (ml.ridge(X, y, each).fitted - y.mean() for each in (penalty, 2 * penalty))
    assert (strong**2).sum() <= (weak**2).sum()


@law("ridge-shrinks", rejects="ridge.intercept_shrunk", whatever=["loss_scale"])
@given(X=features(n, d), y=vectors(n), penalty=numbers(0.5, 10), shift=numbers())
def test_ridge_does_not_shrink_the_intercept(ml, X, y, penalty, shift):
    assert ml.ridge(X, y + shift, penalty).fitted == ml.ridge(X, y, penalty).fitted + shift
