"""The right values behind the findings on statsmodels."""

import math

import pytest

from mlconform import judge

PIXELS = {"y_true": [10, 50], "y_pred": [30, 50], "storage": "uint8"}
COUNTS = ([[0], [1e6]], [2, 1])
ANSWERS = [
    ("log_sigmoid", ([-800, 0],), [-800, -math.log(2)], [-math.inf, -math.log(2)]),
    ("logistic_gradient", ([40],), [-1 / (1 + math.exp(40))], [0]),
    ("softmax", ([0, 800],), [0, 1], [0, math.nan]),
    ("log_loss", ([1], [1e-15]), 15 * math.log(10), -math.log(1e-15 + 1e-20)),
    ("mean_squared_error", PIXELS, 200, 72),
    ("mean_absolute_error", PIXELS, 10, 118),
    ("least_squares", ([[1e8], [1e8 + 1], [1e8 + 2]], [0, 1, 2]), {"fitted": [0, 1, 2]}, {"fitted": [1] * 3}),
    ("poisson_regression", COUNTS, {"predictions": [2, 1]}, {"predictions": [math.nan] * 2}),
    ("weighted_median", ([0, 1], [9e-12, 1e-12]), 0, 0.5),
    ("lasso", ([[99], [101]], [2, 1], 0.09), {"fitted": [1.91, 1.09]}, {"fitted": [1.5, 1.49]}),
    ("standardize", ([[98.6]] * 3,), [[98.6]] * 3, [[math.sqrt(2 / 3)]] * 3),
]


@pytest.mark.parametrize(("operation", "inputs", "right", "returned"), ANSWERS)
def test_only_the_right_value_passes(operation, inputs, right, returned):
    assert judge(operation, inputs, right)
    assert not judge(operation, inputs, returned)
