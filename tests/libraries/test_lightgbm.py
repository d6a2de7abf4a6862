"""The suite accepts the right answer to each of LightGBM's reproducers, and rejects LightGBM's."""

from math import nan

from mlconform import judge


def test_a_feature_with_no_gain_at_the_root_is_tried_again():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 5, 15, 10]
    inputs = {"X": X, "y": y, "rounds": 1, "penalty": 0.0, "learning_rate": 1.0, "max_depth": 2}
    assert judge("newton_boosting", inputs, {"scores": y})
    assert not judge("newton_boosting", inputs, {"scores": [2.5, 2.5, 12.5, 12.5]})


def test_a_top_row_with_no_weight_is_left_out():
    inputs = {"y_true": [0, 1, 1], "scores": [0.1, 0.6, 0.9], "sample_weight": [1, 1, 0]}
    assert judge("average_precision", inputs, 1.0)
    assert not judge("average_precision", inputs, nan)


def test_the_absolute_error_starts_at_a_weighted_median():
    inputs = {
        "X": [[0]] * 3,
        "y": [0, 10, 20],
        "rounds": 1,
        "absolute_error": True,
        "sample_weight": [2, 4, 3],
    }
    assert judge("gradient_boosting", inputs, {"scores": [10] * 3})
    assert not judge("gradient_boosting", inputs, {"scores": [6.25] * 3})
