"""The laws of odds, log-odds, the sigmoid and the softmax."""

import numpy as np
from hypothesis import given

from laws import law
from mlconform.strategies import numbers, probabilities, scores, vectors


@law("sigmoid-inverse", rejects="logit.decimal_logarithm")
@given(p=probabilities())
def test_the_sigmoid_undoes_the_logit(ml, p):
    assert ml.sigmoid(ml.logit(p)) == p


@law("sigmoid-inverse", rejects="sigmoid.flipped_exponent")
@given(z=scores())
def test_the_odds_of_a_score_are_its_exponential(ml, z):
    assert ml.odds(ml.sigmoid(z)) == np.exp(z)


@law("sigmoid-inverse", rejects="logit.log_probability")
@given(p=probabilities())
def test_the_logit_is_the_logarithm_of_the_odds(ml, p):
    assert ml.logit(p) == ml.odds(p).through(np.log)


@law("sigmoid-reflection", rejects="odds.padded_denominator")
@given(p=probabilities())
def test_the_odds_for_and_against_are_reciprocal(ml, p):
    assert ml.odds(p) * ml.odds(1 - p) == 1


@law("sigmoid-reflection", rejects="logit.log_probability")
@given(p=probabilities())
def test_swapping_the_classes_negates_the_logit(ml, p):
    assert ml.logit(1 - p) == -ml.logit(p)


@law("sigmoid-reflection", rejects="sigmoid.hyperbolic_tangent")
@given(z=scores())
def test_negating_the_score_swaps_the_classes(ml, z):
    assert ml.sigmoid(-z) == 1 - ml.sigmoid(z)


@law("sigmoid-slope", rejects="sigmoid.flipped_exponent")
@given(z=vectors(high=9), step=numbers(0, 1))
def test_the_sigmoid_rises_with_a_slope_of_at_most_a_quarter(ml, z, step):
    assert 0 <= ml.sigmoid(z + step) - ml.sigmoid(z) <= step / 4


@law("sigmoid-tails", rejects="log_sigmoid.softplus")
@given(z=scores())
def test_the_log_sigmoid_is_within_ln_2_of_its_asymptotes(ml, z):
    assert 0 <= np.minimum(z, 0) - ml.log_sigmoid(z) <= np.log(2)


@law("softmax-laws", rejects="softmax.half_shifted")
@given(z=scores())
def test_the_softmax_sums_to_one(ml, z):
    assert ml.softmax(z).sum() == 1


@law("softmax-laws", rejects="softmax.plain_shares")
@given(z=vectors(low=-5, high=5), shift=numbers(-5, 5))
def test_only_the_differences_between_scores_matter(ml, z, shift):
    assert ml.softmax(z + shift) == ml.softmax(z)


@law("softmax-laws", rejects="sigmoid.flipped_exponent")
@given(z=vectors(2, -5, 5))
def test_the_softmax_of_two_is_the_sigmoid_of_their_difference(ml, z):
    assert ml.softmax(z)[1] == ml.sigmoid([z[1] - z[0]])
