"""Mistakes in the losses of a margin, and in their slopes."""

import numpy as np

from mlconform.chapters.losses.operations import (
    hinge_loss,
    hinge_subgradient,
    logistic_gradient,
    logistic_loss,
    zero_one_loss,
)
from mlconform.numerics.arrays import Floats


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
