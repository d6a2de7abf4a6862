"""Names the cause of a wrong fit, where the answer itself proves it."""

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.oracles.svm.certificate import SvmCertificate
from mlconform.oracles.svm.problem import optimum_of
from mlconform.vocabulary.operation import Trial

NOT_CONVERGED = (
    "not converged: the duals and the scores agree, but a step on one pair of support vectors would still "
    "improve them, whatever C is. Give the solver more steps or a finer tolerance, with --param."
)
WRONG_INTERCEPT = (
    "the fit is right but for its intercept. Work that out after the last step, from the rows whose duals "
    "are not at a bound."
)

_MOST_ROWS = 50
_SECANT_STEPS = 3


def likely_cause(trial: Trial) -> str:
    """Scores that are merely near the optimum show nothing: those of a neighbouring problem are too."""
    certificate = trial.once(SvmCertificate)
    if certificate.scores is None or not np.isfinite(certificate.scores).all():
        return ""
    if _stopped_short(certificate, certificate.scores):
        return NOT_CONVERGED
    got, best = _centred(certificate.scores), _centred(certificate.best_scores)
    for name in ("C", "gamma", "epsilon") if len(trial["X"]) <= _MOST_ROWS else ():
        # One answer may be optimal for some other value by chance. Only a true factor recurs in many.
        if trial.inputs.get(name) and (factor := _factor_that_explains(name, trial, got, best)):
            return (
                f"{name} acts at the wrong size: the fit is optimal for about {factor:.2g} times its value."
            )
    return ""


def _stopped_short(certificate: SvmCertificate, scores: Floats) -> bool:
    """Among the support vectors of one class, a larger dual never goes with a larger margin at an optimum.

    That holds for any C, any price for each class and any intercept, but only for the right kernel.
    """
    fit, trial = certificate.fit, certificate.trial
    if "duals" not in fit or not certificate.routes.keys() - {"duals"} or "sample_weight" in trial:
        return False
    implied = certificate.by_duals(certificate.queries)
    if trial.slack or not np.ptp(scores - implied) <= certificate.budget:
        return False
    duals, signs = fit["duals"], certificate.signs
    beyond = signs * certificate.training_scores_by_duals - certificate.edges
    for sign in (1, -1):
        support = np.flatnonzero((signs == sign) & (duals > 0))
        support = support[np.argsort(duals[support])]
        least_so_far = np.minimum.accumulate(np.append(np.inf, beyond[support]))
        among_smaller = least_so_far[np.searchsorted(duals[support], 0.99 * duals[support])]
        if (beyond[support] > among_smaller + 2 * certificate.budget).any():
            return True
    return False


def _centred(scores: Floats) -> Floats:
    return scores - scores.mean()


def _factor_that_explains(name: str, trial: Trial, got: Floats, best: Floats) -> float | None:
    """Search the logarithm of the parameter, by secants, for an optimum that explains 99% of the error."""
    queries, error = trial.once(SvmCertificate).queries, np.linalg.norm(got - best)
    before, scores_before, now = 0.0, best, 0.1
    for _ in range(_SECANT_STEPS + 1):
        other = optimum_of(trial.inputs, trial.conventions, **{name: trial[name] * np.exp(now)})
        scores = _centred(other.scores(queries))
        if np.linalg.norm(got - scores) < 0.01 * error:
            factor = float(np.exp(now))
            return factor if abs(factor - 1) > 0.05 else None
        change = scores - scores_before
        if np.linalg.norm(change) > 1e-4 * error:
            step = (now - before) * float((got - scores) @ change / (change @ change))
        else:
            # Past the hard margin a larger C changes nothing, so look lower.
            step = -0.5
        before, scores_before, now = now, scores, float(np.clip(now + step, -5, 5))
    return None
