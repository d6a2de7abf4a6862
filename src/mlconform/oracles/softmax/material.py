"""How far a fit's probabilities and scores are from the optimal ones, also with many optima or none."""

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.oracles.class_scores import ClassScores, Record, log_probabilities_of, on_rows
from mlconform.oracles.materiality import largest
from mlconform.oracles.softmax.causes import penalty_cause
from mlconform.oracles.softmax.certificate import SoftmaxCertificate
from mlconform.vocabulary.findings import Finding
from mlconform.vocabulary.operation import Trial

# Near the infimum, a row that is this certain has scores that may be on their way to infinity.
_SATURATED = 1e-6


def material_error(trial: Trial) -> Finding | None:
    certificate = SoftmaxCertificate(trial)
    if any(problem.best is None for problem in certificate.problems):
        return None
    shown = [(certificate.rows, certificate.fit)]
    if (table := certificate.coefficients) is not None:
        design = certificate.problem.design
        shown.append((design, {"scores": design @ table.T}))
    found = largest(error for rows, fit in shown for error in _errors(certificate, rows, fit))
    if found and not found.passed and certificate.can_judge:
        return found.because(penalty_cause(certificate))
    return found


def _errors(certificate: SoftmaxCertificate, rows: Floats, fit: Record) -> list[Finding | None]:
    problem, bounded = certificate.problem, all(each.is_certified for each in certificate.problems)
    if bounded:
        judged = problem.rank.spans(rows)
    else:
        # With no finite optimum, only the probabilities of the rows that were fitted have a limit.
        seen = set(map(bytes, problem.design[problem.objective.shares > 0]))
        judged = np.array([bytes(row) in seen for row in rows])
    rows, fit = rows[judged], on_rows(fit, judged)
    if not fit or not len(rows):
        return []
    right = certificate.outcome(rows @ certificate.best.T, certificate.rounding(certificate.best, rows))
    if certificate.against_rest and "scores" in fit:
        fit["scores"] = certificate.outcome(fit["scores"], right.doubt).scores
    if certificate.against_rest and "probabilities" in fit:
        fit["probabilities"] = fit["probabilities"] / fit["probabilities"].sum(axis=1, keepdims=True)
    if bounded:
        return [right.material_error(fit)]
    # A row that can be separated need only be on its own side.
    certain = log_probabilities_of(right.scores).max(axis=1) > -_SATURATED
    sides = [value if name == "labels" else value.argmax(axis=1) for name, value in fit.items()]
    rest = ~(certain & np.all(np.array(sides) == right.scores.argmax(axis=1), axis=0))
    if not rest.any():
        return [right.labels(sides[0])]
    open_rows = ClassScores(right.scores[rest], right.doubt[rest], right.precision)
    return [open_rows.material_error(on_rows(fit, rest), with_scores=False)]
