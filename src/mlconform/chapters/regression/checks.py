"""Every field of a fit is compared with the exact rational minimiser."""

import numpy as np

from mlconform.chapters.common import COEFFICIENTS, is_weighted
from mlconform.chapters.regression.operations import (
    has_zero_column,
    least_squares,
    polynomial_features,
    polynomial_regression,
    ridge,
)
from mlconform.chapters.well_scaled import NO_INTERCEPT, OWN_PACE, lacks_intercept
from mlconform.document.exact import formula
from mlconform.numerics.arrays import Floats
from mlconform.oracles.least_squares.certificate import LeastSquaresCertificate
from mlconform.oracles.least_squares.material import material_error
from mlconform.oracles.materiality import score_limit
from mlconform.vocabulary.findings import PASSED, Finding, first_failure, within, worst
from mlconform.vocabulary.operation import Inputs, Trial
from mlconform.vocabulary.shapes import has_nan

FITTED = "the fitted values, intercept + X @ weights"
NOT_CONVERGED = (
    "not converged, or a stray penalty: the error lies along the direction in which the objective is "
    "flattest. If the solver iterates, give it more steps with --param."
)
WRONG_SIGN = "the penalty's gradient has the wrong sign: the answer is the optimum for a negative penalty."
WRONG_STRENGTH = "the penalty has the wrong strength: the answer is the optimum for another value of it."


@polynomial_features.check("powers", exports="output")
@polynomial_features.check("scales", exports="output")
def powers(trial: Trial) -> Finding:
    expected = np.array(
        [formula.polynomial_features(value, trial["degree"]) for value in trial["x"].tolist()]
    )
    return within(trial.output, expected, trial.precision.rounding(np.abs(expected), trial["degree"]))


def _coefficients(trial: Trial) -> Floats:
    intercept = (
        [trial.output.get("intercept", 0.0)]
        if trial.once(LeastSquaresCertificate).problem.has_intercept
        else []
    )
    return np.concatenate([intercept, trial.output["weights"]])


def fitted_values(trial: Trial) -> Finding | None:
    """Judge the fitted values as they are reported, and as the weights imply them."""
    certificate = trial.once(LeastSquaresCertificate)
    problem, fit = certificate.problem, trial.output
    if certificate.vacuous:
        return None
    routes = [fit["fitted"]] if "fitted" in fit else []
    if "weights" in fit:
        routes.append(
            problem.design @ _coefficients(trial) + fit.get("intercept", 0) * (not problem.has_intercept)
        )
    budget = certificate.budget(problem.design)
    # Where there are many minimisers, they can differ on a row of weight zero.
    if not problem.row_weights.all() and not problem.determines(problem.rows):
        budget = np.where(problem.row_weights > 0, budget, np.inf)
    finding = worst(*(within(values, problem.fitted, budget, "fitted values") for values in routes))
    return finding.because(_cause(trial, finding.got)) if finding and not finding.passed else finding


def _cause(trial: Trial, fitted: Floats) -> str:
    certificate = trial.once(LeastSquaresCertificate)
    if not trial.slack:
        return NOT_CONVERGED if trial.level == "core" and certificate.lags_where_flat(fitted) else ""
    if lacks_intercept(trial):
        return NO_INTERCEPT
    settled_ridge = "penalty" in trial and np.isfinite(fitted).all()
    factor = certificate.penalty_factor(fitted) if settled_ridge else None
    return "" if factor is None else WRONG_SIGN if factor < -0.01 else WRONG_STRENGTH


def coefficients(trial: Trial) -> Finding | None:
    certificate = trial.once(LeastSquaresCertificate)
    exact = certificate.problem.exact
    if "weights" not in trial.output or certificate.vacuous or not exact.unique:
        return None
    what = "intercept and weights" if certificate.problem.has_intercept else "weights"
    return within(
        _coefficients(trial), exact.coefficients, certificate.budget(np.eye(exact.solution.nrows())), what
    )


def predictions(trial: Trial) -> Finding | None:
    certificate = trial.once(LeastSquaresCertificate)
    problem = certificate.problem
    if "predictions" not in trial.output or certificate.vacuous or not problem.determines(trial["queries"]):
        return None
    expected = problem.exact.predict(problem.exact_design_of(trial["queries"]))
    budget = certificate.budget(problem.design_of(trial["queries"]))
    return within(trial.output["predictions"], expected, budget, "predictions")


def whole_fit(trial: Trial) -> Finding | None:
    refused = trial.conventions.get("rank_deficient") == "raise" and has_nan(trial.output)
    if refused and not trial.once(LeastSquaresCertificate).problem.exact.unique:
        return PASSED
    # The fitted values tell a reader most, so they speak first.
    return first_failure(field(trial) for field in (fitted_values, coefficients, predictions))


def _is_plain(inputs: Inputs) -> bool:
    singular = has_zero_column(inputs) and "penalty" not in inputs
    return inputs.get("fit_intercept", True) and not is_weighted(inputs) and not singular


for _fit in (least_squares, polynomial_regression, ridge):
    _fit.measure = material_error
    _fit.check("fitted_values", when=_is_plain, exports=FITTED)(fitted_values)
    _fit.check("coefficients", when=_is_plain, exports=COEFFICIENTS)(coefficients)
    _fit.check("predictions", when=_is_plain, exports="predictions")(predictions)
    _fit.check("defaults", families=[OWN_PACE])(whole_fit)
    _fit.check("offset", families=["offset"], exports=FITTED)(whole_fit)
    _fit.check("scales", families=["scale"], exports=FITTED)(whole_fit)

for _fit in (least_squares, ridge):
    _fit.check("no_intercept", when=lambda i: not (i["fit_intercept"] or is_weighted(i)), exports=FITTED)(
        whole_fit
    )
    _fit.check("row_weights", when=is_weighted, exports=FITTED)(whole_fit)
    _fit.check("collinearity", families=["column_gap", "square_at_offset"], exports=FITTED)(whole_fit)

least_squares.check("zero_column", when=has_zero_column, exports=FITTED)(whole_fit)
least_squares.check(
    "rank_deficient", families=["missing_rank", "missing_rank_with_settings"], exports=FITTED
)(whole_fit)
polynomial_regression.check("high_degree", families=["degree"], exports=FITTED)(whole_fit)


polynomial_features.material_limit = score_limit
