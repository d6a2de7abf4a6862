"""Plain solvers, which the pitfalls of the regressions spoil.

Each returns the intercept, then the weights.
"""

from collections.abc import Callable

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.generalised_linear.newton import Model


def _design(X: Floats, penalty: float) -> tuple[Floats, Floats]:
    return np.insert(X, 0, 1, axis=1), penalty * (np.arange(X.shape[1] + 1) > 0)


def descend(
    mean: Callable[[Floats], Floats],
    X: Floats,
    y: Floats | Ints,
    penalty: float = 0.0,
    *,
    rate: float,
    steps: int,
) -> Floats:
    """Take steps of a fixed size down the gradient of the objective per row."""
    A, penalties = _design(X, penalty)
    theta = np.zeros(A.shape[1])
    for _ in range(steps):
        theta = theta - rate * ((mean(A @ theta) - y) @ A + penalties * theta) / len(y)
    return theta


def plain_newton(model: Model, X: Floats, y: Ints, penalty: float = 0.0, *, steps: int) -> Floats:
    """Take full Newton steps from zero."""
    A, penalties = _design(X, penalty)
    theta = np.zeros(A.shape[1])
    for _ in range(steps):
        means = model.mean(A @ theta)
        hessian = A.T * model.variance(means) @ A + np.diag(penalties)
        theta = theta - np.linalg.solve(hessian, (means - y) @ A + penalties * theta)
    return theta
