"""The right values behind the findings on river."""

from mlconform import judge

RIVER = {"average_precision.pr_area": "interpolated_trapezoids"}


def test_the_pr_area_of_positives_alone_is_one():
    inputs = ([1, 1], [0.9, 0.8])
    assert judge("average_precision", inputs, 1.0, declare=RIVER)
    assert not judge("average_precision", inputs, 0.0, declare=RIVER)


def test_a_tie_tells_its_pr_area_from_the_other_variants():
    # The envelope runs from (0, 1) through (1/2, 2/3) to (1, 2/3).
    inputs = ([1, 0, 1], [0.1, 0.2, 0.2])
    assert judge("average_precision", inputs, 0.75, declare=RIVER)
    for other in ("steps", "trapezoids", "level_trapezoids", "interpolated"):
        assert not judge("average_precision", inputs, 0.75, declare={"average_precision.pr_area": other})


def test_the_unit_of_the_weights_cancels_from_r2():
    inputs = {"y_true": [0, -1], "y_pred": [1, -1], "sample_weight": [2 / 3, 1 / 3]}
    assert judge("r2", inputs, -2)
    assert not judge("r2", inputs, 0)


def test_a_row_that_equals_the_query_is_one_of_k():
    inputs = ([[1], [3]], [-2, 8], 2, [[1]])
    assert judge("knn_regression", inputs, [3])
    assert not judge("knn_regression", inputs, [-2])


def test_ridge_fits_one_row_with_a_large_feature():
    inputs = {"X": [[1.7e9]], "y": [9], "penalty": 1, "fit_intercept": False}
    assert judge("ridge", inputs, {"fitted": [9]})
    assert not judge("ridge", inputs, {"fitted": [2887.7]})
