"""The shared checks of a certified fit, then labels and separable data."""

import numpy as np

from mlconform.chapters.glm_checks import FitChecks
from mlconform.chapters.logistic_regression.operations import logistic_regression
from mlconform.numerics.arrays import Floats
from mlconform.oracles.generalised_linear.certificate import GlmCertificate
from mlconform.oracles.generalised_linear.newton import LOGISTIC
from mlconform.oracles.generalised_linear.problem import problem_of
from mlconform.vocabulary.findings import Finding, equal, holds, worst
from mlconform.vocabulary.operation import Trial
from mlconform.vocabulary.shapes import has_nan

ONLY_LABELS = (
    "the boundary is in the wrong place, or the fit has not converged. Labels alone cannot tell which: "
    "show probabilities or weights for a closer diagnosis."
)

_checks = FitChecks(LOGISTIC, "probabilities")
_checks.bind(logistic_regression)


def _own_scores(trial: Trial, certificate: GlmCertificate) -> tuple[Floats, Floats] | None:
    """Return numbers with the signs of the answer's own scores, and the rounding that may hide a sign."""
    fit = trial.output
    if certificate.coefficients is not None:
        return certificate.by_weights()
    if "scores" in fit or "probabilities" in fit:
        return fit["scores"] if "scores" in fit else fit["probabilities"] - 0.5, trial.precision.rounding(1.0)
    return None


@logistic_regression.check("labels")
def labels(trial: Trial) -> Finding | None:
    if "labels" not in trial.output or not (certificate := _checks.certificate(trial)):
        return None
    own, got = _own_scores(trial, certificate), trial.output["labels"]
    scores, doubt = own or (
        certificate.rows.dot(certificate.optimum.coefficients),
        certificate.budget(certificate.rows),
    )
    expected = np.where(np.abs(scores) > doubt, scores > 0, got == 1).astype(np.int64)
    finding = equal(got, expected, "labels, from its own scores" if own else "labels")
    return finding if own or finding.passed or trial.slack else finding.because(ONLY_LABELS)


def _with_labels(trial: Trial) -> Finding | None:
    return worst(_checks.whole_fit(trial), _checks.consistency(trial), labels(trial))


logistic_regression.check("large_margins", families=["margin"])(_with_labels)


@logistic_regression.check("separable", families=["separable"])
def separable(trial: Trial) -> Finding | None:
    fit, y = trial.output, trial["y"]
    # A lightly penalised fit that gets every row right is the witness that the data are separable.
    witness = problem_of(LOGISTIC, {**trial.inputs, "penalty": 0.01})
    if not witness.optimum or (witness.design @ witness.optimum.coefficients * (2 * y - 1)).min() <= 0:
        return None
    if has_nan(fit):
        return holds(False, "finite numbers, or an error", fit)
    sides = [fit[name] > middle for name, middle in (("scores", 0), ("probabilities", 0.5)) if name in fit]
    sides += [fit["labels"]] if "labels" in fit else []
    sides += [trial["X"] @ fit["weights"] + fit.get("intercept", 0) > 0] if "weights" in fit else []
    return worst(
        *(equal(side.astype(np.int64), y, "classes of the rows of X") for side in sides),
        holds(not fit.get("converged"), False, True, "converged"),
    )


@logistic_regression.check("touching", families=["touching"])
def touching(trial: Trial) -> Finding | None:
    x, y = trial["X"][:, 0], trial["y"]
    # Growing the first weight about the value where the classes meet lowers some losses and raises none.
    unbounded = np.ptp(x) > 0 and x[y == 0].max() <= x[y == 1].min()
    if not unbounded or "converged" not in trial.output:
        return None
    return holds(not trial.output["converged"], False, True, "converged")


@logistic_regression.check("returns", families=["swamped"])
def returns(trial: Trial) -> Finding:
    return holds(not has_nan(trial.output), "finite numbers", trial.output)
