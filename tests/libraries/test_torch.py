"""The right values behind the findings on PyTorch and TorchMetrics."""

import math

import numpy as np

from mlconform import judge


def test_a_leading_column_of_zeros_leaves_the_other_weight():
    inputs = {"X": [[0, 1], [0, 2]], "y": [1, 2], "fit_intercept": False}
    assert judge("least_squares", inputs, [0, 1])
    assert judge("least_squares", inputs, [0, 0]).verdict == "fails"


def test_a_huge_margin_has_a_finite_loss_and_slope():
    assert judge("logistic_loss", ([-800],), [800])
    assert judge("logistic_loss", ([-800],), [math.inf]).verdict == "fails"
    assert judge("logistic_gradient", ([-800],), [-1])
    assert judge("logistic_gradient", ([-800],), [math.nan]).verdict == "fails"


def test_large_scores_keep_their_order():
    assert judge("roc_auc", ([0, 1], [60, 70]), 1.0)
    assert judge("roc_auc", ([0, 1], [60, 70]), 0.5).verdict == "fails"


def test_integers_may_be_widened_to_float32_but_may_not_wrap():
    inputs = {"y_true": [0, 0, 0], "y_pred": [1, 0, 0], "storage": "uint8"}
    assert judge("mean_absolute_error", inputs, np.float32(1 / 3))
    assert not judge("mean_absolute_error", inputs, 255 / 3)


def test_r2_does_not_depend_on_the_unit():
    inputs = ([-0.001, 0.001], [0.001, -0.001])
    assert judge("r2", inputs, -3)
    assert not judge("r2", inputs, 1)
