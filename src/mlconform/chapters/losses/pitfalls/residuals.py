"""Mistakes in the losses of a residual."""

import numpy as np

from mlconform.chapters.losses.operations import (
    mean_absolute_error,
    mean_squared_error,
    root_mean_squared_error,
)
from mlconform.numerics.arrays import Floats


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
