"""Plausible wrong implementations."""

from typing import Any

import numpy as np

from mlconform.chapters.networks.operations import mlp_forward, mlp_gradient
from mlconform.numerics.arrays import Floats, Ints
from mlconform_reference import networks as right
from mlconform_reference.odds import sigmoid

Record = dict[str, Any]


def backward(X: Floats, H: Floats, slopes: Floats, v: Floats, errors: Floats) -> Record:
    """Finish backpropagation from the error of each row."""
    hidden = np.outer(errors, v) * slopes / len(X)
    return {"W": X.T @ hidden, "b": hidden.sum(axis=0), "v": H.T @ errors / len(X), "c": errors.mean()}


@mlp_forward.pitfall("value")
def no_activation(X: Floats, W: Floats, b: Floats, v: Floats, c: float) -> Floats:
    """The hidden units have no activation.

    The network is then a linear classifier, however many units it has.
    """
    return sigmoid((X @ W + b) @ v + c)


@mlp_forward.pitfall("value")
def intercept_after_activation(X: Floats, W: Floats, b: Floats, v: Floats, c: float) -> Floats:
    """The hidden intercepts are added after the activation.

    They belong inside it, where they decide where each unit bends.
    """
    return sigmoid((np.tanh(X @ W) + b) @ v + c)


@mlp_forward.pitfall("activation")
def activated_score(X: Floats, W: Floats, b: Floats, v: Floats, c: float, activation: str) -> Floats:
    """The rectifier is applied to the output layer too.

    No probability can then fall below 1/2.
    """
    p = right.mlp_forward(X, W, b, v, c, activation=activation)
    return np.maximum(p, 0.5) if activation == "relu" else p


@mlp_forward.pitfall("saturation")
def tanh_from_exponentials(X: Floats, W: Floats, b: Floats, v: Floats, c: float) -> Floats:
    """The tanh is a ratio of exponentials, which overflow.

    Infinity over infinity is NaN. Use the library's `tanh`.
    """
    rising, falling = np.exp(X @ W + b), np.exp(-(X @ W + b))
    return 1 / (1 + np.exp(-((rising - falling) / (rising + falling) @ v + c)))


@mlp_gradient.pitfall("output_layer", "hidden_layer")
def downhill_direction(X: Floats, y: Ints, W: Floats, b: Floats, v: Floats, c: float) -> Record:
    """The error is y - p, so every sign is flipped.

    That is the direction to move in, which is minus the gradient.
    """
    gradient = right.mlp_gradient(X, y, W, b, v, c)
    return {name: -gradient[name] for name in "Wbvc"}


@mlp_gradient.pitfall("output_layer", "hidden_layer")
def squared_error_delta(X: Floats, y: Ints, W: Floats, b: Floats, v: Floats, c: float) -> Record:
    """The error is multiplied by the slope of the output's sigmoid.

    That is the gradient of half the squared error. Under the log loss, the slope cancels.
    """
    H, p = np.tanh(X @ W + b), right.mlp_forward(X, W, b, v, c)
    return backward(X, H, 1 - H**2, v, (p - y) * p * (1 - p))


@mlp_gradient.pitfall("hidden_layer")
def activation_applied_twice(X: Floats, y: Ints, W: Floats, b: Floats, v: Floats, c: float) -> Record:
    """The slope is taken at the unit's output, as if that were its input.

    The slope of tanh is $1 - \\tanh^2 a$ at the input $a$, which is $1 - t^2$ at the output $t$.
    """
    H = np.tanh(X @ W + b)
    return backward(X, H, 1 - np.tanh(H) ** 2, v, right.mlp_forward(X, W, b, v, c) - y)


@mlp_gradient.pitfall("hidden_layer")
def slope_left_out(X: Floats, y: Ints, W: Floats, b: Floats, v: Floats, c: float) -> Record:
    """The error passes back through the hidden units without their slopes.

    A saturated unit hardly moves the loss, and its gradient must show that.
    """
    H = np.tanh(X @ W + b)
    return backward(X, H, np.ones_like(H), v, right.mlp_forward(X, W, b, v, c) - y)


@mlp_gradient.pitfall("activation")
def activation_ignored(
    X: Floats, y: Ints, W: Floats, b: Floats, v: Floats, c: float, activation: str
) -> Record:
    """The activation is accepted, and tanh is used whatever it says.

    Pass the setting on to both the forward and the backward pass.
    """
    return right.mlp_gradient(X, y, W, b, v, c)


@mlp_gradient.pitfall("kink")
def slope_as_a_ratio(
    X: Floats, y: Ints, W: Floats, b: Floats, v: Floats, c: float, activation: str
) -> Record:
    """The rectifier's slope is its output over its input, which is 0/0 at the kink.

    Compare the input with 0 instead.
    """
    if activation != "relu":
        return right.mlp_gradient(X, y, W, b, v, c, activation=activation)
    A = X @ W + b
    H = np.maximum(A, 0)
    return backward(X, H, H / A, v, sigmoid(H @ v + c) - y)


@mlp_gradient.pitfall("loss", "confident_loss")
def padded_logarithm(X: Floats, y: Ints, W: Floats, b: Floats, v: Floats, c: float) -> Record:
    """A small constant is added inside the logarithm of the loss.

    It caps the loss of a confident mistake. Compute the loss from the score, with `logaddexp`.
    """
    p = right.mlp_forward(X, W, b, v, c)
    return {**right.mlp_gradient(X, y, W, b, v, c), "loss": -np.log(np.where(y, p, 1 - p) + 1e-8).mean()}


@mlp_gradient.pitfall("saturation")
def uncancelled_chain(X: Floats, y: Ints, W: Floats, b: Floats, v: Floats, c: float) -> Record:
    """The loss's derivative divides by p (1 - p), and the sigmoid's multiplies by it again.

    Once $p$ rounds to 0 or 1, that is 0/0. Cancel on paper, and use $p - y$.
    """
    H, p = np.tanh(X @ W + b), right.mlp_forward(X, W, b, v, c)
    return backward(X, H, 1 - H**2, v, ((1 - y) / (1 - p) - y / p) * p * (1 - p))
