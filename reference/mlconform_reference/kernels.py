"""Kernels. Each compares every row of X with every row of Z."""

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._inputs import Floats, matrix, numbers, positive, whole


def linear_kernel(X: ArrayLike, Z: ArrayLike) -> Floats:
    """Return x . z for each pair of rows."""
    X = matrix("X", X)
    return X @ matrix("Z", Z, X.shape[1]).T


def polynomial_kernel(
    X: ArrayLike, Z: ArrayLike, degree: int, gamma: float, coef0: float
) -> Floats:
    """Return (gamma x . z + coef0)^degree for each pair of rows."""
    base = positive("gamma", gamma) * linear_kernel(X, Z) + numbers("coef0", coef0, 0)
    return base ** whole("degree", degree)


def rbf_kernel(X: ArrayLike, Z: ArrayLike, gamma: float) -> Floats:
    """Return exp(-gamma |x - z|^2) for each pair of rows."""
    X = matrix("X", X)
    return np.exp(
        -positive("gamma", gamma) * squared_distances(X, matrix("Z", Z, X.shape[1]))
    )


def squared_distances(X: Floats, Z: Floats) -> Floats:
    """Return |x - z|^2 for each pair of rows."""
    # Subtract before squaring: |x|^2 - 2 x . z + |z|^2 cancels far from the origin.
    return np.array([((x - Z) ** 2).sum(axis=1) for x in X])


def sigmoid_kernel(X: ArrayLike, Z: ArrayLike, gamma: float, coef0: float) -> Floats:
    """Return tanh(gamma x . z + coef0) for each pair of rows."""
    return np.tanh(
        positive("gamma", gamma) * linear_kernel(X, Z) + numbers("coef0", coef0, 0)
    )
