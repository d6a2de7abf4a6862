"""The laws of the lasso and the elastic net. Most speak of fitted values, which are always unique."""

import numpy as np
from hypothesis import given

from laws import law
from mlconform.strategies import features, numbers, sizes, vectors

n, d = sizes(3, 6), sizes(1, 2)
rows, responses, penalties = features(n, d, largest=2), vectors(n, -2, 2), numbers(0.125, 1)
SCALINGS = ["loss_scale", "ridge_term"]


@law("lasso-soft-threshold", rejects="lasso.hard_threshold")
@given(slope=numbers(-2, 2), penalty=penalties)
def test_one_standardised_column_gets_the_soft_threshold_of_its_slope(ml, slope, penalty):
    [weight] = ml.lasso([[-1], [1]], [-slope, slope], penalty).weights
    assert weight == np.sign(slope) * max(abs(slope) - penalty, 0)


@law(
    "lasso-soft-threshold",
    rejects="lasso.threshold_on_one_side",
    whatever=["loss_scale", "penalized_intercept"],
)
@given(X=rows, y=responses, penalty=penalties)
def test_negating_the_response_negates_the_fit(ml, X, y, penalty):
    assert ml.lasso(X, -y, penalty).fitted == -1 * ml.lasso(X, y, penalty).fitted


@law("lasso-weak-duality", rejects="lasso.threshold_on_one_side")
@given(X=rows, y=responses, penalty=penalties)
def test_the_residuals_of_a_fit_are_feasible(ml, X, y, penalty):
    residuals = y - ml.lasso(X, y, penalty).fitted
    assert residuals.sum() == 0
    assert abs(residuals @ X / len(y)) <= penalty


@law("lasso-duality-gap", rejects="lasso.squares_for_absolute_values")
@given(X=rows, y=responses, more=numbers(0.125, 1))
def test_a_penalty_beyond_every_correlation_leaves_only_the_mean(ml, X, y, more):
    largest = np.abs((y - y.mean()) @ X).max() / len(y)
    assert ml.lasso(X, y, largest + more).fitted == np.full(len(y), y.mean())


@law(
    "lasso-duality-gap",
    rejects="lasso.squares_for_absolute_values",
    whatever=["loss_scale", "penalized_intercept"],
)
@given(X=rows, y=responses, penalty=penalties)
def test_a_second_copy_of_a_column_changes_no_fitted_value(ml, X, y, penalty):
    assert ml.lasso(np.c_[X, X[:, 0]], y, penalty).fitted == ml.lasso(X, y, penalty).fitted


@law(
    "elastic-net-groups",
    rejects="elastic_net.ridge_term_left_out",
    whatever=[*SCALINGS, "penalized_intercept"],
)
@given(X=rows, y=responses, penalty=penalties, ratio=numbers(0.125, 0.75))
def test_equal_columns_get_equal_weights(ml, X, y, penalty, ratio):
    w = ml.elastic_net(np.c_[X, X[:, 0]], y, penalty, ratio).weights
    assert w[0] == w[-1]


@law("elastic-net-one-weight", rejects="elastic_net.ratio_reversed")
@given(X=rows, y=responses, penalty=penalties)
def test_a_ratio_of_one_is_the_lasso(ml, X, y, penalty):
    assert ml.elastic_net(X, y, penalty, 1).fitted == ml.lasso(X, y, penalty).fitted
