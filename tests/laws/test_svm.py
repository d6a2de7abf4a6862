"""The laws of support vector machines. The intercept need not be unique, so they speak of centred scores."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from laws import law
from mlconform.strategies import features, labels, numbers, sizes, vectors

n, d = sizes(2, 6), sizes(1, 2)
rows, both_classes, costs = features(n, d, largest=2), labels(n, all_present=True), numbers(0.25, 2)


@law("svm-duality-gap", rejects="linear_svm.c_inverted", whatever=["hinge"])
@given(X=rows, y=both_classes, C=costs)
def test_doubling_the_rows_is_the_same_as_a_fourfold_price(ml, X, y, C):
    doubled, dearer = ml.linear_svm(2 * X, y, C).scores, ml.linear_svm(X, y, 4 * C).scores
    assert doubled - doubled.mean() == dearer - dearer.mean()


@law("weak-duality", rejects="linear_svm.c_inverted")
@given(X=rows, y=both_classes, C=costs)
def test_a_fit_stands_on_the_floor_of_its_own_duals(ml, X, y, C):
    fit, t = ml.linear_svm(X, y, C), 2 * y - 1
    hinges = (fit.scores * t).through(lambda m: np.maximum(0, 1 - m))
    primal = (fit.weights**2).sum() / 2 + C * hinges.sum()
    assert primal == fit.duals.sum() - ((fit.duals * t @ X) ** 2).sum() / 2


@law("svm-kkt", rejects="linear_svm.perceptron_loss")
@given(x=numbers(0.5, 2), C=costs)
def test_two_points_are_pushed_to_the_margin_as_far_as_the_price_allows(ml, x, C):
    z = ml.linear_svm([[-x], [x]], [0, 1], C).scores
    assert (z[1] - z[0]) / 2 == min(1, 2 * C * x**2)


@law(
    "svm-scores-from-duals",
    rejects="linear_svm.through_the_origin",
    whatever=["hinge", "loss_scale", "c_multiplies"],
)
@given(X=rows, y=both_classes, C=costs, shift=vectors(d, -2, 2))
def test_moving_every_row_leaves_the_scores(ml, X, y, C, shift):
    before, after = ml.linear_svm(X, y, C).scores, ml.linear_svm(X + shift, y, C).scores
    assert after - after.mean() == before - before.mean()


@law("svm-scores-from-duals", rejects="kernel_svm.c_inverted")
@given(X=rows, y=both_classes, C=costs)
def test_the_linear_kernel_gives_the_linear_machine(ml, X, y, C):
    dual, primal = ml.kernel_svm(X, y, C, kernel="linear").scores, ml.linear_svm(X, y, C).scores
    assert dual - dual.mean() == primal - primal.mean()


@law(rejects="linear_svm.pair_scores_read_as_classes", whatever=["hinge", "penalized_intercept"])
@given(order=st.permutations([0, 1, 2]), distance=numbers(1, 2))
def test_three_rows_far_apart_keep_their_classes_in_any_order(ml, order, distance):
    X = distance * np.array([[1, 0], [-0.5, 0.875], [-0.5, -0.875]])
    assert list(ml.linear_svm(X, order, 10, class_count=3).labels) == order


@law("svr-kkt", rejects="svr.tube_half_as_wide")
@given(rise=numbers(0, 2), C=costs, epsilon=numbers(0, 1))
def test_two_points_get_the_flattest_line_in_the_tube_that_the_price_allows(ml, rise, C, epsilon):
    z = ml.svr([[-1], [1]], [-rise, rise], C, epsilon).predictions
    assert (z[1] - z[0]) / 2 == min(max(rise - epsilon, 0), 2 * C)


@law("svr-duality-gap", rejects="svr.tube_in_units_of_the_spread", whatever=["loss_scale"])
@given(X=rows, y=vectors(n, -2, 2), C=costs, epsilon=numbers(0, 1))
def test_doubling_the_response_the_tube_and_the_price_doubles_the_fit(ml, X, y, C, epsilon):
    once, twice = ml.svr(X, y, C, epsilon).predictions, ml.svr(X, 2 * y, 2 * C, 2 * epsilon).predictions
    assert twice - twice.mean() == 2 * (once - once.mean())
