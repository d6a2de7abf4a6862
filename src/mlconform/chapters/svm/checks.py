"""Every field of a fit is compared with the certified optimum, and with the other fields."""

import functools
import math
from collections.abc import Callable

import numpy as np

from mlconform.chapters.common import is_unweighted, is_weighted
from mlconform.chapters.svm.operations import kernel_svm, linear_svm
from mlconform.chapters.svm.regression_families import svr
from mlconform.chapters.well_scaled import NO_INTERCEPT, OWN_PACE, lacks_intercept
from mlconform.numerics.arrays import Floats
from mlconform.oracles.svm.causes import WRONG_INTERCEPT, likely_cause
from mlconform.oracles.svm.certificate import SvmCertificate
from mlconform.oracles.svm.machines import Machines, has_several_classes
from mlconform.oracles.svm.material import material_error
from mlconform.vocabulary.findings import Finding, at_most, equal, first_failure, holds, within
from mlconform.vocabulary.operation import Inputs, Judge, Trial

SPREAD = "the {}s minus their mean"

Rule = Callable[[SvmCertificate], Finding | None]


def against_optimum(rule: Rule) -> Judge:
    """Skip the cases that the oracle cannot certify, and say what a failure looks like."""

    @functools.wraps(rule)
    def judge(trial: Trial) -> Finding | None:
        certificate = trial.once(SvmCertificate)
        finding = None if certificate.vacuous else rule(certificate)
        if finding and not finding.passed and lacks_intercept(trial):
            return finding.because(NO_INTERCEPT)
        if finding and not finding.passed and not finding.cause and trial.level == "core":
            return finding.because(trial.once(likely_cause))
        return finding

    return judge


def weights(certificate: SvmCertificate) -> Finding | None:
    if "weights" not in certificate.fit:
        return None
    optimum = certificate.optimum
    budget = (
        certificate.budget / max(optimum.radius, 1e-100) + math.sqrt(certificate.tolerance) * optimum.length
    )
    return within(certificate.fit["weights"], optimum.weights, budget, "weights")


def scores(certificate: SvmCertificate) -> Finding | None:
    if certificate.scores is None:
        return None
    got, best = certificate.scores, certificate.best_scores
    return within(
        got - got.mean(), best - best.mean(), certificate.query_budgets.max(), SPREAD.format(certificate.noun)
    )


def intercept(certificate: SvmCertificate) -> Finding | None:
    spread = scores(certificate)
    if certificate.scores is None or not (spread and spread.passed):
        return None
    mean = float(certificate.scores.mean())
    nearest = float(np.clip(mean, *(certificate.best_scores.mean() + certificate.optimum.intercepts)))
    finding = within(
        mean,
        nearest,
        certificate.query_budgets.max(),
        f"the mean {certificate.noun}, at the nearest optimal intercept",
    )
    # With a spread that only just passes, the intercept is not the whole story.
    return finding.because(WRONG_INTERCEPT) if finding.ratio > 20 * spread.ratio else finding


def labels(certificate: SvmCertificate) -> Finding | None:
    """Ask for one optimal intercept that explains every label."""
    if "labels" not in certificate.fit:
        return None
    got, best, budgets = certificate.fit["labels"], certificate.best_scores, certificate.query_budgets
    low, high = certificate.optimum.intercepts
    shift = np.clip((-best - budgets)[got == 1].max(initial=low), low, high)
    clear = np.abs(best + shift) > budgets * (1 + 1e-9)
    expected = np.where(clear | ~np.isin(got, (0, 1)), best + shift > 0, got)
    return equal(got, expected, "labels")


def objective(certificate: SvmCertificate) -> Finding | None:
    fit, optimum = certificate.fit, certificate.optimum
    if "weights" in fit:
        squared_length, training_scores = (
            fit["weights"] @ fit["weights"],
            certificate.by_weights(certificate.rows),
        )
    elif "duals" in fit and "intercept" in fit:
        squared_length = (fit["duals"] * certificate.signs) @ certificate.training_scores_by_duals
        training_scores = certificate.training_scores_by_duals + fit["intercept"]
    else:
        return None
    squared_length += np.square(fit.get("intercept", 0.0)) * (not optimum.dual.free_intercept)
    losses = np.maximum(certificate.edges - certificate.signs * training_scores, 0) ** (
        1 + optimum.dual.squared
    )
    # To first order the objective is flat, except for the rows that may cross their margin.
    ends = np.subtract(optimum.intercepts, np.clip(0, *optimum.intercepts))
    crossing = (
        np.abs(optimum.margins + np.outer(ends, optimum.dual.signs) - optimum.dual.edges)
        <= 2 * certificate.budget
    ).any(axis=0)
    budget = (
        math.sqrt(certificate.tolerance) * optimum.objective
        + certificate.budget * optimum.dual.costs[crossing].sum()
        + certificate.trial.slack * optimum.objective
    )
    if certificate.regresses:
        # A constant inside the tube costs nothing, which leaves the term of second order.
        budget += (certificate.budget / max(optimum.radius, 1e-100)) ** 2 / 2
    if "weights" not in fit:
        budget += certificate.dual_rounding * (optimum.duals.sum() + certificate.costs.sum())
    value = float(squared_length / 2 + certificate.costs @ losses)
    return at_most(value, optimum.objective, budget, "the objective")


def _dual_unit(certificate: SvmCertificate) -> float:
    """Return the change of one dual that moves a score by about 1, or the largest cost if that is less."""
    return min(1 / max(certificate.optimum.radius**2, 1e-100), float(certificate.costs.max()))


def _dual_bounds(certificate: SvmCertificate) -> Floats:
    return np.where(certificate.optimum.dual.squared & (certificate.costs > 0), np.inf, certificate.costs)


def feasible_duals(trial: Trial) -> Finding | None:
    certificate = trial.once(SvmCertificate)
    if "duals" not in certificate.fit or certificate.vacuous:
        return None
    duals, budget = certificate.fit["duals"], certificate.budget * _dual_unit(certificate)
    shown, bounds = trial.output["duals"], _dual_bounds(certificate)[: len(trial["y"])]
    nearest = np.clip(shown, -bounds if certificate.regresses else 0, bounds)
    inside = within(shown, nearest, budget, "duals, within their bounds")
    if not certificate.optimum.dual.free_intercept:
        return inside
    what = "the sum of the duals" if certificate.regresses else "the sum of dual * sign"
    return first_failure([inside, within(float(duals @ certificate.signs), 0.0, budget, what)])


def kkt(certificate: SvmCertificate) -> Finding | None:
    """A dual that can still fall needs a margin of at most its edge, and one that can rise at least that."""
    if "duals" not in certificate.fit:
        return None
    duals, slack = certificate.fit["duals"], certificate.budget * _dual_unit(certificate)
    can_fall, can_rise = duals > slack, duals < _dual_bounds(certificate) - slack
    edge = certificate.edges - certificate.optimum.dual.squared * duals / (
        2 * np.where(certificate.costs > 0, certificate.costs, 1)
    )
    low, high = np.where(can_rise, edge, -np.inf), np.where(can_fall, edge, np.inf)
    partial = certificate.signs * certificate.training_scores_by_duals
    # With no intercept shown, take the least one that the conditions allow.
    least = (np.where(certificate.signs > 0, low - partial, partial - high)).max()
    margins = partial + certificate.signs * certificate.fit.get(
        "intercept", least if np.isfinite(least) else 0
    )
    return within(
        margins,
        np.clip(margins, low, high),
        2 * certificate.budget + certificate.dual_rounding,
        "the predictions, then their negatives, as the duals allow them"
        if certificate.regresses
        else "the margins that the duals allow",
    )


def consistent(trial: Trial) -> Finding | None:
    certificate = trial.once(SvmCertificate)
    if certificate.scores is None or certificate.vacuous:
        return None
    (first, shown), *others = certificate.routes.items()
    # Solvers drop tiny duals after computing the weights, so that route is only as good as the fit.
    budgets = {"duals": certificate.query_budgets + certificate.query_rounding}
    rounding = certificate.query_rounding + trial.precision.rounding(np.abs(shown))
    findings = [
        within(
            shown, implied, budgets.get(name, rounding), f"{certificate.noun}s, as shown and from the {name}"
        )
        for name, implied in others
    ]
    if "labels" in certificate.fit:
        clear = np.abs(shown) > budgets.get(first, rounding)
        expected = np.where(clear, shown > 0, certificate.fit["labels"])
        findings.append(
            equal(certificate.fit["labels"], expected, f"labels, beside the signs of the {first}")
        )
    return first_failure(findings)


def zero_score(trial: Trial) -> Finding | None:
    fit = trial.output
    if not {"scores", "labels"} <= fit.keys():
        return None
    at_zero = np.all([route == 0 for route in trial.once(SvmCertificate).routes.values()], axis=0)
    wanted, got = int(trial.conventions["class_at_zero"]), fit["labels"][at_zero]
    if trial.conventions["class_order"] == "first_seen":
        wanted ^= int(trial["y"][0] == 1)
    return (
        holds((got == wanted).all(), f"class {wanted}, as elsewhere", got, "labels at score 0")
        if got.size
        else None
    )


def whole_fit(certificate: SvmCertificate) -> Finding | None:
    return first_failure(
        [weights(certificate), scores(certificate), intercept(certificate), labels(certificate)]
    )


def removed_rows(certificate: SvmCertificate) -> Finding | None:
    return first_failure([whole_fit(certificate), feasible_duals(certificate.trial)])


def machines(trial: Trial) -> Finding | None:
    found = trial.once(Machines)
    return None if found.vacuous else found.each_shown(lambda one: whole_fit(SvmCertificate(one)))


def winner(trial: Trial) -> Finding | None:
    found = trial.once(Machines)
    return None if found.vacuous else found.winners()


def one_machine(inputs: Inputs) -> bool:
    return not has_several_classes(inputs)


def unweighted(inputs: Inputs) -> bool:
    return is_unweighted(inputs) and one_machine(inputs)


def weighted(inputs: Inputs) -> bool:
    return is_weighted(inputs) and one_machine(inputs)


for _fit in (linear_svm, svr):
    _fit.check("weights", when=unweighted, exports="weights")(against_optimum(weights))

for _fit in (linear_svm, kernel_svm, svr):
    _fit.measure = material_error
    _noun = "prediction" if _fit is svr else "score"
    _fit.check(f"{_noun}s", when=unweighted, exports=SPREAD.format(_noun))(against_optimum(scores))
    for _rule in (intercept, objective, kkt):
        _fit.check(_rule.__name__, when=unweighted)(against_optimum(_rule))
    _fit.check("feasible_duals", when=one_machine)(feasible_duals)
    _fit.check("consistent", when=one_machine)(consistent)
    _fit.check("row_weights", when=weighted)(against_optimum(whole_fit))
    _fit.check("zero_weights", families=["removed_rows"])(against_optimum(removed_rows))
    for _requirement, _family in [("defaults", OWN_PACE), ("offset", "offset"), ("scales", "scale")]:
        _fit.check(_requirement, families=[_family])(against_optimum(whole_fit))

for _fit in (linear_svm, kernel_svm):
    _fit.check("labels", when=unweighted)(against_optimum(labels))
    _fit.check("zero_score", families=["two_points"])(zero_score)
    _fit.check("machines", when=has_several_classes)(machines)
    _fit.check("winner", when=has_several_classes)(winner)
    _fit.check("weightless_class", families=["weightless_class"])(winner)

linear_svm.check("hard_margin", families=["C"])(against_optimum(whole_fit))
kernel_svm.check("hard_margin", families=["C", "many_support_vectors"])(against_optimum(whole_fit))
kernel_svm.check("overlap", families=["costly_overlap"])(against_optimum(whole_fit))
