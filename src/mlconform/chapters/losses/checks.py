"""Each check compares with the spec's formula. The chapter's table of scales explains the budgets."""

from dataclasses import replace

import numpy as np

from mlconform.chapters.common import is_unweighted, is_weighted
from mlconform.chapters.information import units_in_a_nat
from mlconform.chapters.losses import median  # noqa: F401  It attaches its own checks.
from mlconform.chapters.losses.operations import (
    brier_score,
    has_certain_mistake,
    has_certain_success,
    has_zero_margin,
    hinge_loss,
    hinge_subgradient,
    log_loss,
    logistic_gradient,
    logistic_loss,
    mean_absolute_error,
    mean_squared_error,
    root_mean_squared_error,
    zero_one_loss,
)
from mlconform.chapters.probabilities import clipped, log_sigmoid_scale, relative_in_tail
from mlconform.document.exact import formula
from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.materiality import logarithm_limit, probability_limit, score_limit
from mlconform.vocabulary.findings import Finding, within
from mlconform.vocabulary.inputs import weights_of
from mlconform.vocabulary.operation import Inputs, Judge, Operation, Trial

_COST_OF_ZERO = {"mistake": 1.0, "right": 0.0, "half": 0.5}


@zero_one_loss.check("value", when=lambda inputs: not has_zero_margin(inputs), exports="output")
@zero_one_loss.check("zero_margin", when=has_zero_margin)
@zero_one_loss.check(
    "tiny_margins",
    families=["tiny_margin"],
    when=lambda inputs: not has_zero_margin(inputs),
    exports="output",
)
@zero_one_loss.check("large_margins", families=["margin"], exports="output")
def zero_one_value(trial: Trial) -> Finding:
    margins = trial["margins"]
    expected = formula.zero_one_loss.each(margins)
    expected[margins == 0] = _COST_OF_ZERO[trial.conventions["zero_margin"]]
    return within(trial.output, expected, trial.precision.rounding(1.0))


@hinge_loss.check("value", exports="output")
@hinge_loss.check("large_margins", exports="output")
def hinge_value(trial: Trial) -> Finding:
    margins = trial["margins"]
    return within(
        trial.output, formula.hinge_loss.each(margins), trial.precision.rounding(1 + np.abs(margins))
    )


def _at_kink(inputs: Inputs) -> bool:
    return bool((inputs["margins"] == 1).any())


@hinge_subgradient.check("value", when=lambda inputs: not _at_kink(inputs), exports="output")
@hinge_subgradient.check("kink", when=_at_kink)
@hinge_subgradient.check("large_margins", exports="output")
def hinge_slope(trial: Trial) -> Finding:
    nearest_valid = np.clip(np.nan_to_num(trial.output), -1, 0)
    expected = np.where(
        trial["margins"] == 1, nearest_valid, formula.hinge_subgradient.each(trial["margins"])
    )
    return within(trial.output, expected, trial.precision.rounding(1.0))


def _exact_loss(trial: Trial) -> Floats:
    return np.multiply(formula.logistic_loss.each(trial["margins"]), units_in_a_nat(trial))


@logistic_loss.check("value", exports="output")
@logistic_loss.check("overflow", exports="output")
def logistic_value(trial: Trial) -> Finding:
    budget = trial.precision.rounding(log_sigmoid_scale(trial["margins"], trial))
    return within(trial.output, trial.once(_exact_loss), budget)


@logistic_loss.check("tails", exports="output")
def logistic_tails(trial: Trial) -> Finding:
    return relative_in_tail(trial.output, trial.once(_exact_loss), trial["margins"], trial)


def _exact_slope(trial: Trial) -> Floats:
    return np.multiply(formula.logistic_gradient.each(trial["margins"]), units_in_a_nat(trial))


@logistic_gradient.check("value", exports="output")
@logistic_gradient.check("overflow", exports="output")
def logistic_slope(trial: Trial) -> Finding:
    return within(trial.output, trial.once(_exact_slope), trial.precision.rounding(1.0))


@logistic_gradient.check("tails", exports="output")
def logistic_slope_tails(trial: Trial) -> Finding:
    return relative_in_tail(trial.output, trial.once(_exact_slope), trial["margins"], trial)


def _as_stored(trial: Trial) -> Trial:
    """Values that are held in a narrow type may be computed in float32, which holds them exactly."""
    if "storage" not in trial.inputs:
        return trial
    return replace(trial, conventions={**trial.conventions, "dtype": "float32"})


def _weights(trial: Trial) -> Floats:
    return weights_of(trial.inputs, len(trial["y_true"]))


def _reduced(trial: Trial, mean: float, scales: Floats) -> Finding:
    """Compare with the mean loss, or with the declared multiple of it. `scales` has one for each row."""
    weights, reduction = _weights(trial), trial.conventions["reduction"]
    factor = float(weights.sum() if reduction.endswith("sum") else 1) / (2 if "half" in reduction else 1)
    scale = factor * np.average(scales, weights=weights)
    return within(trial.output, factor * mean, _as_stored(trial).precision.rounding(scale, len(weights)))


def _against_forecasts(trial: Trial, labels: Ints, p: Floats) -> Finding:
    truth = np.where(labels == 1, p, 1 - p)
    if not truth.all():
        return within(trial.output, np.inf, trial.precision.rounding(1.0))
    # A clipped probability is a constant, which no cancellation has touched.
    may_cancel = (p == trial["p"]) & (trial.level == "core")
    scales = np.where(may_cancel, 1 / truth, 1 - np.log(truth))
    return _reduced(trial, formula.log_loss(labels, p, _weights(trial)) * units_in_a_nat(trial), scales)


def _is_plain(inputs: Inputs) -> bool:
    return is_unweighted(inputs) and not has_certain_mistake(inputs)


@log_loss.check("value", when=_is_plain, exports="output")
@log_loss.check("row_weights", when=is_weighted, exports="output")
@log_loss.check("certain_and_wrong", when=has_certain_mistake, exports="output")
@log_loss.check(
    "certain_and_right",
    when=lambda inputs: has_certain_success(inputs) and "storage" not in inputs,
    exports="output",
)
@log_loss.check(
    "extremes",
    when=lambda inputs: not has_certain_success(inputs) and "storage" not in inputs,
    exports="output",
)
@log_loss.check("storage", when=lambda inputs: "storage" in inputs)
def log_loss_value(trial: Trial) -> Finding:
    labels, p, trial = trial["y_true"], trial["p"], _as_stored(trial)
    if trial.conventions["clip"] == "eps":
        trial = replace(trial, conventions={**trial.conventions, "clip": repr(trial.precision.eps)})
    finding = _against_forecasts(trial, labels, clipped(p, trial))
    if finding.passed or trial.conventions["clip"] == "none":
        return finding
    # A floor under the true class's probability differs from a clip of p, in which 1 - c is rounded.
    floor = float(trial.conventions["clip"])
    raised = np.where(labels == 1, p, 1 - p) < floor
    floored = _against_forecasts(trial, np.where(raised, 1, labels), np.where(raised, floor, p))
    return floored if floored.passed else finding


def _residual_scales(trial: Trial) -> Floats:
    y, predicted = trial["y_true"], trial["y_pred"]
    return np.abs(y) + np.abs(predicted) if trial.level == "core" else np.abs(y - predicted)


@mean_squared_error.check("storage", when=lambda inputs: "storage" in inputs)
def squared_error(trial: Trial) -> Finding:
    expected = formula.mean_squared_error(trial["y_true"], trial["y_pred"], _weights(trial))
    return _reduced(trial, expected, _residual_scales(trial) ** 2)


@mean_absolute_error.check("storage", when=lambda inputs: "storage" in inputs)
def absolute_error(trial: Trial) -> Finding:
    expected = formula.mean_absolute_error(trial["y_true"], trial["y_pred"], _weights(trial))
    return _reduced(trial, expected, _residual_scales(trial))


def root_of_squared_error(trial: Trial) -> Finding:
    weights, precision = _weights(trial), trial.precision
    expected = formula.root_mean_squared_error(trial["y_true"], trial["y_pred"], weights)
    scale = np.average(_residual_scales(trial) ** 2, weights=weights)
    of_square = precision.rounding(scale, len(weights)) - precision.tiny
    of_root = of_square / max(expected, np.sqrt(of_square)) if of_square else 0.0
    return within(trial.output, expected, of_root + precision.tiny)


def _add_residual_checks(target: Operation, judge: Judge) -> None:
    target.check("value", when=is_unweighted, exports="output")(judge)
    target.check("row_weights", when=is_weighted, exports="output")(judge)
    target.check("offset", families=["offset"], exports="output")(judge)
    target.check("scales", families=["scale"], exports="output")(judge)


_add_residual_checks(mean_squared_error, squared_error)
_add_residual_checks(mean_absolute_error, absolute_error)
_add_residual_checks(root_mean_squared_error, root_of_squared_error)


def _has_both_classes(inputs: Inputs) -> bool:
    return bool(np.ptp(inputs["y_true"]))


@brier_score.check(
    "value", when=lambda inputs: is_unweighted(inputs) and _has_both_classes(inputs), exports="output"
)
@brier_score.check(
    "one_class", when=lambda inputs: is_unweighted(inputs) and not _has_both_classes(inputs), exports="output"
)
@brier_score.check("row_weights", when=is_weighted, exports="output")
def brier_value(trial: Trial) -> Finding:
    classes = 2 if trial.conventions["scored_classes"] == "both" else 1
    expected = classes * formula.brier_score(trial["y_true"], trial["p"], _weights(trial))
    return _reduced(trial, expected, np.full(len(trial["p"]), 4.0))


logistic_gradient.material_limit = hinge_subgradient.material_limit = probability_limit
logistic_loss.material_limit = logarithm_limit
hinge_loss.material_limit = score_limit
