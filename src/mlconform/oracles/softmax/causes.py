"""Tells an unfinished fit from the finished fit of another problem, by the gradient at the answer."""

import numpy as np

from mlconform.oracles.generalised_linear.causes import STRAY_PENALTY, WRONG_STRENGTH
from mlconform.oracles.softmax.certificate import SoftmaxCertificate, centred

# The share of the gradient that may be left beside a multiple of the weights.
_PARALLEL = 0.02


def penalty_cause(certificate: SoftmaxCertificate) -> str:
    """At the optimum for another penalty, what is left of the gradient is a multiple of the weights."""
    if certificate.against_rest or (table := certificate.implied_coefficients) is None:
        return ""
    problem, objective = certificate.problem, certificate.problem.objective
    free, best = (
        np.linalg.lstsq(centred(objective.contrasts), centred(each))[0] for each in (table, certificate.best)
    )
    gradient = objective.gradient(free, objective.probabilities(free))

    def is_along(direction: np.ndarray) -> bool:
        lengths = np.linalg.norm(gradient) * np.linalg.norm(direction)
        return bool(abs(gradient @ direction.ravel()) > (1 - _PARALLEL**2 / 2) * lengths)

    # Gradient descent leaves its error along an axis of the Hessian, and so parallel to the gradient.
    if not is_along(free * problem.penalised) or is_along(free - best):
        return ""
    if problem.penalty_per_row:
        return WRONG_STRENGTH
    return STRAY_PENALTY if gradient @ free.ravel() < 0 else ""


def may_be_unfinished(certificate: SoftmaxCertificate) -> bool:
    """A descent from near zero stops short of the optimum."""
    table = certificate.implied_coefficients
    if table is None:
        return True
    best = centred(certificate.best)
    return bool(((table - best) * best).sum() < 0) and not penalty_cause(certificate)
