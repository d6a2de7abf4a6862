"""Losses."""

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._inputs import (
    Floats,
    class_labels,
    numbers,
    probabilities,
    row_weights,
    shares,
    vector,
)
from mlconform_reference.odds import sigmoid


def zero_one_loss(margins: ArrayLike) -> Floats:
    """Return 1 for each margin that is not positive, and 0 for the others."""
    return (numbers("margins", margins) <= 0).astype(float)


def hinge_loss(margins: ArrayLike) -> Floats:
    """Return max(0, 1 - m) for each margin m."""
    return np.maximum(0.0, 1 - numbers("margins", margins))


def logistic_loss(margins: ArrayLike) -> Floats:
    """Return ln(1 + exp(-m)) for each margin m."""
    # logaddexp never forms exp(-m), which overflows below m = -709.
    return np.logaddexp(0.0, -numbers("margins", margins))


def hinge_subgradient(margins: ArrayLike) -> Floats:
    """Return a slope of the hinge at each margin: -1 below 1, and 0 from there on."""
    return np.where(numbers("margins", margins) < 1, -1.0, 0.0)


def logistic_gradient(margins: ArrayLike) -> Floats:
    """Return the slope of the logistic loss, -1 / (1 + exp(m)), at each margin m."""
    return -sigmoid(-numbers("margins", margins))


def _held(
    name: str, values: ArrayLike, storage: str | None, length: int | None = None
) -> Floats:
    """Return a vector of any type in float64, so that no difference wraps around."""
    wide = vector(name, values, length)
    if storage is None:
        return wide
    if storage not in np.sctypeDict:
        raise ValueError(f"storage must name a NumPy type, and is {storage!r}")
    with np.errstate(all="ignore"):
        if (wide.astype(storage) != wide).any():
            raise ValueError(
                f"{name} holds values that are not exact in the storage {storage}"
            )
    return wide


def _average(losses: Floats, sample_weight: ArrayLike | None) -> float:
    s = row_weights(sample_weight, len(losses))
    # A row of weight 0 is absent, even if its loss is infinite.
    return float(np.average(losses[s > 0], weights=s[s > 0]))


def log_loss(
    y_true: ArrayLike,
    p: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    storage: str | None = None,
) -> float:
    """Return the mean of -ln(the probability given to the true class)."""
    y_true = class_labels("y_true", y_true, classes=2)
    p = probabilities("p", _held("p", p, storage, len(y_true)))
    # One logarithm a row never meets 0 * log(0).
    with np.errstate(divide="ignore"):
        return _average(-np.log(np.where(y_true == 1, p, 1 - p)), sample_weight)


def _residuals(y_true: ArrayLike, y_pred: ArrayLike, storage: str | None) -> Floats:
    y_true = _held("y_true", y_true, storage)
    return y_true - _held("y_pred", y_pred, storage, len(y_true))


def mean_squared_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    storage: str | None = None,
) -> float:
    """Return the mean of the squared residuals."""
    return _average(_residuals(y_true, y_pred, storage) ** 2, sample_weight)


def mean_absolute_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    storage: str | None = None,
) -> float:
    """Return the mean of the sizes of the residuals."""
    return _average(np.abs(_residuals(y_true, y_pred, storage)), sample_weight)


def root_mean_squared_error(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Return the square root of the mean squared error."""
    return mean_squared_error(y_true, y_pred, sample_weight=sample_weight) ** 0.5


def brier_score(
    y_true: ArrayLike, p: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Return the mean squared error of the probabilities of class 1."""
    y_true = class_labels("y_true", y_true, classes=2)
    p = probabilities("p", vector("p", p, len(y_true)))
    return mean_squared_error(y_true, p, sample_weight=sample_weight)


def weighted_median(values: ArrayLike, weights: ArrayLike) -> float:
    """Return the least value at which the running weight reaches half of the total."""
    values = vector("values", values)
    order = np.argsort(values)
    running = np.cumsum(shares("weights", weights, len(values))[order])
    return float(values[order][running >= running[-1] / 2][0])
