"""Each check compares with the spec's formula, and says which rounding its budget admits."""

import numpy as np

from mlconform.chapters.odds.operations import at_endpoint, log_sigmoid, logit, odds, sigmoid, softmax
from mlconform.chapters.probabilities import clipped, log_sigmoid_scale, relative_in_tail
from mlconform.document.exact import formula
from mlconform.numerics.arrays import Floats
from mlconform.oracles.materiality import logarithm_limit, probability_limit, score_limit
from mlconform.vocabulary.findings import Finding, holds, within
from mlconform.vocabulary.operation import Inputs, Trial


def _inside(inputs: Inputs) -> bool:
    return not at_endpoint(inputs)


@odds.check("value", when=_inside, exports="output")
@odds.check("endpoints", when=at_endpoint, exports="output")
@odds.check("extremes", exports="output")
def odds_value(trial: Trial) -> Finding:
    p = trial["p"]
    expected = np.full(len(p), np.inf)
    expected[p < 1] = formula.odds.each(p[p < 1])
    # The textbook 1 / (1/p - 1) cancels near 1, and 1 / (1 - p) - 1 near 0.
    scale = 1 / (1 - p) ** 2 if trial.level == "core" else expected
    return within(trial.output, expected, trial.precision.rounding(np.where(p < 1, scale, 0)))


@logit.check("value", when=_inside, exports="output")
@logit.check("endpoints", when=at_endpoint, exports="output")
@logit.check("extremes", exports="output")
def logit_value(trial: Trial) -> Finding:
    p = clipped(trial["p"], trial)
    inside = (p > 0) & (p < 1)
    expected = np.where(p == 0, -np.inf, np.inf)
    expected[inside] = formula.logit.each(p[inside])
    # The textbook -ln(1/p - 1) cancels near 1, and 2 artanh(2p - 1) near 0.
    scale = 1 / (p * (1 - p)) if trial.level == "core" else 1 + np.abs(expected)
    scale = np.where(p == trial["p"], scale, 1 + np.abs(expected))
    return within(trial.output, expected, trial.precision.rounding(np.where(inside, scale, 0)))


def _exact_sigmoid(trial: Trial) -> Floats:
    return formula.sigmoid.each(trial["z"])


@sigmoid.check("value", exports="output")
@sigmoid.check("overflow", exports="output")
def sigmoid_value(trial: Trial) -> Finding:
    # The textbook 1 - 1 / (1 + exp(z)) rounds relative to 1.
    return within(trial.output, trial.once(_exact_sigmoid), trial.precision.rounding(1.0))


@sigmoid.check("range")
def sigmoid_range(trial: Trial) -> Finding:
    return holds(((trial.output >= 0) & (trial.output <= 1)).all(), "values from 0 to 1", trial.output)


@sigmoid.check("symmetry", also=lambda inputs: [{"z": -inputs["z"]}])
def sigmoid_symmetry(trial: Trial) -> Finding:
    total = trial.output + trial.others[0].output
    return within(total, np.ones(len(total)), trial.precision.rounding(2.0), "sigmoid(z) + sigmoid(-z)")


@sigmoid.check("tails", exports="output")
def sigmoid_tails(trial: Trial) -> Finding:
    return relative_in_tail(trial.output, trial.once(_exact_sigmoid), trial["z"], trial)


def _exact_log_sigmoid(trial: Trial) -> Floats:
    return formula.log_sigmoid.each(trial["z"])


@log_sigmoid.check("value", exports="output")
@log_sigmoid.check("overflow", exports="output")
def log_sigmoid_value(trial: Trial) -> Finding:
    budget = trial.precision.rounding(log_sigmoid_scale(trial["z"], trial))
    return within(trial.output, trial.once(_exact_log_sigmoid), budget)


@log_sigmoid.check("tails", exports="output")
def log_sigmoid_tails(trial: Trial) -> Finding:
    return relative_in_tail(trial.output, trial.once(_exact_log_sigmoid), trial["z"], trial)


@softmax.check("value", exports="output")
@softmax.check("overflow", exports="output")
def softmax_value(trial: Trial) -> Finding:
    scores = trial["scores"]
    expected = formula.softmax(scores)
    # exp(z - logsumexp(z)) rounds an exponent of the size of the scores.
    scale = expected * (1 + np.abs(scores).max()) + (trial.level == "core")
    return within(trial.output, expected, trial.precision.rounding(scale, len(scores)))


@softmax.check("sums_to_one")
def softmax_sum(trial: Trial) -> Finding:
    budget = trial.precision.rounding(1 + np.abs(trial["scores"]).max(), len(trial.output))
    return within(trial.output.sum(), 1.0, budget, "the sum")


sigmoid.material_limit = softmax.material_limit = probability_limit
logit.material_limit = log_sigmoid.material_limit = logarithm_limit
odds.material_limit = score_limit
