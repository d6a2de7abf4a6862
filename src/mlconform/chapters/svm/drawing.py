"""The draws that the families of all the machines share."""

import math

import numpy as np

from mlconform.chapters.common import features
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.draws import Draws, combine
from mlconform.vocabulary.operation import Inputs

QUADRATIC: Inputs = {"kernel": "poly", "gamma": 0.5, "degree": 2, "coef0": 1}


def queries_around(draw: Draws, X: Floats) -> Floats:
    """Return some rows of X, and points around the segments between rows, which cross the boundary."""
    first, second = X[draw.integers(0, len(X) - 1, (2, 24))]
    between = first + draw.integers(-2, 22, (24, 1)) / 20 * (second - first)
    return np.vstack([X[:12], X[12:][-4:], between + draw.integers(-2, 2, between.shape) / 32 * np.ptp(X)])


def moderate_cost(draw: Draws) -> float:
    return draw.choice([0.3, 0.5, 1, 1, 2, 5, 10, draw.number(0.3, 3)])


def small_features(draw: Draws) -> Floats:
    """Return columns that straddle 0, or else intercept and weights form a valley that is slow to descend."""
    X = features(draw, draw.integer(4, 14), draw.integer(1, 3))
    return X - np.round(combine(X.T, np.ones(len(X))) / len(X) * 2) / 2


def unit_rows(draw: Draws, rows: int, columns: int) -> Floats:
    """Return rows of about length 1, however many columns they have."""
    return draw.integers(-4, 4, (rows, columns)) / (2 * math.isqrt(columns))


def rescaled(inputs: Inputs, unit: float) -> Inputs:
    """Return the same problem in other units."""
    name = "gamma" if "gamma" in inputs else "C"
    rows = {key: inputs[key] * unit for key in ("X", "queries")}
    return {**inputs, **rows, name: inputs[name] / (unit * unit)}


def any_polynomial(draw: Draws) -> Inputs:
    degree, coef0 = draw.choice([1, 2, 2, 3, 3, 4]), draw.choice([0, 0.5, 1, 2])
    return {"kernel": "poly", "gamma": draw.choice([0.1, 0.25, 0.5]), "degree": degree, "coef0": coef0}


def any_kernel(draw: Draws) -> Inputs:
    rbf = {"gamma": draw.choice([0.1, 0.3, 0.5, 1, 2, 5, draw.number(0.1, 2)])}
    return draw.choice([rbf, rbf, rbf, rbf, any_polynomial(draw), {"kernel": "linear"}])
