"""The laws of Poisson regression."""

import numpy as np
from hypothesis import given

from laws import law
from mlconform.strategies import counts, features, numbers, sizes

n = sizes(4)
rows, small_counts, penalties = features(n, largest=1), counts(n, largest=3), numbers(0.5, 2)


@law("poisson-gradient", rejects="poisson_regression.zero_counts_dropped")
@given(X=rows, y=small_counts, penalty=penalties)
def test_the_fitted_means_add_up_to_the_total_count(ml, X, y, penalty):
    assert ml.poisson_regression(X, y, penalty=penalty).predictions.sum() == y.sum()


@law(
    "poisson-row-loss",
    rejects="poisson_regression.least_squares_on_logarithms",
    whatever=["loss_scale", "penalized_intercept"],
)
@given(left=counts(3, largest=5), right=counts(3, largest=5))
def test_one_binary_feature_gives_each_group_its_own_mean(ml, left, right):
    means = ml.poisson_regression(np.repeat([[-1], [1]], 3, axis=0), [*left, *right]).predictions
    assert means == np.repeat([left.mean(), right.mean()], 3)


@law("poisson-gradient", rejects="poisson_regression.scores_as_predictions")
@given(X=rows, y=small_counts, penalty=penalties)
def test_doubling_the_counts_and_the_penalty_doubles_the_means(ml, X, y, penalty):
    once, twice = (ml.poisson_regression(X, k * y, penalty=k * penalty).predictions for k in (1, 2))
    assert twice == 2 * once
