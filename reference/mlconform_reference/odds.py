"""Odds and log-odds."""

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._inputs import Floats, numbers, probabilities, vector


def odds(p: ArrayLike) -> Floats:
    """Return p / (1 - p) for each probability, which is infinite at 1."""
    p = probabilities("p", p)
    with np.errstate(divide="ignore"):
        return p / (1 - p)


def logit(p: ArrayLike) -> Floats:
    """Return the natural logarithm of the odds of each probability."""
    with np.errstate(divide="ignore"):
        return np.log(odds(p))


def sigmoid(z: ArrayLike) -> Floats:
    """Return 1 / (1 + exp(-z)) for each score."""
    z = numbers("z", z)
    # For negative z, multiply top and bottom by exp(z), so no exponent is positive.
    small = np.exp(-np.abs(z))
    return np.where(z < 0, small, 1.0) / (1 + small)


def log_sigmoid(z: ArrayLike) -> Floats:
    """Return -ln(1 + exp(-z)) for each score."""
    # logaddexp never forms exp(-z), which overflows below z = -709.
    return -np.logaddexp(0.0, -numbers("z", z))


def softmax(scores: ArrayLike) -> Floats:
    """Return probabilities in proportion to exp(score)."""
    scores = vector("scores", scores)
    # Only differences matter, and these are at most 0, so nothing overflows.
    powers = np.exp(scores - scores.max())
    return powers / powers.sum()
