"""The suite accepts the right answer to each of XGBoost's reproducers, and rejects XGBoost's."""

from mlconform import judge

SINGLE = {"dtype": "float32"}


def test_small_targets_are_split():
    inputs = {
        "X": [[0], [1]],
        "y": [0, 0.001],
        "rounds": 1,
        "penalty": 0.0,
        "learning_rate": 1.0,
        "max_depth": 1,
    }
    assert judge("newton_boosting", inputs, {"scores": [0, 0.001]})
    assert not judge("newton_boosting", inputs, {"scores": [0.0005, 0.0005]})


def test_a_small_feature_is_fitted():
    inputs = {"X": [[-0.001], [0.001]], "y": [1, 2]}
    assert judge("poisson_regression", inputs, {"predictions": [1, 2]}, declare=SINGLE)
    assert not judge("poisson_regression", inputs, {"predictions": [1.5, 1.5]}, declare=SINGLE)


def test_a_leaf_under_the_absolute_error_is_a_median():
    inputs = {
        "X": [[1], [2], [3]],
        "y": [10, 35, 40],
        "rounds": 1,
        "absolute_error": True,
        "learning_rate": 1.0,
        "max_depth": 1,
    }
    assert judge("gradient_boosting", inputs, {"scores": [10, 37.5, 37.5]})
    assert not judge("gradient_boosting", inputs, {"scores": [34, 35.5, 35.5]})
