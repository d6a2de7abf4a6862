"""The laws of nearest neighbours. Rows at distinct powers of two are never level for a query below them."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from laws import law
from mlconform.strategies import features, labels, numbers, sizes, vectors

n = sizes(3, 7)
ANY_DISTANCE = ["metric", "level_rows", "distance_weight"]
on_a_line = n.flatmap(lambda rows: st.permutations(2 ** np.arange(rows))).map(np.vstack)


@law("neighbours-geometry", rejects="knn.largest_inner_product", whatever=ANY_DISTANCE)
@given(X=on_a_line, y=labels(n), k=st.sampled_from([1, 3]), shift=numbers(), scale=st.sampled_from([-1, 2]))
def test_moving_and_scaling_every_point_changes_no_vote(ml, X, y, k, shift, scale):
    moved = ml.knn(scale * X + shift, y, k, [[shift]]).predictions
    assert all(moved == ml.knn(X, y, k, [[0]]).predictions)


@law("neighbours-expansion", rejects="knn.nearest_row_skipped", whatever=ANY_DISTANCE)
@given(X=on_a_line, y=labels(n, 3))
def test_a_training_row_is_its_own_nearest_neighbour(ml, X, y):
    assert all(ml.knn(X, y, 1, X).predictions == y)


@law(rejects="knn.labels_averaged", whatever=ANY_DISTANCE)
@given(X=features(n, 2), y=labels(n, 3), queries=features(columns=2))
def test_when_every_row_votes_a_most_common_class_wins(ml, X, y, queries):
    votes = np.bincount(y)
    assert all(votes[ml.knn(X, y, len(X), queries).predictions] == votes.max())


@law("equal-rows-take-the-vote", rejects="knn.weights_ignored", whatever=["metric", "level_rows"])
@given(X=on_a_line, y=labels(n, 3))
def test_with_weights_by_distance_a_training_row_outvotes_all_others(ml, X, y):
    assert all(ml.knn(X, y, len(X), X, voter_weights="distance").predictions == y)


@law("neighbour-mean", rejects="knn_regression.median_of_neighbours", whatever=ANY_DISTANCE)
@given(X=features(n, 2), y=vectors(n), query=features(1, 2))
def test_when_every_row_is_a_neighbour_the_prediction_is_the_mean(ml, X, y, query):
    assert ml.knn_regression(X, y, len(X), query).predictions == y.mean()


@law("neighbour-mean", rejects="knn_regression.whole_predictions", whatever=ANY_DISTANCE)
@given(X=on_a_line, y=vectors(n), k=st.integers(1, 3))
def test_a_prediction_stays_within_the_range_of_the_targets(ml, X, y, k):
    assert y.min() <= ml.knn_regression(X, y, k, [[0], [100]]).predictions <= y.max()
