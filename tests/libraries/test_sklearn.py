"""The suite accepts the right answer to scikit-learn's reproducers, and rejects scikit-learn's."""

import math

import numpy as np
import pytest

from mlconform import judge

STEPS, HALVES = np.arange(4.0)[:, None], [0, 0, 1, 1]
YEARS, PARABOLA = np.arange(2000.0, 2005.0), [4, 1, 0, 1, 4]
TWO_UNITS = [[0, 0], [1e7, 0], [0, 1], [1e7, 1]]
FAR = {"X": 1e4 + STEPS, "y": HALVES, "penalty": 1}
ZERO_ROW = {"X": [[-1], [-1], [0]], "y": [0, 0, 1], "penalty": 0.1}
ZERO_WEIGHT = {"X": [[9], [-1], [1]], "y": [0, 0, 1], "C": 1, "sample_weight": [0, 1, 1]}
BYTES = {"y_true": [30, 50], "y_pred": [10, 50], "storage": "uint8"}
WEIGHTLESS_CLASS = {
    "X": [[-2], [0], [2], [4]],
    "y": [0, 1, 2, 3],
    "C": 1,
    "class_count": 4,
    "sample_weight": [1, 0, 1, 1],
    "queries": [[-2], [2], [4]],
}


def line(weight, intercept, **fields):
    return {"weights": [weight], "intercept": intercept, **fields}


@pytest.mark.parametrize(
    ("operation", "inputs", "right", "wrong"),
    [
        ("logistic_regression", FAR, line(0.958286, -0.958286 * 10001.5), line(2e-8, 0)),
        ("logistic_regression", ZERO_ROW, line(2.778969, 0.954918), line(0, 1.817041)),
        ("linear_svm", ZERO_WEIGHT, line(1, 0, duals=[0, 0.5, 0.5]), line(1, 0, duals=[0.5, -0.5, 0])),
        ("rbf_kernel", ([[1e9]], [[1e9 + 1]], 1), [[math.exp(-1)]], [[1]]),
        ("logistic_loss", ([35],), [math.log1p(math.exp(-35))], [0]),
        ("mean_squared_error", BYTES, 200, 72),
        ("mean_absolute_error", BYTES, 10, 118),
        ("log_loss", {"y_true": [1, 0], "p": [1, 0.5], "storage": "float32"}, math.log(2) / 2, math.nan),
        ("r2", ([0.7] * 3, [-1, 0, 1]), 0, -9.4e31),
        ("linear_svm", WEIGHTLESS_CLASS, {"labels": [0, 2, 3]}, {"labels": [0, 1, 2]}),
        ("min_max_scale", ([[0], [1e-6]],), {"scaled": [[0], [1]]}, {"scaled": [[0], [1e-6]]}),
    ],
)
def test_only_the_right_answer_passes(operation, inputs, right, wrong):
    assert judge(operation, inputs, right)
    assert not judge(operation, inputs, wrong)


@pytest.mark.parametrize(
    ("operation", "X", "y", "wrong"),
    [
        ("least_squares", np.column_stack([YEARS, YEARS**2]), PARABOLA, [2] * 5),
        ("least_squares", TWO_UNITS, HALVES, [0.5] * 4),
        ("decision_tree", (STEPS + 1) * 1e-8, HALVES, [0] * 4),
        ("decision_tree", [[1e8], [1e8 + 1]], [0, 1], [0, 0]),
        ("regression_tree", [[0], [1]], [0, 1e-8], [5e-9] * 2),
        ("regression_tree", [[0], [1]], [9999998.8, 9999998.9], [9999998.85] * 2),
    ],
)
def test_an_exact_fit_is_required(operation, X, y, wrong):
    assert judge(operation, (X, y), {"predictions": y})
    assert not judge(operation, (X, y), {"predictions": wrong})
