"""Softmax regression is compared with its certified optimum, and its outputs with each other."""

from dataclasses import replace

import numpy as np

from mlconform.chapters.class_tables import count_classes
from mlconform.chapters.common import is_weighted
from mlconform.chapters.glm_checks import settled_distance, with_more_steps
from mlconform.chapters.glm_domain import MOST_PENALTY
from mlconform.chapters.glm_families import CAREFUL
from mlconform.chapters.multiclass.fit_inputs import softmax_regression
from mlconform.chapters.well_scaled import NO_INTERCEPT, OWN_PACE
from mlconform.oracles.class_scores import ClassScores
from mlconform.oracles.generalised_linear.newton import TIGHT_GRADIENT
from mlconform.oracles.softmax.causes import may_be_unfinished, penalty_cause
from mlconform.oracles.softmax.certificate import SoftmaxCertificate
from mlconform.oracles.softmax.material import material_error
from mlconform.oracles.softmax.problem import problem_of
from mlconform.vocabulary.findings import Finding, equal, first_failure, holds, within, worst
from mlconform.vocabulary.inputs import queries_of
from mlconform.vocabulary.operation import Inputs, Trial
from mlconform.vocabulary.shapes import has_nan

check = softmax_regression.check
softmax_regression.measure = material_error


def _certify(trial: Trial) -> SoftmaxCertificate | None:
    # The logarithm of a probability that has underflowed is no fault, so those are only held to each other.
    output = {name: value for name, value in trial.output.items() if name != "log_probabilities"}
    certificate = SoftmaxCertificate(replace(trial, output=output))
    # A variant can strengthen the penalty beyond the core domain.
    outside = trial.level == "core" and certificate.problem.penalty_per_row > MOST_PENALTY
    return certificate if certificate.can_judge and not outside else None


def _is_plain(inputs: Inputs) -> bool:
    return inputs["fit_intercept"] and not is_weighted(inputs) and count_classes(inputs) > 2


@check("optimum", when=lambda inputs: _is_plain(inputs) and not inputs["penalty"])
@check("penalty", when=lambda inputs: _is_plain(inputs) and inputs["penalty"])
@check("two_classes", when=lambda inputs: count_classes(inputs) == 2)
@check("no_intercept", when=lambda inputs: not (inputs["fit_intercept"] or is_weighted(inputs)))
@check("row_weights", when=is_weighted)
@check("defaults", families=["own_defaults", OWN_PACE])
@check("offset", families=["offset"])
@check("scales", families=["scale"])
@check("extreme_penalty", families=["penalty"])
def whole_fit(trial: Trial) -> Finding | None:
    if not (certificate := trial.once(_certify)):
        return None
    finding = first_failure(certificate.distances() or [labels(trial)])
    if not finding or finding.passed:
        return finding
    fit = trial.output
    if trial["fit_intercept"] and np.any(fit.get("weights", 0)) and not np.any(fit.get("intercept", 0)):
        return finding.because(NO_INTERCEPT)
    return finding.because(penalty_cause(certificate))


@check("consistency")
def consistency(trial: Trial) -> Finding | None:
    """Compare the answer's fields with each other, where only rounding may come between them."""
    if not (certificate := trial.once(_certify)):
        return None
    findings: list[Finding] = []
    fit = certificate.fit
    if certificate.own_scores:
        scores, doubt, source = certificate.own_scores
        others = {name: value for name, value in fit.items() if name != source}
        findings += certificate.compare(others, scores, doubt, f", from its own {source}")
    if "probabilities" not in fit:
        return worst(*findings)
    sizes = np.abs(certificate.rows @ certificate.best.T).max(axis=1)
    budget = certificate.classes * trial.precision.rounding(1 + sizes)
    if not (certificate.against_rest and trial.conventions["rest_probabilities"] == "raw"):
        sums = fit["probabilities"].sum(axis=1)
        findings.append(within(sums, np.ones(len(sums)), budget, "the sum of each row's probabilities"))
    if "log_probabilities" in trial.output:
        undone, what = np.exp(trial.output["log_probabilities"]), "probabilities, from their logarithms"
        findings.append(within(undone, fit["probabilities"], budget[:, None], what))
    return worst(*findings)


@check("labels")
def labels(trial: Trial) -> Finding | None:
    if "labels" not in trial.output or not (certificate := trial.once(_certify)):
        return None
    fit, rows = trial.output, certificate.rows
    if certificate.own_scores:
        scores, doubt, source = certificate.own_scores
    elif "probabilities" in fit:
        scores, doubt, source = fit["probabilities"], 0 * fit["probabilities"], "probabilities"
    else:
        scores, doubt, source = rows @ certificate.best.T, certificate.budget(rows), ""
    what = f"labels, from its own {source}" if source else "labels"
    return ClassScores(scores, doubt, trial.precision).labels(fit["labels"], what)


@check("large_margins", families=["margin"])
def large_margins(trial: Trial) -> Finding | None:
    return worst(whole_fit(trial), consistency(trial), labels(trial))


@check(
    "precision",
    families=["precise"],
    when=lambda inputs: CAREFUL.keys() <= inputs.keys(),
    also=with_more_steps,
)
def precision(trial: Trial) -> Finding | None:
    """Apply the tight budget, unless the answer may only be unfinished, which the loose one judges."""
    if trial.precision.eps > TIGHT_GRADIENT**2:
        return None
    certificate, longer = trial.once(_certify), trial.others[0].once(_certify)
    if not certificate or not longer:
        return None
    finding = settled_distance(certificate, longer)
    if not finding or finding.passed:
        return finding
    return None if may_be_unfinished(certificate) else finding.because(penalty_cause(certificate))


@check("separable", families=["separable"])
def separable(trial: Trial) -> Finding | None:
    fit, y = trial.output, trial["y"]
    # A lightly penalised fit that gets every row right is the witness that the data are separable.
    witness = problem_of({**trial.inputs, "penalty": 0.01})
    if witness.best is None or ((witness.design @ witness.best.T).argmax(axis=1) != y).any():
        return None
    if has_nan(fit):
        return holds(False, "finite numbers, or an error", fit)
    tables = [fit[name] for name in ("scores", "probabilities") if name in fit]
    tables += (
        [queries_of(trial.inputs) @ fit["weights"].T + fit.get("intercept", 0)] if "weights" in fit else []
    )
    sides = [table.argmax(axis=1) for table in tables] + ([fit["labels"]] if "labels" in fit else [])
    return worst(
        *(equal(side, y, "classes of the rows of X") for side in sides),
        holds(not fit.get("converged"), False, True, "converged"),
    )
