"""The types of arrays, and their conditioning."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def condition_number(matrix: Floats) -> float:
    """Return infinity if the columns are dependent."""
    if not matrix.size or len(matrix) < matrix.shape[1]:
        return np.inf
    values = np.linalg.svd(matrix, compute_uv=False)
    return float(values[0] / values[-1]) if values[-1] > 0 else np.inf
