"""Several classes."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._classes import (
    class_totals,
    class_weights,
    log_softmax_rows,
    predictions,
)
from mlconform_reference._inputs import (
    Floats,
    Record,
    class_labels,
    matrix,
    positive,
    query_rows,
    row_weights,
    vector,
    whole,
)
from mlconform_reference._newton import _solve


def logsumexp(scores: ArrayLike) -> float:
    """Return ln(sum(exp(score)))."""
    scores = vector("scores", scores)
    # With the largest score taken out, nothing overflows. Its own term is exactly 1,
    # and log1p keeps the others from being rounded away beside it.
    others = np.delete(scores, scores.argmax()) - scores.max()
    return float(scores.max() + np.log1p(np.exp(others).sum()))


def log_softmax(scores: ArrayLike) -> Floats:
    """Return the logarithm of each class's probability."""
    scores = vector("scores", scores)
    shifted = scores - scores.max()
    return shifted - logsumexp(shifted)


def cross_entropy(
    y_true: ArrayLike,
    probabilities: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Return the mean of -ln(the probability given to the true class)."""
    table = _distributions("probabilities", matrix("probabilities", probabilities))
    y = class_labels("y_true", y_true, len(table), classes=table.shape[1])
    s = row_weights(sample_weight, len(y))
    given = table[np.arange(len(y)), y]
    with np.errstate(divide="ignore"):
        return float(np.average(-np.log(given[s > 0]), weights=s[s > 0]))


def relative_entropy(p: ArrayLike, q: ArrayLike) -> float:
    """Return the sum of p * log2(p / q): the bits lost by taking q for p."""
    p = vector("p", p)
    q = _distributions("q", vector("q", q, len(p)))
    p = _distributions("p", p)
    p, q = p[p > 0], q[p > 0]
    # The ratio p / q can overflow, and the two logarithms cannot.
    with np.errstate(divide="ignore"):
        return float(p @ (np.log2(p) - np.log2(q)))


def _distributions(name: str, values: Floats) -> Floats:
    if values.min() < 0 or np.abs(values.sum(axis=-1) - 1).max() > 1e-6:
        raise ValueError(f"{name} must be non-negative, and sum to 1 over the classes")
    return values


def softmax_regression(
    X: ArrayLike,
    y: ArrayLike,
    *,
    penalty: float = 0.0,
    fit_intercept: bool = True,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
    tolerance: float = 1e-8,
    max_iterations: int = 100,
) -> Record:
    """Minimise the weighted sum of -ln p(label) plus penalty / 2 * |weights|^2."""
    X = matrix("X", X)
    Y = class_weights(y, sample_weight, len(X))
    queries = query_rows(queries, X)
    # Centring keeps a column far from zero apart from the column of ones.
    centre = Y.sum(axis=1) @ X / class_totals(Y).sum() * fit_intercept
    A = np.column_stack([np.full(len(X), float(fit_intercept)), X - centre])
    Lambda = np.diag([0.0] + [positive("penalty", penalty, or_zero=True)] * X.shape[1])
    tolerance = max(positive("tolerance", tolerance), float(np.finfo(float).eps))
    steps = whole("max_iterations", max_iterations)
    theta, converged = _softmax_newton(A, Y, Lambda, tolerance, steps)
    if not converged:
        message = "the fit did not converge: add a penalty, or raise max_iterations"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    weights, intercept = theta[:, 1:], theta[:, 0] - theta[:, 1:] @ centre
    fit = {"weights": weights, "intercept": intercept, "converged": converged}
    return {**fit, **predictions(intercept + queries @ weights.T)}


def _softmax_newton(
    A: Floats, Y: Floats, Lambda: Floats, tolerance: float, steps: int
) -> tuple[Floats, bool]:
    """Return one row (b, w) for each class, and whether Newton's method converged."""
    K, s = Y.shape[1], Y.sum(axis=1)

    def objective(theta: Floats) -> float:
        loss = -(Y * log_softmax_rows(A @ theta.T)).sum()
        return float(loss + (theta @ Lambda * theta).sum() / 2)

    # A common shift changes no probability, so the rows of theta are kept summing
    # to zero: the columns of B are K - 1 orthonormal directions that do.
    B = np.linalg.svd(np.eye(K) - 1 / K)[0][:, : K - 1]
    theta, ranks = np.zeros((K, A.shape[1])), []
    for _ in range(steps):
        P = np.exp(log_softmax_rows(A @ theta.T))
        g = B.T @ ((s[:, None] * P - Y).T @ A + theta @ Lambda)
        H = np.kron(np.eye(K - 1), Lambda)
        # diag(p) - p p^T is the sum of p_j p_k (e_j - e_k)(e_j - e_k)^T over pairs.
        for j, k in zip(*np.triu_indices(K, 1)):
            pair = np.outer(B[j] - B[k], B[j] - B[k])
            H += np.kron(pair, A.T * (s * P[:, j] * P[:, k]) @ A)
        solved, rank = _solve(H, g.ravel())
        ranks.append(rank)
        if rank < ranks[0]:
            break  # The curvature has vanished: the weights are bound for infinity.
        step = B @ solved.reshape(g.shape)
        move = np.ptp(A @ step.T, axis=1).max()
        if move <= np.sqrt(tolerance):
            return theta - step, True
        while move > 1 and not objective(theta - step) <= objective(theta):
            step, move = step / 2, move / 2
        theta = theta - step
    return theta, False
