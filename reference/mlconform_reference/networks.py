"""A network with one hidden layer: its probabilities, and its log loss's gradient."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._inputs import (
    Floats,
    Record,
    class_labels,
    matrix,
    numbers,
    vector,
)
from mlconform_reference.odds import sigmoid

# Each activation, with its slope as a function of its output.
_ACTIVATIONS: dict[
    str, tuple[Callable[[Floats], Floats], Callable[[Floats], Floats]]
] = {
    "tanh": (np.tanh, lambda t: 1 - t**2),
    "sigmoid": (sigmoid, lambda t: t * (1 - t)),
    "relu": (lambda a: np.maximum(a, 0), np.sign),
}


def mlp_forward(
    X: ArrayLike,
    W: ArrayLike,
    b: ArrayLike,
    v: ArrayLike,
    c: float,
    *,
    activation: str = "tanh",
) -> Floats:
    """Return each row's probability of class 1."""
    H = _hidden_outputs(matrix("X", X), W, b, activation)
    return sigmoid(H @ vector("v", v, H.shape[1]) + numbers("c", c, 0))


def mlp_gradient(
    X: ArrayLike,
    y: ArrayLike,
    W: ArrayLike,
    b: ArrayLike,
    v: ArrayLike,
    c: float,
    *,
    activation: str = "tanh",
) -> Record:
    """Return the mean log loss, and its gradient by backpropagation."""
    X = matrix("X", X)
    H = _hidden_outputs(X, W, b, activation)
    y, v = class_labels("y", y, len(X), classes=2), vector("v", v, H.shape[1])
    z = H @ v + numbers("c", c, 0)
    _, slope = _ACTIVATIONS[activation]
    score_errors = (sigmoid(z) - y) / len(y)
    hidden_errors = np.outer(score_errors, v) * slope(H)
    return {
        "W": X.T @ hidden_errors,
        "b": hidden_errors.sum(axis=0),
        "v": H.T @ score_errors,
        "c": score_errors.sum(),
        "loss": np.logaddexp(0, np.where(y == 1, -z, z)).mean(),
    }


def _hidden_outputs(X: Floats, W: ArrayLike, b: ArrayLike, activation: str) -> Floats:
    if activation not in _ACTIVATIONS:
        raise ValueError(
            f"activation must be one of {', '.join(_ACTIVATIONS)}, "
            f"and is {activation!r}"
        )
    W = matrix("W", W)
    if len(W) != X.shape[1]:
        raise ValueError(
            f"W must have {X.shape[1]} rows, one for each column of X, and has {len(W)}"
        )
    activate, _ = _ACTIVATIONS[activation]
    return activate(X @ W + vector("b", b, W.shape[1]))
