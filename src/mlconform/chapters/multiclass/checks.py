"""Each check compares with the spec's formula, and says which rounding its budget admits."""

import math

import numpy as np

from mlconform.chapters.common import is_unweighted, is_weighted
from mlconform.chapters.information import units_in_a_bit, units_in_a_nat
from mlconform.chapters.multiclass import fit_checks  # noqa: F401 (it attaches the checks of the fit)
from mlconform.chapters.multiclass.operations import (
    cross_entropy,
    given_to_truth,
    has_certain_mistake,
    is_impossible,
    log_softmax,
    logsumexp,
    relative_entropy,
)
from mlconform.document.exact import formula
from mlconform.numerics.arrays import Floats
from mlconform.oracles.materiality import logarithm_limit
from mlconform.vocabulary.findings import Finding, within
from mlconform.vocabulary.inputs import weights_of
from mlconform.vocabulary.operation import Inputs, Trial

logsumexp.material_limit = log_softmax.material_limit = logarithm_limit


def _rounding_of_scores(trial: Trial) -> float:
    """The textbook sum of exponentials is rounded relative to itself, so its logarithm relative to 1."""
    return trial.precision.rounding(1 + np.abs(trial["scores"]).max(), len(trial["scores"]))


def _rounding_in_tail(trial: Trial, expected: Floats) -> Floats:
    """One rounding of a gap g between two scores changes its exponential by g roundings."""
    return trial.precision.rounding(np.abs(expected) * (1 + np.ptp(trial["scores"])), len(trial["scores"]))


@logsumexp.check("value", exports="output")
@logsumexp.check("overflow", exports="output")
def logsumexp_value(trial: Trial) -> Finding:
    return within(trial.output, formula.logsumexp(trial["scores"]), _rounding_of_scores(trial))


@logsumexp.check("tails", when=lambda inputs: inputs["scores"].max() == 0, exports="output")
def logsumexp_tails(trial: Trial) -> Finding:
    expected = formula.logsumexp(trial["scores"])
    return within(trial.output, expected, _rounding_in_tail(trial, expected))


@log_softmax.check("value", exports="output")
@log_softmax.check("overflow", exports="output")
def log_softmax_value(trial: Trial) -> Finding:
    return within(trial.output, formula.log_softmax(trial["scores"]), 2 * _rounding_of_scores(trial))


@log_softmax.check("tails", families=["lead"], exports="output")
def log_softmax_tails(trial: Trial) -> Finding:
    expected = formula.log_softmax(trial["scores"])
    return within(trial.output, expected, _rounding_in_tail(trial, expected))


def _clip(trial: Trial) -> float:
    clip = trial.conventions["clip"]
    return 0.0 if clip == "none" else trial.precision.eps if clip == "eps" else float(clip)


def _moved_by_clip(shares: Floats, clip: float) -> Floats:
    """Bound how far a logarithm moves if the clip is added to a share, and does not only raise it."""
    return np.where(shares > 0, clip / np.maximum(shares, clip or 1), 0)


def _is_plain(inputs: Inputs) -> bool:
    return is_unweighted(inputs) and not has_certain_mistake(inputs)


@cross_entropy.check("value", when=_is_plain, exports="output")
@cross_entropy.check("row_weights", when=is_weighted, exports="output")
@cross_entropy.check("certain_and_wrong", when=has_certain_mistake, exports="output")
@cross_entropy.check("ruled_out", when=lambda inputs: not inputs["probabilities"].all(), exports="output")
@cross_entropy.check("extremes", when=lambda inputs: inputs["probabilities"].all(), exports="output")
def cross_entropy_value(trial: Trial) -> Finding | None:
    table, conventions, clip = trial["probabilities"], trial.conventions, _clip(trial)
    given, weights = given_to_truth(trial.inputs), weights_of(trial.inputs, len(table))
    if not given.all() and conventions["input_form"] != "probabilities":
        return None  # No finite score stands for a probability of 0.
    if not (given.all() or clip):
        return within(trial.output, math.inf, 0)
    raised = np.maximum(given, clip)
    unit = units_in_a_nat(trial) * (weights.sum() if conventions["reduction"] == "sum" else 1)
    unit /= table.shape[1] if conventions["class_average"] == "yes" else 1
    expected = formula.cross_entropy([0] * len(raised), raised[:, None], weights)
    # An implementation may normalise each row first.
    slack = np.abs(table.sum(axis=1) - 1) + _moved_by_clip(given, clip) + clip * table.shape[1]
    budget = trial.precision.rounding(1 + expected, table.size) + 2 * np.average(slack, weights=weights)
    return within(trial.output, unit * expected, trial.precision.tiny + unit * budget)


def _has_absent_class(inputs: Inputs) -> bool:
    return not inputs["p"].all() and not is_impossible(inputs)


@relative_entropy.check(
    "value", when=lambda inputs: inputs["p"].all() and inputs["q"].all(), exports="output"
)
@relative_entropy.check("absent_classes", when=_has_absent_class, exports="output")
@relative_entropy.check("impossible", when=is_impossible, exports="output")
@relative_entropy.check("extremes", exports="output")
def relative_entropy_value(trial: Trial) -> Finding:
    p, q, clip = trial["p"], trial["q"], _clip(trial)
    if is_impossible(trial.inputs) and not clip:
        return within(trial.output, math.inf, 0)
    raised, present = np.maximum(q, clip), p > 0
    # The cross-entropy less the entropy is a textbook route, and its two sums cancel.
    scale = 1 + p[present] @ (np.abs(np.log(p[present])) + np.abs(np.log(raised[present])))
    slack = (abs(p.sum() - 1) + abs(q.sum() - 1)) * scale + p @ _moved_by_clip(q, clip)
    slack += clip and len(p) * clip * (scale - math.log(clip))
    budget = trial.precision.rounding(scale, len(p)) + 2 * slack
    expected = formula.relative_entropy(p, raised) * units_in_a_bit(trial)
    return within(trial.output, expected, trial.precision.tiny + budget * units_in_a_nat(trial))
