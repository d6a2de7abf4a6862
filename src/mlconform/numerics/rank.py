"""The directions in which a matrix is too close to singular for floating-point numbers to tell."""

import numpy as np

from mlconform.numerics.arrays import Floats, Mask
from mlconform.numerics.budgets import FLAT_MINIMUM, Precision


class NumericalRank:
    """`matrix @ basis` has orthonormal columns, and spans all of the matrix that rounding does not hide.

    Each column is scaled to length 1 first, so that its unit does not matter.
    """

    def __init__(self, matrix: Floats, precision: Precision) -> None:
        lengths = np.linalg.norm(matrix, axis=0)
        self._lengths = np.where(lengths > 0, lengths, 1.0)
        _, values, directions = np.linalg.svd(matrix / self._lengths, full_matrices=False)
        kept = values > precision.rounding(values[0], matrix.shape[1])
        self._directions = directions[kept]
        self.rank = int(kept.sum())
        self.condition = float(values[0] / values[kept][-1]) if self.rank else 1.0
        self.basis: Floats = (self._directions / self._lengths).T / values[kept]

    def spans(self, rows: Floats) -> Mask:
        """Mark the rows whose products with the coefficients do not depend on the hidden directions."""
        scaled = rows / self._lengths
        rest = scaled - scaled @ self._directions.T @ self._directions
        return np.linalg.norm(rest, axis=1) <= FLAT_MINIMUM * np.linalg.norm(scaled, axis=1)
