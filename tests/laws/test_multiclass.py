"""The laws of the log-sum-exp, the two entropies of a forecast, and softmax regression."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from laws import law
from mlconform.strategies import features, labels, numbers, scores, sizes, vectors

K, n = sizes(2), sizes(6, 10)
shares = vectors(K, 1, 9).map(lambda counts: counts / counts.sum())


@law("log-sum-exp", rejects="logsumexp.shift_not_added_back")
@given(z=vectors(low=-5, high=5), shift=numbers(-5, 5))
def test_a_common_shift_passes_through_the_log_sum_exp(ml, z, shift):
    assert ml.logsumexp(z + shift) == ml.logsumexp(z) + shift


@law("smooth-maximum", rejects="logsumexp.shift_not_added_back")
@given(z=scores())
def test_the_log_sum_exp_is_a_smooth_maximum(ml, z):
    assert 0 <= ml.logsumexp(z) - z.max() <= np.log(len(z))


@law("log-sum-exp", rejects="log_softmax.half_shifted_logarithm")
@given(z=scores())
def test_the_log_softmax_is_the_logarithm_of_the_softmax(ml, z):
    assert ml.log_softmax(z).through(np.exp) == ml.softmax(z)


@law("gibbs-inequality", rejects="relative_entropy.entropy_not_subtracted")
@given(p=shares, q=shares)
def test_no_forecast_beats_the_truth(ml, p, q):
    assert ml.relative_entropy(p, q) >= ml.relative_entropy(p, p) == 0


@law("gibbs-inequality", rejects="cross_entropy.each_class_as_a_coin")
@given(y=labels(), classes=st.integers(2, 6))
def test_an_even_forecast_costs_the_logarithm_of_the_number_of_classes(ml, y, classes):
    assert ml.cross_entropy(y, np.full((len(y), classes), 1 / classes)) == np.log(classes)


@law("softmax-weight-gradient", rejects="softmax_regression.sigmoids_of_softmax_scores")
@given(X=features(n, largest=1.5), y=labels(n, 3, all_present=True), penalty=numbers(1, 2))
def test_each_class_has_its_share_as_its_mean_probability(ml, X, y, penalty):
    fit = ml.softmax_regression(X, y, penalty=penalty)
    assert fit.probabilities.mean(axis=0) == np.bincount(y) / len(y)


@law(
    "softmax-two-classes",
    rejects="softmax_regression.binary_score_counted_twice",
    whatever=["loss_scale", "penalized_intercept", "reference_class"],
)
@given(more=labels(classes=4))
def test_two_classes_give_logistic_regression(ml, more):
    copies = 1 + np.bincount(more, minlength=4)
    X, y = np.repeat([[-1], [-1], [1], [1]], copies, axis=0), np.repeat([0, 1, 0, 1], copies)
    assert ml.softmax_regression(X, y).probabilities[:, 1] == ml.logistic_regression(X, y).probabilities
