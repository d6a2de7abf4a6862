"""The laws of boosting. Ties allow many ensembles, so each law holds for all of them."""

import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from laws import law
from mlconform.strategies import features, labels, numbers, sizes, vectors

n, d = sizes(3, 10), sizes(1, 2)
rows = features(n, d).map(np.round).filter(lambda X: np.ptp(X, axis=0).any())
rounds, rates = st.integers(1, 4), st.sampled_from([1, 0.5, 0.25])


@law("adaboost-bound", rejects="adaboost.last_member_decides")
@given(X=rows, y=labels(n, all_present=True), rounds=rounds)
def test_the_training_error_is_at_most_the_product_of_the_z(ml, X, y, rounds):
    fit = ml.adaboost(X, y, rounds)
    squared_z = 4 * fit.member_errors * (1 - fit.member_errors)
    assert np.mean(fit.predictions != y) ** 2 <= math.prod(squared_z)


@law("boosting-derivatives", rejects="gradient_boosting.start_forgotten", whatever=["leaf_step"])
@given(X=rows, y=vectors(n), rounds=rounds, rate=rates)
def test_the_residuals_sum_to_zero_after_every_round(ml, X, y, rounds, rate):
    assert (y - ml.gradient_boosting(X, y, rounds, learning_rate=rate).predictions).sum() == 0


@law("samme-step", rejects="adaboost.weight_for_two_classes", whatever=["labels", "several_votes"])
@given(classes=st.integers(3, 6), copies=st.integers(1, 3), rounds=rounds)
def test_no_member_gets_a_negative_vote(ml, classes, copies, rounds):
    y = np.repeat(np.arange(classes), copies)
    assert ml.adaboost(np.c_[y / 1], y, rounds, class_count=classes).member_weights >= 0


@law(
    "softmax-derivatives",
    rejects="gradient_boosting.classes_take_turns",
    whatever=["leaf_step", "class_loss"],
)
@given(x=st.integers(3, 6).flatmap(lambda classes: st.permutations(range(classes))), rate=rates)
def test_classes_with_a_leaf_each_are_treated_alike(ml, x, rate):
    ml.needs("gradient_boosting", "max_depth")
    y, several = np.arange(len(x)) / 1, {"loss": "logistic", "class_count": len(x)}
    fit = ml.gradient_boosting(np.c_[x] / 1, y, 1, learning_rate=rate, max_depth=2, **several)
    assert fit.class_probabilities[0, 0] == fit.class_probabilities[-1, -1]


@law("boosting-descends", rejects="gradient_boosting.stale_residuals", whatever=["leaf_step"])
@given(X=rows, y=vectors(n), rounds=rounds, rate=rates)
def test_the_training_loss_never_rises_above_that_of_the_start(ml, X, y, rounds, rate):
    assert ((y - ml.gradient_boosting(X, y, rounds, learning_rate=rate).predictions) ** 2).mean() <= y.var()


@law("newton-leaf", rejects="newton_boosting.leaves_without_penalty", whatever=["gain_scale"])
@given(X=rows, y=vectors(n), penalty=numbers(0, 10))
def test_the_penalty_shrinks_every_leaf(ml, X, y, penalty):
    moves = ml.newton_boosting(X, y, 1, penalty).predictions - y.mean()
    assert abs(moves) <= np.abs(y - y.mean()).max() * len(y) / (len(y) + penalty)


@law("newton-gain", rejects="newton_boosting.one_tree_too_many", whatever=["gain_scale", "leaf_step"])
@given(X=rows, y=vectors(n, 5, 10), rate=rates)
def test_without_a_penalty_a_newton_round_gains_what_a_gradient_round_does(ml, X, y, rate):
    for booster in ("newton_boosting", "gradient_boosting"):
        ml.needs(booster, "learning_rate", "max_depth")
    newton = ml.newton_boosting(X, y, 1, 0, learning_rate=rate).predictions
    gradient = ml.gradient_boosting(X, y, 1, learning_rate=rate).predictions
    assert (newton**2).sum() == (gradient**2).sum()


@law(rejects="cascade.stages_summed")
@given(z=features(n, 2), thresholds=vectors(2, -3, 3))
def test_a_cascade_accepts_what_each_of_its_stages_accepts(ml, z, thresholds):
    first, second = (ml.cascade(z[:, [k]], thresholds[[k]]).accepted for k in (0, 1))
    assert all(ml.cascade(z, thresholds).accepted == first & second)
