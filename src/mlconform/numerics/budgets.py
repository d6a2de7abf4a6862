"""Every error budget of the suite. The chapter on notation derives them."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

# A textbook formula takes a handful of operations, and a math library may be off by a few units in each.
ROUNDINGS = 64

# An objective is flat at its minimum, so rounding hides any step shorter than this, relatively.
FLAT_MINIMUM = math.sqrt(np.finfo(np.float64).eps)

# A budget above this share of the answer cannot tell right from wrong, so the case is not judged.
VACUOUS = 0.05

# Where several answers are valid, one that passes with more error over budget may be a mere neighbour.
CLEAR_MATCH = 0.05


@dataclass(frozen=True)
class Precision:
    eps: float
    tiny: float
    # Further terms in every sum, where an answer was computed from many copies of the rows.
    copies: int = 0

    def rounding(self, scale: Any, terms: int = 0) -> Any:
        """Bound the error of a short formula, or of a sum of `terms` terms.

        `scale` is the size of the largest quantity whose rounding reaches the result.
        Results below the smallest normal number may be flushed to zero.
        """
        return (ROUNDINGS + terms + self.copies) * self.eps * scale + self.tiny

    def linear_solve(self, scale: Any, amplification: float, rows: int) -> Any:
        """Bound the error of a fit whose solver multiplies rounding errors by `amplification`."""
        # The errors of equal terms need not cancel, so copies count in full.
        roundings = ROUNDINGS + math.sqrt(rows) + self.copies
        return (FLAT_MINIMUM + roundings * self.eps * amplification) * scale + self.tiny


PRECISIONS = {
    name: Precision(float(np.finfo(name).eps), float(np.finfo(name).tiny)) for name in ("float64", "float32")
}

# The relative error that a small constant in a denominator or a logarithm may cause.
_GUARD = 1e-4


@cache
def precision_under(dtype: str, decimals: str | None, guard: str | None) -> Precision:
    """Widen the precision of a type for an answer that is rounded, or that is guarded against 0."""
    eps, tiny = PRECISIONS[dtype].eps, PRECISIONS[dtype].tiny
    if guard == "yes":
        eps = _GUARD / ROUNDINGS
    return Precision(eps, tiny if decimals in (None, "all") else 0.5 * 10 ** -float(decimals))
