"""The laws of linear scores and of the sign rule."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from laws import law
from mlconform.strategies import features, labels, numbers, sizes, vectors

d = sizes(1, 3)
rows, weights, intercepts = features(columns=d, largest=1), vectors(d, -1, 1), numbers(-1, 1)


@law("linear-scaling", rejects="linear_score.clipped_score")
@given(X=rows, w=weights, b=intercepts, factor=st.sampled_from([2, 16, 512]))
def test_scaling_the_model_scales_every_score(ml, X, w, b, factor):
    assert ml.linear_score(X, factor * w, factor * b) == factor * ml.linear_score(X, w, b)


@law("linear-scaling", rejects="linear_predict.score_against_one_half")
@given(X=rows, w=weights, b=intercepts)
def test_scaling_the_model_changes_no_label(ml, X, w, b):
    clear = np.abs(X @ w + b) > 0.01
    assert all(ml.linear_predict(X, 2 * w, 2 * b)[clear] == ml.linear_predict(X, w, b)[clear])


@law("distance-ignores-scale", rejects="boundary_distance.squared_length", whatever=["distance_sign"])
@given(X=rows, w=weights.filter(np.any), b=intercepts)
def test_scaling_the_model_changes_no_distance(ml, X, w, b):
    assert ml.boundary_distance(X, 2 * w, 2 * b) == ml.boundary_distance(X, w, b)


@law("linear-distance", rejects="boundary_distance.intercept_in_the_length")
@given(X=rows, w=weights.filter(np.any), b=intercepts, move=numbers())
def test_a_move_along_the_weights_adds_its_length_to_the_distance(ml, X, w, b, move):
    length = move * np.linalg.norm(w)
    assert ml.boundary_distance(X + move * w, w, b) == ml.boundary_distance(X, w, b) + length


@law("score-along-a-walk", rejects="linear_score.clipped_score")
@given(X=rows, w=vectors(d, -10, 10), b=intercepts, move=vectors(d, -500, 500))
def test_a_move_adds_its_inner_product_with_the_weights_to_the_score(ml, X, w, b, move):
    assert ml.linear_score(X + move, w, b) == ml.linear_score(X, w, b) + move @ w


@law("xor-is-not-linear", rejects="linear_score.clipped_score")
@given(w=vectors(2, -500, 500), b=numbers())
def test_both_diagonals_of_a_square_have_the_same_total_score(ml, w, b):
    z = ml.linear_score([[0, 0], [1, 1], [0, 1], [1, 0]], w, b)
    assert z[:2].sum() == z[2:].sum()


@law(rejects="sentiment_score.mean_weight")
@given(first=labels(classes=4), second=labels(classes=4), w=vectors(4))
def test_the_score_of_a_text_is_the_sum_over_its_parts(ml, first, second, w):
    whole = ml.sentiment_score([*first, *second], w)
    assert whole == ml.sentiment_score(first, w) + ml.sentiment_score(second, w)


apart = vectors(sizes(2, 6), 0.5, 1)


@law("perceptron-mistake-bound", rejects="perceptron.intercept_never_updated")
@given(distances=apart, boundary=numbers(-1, 1), data=st.data())
def test_two_sides_of_a_point_are_separated_in_any_order(ml, distances, boundary, data):
    y = np.array(data.draw(st.permutations(np.arange(len(distances)) % 2)))
    X = (boundary + (2 * y - 1) * distances)[:, None]
    assert list(ml.perceptron(X, y).labels) == list(y)


@law("perceptron-step", rejects="perceptron.update_on_every_row")
@given(distances=apart)
def test_a_gap_half_as_wide_as_the_rows_costs_few_mistakes(ml, distances):
    y = np.arange(len(distances)) % 2
    # R^2 is at most 2 and gamma at least 1/2, and a random start may add as much again to R / gamma.
    assert ml.perceptron(((2 * y - 1) * distances)[:, None], y).mistakes <= 40
