"""Tells an unfinished fit from the finished fit of another problem, by the direction of its error."""

import math

import numpy as np
from numpy.typing import NDArray

from mlconform.numerics.arrays import Floats
from mlconform.oracles.generalised_linear.certificate import GlmCertificate

NOT_CONVERGED = (
    "not converged: the fit heads for the optimum and stops short of it. Give the solver more steps, a "
    "better step size or a tighter tolerance, with --param."
)
WRONG_STRENGTH = (
    "the penalty has the wrong strength: the answer is the optimum for another value of it. "
    "The objective is the summed loss plus penalty / 2 times |w|^2, and C is 1 / penalty."
)
STRAY_PENALTY = (
    "the weights are penalised, although the problem has no penalty. If a parameter sets one, switch it off "
    "with --param NAME=0, or name it with --map penalty=NAME or --map C=NAME."
)
L1_PENALTY = (
    "an L1 penalty: the answer is the optimum with a penalty on the sum of the weights' sizes, which pulls "
    "each weight equally hard and leaves the weak ones at exactly 0. The spec's penalty is on their squares."
)
NO_WEIGHTS = "an L1 penalty, or weights that are never updated: all are 0, and the intercept is right."
UPHILL = (
    "the fit is worse than all-zero weights: a sign is wrong, or the steps are so long that they diverge."
)

# Sines of the angles within which two directions are the same, and nearly the same.
_SAME, _NEAR = 0.02, 0.2


def _sine(u: Floats, v: Floats) -> float:
    """Return 1 if either vector is zero."""
    lengths = float((u @ u) * (v @ v))
    return math.sqrt(max(1 - float((u @ v) ** 2) / lengths, 0)) if 0 < lengths < math.inf else 1.0


def _l1_cause(answer: Floats, gradient: Floats, penalised: NDArray[np.bool_]) -> str:
    """An L1 penalty leaves the same pull on each weight that is not 0, and a weaker one on the others."""
    weights, pulls = answer[penalised], -gradient[penalised]
    strength = np.abs(pulls).max()
    if np.abs(gradient[~penalised]).max(initial=0) >= _SAME * strength:
        return ""
    if not weights.any():
        return NO_WEIGHTS if answer.any() else ""
    even = np.abs(pulls * np.sign(weights) - strength)[weights != 0].max() < _SAME * strength
    # With one weight, or equal ones, any penalty pulls evenly.
    return L1_PENALTY if even and _sine(pulls, weights) > _NEAR / 2 else ""


def _lags_where_flat(error: Floats, best: Floats, hessian: Floats) -> bool:
    """A descent from zero has some share of the way left along each axis, and the most along the flattest."""
    axes = np.linalg.eigh(hessian)[1]
    left, whole = -error @ axes, best @ axes
    matters = np.abs(left) > _NEAR * np.abs(left).max()
    shares = left[matters] / whole[matters]
    return bool(matters[0] and (shares > 0).all() and (shares < 1).all() and (np.diff(shares) < 0).all())


class Symptoms:
    def __init__(self, certificate: GlmCertificate, answer: Floats) -> None:
        problem, best = certificate.problem, certificate.optimum.coefficients
        error, gradient = answer - best, problem.objective.derivatives(answer)[0]
        self._penalised = problem.penalty_per_row > 0
        self._uphill = problem.objective.value(answer) > problem.objective.value(0 * best)
        # Under another penalty, what is left of the gradient is a multiple of the weights.
        self._from_weights = _sine(gradient, answer * problem.penalised)
        # Gradient descent leaves its error along an axis of the Hessian, and so parallel to the gradient.
        self._from_axis = _sine(gradient, error)
        self._short = gradient @ best < 0
        self._settled = certificate.slack > 0
        self._sparse = _l1_cause(answer, gradient, problem.penalised > 0)
        self._lags = answer.all() and _lags_where_flat(error, best, problem.objective.derivatives(best)[1])
        # One weight is a multiple of any other, whatever is wrong.
        self._several_weights = bool(np.count_nonzero(answer * problem.penalised) > 1)
        self._rescaled = _sine(answer, best) < 1e-6

    @property
    def _other_penalty(self) -> bool:
        return self._from_weights < _SAME < self._from_axis

    @property
    def may_be_unfinished(self) -> bool:
        return bool(self._short or self._from_axis < 2 * _NEAR) and not self._other_penalty

    @property
    def cause(self) -> str:
        """Return nothing where the geometry is ambiguous."""
        if self._sparse:
            return self._sparse
        if self._other_penalty and (self._penalised or self._short):
            return (WRONG_STRENGTH if self._penalised else STRAY_PENALTY) * self._several_weights
        if self._settled:
            return ""
        if self._uphill:
            return UPHILL
        return NOT_CONVERGED if self._lags and self._from_weights > _NEAR and not self._rescaled else ""


def symptoms_of(certificate: GlmCertificate) -> Symptoms | None:
    answer = certificate.implied_coefficients
    return None if answer is None else Symptoms(certificate, answer)
