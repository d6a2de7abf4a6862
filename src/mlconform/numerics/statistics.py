"""Tests of random answers, by Chernoff's bound. The chapter on forests derives the budget.

The *evidence* against a right implementation is minus the logarithm of a bound on the chance that it
strays as far as the answer did, in that direction. The bounds hold at every sample size.
"""

import math
from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats

# The chance that one test accuses a right implementation, and the most tests in a whole run.
FALSE_ALARM = 1e-9
MOST_TESTS = 1500
# An outcome that is less likely than this counts as impossible.
_NEVER = 1e-100


def enough_evidence(comparisons: int = 1) -> float:
    """Return the evidence that fails a test which looks at both tails of this many statistics."""
    return math.log(2 * comparisons / FALSE_ALARM)


def share_evidence(share: Any, low: Any, high: Any, trials: int) -> Floats:
    """Weigh the mean of independent values in [0, 1], if its expectation is from `low` to `high`.

    This also holds for negatively associated values, such as which rows a bootstrap sample holds.
    """
    share = np.clip(share, 0.0, 1.0)
    nearest = np.clip(share, low, high)
    with np.errstate(divide="ignore", invalid="ignore"):
        ones = np.where(share > 0, share * np.log(share / nearest), 0.0)
        zeros = np.where(share < 1, (1 - share) * np.log((1 - share) / (1 - nearest)), 0.0)
    return np.where(np.isnan(share), np.inf, trials * (ones + zeros))


def mean_evidence(mean: float, chances: Floats, trials: int) -> float:
    """Weigh the mean of independent whole numbers, each of which is j with probability `chances[j]`."""
    values = np.flatnonzero(chances)
    if not values[0] <= mean <= values[-1]:
        return math.inf
    # Every tilt gives a valid bound, so a coarse search can only understate the evidence.
    tilts = np.outer([-1, 1], np.geomspace(1e-3, 50, 120)).reshape(-1, 1)
    exponents = np.logaddexp.reduce(tilts * (values - mean) + np.log(chances[values]), axis=1)
    return trials * max(-float(exponents.min()), 0.0)


def distinct_chances(rows: int) -> Floats:
    """Return the probability that `rows` draws with replacement from `rows` rows hit 0, 1, ... of them."""
    hit = np.arange(rows + 1) / rows
    missed, chances, low, high = 1 - hit, np.append(1.0, np.zeros(rows)), 0, 1
    for _ in range(rows):
        # Only the band from `low` to `high` is not 0, and its width grows as the root of the draws.
        moving = chances[low:high] * missed[low:high]
        chances[low:high] *= hit[low:high]
        chances[low + 1 : high + 1] += moving
        high += 1
        if chances[high - 1] < _NEVER:
            high -= 1
            chances[high] = 0
        if chances[low] < _NEVER:
            chances[low] = 0
            low += 1
    return chances
