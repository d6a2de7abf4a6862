"""Mistakes in the losses of a probability."""

import numpy as np

from mlconform.chapters.losses.operations import (
    brier_score,
    log_loss,
)
from mlconform.numerics.arrays import Floats, Ints


@log_loss.pitfall("value", "certain_and_wrong")
def positive_rows_only(y_true: Ints, p: Floats) -> float:
    """Rows of class 0 cost nothing.

    $-y \\ln p$ is the whole loss only when it is summed over a column for each class.
    """
    return float(-np.log(p[y_true == 1]).sum() / len(p))


@log_loss.pitfall("value")
def other_class(y_true: Ints, p: Floats) -> float:
    """The probability is read as that of class 0.

    It is the probability of class 1.
    """
    return float(-np.log(np.where(y_true == 1, 1 - p, p)).mean())


@log_loss.pitfall("certain_and_right")
def both_logarithms(y_true: Ints, p: Floats) -> float:
    """Both logarithms are taken in every row, so a certain and right prediction meets 0 times infinity.

    Choose the probability of the true class first, and take one logarithm.
    """
    return float(-np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p)))


@log_loss.pitfall("value", "extremes", "certain_and_wrong")
def padded_probabilities(y_true: Ints, p: Floats) -> float:
    """A small constant is added inside the logarithms.

    Unlike a clip, it shifts every result, and a perfect prediction gets a negative loss.
    """
    return float(-np.log(np.where(y_true == 1, p, 1 - p) + 1e-9).mean())


@log_loss.pitfall("row_weights")
def weights_over_rows(y_true: Ints, p: Floats, sample_weight: Floats | None = None) -> float:
    """The weighted sum is divided by the number of rows.

    Divide by the sum of the weights, as repeating the rows would.
    """
    weights = 1 if sample_weight is None else sample_weight
    return float(np.sum(weights * -np.log(np.where(y_true == 1, p, 1 - p))) / len(p))


@log_loss.pitfall("storage")
def clip_lost_in_float32(y_true: Ints, p: Floats, storage: str = "float64") -> float:
    """The clip is too small for the type that holds the probabilities.

    In float32, $1 - 10^{-15}$ is 1. Widen the values first, or clip at the spacing of their own type.
    """
    p = np.clip(p.astype(storage), 1e-15, 1 - 1e-15)
    return float(-np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p)))


@brier_score.pitfall("value")
def forecasts_rounded(y_true: Ints, p: Floats) -> float:
    """The probabilities are turned into labels first.

    That is the error rate, which cannot tell a forecast of 0.51 from one of 0.99.
    """
    return float(np.mean((y_true - (p > 0.5)) ** 2))


@brier_score.pitfall("value")
def misses_not_squared(y_true: Ints, p: Floats) -> float:
    """The misses are not squared.

    The absolute error rewards exaggeration: its best forecast is always 0 or 1.
    """
    return float(np.mean(np.abs(y_true - p)))


@brier_score.pitfall("one_class")
def least_label_is_negative(y_true: Ints, p: Floats) -> float:
    """The least label that occurs is taken as the negative class.

    If every label is 1, they all become 0, and a good forecast gets a bad score.
    """
    is_positive = y_true != y_true.min()
    return float(np.mean((is_positive - p) ** 2))


@brier_score.pitfall("one_class")
def greatest_label_is_positive(y_true: Ints, p: Floats) -> float:
    """The greatest label that occurs is taken as the positive class.

    If every label is 0, they all become 1. A small sample of a rare event often looks like that.
    """
    is_positive = y_true == y_true.max()
    return float(np.mean((is_positive - p) ** 2))


@brier_score.pitfall("row_weights")
def mean_of_weighted_squares(y_true: Ints, p: Floats, sample_weight: Floats | None = None) -> float:
    """The weighted squares are averaged over the rows.

    Divide by the sum of the weights, as repeating the rows would.
    """
    return float(np.mean((1 if sample_weight is None else sample_weight) * (y_true - p) ** 2))
