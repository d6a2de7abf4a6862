"""The suite accepts the right answer to each of mlpack's reproducers, and rejects mlpack's."""

import numpy as np
import pytest

from mlconform import judge

FIRST, SECOND = [0, 0, 0, 0, 1, 0, 1, 1, 1, 1], [0, 0, 0, 0, 0, 0, 1, 1, 1, 1]
HALVES = [0] * 5 + [1] * 5
TWO_FEATURES = {"X": np.column_stack([FIRST, SECOND]), "y": HALVES, "max_depth": 1, "min_gain": 0.17}
FOUR_CLASSES = {"X": [[0], [1], [2], [3]], "y": [0, 1, 2, 3], "rounds": 1, "class_count": 4}
SHARES = {"X": 1e6 + np.repeat([[0], [1]], 3, axis=0), "y": [0, 0, 1, 0, 1, 1]}


@pytest.mark.parametrize(
    ("operation", "inputs", "field", "right", "wrong"),
    [
        ("decision_tree", ([[0], [1], [2], [3]], [0, 0, 0, 1]), "predictions", [0, 0, 0, 1], [0, 0, 0, 0]),
        ("decision_tree", TWO_FEATURES, "predictions", SECOND, FIRST),
        ("adaboost", (np.arange(10)[:, None], HALVES, 3), "predictions", HALVES, [0] * 10),
        ("adaboost", FOUR_CLASSES, "predictions", [0, 1, 1, 1], [0, 0, 0, 0]),
        ("least_squares", (1e5 + np.arange(3)[:, None], [0, 1, 2]), "predictions", [0, 1, 2], [1, 1, 1]),
        ("logistic_regression", SHARES, "probabilities", [1 / 3] * 3 + [2 / 3] * 3, [0.5] * 6),
        # A lambda of 10 on the mean of two losses is this C.
        ("linear_svm", ([[-1], [1]], [0, 1], 0.1), "weights", [0.2], [1e-5]),
        (
            "elastic_net",
            {"X": [[1]], "y": [1], "penalty": 1, "l1_ratio": 0, "fit_intercept": False},
            "weights",
            [0.5],
            [1],
        ),
    ],
)
def test_only_the_right_answer_passes(operation, inputs, field, right, wrong):
    assert judge(operation, inputs, {field: right})
    assert not judge(operation, inputs, {field: wrong})
