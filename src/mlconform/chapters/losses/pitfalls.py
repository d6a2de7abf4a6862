"""Plausible wrong implementations."""

import numpy as np

from mlconform.chapters.losses.median import weighted_median
from mlconform.chapters.losses.operations import (
    brier_score,
    hinge_loss,
    hinge_subgradient,
    log_loss,
    logistic_gradient,
    logistic_loss,
    mean_absolute_error,
    mean_squared_error,
    root_mean_squared_error,
    zero_one_loss,
)
from mlconform.numerics.arrays import Floats, Ints


@zero_one_loss.pitfall("value", "large_margins")
def counts_successes(margins: Floats) -> Floats:
    """Right answers cost 1, and mistakes 0.

    That is the accuracy. A mistake has a negative margin.
    """
    return np.where(margins > 0, 1.0, 0.0)


@zero_one_loss.pitfall("value")
def threshold_of_the_hinge(margins: Floats) -> Floats:
    """Every margin below 1 counts as a mistake.

    The hinge asks for a margin of 1. The 0-1 loss asks only for the right sign.
    """
    return np.where(margins < 1, 1.0, 0.0)


@zero_one_loss.pitfall("zero_margin")
def sign_by_division(margins: Floats) -> Floats:
    """The sign is found by dividing the margin by its size.

    At 0 that is NaN. Use a comparison.
    """
    return (1 - margins / np.abs(margins)) / 2


@zero_one_loss.pitfall("tiny_margins")
def sign_through_sigmoid(margins: Floats) -> Floats:
    """The margin is turned into a probability first, which rounds to one half near 0.

    Compare the margin itself with 0.
    """
    return np.where(1 / (1 + np.exp(-margins)) <= 0.5, 1.0, 0.0)


@hinge_loss.pitfall("value")
def kink_at_zero(margins: Floats) -> Floats:
    """The kink is at 0, not at 1.

    This is the perceptron's loss, which zero weights minimise on any data.
    """
    return np.maximum(0, -margins)


@hinge_loss.pitfall("value")
def mistakes_only(margins: Floats) -> Floats:
    """Only mistakes are charged.

    A right answer with a margin below 1 pays too.
    """
    return np.where(margins <= 0, 1 - margins, 0.0)


@hinge_loss.pitfall("value", "large_margins")
def squared_hinge(margins: Floats) -> Floats:
    """The hinge is squared.

    Some solvers prefer that loss because it has no kink, but it leads to a different model.
    """
    return np.maximum(0, 1 - margins) ** 2


@hinge_subgradient.pitfall("value", "large_margins")
def downhill_direction(margins: Floats) -> Floats:
    """The slope has lost its minus sign.

    The loss falls as the margin grows, so its slope is never positive.
    """
    return np.where(margins < 1, 1.0, 0.0)


@hinge_subgradient.pitfall("value")
def perceptron_update(margins: Floats) -> Floats:
    """The slope stops at margin 0.

    The hinge goes on falling until the margin is 1.
    """
    return np.where(margins <= 0, -1.0, 0.0)


@hinge_subgradient.pitfall("kink")
def slope_by_division(margins: Floats) -> Floats:
    """The slope is found by dividing the loss by the distance from the kink.

    At the kink that is NaN. Any number from $-1$ to 0 would do.
    """
    return np.maximum(0, 1 - margins) / (margins - 1)


@logistic_loss.pitfall("value")
def flipped_margin(margins: Floats) -> Floats:
    """The exponent has lost its minus sign.

    This loss grows as the answer gets better.
    """
    return np.logaddexp(0, margins)


@logistic_loss.pitfall("overflow", "tails")
def as_printed(margins: Floats) -> Floats:
    """The formula is typed as it stands, so it overflows on the left and rounds to 0 on the right.

    Use `logaddexp(0, -m)`.
    """
    return np.log(1 + np.exp(-margins))


@logistic_loss.pitfall("overflow")
def overflowing_exponential(margins: Floats) -> Floats:
    """The exponential of a very negative margin overflows before its logarithm is taken.

    `log1p` mends only the right tail. Exponentiate $-|m|$, and add $\\max(0, -m)$.
    """
    return np.log1p(np.exp(-margins))


@logistic_gradient.pitfall("value")
def positive_slope(margins: Floats) -> Floats:
    """The slope has lost its minus sign.

    Descending along it raises the loss.
    """
    return 1 / (1 + np.exp(margins))


@logistic_gradient.pitfall("value")
def probability_of_true_class(margins: Floats) -> Floats:
    """The slope uses the probability of the true class.

    It is minus the probability of the wrong class, which fades as the margin grows.
    """
    return -1 / (1 + np.exp(-margins))


@logistic_gradient.pitfall("overflow")
def unsimplified_quotient(margins: Floats) -> Floats:
    """The chain rule's quotient is left as it is, and both of its parts overflow.

    Infinity over infinity is NaN. Cancel $e^{-m}$ first.
    """
    return -np.exp(-margins) / (1 + np.exp(-margins))


@logistic_gradient.pitfall("tails")
def sigmoid_minus_one(margins: Floats) -> Floats:
    """A tiny slope is computed as a difference from 1.

    It rounds to 0 for large margins. Use $-\\sigma(-m)$.
    """
    return 1 / (1 + np.exp(-margins)) - 1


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


@mean_squared_error.pitfall("value", "scales")
def root_taken(y_true: Floats, y_pred: Floats) -> float:
    """The square root is taken.

    That is the root mean squared error, which has the units of $y$.
    """
    return float(np.sqrt(np.mean((y_true - y_pred) ** 2)))


@mean_squared_error.pitfall("value")
def variance_of_residuals(y_true: Floats, y_pred: Floats) -> float:
    """The residuals are centred before they are squared.

    A prediction that is always off by the same amount then looks perfect.
    """
    return float(np.var(y_true - y_pred))


@mean_squared_error.pitfall("value")
def every_pair(y_true: Floats, y_pred: Floats) -> float:
    """Every target is compared with every prediction.

    A column minus a vector broadcasts to a matrix. Flatten both first.
    """
    return float(np.mean((y_true[:, None] - y_pred) ** 2))


@mean_squared_error.pitfall("row_weights")
def squared_weights(y_true: Floats, y_pred: Floats, sample_weight: Floats | None = None) -> float:
    """The weights are squared along with the residuals.

    Square first, then weight.
    """
    weights = np.ones(len(y_true)) if sample_weight is None else sample_weight
    return float(np.sum((weights * (y_true - y_pred)) ** 2) / weights.sum())


@mean_squared_error.pitfall("offset")
def multiplied_out(y_true: Floats, y_pred: Floats) -> float:
    """The square is multiplied out, and its three large terms cancel.

    Subtract first, then square.
    """
    return float(np.mean(y_true**2 - 2 * y_true * y_pred + y_pred**2))


@mean_squared_error.pitfall("storage")
def wrapped_squares(y_true: Floats, y_pred: Floats, storage: str = "float64") -> float:
    """The residuals and their squares are computed in the narrow type, and wrap around.

    Convert to floats before subtracting.
    """
    return float(np.mean((y_true.astype(storage) - y_pred.astype(storage)) ** 2))


@mean_absolute_error.pitfall("value", "offset", "scales")
def size_of_the_mean(y_true: Floats, y_pred: Floats) -> float:
    """The absolute value is taken after the mean.

    Residuals of opposite sign then cancel.
    """
    return float(np.abs(np.mean(y_true - y_pred)))


@mean_absolute_error.pitfall("value")
def median_size(y_true: Floats, y_pred: Floats) -> float:
    """The median of the sizes is taken, not their mean.

    The median is the constant that minimises this loss. The loss itself is a mean.
    """
    return float(np.median(np.abs(y_true - y_pred)))


@mean_absolute_error.pitfall("row_weights")
def ignored_weights(y_true: Floats, y_pred: Floats, sample_weight: Floats | None = None) -> float:
    """The weights are accepted and never used.

    A row of weight 0 must not count at all.
    """
    return float(np.mean(np.abs(y_true - y_pred)))


@mean_absolute_error.pitfall("storage")
def wrapped_differences(y_true: Floats, y_pred: Floats, storage: str = "float64") -> float:
    """The residuals are computed in the narrow type, and wrap around.

    An unsigned difference is never negative, so its absolute value mends nothing.
    """
    return float(np.mean(np.abs(y_pred.astype(storage) - y_true.astype(storage))))


@root_mean_squared_error.pitfall("value", "scales")
def root_forgotten(y_true: Floats, y_pred: Floats) -> float:
    """The square root is not taken.

    That is the mean squared error, which has the square of the unit of $y$.
    """
    return float(np.mean((y_true - y_pred) ** 2))


@root_mean_squared_error.pitfall("value")
def root_inside_the_mean(y_true: Floats, y_pred: Floats) -> float:
    """The root is taken of each square, before the mean.

    That undoes the squaring, and leaves the mean absolute error.
    """
    return float(np.mean(np.sqrt((y_true - y_pred) ** 2)))


@root_mean_squared_error.pitfall("value")
def divided_after_the_root(y_true: Floats, y_pred: Floats) -> float:
    """The root of the sum is divided by the number of rows.

    The error then seems to shrink as rows are added. Divide under the root.
    """
    return float(np.sqrt(np.sum((y_true - y_pred) ** 2)) / len(y_true))


@root_mean_squared_error.pitfall("value")
def deviation_of_residuals(y_true: Floats, y_pred: Floats) -> float:
    """The standard deviation of the residuals is returned.

    It leaves out their mean, so a constant error costs nothing.
    """
    return float(np.std(y_true - y_pred))


@root_mean_squared_error.pitfall("row_weights")
def weights_inside_the_square(y_true: Floats, y_pred: Floats, sample_weight: Floats | None = None) -> float:
    """The residuals are weighted before they are squared.

    A weight of 2 then acts like four copies of the row. Square first, then weight.
    """
    weights = np.ones(len(y_true)) if sample_weight is None else sample_weight
    return float(np.linalg.norm(weights * (y_true - y_pred)) / np.sqrt(weights.sum()))


@root_mean_squared_error.pitfall("offset")
def expanded_under_the_root(y_true: Floats, y_pred: Floats) -> float:
    """The square is multiplied out, and its three large terms cancel.

    What is left may even be negative. Subtract first, then square.
    """
    return float(np.sqrt((y_true @ y_true - 2 * y_true @ y_pred + y_pred @ y_pred) / len(y_true)))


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


@weighted_median.pitfall("value", "zero_weights")
def plain_median(values: Floats, weights: Floats) -> float:
    """The weights are accepted and never used.

    The median halves the weight, not the number of values.
    """
    return float(np.median(values))


@weighted_median.pitfall("equal_weights", "value")
def averaged_with_the_next(values: Floats, weights: Floats) -> float:
    """The middle value is always averaged with the next one.

    That is right only when the running weight is exactly half. Of 0, 10 and 50 it makes 30.
    """
    order = values.argsort()
    middle = np.searchsorted(weights[order].cumsum(), weights.sum() / 2, side="right")
    return float(values[order][middle : middle + 2].mean())


@weighted_median.pitfall("value")
def weights_left_unsorted(values: Floats, weights: Floats) -> float:
    """The values are sorted, and their weights are not.

    Sort the indices, and apply that order to both.
    """
    return float(np.sort(values)[np.searchsorted(weights.cumsum(), weights.sum() / 2)])


@weighted_median.pitfall("value")
def interpolated(values: Floats, weights: Floats) -> float:
    """The result is interpolated between the two values around half of the weight.

    That estimates the median of a smooth population. The absolute error is least at a value itself.
    """
    order = values.argsort()
    centres = weights[order].cumsum() - weights[order] / 2
    return float(np.interp(weights.sum() / 2, centres, values[order]))


@weighted_median.pitfall("value")
def half_rounded_down(values: Floats, weights: Floats) -> float:
    """Half of the weight is found by integer division.

    The running weight then reaches it too early, and at once if the weights sum to 1.
    """
    order = values.argsort()
    return float(values[order][np.searchsorted(weights[order].cumsum(), weights.sum() // 2)])


@weighted_median.pitfall("scales", "value")
def tie_within_a_tolerance(values: Floats, weights: Floats) -> float:
    """The running weight counts as half when it is within a fixed tolerance of it.

    Small weights are then all within it. A tolerance must be relative to the total, and as small as rounding.
    """
    order = values.argsort()
    return float(values[order][np.searchsorted(weights[order].cumsum(), weights.sum() / 2 - 1e-8)])
