"""Bounds the mistakes of a perceptron, by finding a wide separator and measuring its margin."""

import math

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.oracles.svm.dual import Dual, solve
from mlconform.vocabulary.inputs import solve_once
from mlconform.vocabulary.operation import Inputs

# Classes that would allow more mistakes than this count as not separable.
_MOST_MISTAKES = 1e8
_ROWS_AT_ONCE, _MOST_ROUNDS = 24, 12


def signed_rows(inputs: Inputs) -> Floats:
    """Return each row with a 1 in front, times its label as a sign."""
    return np.insert(inputs["X"], 0, 1, axis=1) * (2 * inputs["y"] - 1)[:, None]


def mistake_bound(inputs: Inputs) -> float:
    """Return (R / gamma)^2, or infinity. It is true for any separator, whether or not the widest."""
    return solve_once(inputs, "mistake_bound", lambda: _bound(signed_rows(inputs)))


def _bound(rows: Floats) -> float:
    rows = rows / np.linalg.norm(rows, axis=1).max()
    # Only the rows nearest the boundary matter, so the problem is solved on those found so far.
    chosen, best = np.arange(min(len(rows), _ROWS_AT_ONCE)), math.inf
    for _ in range(_MOST_ROUNDS):
        near, ones = rows[chosen], np.ones(len(chosen))
        machine = Dual(near @ near.T, ones, ones, _MOST_MISTAKES * ones, squared=False, free_intercept=False)
        separator = solve(machine).duals @ near
        margins = rows @ separator
        if margins.min() > 0:
            best = min(best, float(separator @ separator / margins.min() ** 2))
        if margins.min() > 0.999 or not margins[chosen].min() > 0.5:
            break
        chosen = np.union1d(chosen, np.argsort(margins)[:_ROWS_AT_ONCE])
    return best if best <= _MOST_MISTAKES else math.inf
