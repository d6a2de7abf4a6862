"""The numbers that have the least weighted absolute error."""

import numpy as np

from mlconform.numerics.arrays import Floats


def median_range(y: Floats, s: Floats, share: float = 0.0) -> Floats:
    """Return the least and the greatest minimiser. Sides whose weights differ by that `share` balance."""
    order = np.argsort(y)
    weight = np.cumsum(s[order])
    low = np.searchsorted(weight, weight[-1] * (0.5 - share), side="left")
    high = np.searchsorted(weight, weight[-1] * (0.5 + share), side="right")
    return y[order[np.minimum([low, high], len(y) - 1)]]
