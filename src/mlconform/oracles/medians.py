"""The numbers that have the least weighted absolute error."""

import numpy as np

from mlconform.numerics.arrays import Floats


def median_interval(values: Floats, weights: Floats, doubt: float) -> tuple[float, float]:
    """Return the least and the greatest minimiser, if each side's share of the weight may be off by `doubt`.

    The error falls while the weight ahead is more than half, so each end is the first value at which
    the running weight from that side reaches half.
    """
    order = np.flatnonzero(weights)[np.argsort(values[weights > 0])]
    least, greatest = (
        values[rows[np.searchsorted(np.cumsum(weights[rows]), (0.5 - doubt) * weights.sum())]]
        for rows in (order, order[::-1])
    )
    return float(least), float(greatest)
