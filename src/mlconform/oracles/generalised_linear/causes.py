"""Tells an unfinished fit from the finished fit of another problem, by the direction of its error."""

import math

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
UPHILL = (
    "the fit is worse than all-zero weights: a sign is wrong, or the steps are so long that they diverge."
)

# Sines of the angles within which two directions are the same, and nearly the same.
_SAME, _NEAR = 0.02, 0.2


def _sine(u: Floats, v: Floats) -> float:
    """Return 1 if either vector is zero."""
    lengths = float((u @ u) * (v @ v))
    return math.sqrt(max(1 - float((u @ v) ** 2) / lengths, 0)) if 0 < lengths < math.inf else 1.0


class Symptoms:
    def __init__(self, certificate: GlmCertificate, answer: Floats) -> None:
        problem, best = certificate.problem, certificate.optimum.coefficients
        error, gradient = answer - best, problem.objective.gradient(answer)
        self._penalised = problem.penalty_per_row > 0
        self._uphill = problem.objective.value(answer) > problem.objective.value(0 * best)
        # Under another penalty, what is left of the gradient is a multiple of the weights.
        self._from_weights = _sine(gradient, answer * problem.penalised)
        # Gradient descent leaves its error along an axis of the Hessian, and so parallel to the gradient.
        self._from_axis = _sine(gradient, error)
        self._short = gradient @ best < 0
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
        if self._other_penalty and (self._penalised or self._short):
            return WRONG_STRENGTH if self._penalised else STRAY_PENALTY
        if self._uphill:
            return UPHILL
        return NOT_CONVERGED if self._short and self._from_weights > _NEAR and not self._rescaled else ""


def symptoms_of(certificate: GlmCertificate) -> Symptoms | None:
    answer = certificate.implied_coefficients
    return None if answer is None else Symptoms(certificate, answer)
