"""Soft-margin support vector machines, by sequential minimal optimisation."""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._inputs import (
    Floats,
    Record,
    class_labels,
    matrix,
    positive,
    query_rows,
    row_weights,
    whole,
)
from mlconform_reference.kernels import linear_kernel, polynomial_kernel, rbf_kernel


def linear_svm(
    X: ArrayLike,
    y: ArrayLike,
    C: float,
    *,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
    tolerance: float = 1e-10,
    max_iterations: int = 1_000_000,
) -> Record:
    """Minimise |weights|^2 / 2 + C * the sum of the hinge losses."""
    X = matrix("X", X)
    t, prices = _signs_and_prices(y, C, sample_weight, len(X))
    # The intercept is free, so moving the origin to the mean changes only the rounding.
    centre = X.mean(axis=0)
    X, queries = X - centre, query_rows(queries, X) - centre
    alpha, b, converged = _smo(X @ X.T, t, prices, tolerance, max_iterations)
    w = (alpha * t) @ X
    return {"weights": w, **_machine(alpha, b - centre @ w, queries @ w + b, converged)}


def kernel_svm(
    X: ArrayLike,
    y: ArrayLike,
    C: float,
    *,
    kernel: str = "rbf",
    gamma: float = 1.0,
    degree: int = 3,
    coef0: float = 0.0,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
    tolerance: float = 1e-10,
    max_iterations: int = 1_000_000,
) -> Record:
    """Fit the same machine in the feature space of a kernel."""
    coef0 = positive("coef0", coef0, or_zero=True)
    kernels: dict[str, Callable[[Floats, Floats], Floats]] = {
        "linear": linear_kernel,
        "rbf": partial(rbf_kernel, gamma=gamma),
        "poly": partial(polynomial_kernel, degree=degree, gamma=gamma, coef0=coef0),
    }
    if kernel not in kernels:
        raise ValueError(
            f"kernel must be one of {', '.join(kernels)}, and is {kernel!r}"
        )
    X, k = matrix("X", X), kernels[kernel]
    t, prices = _signs_and_prices(y, C, sample_weight, len(X))
    queries = query_rows(queries, X)
    alpha, b, converged = _smo(k(X, X), t, prices, tolerance, max_iterations)
    return _machine(alpha, b, (alpha * t) @ k(X, queries) + b, converged)


def _signs_and_prices(
    y: ArrayLike, C: float, sample_weight: ArrayLike | None, n: int
) -> tuple[Floats, Floats]:
    """Return the labels as signs t, and each row's price C s, which caps its dual."""
    t = 2.0 * class_labels("y", y, n, classes=2) - 1
    prices = positive("C", C) * row_weights(sample_weight, n)
    if len(set(t[prices > 0])) < 2:
        raise ValueError("y must hold both classes, among the rows of positive weight")
    return t, prices


def _smo(
    G: Floats, t: Floats, prices: Floats, tolerance: float, max_iterations: int
) -> tuple[Floats, float, bool]:
    """Move two duals at a time. Return alpha, b and whether the KKT conditions hold."""
    tolerance = positive("tolerance", tolerance)
    steps_left = whole("max_iterations", max_iterations)
    # With beta = alpha t, feasible duals lie between `low` and `high`, and sum to zero.
    beta = np.zeros(len(t))
    low = np.minimum(t * prices, 0)
    high = np.maximum(t * prices, 0)
    # The slope of Q in beta[i] is t[i] - w . X[i]: the b that puts row i on its edge.
    slopes = t.copy()
    while True:
        # The KKT conditions: that is a floor for b if beta[i] can rise,
        # and a ceiling if it can fall.
        floors = np.where(beta < high, slopes, -np.inf)
        ceilings = np.where(beta > low, slopes, np.inf)
        floor, ceiling = floors.max(), ceilings.min()
        converged = bool(floor - ceiling <= tolerance)
        if converged or steps_left == 0:
            return np.abs(beta), (floor + ceiling) / 2, converged
        i, j, best_step = _best_pair(G, floors, ceilings)
        step = min(best_step, high[i] - beta[i], beta[j] - low[j])
        beta[i], beta[j] = min(beta[i] + step, high[i]), max(beta[j] - step, low[j])
        slopes -= step * (G[i] - G[j])
        steps_left -= 1


def _best_pair(G: Floats, floors: Floats, ceilings: Floats) -> tuple[int, int, float]:
    """Return the row i of the highest floor, its best partner j, and their best step.

    Along a pair, Q is a parabola. Its top is violation / curvature away, and higher by
    violation^2 / (2 curvature).
    """
    i = int(floors.argmax())
    violations, diagonal = floors[i] - ceilings, G.diagonal()
    # Between equal rows Q is a line. A tiny curvature sends the step on to a bound.
    tiny = 1e-12 * (diagonal.max() or 1)
    curvatures = np.maximum(G[i, i] + diagonal - 2 * G[i], tiny)
    j = int((violations / np.sqrt(curvatures)).argmax())
    return i, j, violations[j] / curvatures[j]


def _machine(alpha: Floats, b: float, scores: Floats, converged: bool) -> Record:
    if not converged:
        message = (
            "the fit did not converge: "
            "raise max_iterations, lower C, or scale the columns"
        )
        warnings.warn(message, RuntimeWarning, stacklevel=3)
    labels = (scores > 0).astype(np.int64)
    return {
        "duals": alpha,
        "intercept": b,
        "scores": scores,
        "labels": labels,
        "converged": converged,
    }
