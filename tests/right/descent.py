"""Iterative solvers as they are written from scratch. `solver` builds one from a gradient and a method."""

import inspect

import numpy as np

from right import right
from right.logistic_regression import sigmoid
from right.regression import with_ones


def hinge_slope(z, y):
    signs = y + y - 1
    return -signs * (signs * z < 1)


RESIDUALS = {
    "least_squares": lambda z, y: z - y,
    "ridge": lambda z, y: z - y,
    "polynomial_regression": lambda z, y: z - y,
    "logistic_regression": lambda z, y: sigmoid(z) - y,
    "poisson_regression": lambda z, y: np.exp(z) - y,
    "linear_svm": hinge_slope,
}


def batch(factor=1.0, rate=lambda step: 1.0, momentum=0.0):
    def method(slope, theta, rows, step_size, steps, random):
        velocity = 0.0
        for step in range(steps):
            velocity = momentum * velocity + slope(theta, slice(None))
            theta = theta - step_size * rate(step) * (rows if factor == "sum" else factor) * velocity
        return theta

    return method


def in_batches(size, shuffled=False):
    def method(slope, theta, rows, step_size, steps, random):
        for _ in range(steps):
            order = random.permutation(rows) if shuffled else np.arange(rows)
            for start in range(0, rows, size):
                chosen = order[start : start + size]
                theta = theta - step_size * len(chosen) / size * slope(theta, chosen)
        return theta

    return method


def one_random_row(slope, theta, rows, step_size, steps, random):
    for row in random.integers(rows, size=(steps, 1)):
        theta = theta - step_size * slope(theta, row)
    return theta


def adam(slope, theta, rows, step_size, steps, random):
    mean = square = 0.0
    for step in range(1, steps + 1):
        gradient = slope(theta, slice(None))
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        theta = theta - step_size * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
    return theta


def until_flat(tolerance):
    def method(slope, theta, rows, step_size, steps, random):
        for _ in range(steps):
            move = step_size * slope(theta, slice(None))
            theta = theta - move
            if np.abs(move).max() < tolerance:
                break
        return theta

    return method


def on_the_weights(theta):
    pull = theta.copy()
    pull[0] = 0
    return pull


def solver(
    operation,
    method=None,
    *,
    takes=("step_size", "steps"),
    defaults=(0.001, 1000),
    shows="weights",
    start=0.0,
    residual=None,
    pull=on_the_weights,
    spoil=lambda gradient, rows: gradient,
    seed=0,
):
    """`pull` is the gradient of the penalty, and `spoil` changes the whole gradient per row."""
    random, residual = np.random.default_rng(seed), residual or RESIDUALS[operation]

    def fit(X, y, size=None, *, queries=None, penalty=0.0, step_size=defaults[0], steps=defaults[1]):
        def design(rows):
            return np.vander(rows, size + 1, increasing=True) if rows.ndim == 1 else with_ones(rows)

        A, y = design(X), y.astype(float)
        strength = {"ridge": size, "linear_svm": 1 / (size or 1)}.get(operation, penalty) / len(y)

        def slope(theta, chosen):
            part = A[chosen]
            gradient = residual(part.dot(theta), y[chosen]).dot(part) / len(part)
            return spoil(gradient + strength * pull(theta) if strength else gradient, len(y))

        theta = start * random.normal(size=A.shape[1])
        theta = (method or batch())(slope, theta, len(y), step_size, steps, random)
        scores = design(X if queries is None else queries) @ theta
        shown = {"labels": scores > 0, "probabilities": sigmoid(scores), "predictions": scores}
        return theta if shows == "weights" else {shows: shown[shows]}

    hidden = {"step_size", "steps"}.difference(takes)
    hidden |= {"penalty"} if operation in ("ridge", "linear_svm") else set()
    hidden |= set() if operation in ("ridge", "linear_svm", "polynomial_regression") else {"size"}
    kept = [one for name, one in inspect.signature(fit).parameters.items() if name not in hidden]
    fit.__signature__, fit.__name__ = inspect.Signature(kept), "descent"
    return fit


for _operation in RESIDUALS:
    right(_operation)(solver(_operation))


@right("least_squares")
def coordinate_descent(X, y, steps=100):
    A = with_ones(X)
    theta, left = np.zeros(A.shape[1]), y.copy()
    for _ in range(steps):
        for j in np.flatnonzero(A.any(axis=0)):
            move = A[:, j] @ left / (A[:, j] @ A[:, j])
            theta[j] += move
            left -= move * A[:, j]
    return theta


@right("logistic_regression")
def newton(X, y, penalty=0.0, steps=10):
    A = with_ones(X)
    theta, ridge = np.zeros(A.shape[1]), penalty * np.diag(np.arange(A.shape[1]) > 0)
    for _ in range(steps):
        p = sigmoid(A @ theta)
        theta -= np.linalg.solve(A.T * (p * (1 - p)) @ A + ridge, (p - y) @ A + ridge @ theta)
    return theta


@right("linear_svm", loss_scale="half_mean", c_multiplies="penalty")
def row_by_row(X, y, penalty, step_size=0.001, steps=1000):
    weights, intercept = np.zeros(X.shape[1]), 0.0
    rows = list(zip(X, (2 * y - 1).tolist()))
    for _ in range(steps):
        for row, sign in rows:
            inside = sign * (row.dot(weights) + intercept) < 1
            weights *= 1 - step_size * 2 * penalty
            if inside:
                weights += step_size * sign * row
                intercept += step_size * sign
    return {"weights": weights, "intercept": intercept}


@right("linear_svm", loss_scale="mean", c_multiplies="penalty", penalized_intercept="yes")
def pegasos(X, y, penalty, steps=1000):
    signed = with_ones(X) * (2 * y - 1)[:, None]
    theta = np.zeros(signed.shape[1])
    for step, row in enumerate(signed[np.random.default_rng(steps).integers(len(y), size=steps)], 1):
        theta = (1 - 1 / step) * theta + (row @ theta < 1) * row / (penalty * step)
    return theta


@right("kernel_svm")
def random_pairs(X, y, C, gamma, steps=20):
    """SMO with a random partner for each row. The intercept is worked out after the last pass."""
    K, signs = np.exp(-gamma * ((X[:, None] - X) ** 2).sum(axis=2)), 2 * y - 1
    low, high = np.minimum(C * signs, 0), np.maximum(C * signs, 0)
    beta, slope, random = np.zeros(len(y)), signs * 1.0, np.random.default_rng(steps)
    for _ in range(steps):
        for i, j in enumerate(random.integers(len(y), size=len(y)).tolist()):
            move = (slope[i] - slope[j]) / max(2 - 2 * K[i, j], 1e-12)
            move = max(min(move, high[i] - beta[i], beta[j] - low[j]), low[i] - beta[i], beta[j] - high[j])
            if move:
                beta[i], beta[j] = beta[i] + move, beta[j] - move
                slope -= move * (K[i] - K[j])
    intercept = (slope[beta < high - 1e-12].max() + slope[beta > low + 1e-12].min()) / 2
    return {"duals": beta * signs, "intercept": intercept}
