"""Mistakes in the weighted median."""

import numpy as np

from mlconform.chapters.losses.median import weighted_median
from mlconform.numerics.arrays import Floats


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
