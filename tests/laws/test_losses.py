"""The laws of the losses."""

import numpy as np
from hypothesis import given

from laws import law
from mlconform.strategies import labels, margins, numbers, probabilities, row_weights, sizes, vectors

n = sizes()


@law("hinge-bounds-zero-one", rejects="hinge_loss.kink_at_zero")
@given(m=margins())
def test_hinge_is_never_below_zero_one(ml, m):
    assert ml.hinge_loss(m) >= ml.zero_one_loss(m)


@law("hinge-convex", rejects="hinge_subgradient.perceptron_update")
@given(m=margins(n), u=margins(n))
def test_the_hinge_lies_above_each_of_its_tangents(ml, m, u):
    assert ml.hinge_loss(u) >= ml.hinge_loss(m) + ml.hinge_subgradient(m) * (u - m)


@law("hinge-convex", rejects="hinge_loss.mistakes_only")
@given(m=margins(n), u=margins(n))
def test_the_hinge_lies_below_each_of_its_chords(ml, m, u):
    assert ml.hinge_loss((m + u) / 2) <= (ml.hinge_loss(m) + ml.hinge_loss(u)) / 2


@law("logistic-bounds-zero-one", rejects="logistic_loss.flipped_margin")
@given(m=margins())
def test_logistic_loss_in_bits_is_never_below_zero_one(ml, m):
    assert ml.logistic_loss(m) / np.log(2) >= ml.zero_one_loss(m)


@law("logistic-loss-values", rejects="hinge_loss.squared_hinge")
@given(m=vectors(low=-9, high=9))
def test_logistic_loss_is_a_shifted_hinge_smoothed_by_at_most_ln_2(ml, m):
    assert 0 <= ml.logistic_loss(m) - ml.hinge_loss(m + 1) <= np.log(2)


@law("logistic-loss-values", rejects="hinge_loss.kink_at_zero")
@given(m=vectors(high=0))
def test_a_mistake_costs_more_under_the_hinge_than_under_logistic_loss(ml, m):
    assert ml.hinge_loss(m) >= ml.logistic_loss(m)


@law("logistic-loss-slope", rejects="logistic_gradient.probability_of_true_class")
@given(m=margins(n), u=margins(n))
def test_logistic_loss_lies_above_each_of_its_tangents(ml, m, u):
    assert ml.logistic_loss(u) >= ml.logistic_loss(m) + ml.logistic_gradient(m) * (u - m)


@law("logistic-loss-derivative", rejects="logistic_gradient.positive_slope")
@given(m=margins())
def test_the_slope_is_minus_the_probability_of_the_wrong_class(ml, m):
    assert ml.logistic_gradient(m) == -ml.sigmoid(-m)


@law("log-loss-is-logistic", rejects="log_loss.positive_rows_only")
@given(y=labels(n), p=probabilities(n))
def test_log_loss_is_the_logistic_loss_of_the_margins(ml, y, p):
    m = (2 * y - 1) * np.log(p / (1 - p))
    assert ml.log_loss(y, p) == ml.logistic_loss(m).mean()


@law("log-loss-is-proper", rejects="log_loss.other_class")
@given(y=labels(sizes(2), all_present=True), p=probabilities(1))
def test_the_true_share_is_the_best_constant_forecast(ml, y, p):
    assert ml.log_loss(y, np.full(len(y), y.mean())) <= ml.log_loss(y, np.full(len(y), p))


@law("mean-minimises-squares", rejects="mean_squared_error.root_taken")
@given(y=vectors(), t=numbers())
def test_another_constant_pays_its_squared_distance_from_the_mean(ml, y, t):
    at_mean, at_t = (ml.mean_squared_error(y, np.full(len(y), c)) for c in (y.mean(), t))
    assert at_t == at_mean + (t - y.mean()) ** 2


@law("median-minimises-distances", rejects="mean_absolute_error.size_of_the_mean")
@given(y=vectors(), t=numbers())
def test_the_median_has_the_least_absolute_error(ml, y, t):
    at_median, at_t = (ml.mean_absolute_error(y, np.full(len(y), c)) for c in (np.median(y), t))
    assert at_median <= at_t


@law("root-bounds-absolute", rejects="root_mean_squared_error.divided_after_the_root")
@given(y=vectors(n), predicted=vectors(n))
def test_the_root_mean_squared_error_is_never_below_the_absolute_error(ml, y, predicted):
    assert ml.root_mean_squared_error(y, predicted) >= ml.mean_absolute_error(y, predicted)


@law("brier-is-proper", rejects="brier_score.misses_not_squared")
@given(y=labels(), p=probabilities(1))
def test_a_constant_forecast_pays_its_squared_distance_from_the_true_share(ml, y, p):
    share = y.mean()
    assert ml.brier_score(y, np.full(len(y), p)) == share * (1 - share) + (p[0] - share) ** 2


@law("median-minimises-distances", rejects="weighted_median.plain_median")
@given(y=vectors(n), s=row_weights(n), t=numbers())
def test_no_number_is_nearer_to_the_values_than_their_weighted_median(ml, y, s, t):
    median = ml.weighted_median(y, s)
    assert (abs(median - y) * s).sum() <= (np.abs(t - y) * s).sum() * (1 + 64 * np.finfo(float).eps)
