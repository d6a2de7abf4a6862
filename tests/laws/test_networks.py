"""The laws of a network with one hidden layer."""

import numpy as np
from hypothesis import given

from laws import law
from mlconform.strategies import features, labels, numbers, sizes, vectors

n, d, h = sizes(1, 4), sizes(1, 2), sizes(1, 2)
network = {
    "X": features(n, d, largest=1),
    "W": features(d, h, largest=1),
    "b": vectors(h, -1, 1),
    "v": vectors(h, -1, 1),
    "c": numbers(-1, 1),
}


@law("network-needs-a-bend", rejects="mlp_forward.no_activation")
@given(**network)
def test_a_bounded_activation_bounds_the_score(ml, X, W, b, v, c):
    lowest, highest = (1 / (1 + np.exp(-c + side * np.abs(v).sum())) for side in (1, -1))
    assert lowest <= ml.mlp_forward(X, W, b, v, c) <= highest


@law(
    "network-solves-xor",
    rejects="mlp_forward.intercept_after_activation",
    whatever=["fixed_activation", "network_output"],
)
@given(**network)
def test_a_hidden_intercept_is_the_weight_of_a_column_of_ones(ml, X, W, b, v, c):
    with_ones = np.c_[X, np.ones(len(X))]
    assert ml.mlp_forward(with_ones, np.vstack([W, b]), 0 * b, v, c) == ml.mlp_forward(X, W, b, v, c)


@law("network-slopes", rejects="mlp_gradient.squared_error_delta")
@given(y=labels(n), **network)
def test_the_gradient_by_the_output_intercept_is_the_mean_error(ml, X, y, W, b, v, c):
    assert ml.mlp_gradient(X, y, W, b, v, c).c == (ml.mlp_forward(X, W, b, v, c) - y).mean()


@law("backpropagation", rejects="mlp_gradient.slope_left_out")
@given(y=labels(1), **network)
def test_the_error_flows_back_through_the_slope_of_the_activation(ml, X, y, W, b, v, c):
    gradient = ml.mlp_gradient(X[:1], y, W, b, v, c)
    assert gradient.b == gradient.c * v / np.cosh(X[0] @ W + b) ** 2
