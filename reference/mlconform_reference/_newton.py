"""Newton's method for a penalised linear model with a smooth, convex loss."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlconform_reference._inputs import Floats, Record, positive, whole

# A direction with this much less curvature than the strongest is lost in rounding.
_RANK_CUTOFF = 1e-14


class RowLoss(NamedTuple):
    """Each row's loss as a function of its score, and the first two derivatives."""

    value: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]
    curvature: Callable[[Floats], Floats]


def newton_fit(
    loss: RowLoss,
    X: Floats,
    s: Floats,
    penalty: float,
    fit_intercept: bool,
    tolerance: float,
    max_iterations: int,
) -> Record:
    """Minimise s @ loss(b + X @ w) + penalty / 2 * |w|^2, over theta = (b, w)."""
    # Centring keeps a column far from zero apart from the column of ones.
    centre = X[s.argmax()] if fit_intercept else np.zeros(X.shape[1])
    A = np.column_stack([np.full(len(X), 1.0 if fit_intercept else 0.0), X - centre])
    Lambda = np.diag([0.0] + [positive("penalty", penalty, or_zero=True)] * X.shape[1])
    tolerance = max(positive("tolerance", tolerance), float(np.finfo(float).eps))
    max_iterations = whole("max_iterations", max_iterations)
    theta, converged = _newton(loss, A, s, Lambda, tolerance, max_iterations)
    if not converged:
        message = (
            "the fit did not converge: raise max_iterations, "
            "or add a penalty if the data are separable"
        )
        warnings.warn(message, RuntimeWarning, stacklevel=3)
    return {
        "weights": theta[1:],
        "intercept": theta[0] - centre @ theta[1:],
        "converged": converged,
    }


def _newton(
    loss: RowLoss,
    A: Floats,
    s: Floats,
    Lambda: Floats,
    tolerance: float,
    max_iterations: int,
) -> tuple[Floats, bool]:
    """From zero, repeat theta -= H^-1 g. Return theta, and whether it converged."""

    @np.errstate(over="ignore", invalid="ignore")
    def objective(theta: Floats) -> float:
        return float(s @ loss.value(A @ theta) + theta @ Lambda @ theta / 2)

    theta, ranks = np.zeros(A.shape[1]), []
    for _ in range(max_iterations):
        z = A @ theta
        g = A.T @ (s * loss.slope(z)) + Lambda @ theta
        H = A.T * (s * loss.curvature(z)) @ A + Lambda
        step, rank = _solve(H, g)
        ranks.append(rank)
        if rank < ranks[0]:
            break  # The curvature has vanished: the weights are bound for infinity.
        move = np.abs(A @ step).max()
        # Near the minimum, a step leaves an error of about the square of its length.
        if move <= np.sqrt(tolerance):
            return theta - step, True
        # A step that moves no score by more than 1 always descends.
        # Halve a longer one until it does.
        while move > 1 and not objective(theta - step) <= objective(theta):
            step, move = step / 2, move / 2
        theta = theta - step
    return theta, False


def _solve(H: Floats, g: Floats) -> tuple[Floats, int]:
    """Return H^-1 g and the rank of H."""
    # With a unit diagonal, neither depends on the units of the columns.
    units = np.sqrt(np.where(H.diagonal() > 0, H.diagonal(), 1))
    scaled = H / np.outer(units, units)
    step, _, rank, _ = np.linalg.lstsq(scaled, g / units, rcond=_RANK_CUTOFF)
    return step / units, int(rank)
