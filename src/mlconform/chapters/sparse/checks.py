"""Whatever is unique is compared with the certified optimum, and the weights with the KKT conditions."""

import functools
from collections.abc import Callable

import numpy as np

from mlconform.chapters.common import is_unweighted, is_weighted
from mlconform.chapters.sparse.operations import elastic_net, lasso
from mlconform.chapters.well_scaled import NO_INTERCEPT, OWN_PACE, lacks_intercept
from mlconform.oracles.sparse.certificate import SparseCertificate
from mlconform.oracles.sparse.material import material_error
from mlconform.vocabulary.findings import Finding, at_most, equal, first_failure, within
from mlconform.vocabulary.operation import Inputs, Judge, Trial

Rule = Callable[[SparseCertificate], Finding | None]


def against_optimum(rule: Rule) -> Judge:
    @functools.wraps(rule)
    def judge(trial: Trial) -> Finding | None:
        certificate = trial.once(SparseCertificate)
        finding = None if certificate.vacuous else rule(certificate)
        return finding.because(NO_INTERCEPT) if finding and lacks_intercept(trial) else finding

    return judge


def fitted_values(certificate: SparseCertificate) -> Finding | None:
    optimum, findings = certificate.optimum, []
    for name, rows, got in certificate.shown:
        reach = optimum.reach_of_predictions(rows)
        if np.isfinite(reach).any():
            budget = certificate.radius * reach + certificate.rounding
            findings.append(within(got, optimum.predictions(rows), budget, name))
    return first_failure(findings)


def coefficients(certificate: SparseCertificate) -> Finding | None:
    fit, optimum = certificate.fit, certificate.optimum
    count, columns = len(optimum.coefficients), len(optimum.weights)
    reach = optimum.reach(np.eye(count)[-columns:])
    if "weights" not in fit or not np.isfinite(reach).all():
        return None
    [at_origin] = optimum.reach_of_predictions(np.zeros((1, columns)))
    budget = certificate.radius * at_origin + certificate.rounding
    return first_failure(
        [
            within(fit["weights"], optimum.weights, certificate.radius * reach, "weights"),
            within(fit.get("intercept", 0.0), optimum.intercept, budget, "intercept"),
        ]
    )


def objective(certificate: SparseCertificate) -> Finding | None:
    if "weights" not in certificate.fit:
        return None
    optimum = certificate.optimum
    value = optimum.objective_at(certificate.coefficients, certificate.residuals)
    return at_most(value, optimum.objective, certificate.excess, "the objective, as RSS / 2 plus its penalty")


def kkt(certificate: SparseCertificate) -> Finding | None:
    """A move of one weight to its best value gains at least half its square, times the curvature."""
    if "weights" not in certificate.fit:
        return None
    optimum, got = certificate.optimum, certificate.coefficients
    pulls = optimum.slopes_at(got, certificate.residuals) + optimum.hessian.diagonal() * got
    best = np.sign(pulls) * np.maximum(np.abs(pulls) - optimum.l1, 0) / optimum.lengths**2
    # Along a column with no curvature the objective says all there is.
    budget = np.where(optimum.hessian.diagonal() > 0, 2 * certificate.radius / optimum.lengths, np.inf)
    return within(got, best, budget, "each weight, beside its best value given the others")


def consistent(certificate: SparseCertificate) -> Finding | None:
    fit, precision = certificate.fit, certificate.trial.precision
    if "weights" not in fit:
        return None
    findings = []
    for field, rows in [("fitted", certificate.trial["X"]), ("predictions", certificate.queries)]:
        if field in fit:
            terms = np.abs(rows) @ np.abs(fit["weights"]) + abs(fit.get("intercept", 0.0))
            # Weights that are rounded to some decimals carry that into each term.
            budget = precision.rounding(terms, rows.shape[1]) + precision.tiny * (
                1 + np.abs(rows).sum(axis=1)
            )
            what = f"the field {field}, beside what the weights give"
            findings.append(
                within(fit[field], certificate.by_weights(rows), budget + certificate.rounding, what)
            )
    return first_failure(findings)


def exact_zeros(certificate: SparseCertificate) -> Finding | None:
    """No answer within the budget can bring the slope of these columns up to the penalty."""
    optimum = certificate.optimum
    idle = np.abs(optimum.slopes) + 2 * certificate.radius * optimum.lengths < optimum.l1
    if "weights" not in certificate.fit or not idle.any():
        return None
    got = certificate.coefficients
    return equal(got, np.where(idle, 0.0, got), "weights")


def whole_fit(certificate: SparseCertificate) -> Finding | None:
    return first_failure(rule(certificate) for rule in (fitted_values, coefficients, objective))


def _is_plain(inputs: Inputs) -> bool:
    return is_unweighted(inputs) and inputs["fit_intercept"]


for _fit in (lasso, elastic_net):
    _fit.measure = material_error
    _fit.check("fitted_values", when=_is_plain)(against_optimum(fitted_values))
    _fit.check("coefficients", when=_is_plain, exports="weights")(against_optimum(coefficients))
    for _rule in (objective, kkt):
        _fit.check(_rule.__name__, when=_is_plain)(against_optimum(_rule))
    _fit.check("consistent")(against_optimum(consistent))
    _fit.check("no_intercept", when=lambda inputs: is_unweighted(inputs) and not inputs["fit_intercept"])(
        against_optimum(whole_fit)
    )
    _fit.check("row_weights", when=is_weighted)(against_optimum(whole_fit))
    _fit.check("exact_zeros", families=["idle_columns", "well_scaled_idle_columns"])(
        against_optimum(exact_zeros)
    )
    for _requirement, _family in [
        ("constant_column", "constant_column"),
        ("zero_weights", "removed_rows"),
        ("defaults", OWN_PACE),
        ("offset", "offset"),
        ("scales", "scale"),
    ]:
        _fit.check(_requirement, families=[_family])(against_optimum(whole_fit))
