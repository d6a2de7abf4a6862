"""The laws of trees. Ties allow many trees, so each law holds for all of them."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from laws import law
from mlconform.strategies import features, labels, sizes, vectors

n, d = sizes(3, 10), sizes(1, 2)
rows, both_classes = features(n, d), labels(n, all_present=True)


@law("splits-never-hurt", rejects="decision_tree.last_row_decides", whatever=["root_depth", "gain_limit"])
@given(X=rows, y=both_classes)
def test_a_tree_is_right_at_least_as_often_as_the_majority(ml, X, y):
    assert np.sum(ml.decision_tree(X, y).predictions == y) >= np.bincount(y).max()


@law("gini-cut-gain", rejects="decision_tree.smoothed_shares", whatever=["root_depth", "gain_limit"])
@given(X=rows, y=both_classes)
def test_the_shares_of_the_leaves_average_to_those_of_the_root(ml, X, y):
    assert ml.decision_tree(X, y).probabilities.mean(axis=0) == np.bincount(y) / len(y)


@law("leaf-mean", rejects="regression_tree.last_row_decides", whatever=["root_depth", "gain_limit"])
@given(X=rows, y=vectors(n))
def test_the_residuals_of_a_tree_sum_to_zero(ml, X, y):
    assert (y - ml.regression_tree(X, y).predictions).sum() == 0


@law("gain-from-sums", rejects="regression_tree.first_feature_only", whatever=["gain_limit"])
@given(X=rows, y=vectors(n, 5, 10))
def test_no_cut_gains_more_than_that_of_the_stump(ml, X, y):
    # Away from 0, the budget of this sum covers the gains that count as tied.
    psi = (ml.regression_tree(X, y, max_depth=1).predictions ** 2).sum()
    for left in (column <= threshold for column in X.T for threshold in column):
        assert psi >= sum(y[side].sum() ** 2 / side.sum() for side in (left, ~left) if side.any())


@law("splits-never-hurt", rejects="id3_tree.last_attribute_unused", whatever=["root_depth"])
@given(noise=labels(n, 3), y=both_classes, alone=st.booleans())
def test_id3_finds_an_attribute_that_gives_the_class_away(ml, noise, y, alone):
    X = np.c_[y] if alone else np.c_[noise, y]
    assert all(ml.id3_tree(X, y).predictions == y)


@law("weakest-link", rejects="prune_tree.price_against_counts", whatever=["leaf_loss"])
@given(X=rows, y=both_classes)
def test_a_leaf_that_costs_more_than_all_errors_is_never_added(ml, X, y):
    assert len(set(ml.prune_tree(X, y, 1.125).predictions)) == 1


@law("leaf-median", rejects="regression_tree.means_in_the_leaves", whatever=["gain_limit", "own_error"])
@given(y=vectors(n))
def test_no_response_is_a_better_constant_than_the_median_of_a_leaf(ml, y):
    leaf = ml.regression_tree(np.zeros((len(y), 1)), y, absolute_error=True).predictions
    assert abs(y - leaf).sum() <= np.abs(y[:, None] - y).sum(axis=0).min()
