"""Tells a wrong linear model from a right one that was given row weights, of which it keeps no record.

Nearly any coefficients are optimal for some weights. But weights move every coefficient, each in its own way,
and a change after the fit or a solver that stops short seldom does.
"""

import math
from dataclasses import replace

import numpy as np

from mlconform.engine.audit.linear import LinearCertificate
from mlconform.numerics.arrays import Floats
from mlconform.oracles.linear.problem import scores_of

_LOOSEST_TOLERANCE = 1e-3
# Weights leave less than this share of the error in one direction, or the other share in each of two, about
# once in a thousand fits.
_IN_ONE_DIRECTION, _IN_TWO_DIRECTIONS = 1e-3, 0.02
# An error that is less steep than this is that of a solver that stopped short.
_FLATTEST = 1e-4
# Weights of variance v raise the objective by about v losses for each coefficient.
_MOST_VARIANCE = 10


def _looks_changed(certificate: LinearCertificate, own: Floats, shifted: LinearCertificate) -> bool:
    """Say whether part of the model is the optimum, or a multiple of it. `shifted` fits the intercept alone.

    Under another penalty the intercept still suits the weights. A change of the weights leaves it optimal.
    """
    own, best, suited = map(certificate.link.centred, (own, certificate.best, shifted.best))
    error, objective = own - best, certificate.objectives[0]
    X = np.vstack([certificate.sample, certificate.data.rows[np.array([certificate.changes.values.row])]])

    def size(theta: Floats) -> float:
        return float(np.sqrt(np.mean(scores_of(X, theta) ** 2)))

    whole, count = size(error), int((own.any(axis=1) | best.any(axis=1)).sum())
    nearest = min(np.abs(own[0] - other[0]).max() for other in (best, suited))
    if objective.free[0] and nearest < _IN_ONE_DIRECTION * whole / math.sqrt(count):
        return True
    if count < 3:
        return False
    # Weights by class move little but the intercept, so an error there is no sign of a change.
    shares = np.abs(error).max(axis=1) * np.append(not certificate.data.classes, X.std(axis=0))
    rest = error.copy()
    rest[np.argsort(-shares)[: min(2, count // 3)]] = 0
    weights_alone = np.vstack([0 * best[:1], best[1:]])
    lines = [(scores_of(X, each).ravel(), each) for each in (best, weights_alone) if each.any()]
    across = [error - z @ scores_of(X, error).ravel() / (z @ z) * each for z, each in lines]
    return min(map(size, [rest, *across])) < _IN_TWO_DIRECTIONS * whole


def _has_odd_zeros(certificate: LinearCertificate, own: Floats) -> bool:
    """Weights can hide a rare column, but only an L1 penalty drops one that varies in many rows."""
    X = certificate.sample
    return not own[1:][np.mean(np.median(X, axis=0) != X, axis=0) > 0.25].all()


def _is_worse_than_a_constant(certificate: LinearCertificate, shifted: LinearCertificate) -> bool:
    """Weights by class move the intercept far, so that is fitted again."""
    value, constant = shifted.values[1], replace(certificate, fixed=shifted.held).values[1]
    loss = max(constant / certificate.data.total, 0.5 * (not certificate.objectives[0].loss.is_quadratic))
    return value > constant and value - certificate.values[1] > _MOST_VARIANCE * shifted.best.size * loss


def may_be_weighted(certificate: LinearCertificate, own: Floats) -> bool:
    audit = certificate.audit
    fit, objective = audit.fit, certificate.objectives[0]
    has_converged = fit.solver in ("direct", "iterative")
    has_converged &= (fit.problem.get("tolerance") or 0) <= _LOOSEST_TOLERANCE
    # The singular values are a record of the weights.
    if not audit.may_lack("sample_weight") or "scatter" in fit.records or not has_converged:
        return False
    shifted = replace(certificate, held=tuple(range(1, len(own))))
    return not (
        (not objective.l1.any() and _has_odd_zeros(certificate, own))
        or certificate.steepness(own) < _FLATTEST
        or _looks_changed(certificate, own, shifted)
        or _is_worse_than_a_constant(certificate, shifted)
    )
