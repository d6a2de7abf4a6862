"""Plausible wrong implementations."""

import numpy as np

from mlconform.chapters.kernels.operations import linear_kernel, polynomial_kernel, rbf_kernel, sigmoid_kernel
from mlconform.numerics.arrays import Floats
from mlconform_reference import kernels as right


def squared_distances(X: Floats, Z: Floats) -> Floats:
    return ((X[:, None] - Z) ** 2).sum(axis=2)


@linear_kernel.pitfall("value")
def transposed(X: Floats, Z: Floats) -> Floats:
    """The rows of the result belong to Z, and its columns to X.

    A Gram matrix is symmetric, so this shows only when the two sets of rows differ.
    """
    return Z @ X.T


@linear_kernel.pitfall("gram", "value")
def upper_triangle_only(X: Floats, Z: Floats) -> Floats:
    """Only the upper triangle is filled.

    A loop over j >= i must also write the mirrored entry, and is right only when Z is X.
    """
    return np.triu(X @ Z.T)


@linear_kernel.pitfall("scales", "value")
def jitter_on_the_diagonal(X: Floats, Z: Floats) -> Floats:
    """A small constant is added to the diagonal.

    It helps a Cholesky factorisation, and belongs in that solver. In small units it swamps the kernel.
    """
    return X @ Z.T + 1e-8 * np.eye(len(X), len(Z))


@polynomial_kernel.pitfall("value", "scales")
def gamma_ignored(X: Floats, Z: Floats, degree: int, gamma: float, coef0: float) -> Floats:
    """The inner product is not multiplied by gamma.

    Many texts print the kernel for gamma = 1 only.
    """
    return right.polynomial_kernel(X, Z, degree, 1, coef0)


@polynomial_kernel.pitfall("value")
def constant_outside_the_power(X: Floats, Z: Floats, degree: int, gamma: float, coef0: float) -> Floats:
    """The constant is added after the power is taken.

    Inside the power, it brings in the monomials of every lower degree.
    """
    return (gamma * X @ Z.T) ** degree + coef0


@polynomial_kernel.pitfall("value", "gram")
def constant_subtracted(X: Floats, Z: Floats, degree: int, gamma: float, coef0: float) -> Floats:
    """The constant is subtracted.

    With a negative constant, the Gram matrix can have negative eigenvalues.
    """
    return right.polynomial_kernel(X, Z, degree, gamma, -coef0)


@rbf_kernel.pitfall("value", "scales")
def gamma_as_bandwidth(X: Floats, Z: Floats, gamma: float) -> Floats:
    """The parameter is used as a bandwidth sigma.

    Convert it: gamma = 1 / (2 sigma^2).
    """
    return right.rbf_kernel(X, Z, 1 / (2 * gamma**2))


@rbf_kernel.pitfall("value")
def distance_not_squared(X: Floats, Z: Floats, gamma: float) -> Floats:
    """The distance is not squared.

    That is the exponential kernel, which is valid and different.
    """
    return np.exp(-gamma * np.sqrt(squared_distances(X, Z)))


@rbf_kernel.pitfall("value", "gram")
def minus_sign_lost(X: Floats, Z: Floats, gamma: float) -> Floats:
    """The exponent has lost its minus sign.

    Distant rows then look more alike than equal ones.
    """
    return np.exp(gamma * squared_distances(X, Z))


@rbf_kernel.pitfall("offset")
def expanded_square(X: Floats, Z: Floats, gamma: float) -> Floats:
    """The squared distance is expanded into three terms, which cancel far from the origin.

    Subtract the rows first, or subtract one common centre from X and Z before expanding.
    """
    distances = -2 * X @ Z.T + (X**2).sum(axis=1)[:, None] + (Z**2).sum(axis=1)
    return np.exp(-gamma * np.maximum(distances, 0))


@sigmoid_kernel.pitfall("value", "scales")
def logistic_for_tanh(X: Floats, Z: Floats, gamma: float, coef0: float) -> Floats:
    """The logistic sigmoid is used in the place of tanh.

    Despite its name, this kernel runs from -1 to 1.
    """
    return 1 / (1 + np.exp(-(gamma * X @ Z.T + coef0)))


@sigmoid_kernel.pitfall("overflow")
def tanh_from_exponentials(X: Floats, Z: Floats, gamma: float, coef0: float) -> Floats:
    """The tangent is a ratio of exponentials, which overflow.

    Infinity over infinity is NaN. Call the library's tanh.
    """
    z = gamma * X @ Z.T + coef0
    return (np.exp(z) - np.exp(-z)) / (np.exp(z) + np.exp(-z))
