"""Soft-margin support vector machines, by sequential minimal optimisation."""

import itertools
import warnings
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._inputs import (
    Floats,
    Ints,
    Record,
    class_labels,
    matrix,
    positive,
    query_rows,
    row_weights,
    vector,
    whole,
)
from mlconform_reference.kernels import linear_kernel, polynomial_kernel, rbf_kernel

Kernel = Callable[[Floats, Floats], Floats]


def linear_svm(
    X: ArrayLike,
    y: ArrayLike,
    C: float,
    *,
    class_count: int | None = None,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
    tolerance: float = 1e-10,
    max_iterations: int = 1_000_000,
) -> Record:
    """Minimise |weights|^2 / 2 + C * the sum of the hinge losses."""
    X = matrix("X", X)
    y = class_labels("y", y, len(X), class_count)
    if y.max() > 1:
        machine = partial(
            linear_svm, C=C, tolerance=tolerance, max_iterations=max_iterations
        )
        return _one_against_one(machine, X, y, sample_weight, queries)
    t, prices = _signs_and_prices(y, C, sample_weight)
    # The intercept is free, so moving the origin to the mean changes only the rounding.
    centre = X.mean(axis=0)
    X, queries = X - centre, query_rows(queries, X) - centre
    alpha, b, converged = _smo(
        linear_kernel, X, t, t, prices, tolerance, max_iterations
    )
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
    class_count: int | None = None,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
    tolerance: float = 1e-10,
    max_iterations: int = 1_000_000,
) -> Record:
    """Fit the same machine in the feature space of a kernel."""
    X, k = matrix("X", X), _kernel(kernel, gamma, degree, coef0)
    y = class_labels("y", y, len(X), class_count)

    def machine(
        X: Floats, y: Ints, sample_weight: ArrayLike | None, queries: ArrayLike | None
    ) -> Record:
        t, prices = _signs_and_prices(y, C, sample_weight)
        queries = query_rows(queries, X)
        alpha, b, converged = _smo(k, X, t, t, prices, tolerance, max_iterations)
        return _machine(alpha, b, _kernel_sum(k, X, alpha * t, queries) + b, converged)

    if y.max() > 1:
        return _one_against_one(machine, X, y, sample_weight, queries)
    return machine(X, y, sample_weight, queries)


def svr(
    X: ArrayLike,
    y: ArrayLike,
    C: float,
    epsilon: float,
    *,
    kernel: str = "linear",
    gamma: float = 1.0,
    degree: int = 3,
    coef0: float = 0.0,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
    tolerance: float = 1e-10,
    max_iterations: int = 1_000_000,
) -> Record:
    """Minimise |weights|^2 / 2 + C * the sum of the errors beyond epsilon."""
    X, k = matrix("X", X), _kernel(kernel, gamma, degree, coef0)
    y, epsilon = vector("y", y, len(X)), positive("epsilon", epsilon, or_zero=True)
    prices = positive("C", C) * row_weights(sample_weight, len(X))
    # The intercept is free, so these moves of the origin change only the rounding.
    centre, level = X.mean(axis=0) * (kernel == "linear"), y.mean()
    X, queries, y = X - centre, query_rows(queries, X) - centre, y - level
    # Each row enters twice: with the sign 1 for its floor, and -1 for its ceiling.
    twice, t = np.vstack([X, X]), np.repeat([1.0, -1.0], len(y))
    edges = np.append(y - epsilon, y + epsilon)
    alpha, b, converged = _smo(
        k, twice, t, edges, np.tile(prices, 2), tolerance, max_iterations
    )
    beta, b = alpha[t > 0] - alpha[t < 0], b + level
    fit = {"duals": beta, "predictions": _kernel_sum(k, X, beta, queries) + b}
    if kernel == "linear":
        fit["weights"] = beta @ X
        b -= centre @ fit["weights"]
    return {**fit, "intercept": b, "converged": converged}


def _one_against_one(
    machine: Callable[..., Record],
    X: Floats,
    y: Ints,
    sample_weight: ArrayLike | None,
    queries: ArrayLike | None,
) -> Record:
    """Fit a machine to each pair of classes, and let it vote for one of the two."""
    s, queries = row_weights(sample_weight, len(X)), query_rows(queries, X)
    classes = np.unique(y[s > 0])
    if len(classes) < 2:
        raise ValueError("y must hold two classes, among the rows of positive weight")
    fits, votes = [], np.zeros((len(queries), y.max() + 1))
    for first, second in itertools.combinations(classes, 2):
        pair = (y == first) | (y == second)
        fit = machine(X[pair], y[pair] == first, sample_weight=s[pair], queries=queries)
        votes[:, first] += fit["labels"]
        votes[:, second] += 1 - fit["labels"]
        fits.append(fit)
    return {
        "machine_scores": np.column_stack([fit["scores"] for fit in fits]),
        "labels": votes.argmax(axis=1),
        "converged": all(fit["converged"] for fit in fits),
    }


def _kernel(kernel: str, gamma: float, degree: int, coef0: float) -> Kernel:
    coef0 = positive("coef0", coef0, or_zero=True)
    kernels: dict[str, Kernel] = {
        "linear": linear_kernel,
        "rbf": partial(rbf_kernel, gamma=gamma),
        "poly": partial(polynomial_kernel, degree=degree, gamma=gamma, coef0=coef0),
    }
    if kernel not in kernels:
        raise ValueError(
            f"kernel must be one of {', '.join(kernels)}, and is {kernel!r}"
        )
    return kernels[kernel]


def _kernel_sum(k: Kernel, X: Floats, beta: Floats, queries: Floats) -> Floats:
    """Return the sum of beta[i] k(X[i], query). Only the support vectors add to it."""
    terms = (beta[i] * k(X[[i]], queries)[0] for i in np.flatnonzero(beta))
    return sum(terms, np.zeros(len(queries)))


def _signs_and_prices(
    y: Ints, C: float, sample_weight: ArrayLike | None
) -> tuple[Floats, Floats]:
    """Return the labels as signs t, and each row's price C s, which caps its dual."""
    t = 2.0 * y - 1
    prices = positive("C", C) * row_weights(sample_weight, len(y))
    if len(set(t[prices > 0])) < 2:
        raise ValueError("y must hold both classes, among the rows of positive weight")
    return t, prices


def _smo(
    k: Kernel,
    X: Floats,
    t: Floats,
    edges: Floats,
    prices: Floats,
    tolerance: float,
    max_iterations: int,
) -> tuple[Floats, float, bool]:
    """Move two duals at a time. Return alpha, b and whether the KKT conditions hold.

    Row i is on its edge at the score edges[i], which for a classifier is t[i].
    """
    tolerance = positive("tolerance", tolerance)
    steps_left = whole("max_iterations", max_iterations)
    # The Gram matrix has n^2 entries and a step needs two rows, so few are kept.
    gram_row = lru_cache(maxsize=512)(lambda i: k(X[[i]], X)[0])
    diagonal = np.array([k(x, x)[0, 0] for x in X[:, None]])
    # With beta = alpha t, feasible duals lie between `low` and `high`, and sum to zero.
    beta = np.zeros(len(t))
    low = np.minimum(t * prices, 0)
    high = np.maximum(t * prices, 0)
    # The slope of Q in beta[i] is edges[i] - w . X[i]: the b that puts it on its edge.
    slopes = edges.copy()
    while True:
        # The KKT conditions: that is a floor for b if beta[i] can rise,
        # and a ceiling if it can fall.
        floors = np.where(beta < high, slopes, -np.inf)
        ceilings = np.where(beta > low, slopes, np.inf)
        floor, ceiling = floors.max(), ceilings.min()
        converged = bool(floor - ceiling <= tolerance)
        if converged or steps_left == 0:
            _warn_unless(converged)
            return np.abs(beta), (floor + ceiling) / 2, converged
        i = int(floors.argmax())
        j, best_step = _best_partner(i, gram_row(i), diagonal, floor - ceilings)
        step = min(best_step, high[i] - beta[i], beta[j] - low[j])
        beta[i], beta[j] = min(beta[i] + step, high[i]), max(beta[j] - step, low[j])
        slopes -= step * (gram_row(i) - gram_row(j))
        steps_left -= 1


def _best_partner(
    i: int, gram_row: Floats, diagonal: Floats, violations: Floats
) -> tuple[int, float]:
    """Return the best partner j for the row i of the highest floor, and their step.

    Along a pair, Q is a parabola. Its top is violation / curvature away, and higher by
    violation^2 / (2 curvature).
    """
    # Between equal rows Q is a line. A tiny curvature sends the step on to a bound.
    tiny = 1e-12 * (diagonal.max() or 1)
    curvatures = np.maximum(diagonal[i] + diagonal - 2 * gram_row, tiny)
    j = int((violations / np.sqrt(curvatures)).argmax())
    return j, violations[j] / curvatures[j]


def _warn_unless(converged: bool) -> None:
    if not converged:
        message = (
            "the fit did not converge: "
            "raise max_iterations, lower C, or scale the columns"
        )
        warnings.warn(message, RuntimeWarning, stacklevel=4)


def _machine(alpha: Floats, b: float, scores: Floats, converged: bool) -> Record:
    labels = (scores > 0).astype(np.int64)
    return {
        "duals": alpha,
        "intercept": b,
        "scores": scores,
        "labels": labels,
        "converged": converged,
    }
