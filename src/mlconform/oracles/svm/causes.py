"""Tells a solver that stopped early from one that solved a neighbouring problem."""

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.oracles.svm.certificate import SvmCertificate
from mlconform.oracles.svm.problem import optimum_of
from mlconform.vocabulary.operation import Trial

MORE_STEPS = "Give the solver more steps or a finer tolerance, with --param."
NOT_CONVERGED = f"not converged: the answer is heading for the optimum and stops short. {MORE_STEPS}"
UNCLEAR = (
    f"not converged, or C or another parameter acts at the wrong size. {MORE_STEPS} "
    "If C was mapped to a penalty, declare c_multiplies=penalty."
)
WRONG_INTERCEPT = (
    "the weights are right and the intercept is not: it lags behind them, or it comes from rows "
    "whose duals are at a bound. Work it out from all the rows, after the last step."
)

_MOST_ROWS = 50
_SECANT_STEPS = 3


def likely_cause(trial: Trial) -> str:
    certificate = trial.once(SvmCertificate)
    best = certificate.best_scores
    # An answer with slack has settled.
    unclear, not_converged = ("", "") if trial.slack else (UNCLEAR, NOT_CONVERGED)
    if certificate.scores is None:
        agreeing = trial.output["labels"] == (best + np.mean(certificate.optimum.intercepts) > 0)
        return unclear if agreeing.mean() >= 0.5 else ""
    got, best = _centred(certificate.scores), _centred(best)
    backwards = got @ best < 0 and np.abs(best).max() > certificate.budget
    if backwards or not np.isfinite(got @ got):
        return ""
    if len(certificate.optimum.rows) > _MOST_ROWS:
        return unclear
    rbf_or_poly = certificate.optimum.kernel.name != "linear"
    for name in ("C", "gamma")[: 1 + rbf_or_poly]:
        if _matches_another(name, trial, got, best):
            # On two or three points, nearly any answer is the optimum for some C.
            telling = len(certificate.optimum.rows) > 3
            return (
                f"{name} acts at the wrong size: the scores are optimal for another value."
                if telling
                else unclear
            )
    return not_converged


def _centred(scores: Floats) -> Floats:
    return scores - scores.mean()


def _matches_another(name: str, trial: Trial, got: Floats, best: Floats) -> bool:
    """Search the logarithm of the parameter, by secants, for an optimum that explains 99% of the error."""
    queries, error = trial.once(SvmCertificate).queries, np.linalg.norm(got - best)
    before, scores_before, now = 0.0, best, 0.1
    for _ in range(_SECANT_STEPS + 1):
        other = optimum_of(trial.inputs, trial.conventions, **{name: trial[name] * np.exp(now)})
        scores = _centred(other.scores(queries))
        if np.linalg.norm(got - scores) < 0.01 * error:
            return True
        change = scores - scores_before
        if np.linalg.norm(change) > 1e-4 * error:
            step = (now - before) * float((got - scores) @ change / (change @ change))
        else:
            # Past the hard margin a larger C changes nothing, so look lower.
            step = -0.5
        before, scores_before, now = now, scores, float(np.clip(now + step, -5, 5))
    return False
