"""The laws of naive Bayes and the linear discriminant."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from laws import law
from mlconform.strategies import features, inputs, labels, numbers, sizes

n, d = sizes(4), sizes(2, 4)
classes = labels(n, all_present=True)
words = features(n, d).map(lambda X: np.abs(np.round(X)))


@law("bayes-is-softmax", rejects="multinomial_naive_bayes.prior_forgotten", whatever=["own_smoothing"])
@given(X=words, y=classes)
def test_an_empty_message_leaves_the_prior(ml, X, y):
    fit = ml.multinomial_naive_bayes(X, y, queries=0 * X[:1])
    assert fit.probabilities[0] == np.bincount(y) / len(y)


@law("smoothed-rates", rejects="multinomial_naive_bayes.denominator_of_a_coin", whatever=["own_smoothing"])
@given(X=words, y=classes)
def test_the_rates_of_a_class_sum_to_one(ml, X, y):
    assert ml.multinomial_naive_bayes(X, y).log_rates.through(np.exp).sum(axis=1) == 1


@law(
    "bernoulli-is-linear",
    rejects="bernoulli_naive_bayes.absent_features_ignored",
    whatever=["own_smoothing", "smoothed_prior"],
)
@given(X=words.map(np.sign), y=classes)
def test_absence_is_as_telling_as_presence(ml, X, y):
    assert ml.bernoulli_naive_bayes(1 - X, y).probabilities == ml.bernoulli_naive_bayes(X, y).probabilities


@law(
    "bell-estimates",
    rejects="gaussian_naive_bayes.deviation_as_variance",
    whatever=["ddof", "variance_floor"],
)
@given(drawn=inputs("gaussian_naive_bayes"), unit=st.sampled_from([2, -2, 0.5]), shift=numbers(-5, 5))
def test_the_unit_of_a_measurement_does_not_matter(ml, drawn, unit, shift):
    X, y = drawn["X"], drawn["y"]
    moved = ml.gaussian_naive_bayes(unit * X + shift, y)
    assert moved.probabilities == ml.gaussian_naive_bayes(X, y).probabilities


@law("discriminant-is-linear", rejects="linear_discriminant.prior_forgotten", whatever=["ddof", "pooling"])
@given(drawn=inputs("linear_discriminant"))
def test_halfway_between_two_means_only_the_priors_count(ml, drawn):
    X, y = drawn["X"], np.minimum(drawn["y"], 1)
    halfway = (X[y == 0].mean(axis=0) + X[y == 1].mean(axis=0)) / 2
    assert ml.linear_discriminant(X, y, queries=[halfway]).probabilities[0] == np.bincount(y) / len(y)
