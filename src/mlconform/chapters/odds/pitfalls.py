"""Plausible wrong implementations."""

import numpy as np

from mlconform.chapters.odds.operations import log_sigmoid, logit, odds, sigmoid, softmax
from mlconform.numerics.arrays import Floats


@odds.pitfall("value", "endpoints")
def odds_against(p: Floats) -> Floats:
    """These are the odds against the event.

    Bookmakers quote $(1 - p) / p$. Models use its reciprocal.
    """
    return (1 - p) / p


@odds.pitfall("endpoints", "extremes")
def padded_denominator(p: Floats) -> Floats:
    """A small constant is added to the denominator.

    It hides the infinity at 1, and changes every result near it.
    """
    return p / (1 - p + 1e-12)


@logit.pitfall("value")
def decimal_logarithm(p: Floats) -> Floats:
    """The logarithm is taken to base 10.

    Only the natural logarithm is undone by the sigmoid.
    """
    return np.log10(p / (1 - p))


@logit.pitfall("value")
def log_probability(p: Floats) -> Floats:
    """This is the logarithm of the probability, not of the odds.

    The two are close only for small $p$.
    """
    return np.log(p)


@logit.pitfall("endpoints", "extremes")
def padded_odds(p: Floats) -> Floats:
    """A small constant is added above and below.

    The logit can then never pass the logarithm of that constant.
    """
    return np.log((p + 1e-12) / (1 - p + 1e-12))


@sigmoid.pitfall("value")
def flipped_exponent(z: Floats) -> Floats:
    """The exponent has lost its minus sign.

    The result is the probability of the other class.
    """
    return 1 / (1 + np.exp(z))


@sigmoid.pitfall("value", "range", "symmetry")
def hyperbolic_tangent(z: Floats) -> Floats:
    """This is tanh, which runs from -1 to 1.

    It has the same shape, but the sigmoid is $(1 + \\tanh(z/2)) / 2$.
    """
    return np.tanh(z)


@sigmoid.pitfall("overflow")
def overflowing_ratio(z: Floats) -> Floats:
    """The exponential of a large score overflows.

    Infinity over infinity is NaN. Exponentiate only $-|z|$.
    """
    return np.exp(z) / (1 + np.exp(z))


@sigmoid.pitfall("tails")
def rounded_against_one(z: Floats) -> Floats:
    """A tiny probability is computed as a difference from 1.

    Everything below about $10^{-16}$ becomes 0, and its logarithm infinite.
    """
    return 1 - 1 / (1 + np.exp(z))


@log_sigmoid.pitfall("value")
def softplus(z: Floats) -> Floats:
    """This is the softplus, with both minus signs lost.

    A log-probability is never positive.
    """
    return np.logaddexp(0, z)


@log_sigmoid.pitfall("overflow", "tails")
def logarithm_of_sigmoid(z: Floats) -> Floats:
    """The sigmoid is formed first, and rounds to 0 or 1 before the logarithm is taken.

    Use `-logaddexp(0, -z)`.
    """
    return np.log(1 / (1 + np.exp(-z)))


@softmax.pitfall("value")
def plain_shares(scores: Floats) -> Floats:
    """The scores are divided by their sum without being exponentiated.

    A negative score then gives a negative probability.
    """
    return scores / scores.sum()


@softmax.pitfall("sums_to_one", "value")
def half_shifted(scores: Floats) -> Floats:
    """The largest score is subtracted in the numerator only.

    The shift cancels only if the denominator has it too.
    """
    return np.exp(scores - scores.max()) / np.exp(scores).sum()


@softmax.pitfall("overflow")
def unshifted(scores: Floats) -> Floats:
    """The scores are exponentiated as they are, and overflow or underflow.

    Subtract the largest score first.
    """
    return np.exp(scores) / np.exp(scores).sum()
