"""How far a machine's scores are from the optimal ones, at the optimal intercept that suits them best."""

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.oracles.materiality import TIGHT_SCORE, largest, off_by, score_limit, scores_implied
from mlconform.oracles.svm.certificate import SvmCertificate
from mlconform.oracles.svm.machines import Machines, has_several_classes
from mlconform.vocabulary.findings import Finding, first_failure
from mlconform.vocabulary.operation import Trial

_SOURCES = {
    "scores": "",
    "weights": ", from the weights",
    "duals": ", from the duals",
    "labels": ", at the nearest that its label allows",
}


def material_error(trial: Trial) -> Finding | None:
    if not has_several_classes(trial.inputs):
        return _of_one_machine(trial)
    machines = Machines(trial)
    return first_failure([machines.each_shown(_of_one_machine), machines.winners(_limit)])


def _limit(certificate: SvmCertificate) -> Floats:
    optimum = certificate.optimum
    scores = np.append(optimum.scores(certificate.trial["X"]), certificate.best_scores)
    doubt = np.sqrt(optimum.gap) * (optimum.distances(certificate.queries) + optimum.radius)
    return score_limit(scores, 1.0, TIGHT_SCORE) + doubt


def _of_one_machine(trial: Trial) -> Finding | None:
    certificate, X = SvmCertificate(trial), trial["X"]
    fit, optimum, on_rows = certificate.fit, certificate.optimum, certificate.optimum.scores(X)

    def off(low: Floats, high: Floats, rows: Floats, field: str) -> Finding | None:
        """Compare scores that this field shows to lie from `low` to `high`."""
        best = on_rows if rows is X else certificate.best_scores
        any_intercept = field == "duals" and "intercept" not in fit
        ends = np.clip([(low - best).max(), (high - best).min()], -1e300, 1e300)
        shift = np.clip(
            np.nan_to_num(ends.mean()), *((-np.inf, np.inf) if any_intercept else optimum.intercepts)
        )
        # The intercept is set by the rows, so its error is at most that of their scores.
        doubt = np.sqrt(optimum.gap) * (optimum.distances(rows) + optimum.radius)
        doubt += certificate.dual_rounding * (field == "duals")
        unit = float(np.ptp(trial["y"])) if certificate.regresses else 1.0
        limit = score_limit(np.append(on_rows, best), unit, TIGHT_SCORE * unit)
        what = f"the {certificate.noun} of {'row' if rows is X else 'query'} {{}}{_SOURCES[field]}"
        return off_by(np.clip(best + shift, low, high), best + shift, limit, doubt, what)

    findings = [
        off(scores, scores, certificate.queries, field) for field, scores in certificate.routes.items()
    ]
    if "weights" in fit and certificate.queries is not X:
        scores = certificate.by_weights(X)
        findings.append(off(scores, scores, X, "weights"))
    if "duals" in fit and not certificate.routes:
        scores = certificate.by_duals(X)
        findings.append(off(scores, scores, X, "duals"))
    if "labels" in fit:
        findings.append(off(*scores_implied(fit["labels"]), certificate.queries, "labels"))
    return largest(findings)
