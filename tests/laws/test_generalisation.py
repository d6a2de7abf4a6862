"""The laws of standardising, splitting and choosing a model."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from laws import law
from mlconform.strategies import features, numbers, probabilities, sizes, vectors

n, M = sizes(2), sizes()
varying = features(n).filter(lambda X: np.ptp(X, axis=0).min() >= 0.5)


@law("standard-moments", rejects="standardize.divided_by_variance")
@given(X=varying)
def test_a_standardised_column_has_mean_0_and_variance_1(ml, X):
    Z = ml.standardize(X).standardized
    assert Z.mean(axis=0) == 0
    assert (Z**2).mean(axis=0) == 1


@law("standard-moments", rejects="standardize.padded_deviation", whatever=["ddof"])
@given(X=varying, unit=st.sampled_from([2, 0.5, 8]), origin=numbers(-3, 3))
def test_origin_and_unit_do_not_matter(ml, X, unit, origin):
    assert ml.standardize(unit * X + origin).standardized == ml.standardize(X).standardized


@law("gap-ignores-level", rejects="generalization_gap.summed_losses")
@given(train=vectors(low=0), test=vectors(low=0), worse=numbers(0, 10))
def test_the_gap_ignores_the_level_of_the_losses(ml, train, test, worse):
    assert ml.generalization_gap(train + worse, test + worse) == ml.generalization_gap(train, test)


@law("gap-ignores-level", rejects="generalization_gap.absolute_gap")
@given(train=vectors(low=0), test=vectors(low=0))
def test_swapping_the_sets_negates_the_gap(ml, train, test):
    assert ml.generalization_gap(test, train) == -ml.generalization_gap(train, test)


@law("training-error-flatters", rejects="generalization_gap.reversed_difference")
@given(y=vectors(), v=vectors())
def test_the_gaps_of_two_means_add_up_to_twice_their_squared_distance(ml, y, v):
    def gap(train, test):
        return ml.generalization_gap((train - train.mean()) ** 2, (test - train.mean()) ** 2)

    assert gap(y, v) + gap(v, y) == 2 * (y.mean() - v.mean()) ** 2


@law("selection-is-optimistic", rejects="select_hyperparameter.chosen_on_test_rows")
@given(validation=probabilities(M), train=probabilities(M), test=probabilities(M))
def test_no_candidate_has_less_validation_error_than_the_chosen_one(ml, validation, train, test):
    chosen = ml.select_hyperparameter(validation, train_errors=train, test_errors=test).index
    assert validation[chosen] == validation.min()


@law(rejects="split.drawn_with_replacement", whatever=["shuffle"])
@given(rows=st.integers(12, 40), seed=st.integers(0, 2**31 - 1))
def test_a_split_deals_every_row_once(ml, rows, seed):
    parts = ml.split(np.arange(rows), 0.25, 0.25, seed=seed)
    assert sorted([*parts.train, *parts.validation, *parts.test]) == list(range(rows))


@law("range-ends", rejects="min_max_scale.extremes_of_the_matrix", whatever=["outside_range"])
@given(X=varying)
def test_each_scaled_column_runs_from_0_to_1(ml, X):
    Z, columns = ml.min_max_scale(X).scaled, np.arange(X.shape[1])
    assert Z[X.argmin(axis=0), columns] == 0
    assert Z[X.argmax(axis=0), columns] == 1


@law("range-ends", rejects="min_max_scale.padded_range", whatever=["usual_range", "outside_range"])
@given(X=varying, unit=st.sampled_from([2, 0.5, 8]), origin=numbers(-3, 3))
def test_the_scaled_values_do_not_depend_on_origin_and_unit(ml, X, unit, origin):
    assert ml.min_max_scale(unit * X + origin).scaled == ml.min_max_scale(X).scaled


@law("folds-count-each-row-once", rejects="k_fold.remainder_dropped", whatever=["remainder"])
@given(rows=st.integers(7, 40), k=st.integers(2, 7))
def test_every_row_is_validated_once(ml, rows, k):
    folds = ml.k_fold(np.arange(rows), k).validation
    assert sorted(row for fold in folds for row in fold) == list(range(rows))
