"""Scores and distances are compared with the spec's formulas, and labels with the exact score's sign."""

import numpy as np

from mlconform.chapters.linear_classifiers import perceptron_checks  # noqa: F401  (it attaches its checks)
from mlconform.chapters.linear_classifiers.operations import (
    boundary_distance,
    linear_predict,
    linear_score,
    on_the_boundary,
    sentiment_score,
    term_sizes,
)
from mlconform.document.exact import formula
from mlconform.numerics.arrays import Floats
from mlconform.oracles.materiality import score_limit
from mlconform.vocabulary.findings import Finding, equal, within
from mlconform.vocabulary.operation import Trial


def _exact_scores(trial: Trial) -> Floats:
    return formula.linear_score(trial["X"], trial["w"], trial["b"])


@linear_score.check("value", exports="output")
@linear_score.check("weight_scales", families=["scale"], exports="output")
@linear_score.check("feature_offset", families=["offset"], exports="output")
def score_value(trial: Trial) -> Finding:
    budget = trial.precision.rounding(term_sizes(trial.inputs), len(trial["w"]))
    return within(trial.output, _exact_scores(trial), budget)


def _labels(trial: Trial) -> tuple[int, int]:
    return (-1, 1) if trial.conventions["predicted_labels"] == "signs" else (0, 1)


@linear_predict.check("sign")
@linear_predict.check("weight_scales", families=["scale"])
@linear_predict.check("feature_offset", families=["offset"])
def sign_rule(trial: Trial) -> Finding:
    scores, (negative, positive) = _exact_scores(trial), _labels(trial)
    # Comparing sigmoid(z) with 1/2 rounds relative to 1.
    scale = term_sizes(trial.inputs) + (trial.level == "core")
    too_close = np.abs(scores) <= trial.precision.rounding(scale, len(trial["w"]))
    is_positive = np.where(too_close, trial.output == positive, scores > 0)
    return equal(trial.output, np.where(is_positive, positive, negative))


@linear_predict.check("on_the_boundary", when=lambda inputs: on_the_boundary(inputs).any())
def class_at_zero(trial: Trial) -> Finding:
    got = trial.output[on_the_boundary(trial.inputs)]
    label = _labels(trial)[int(trial.conventions["class_at_zero"])]
    return equal(got, np.full(len(got), label), "the labels of the rows that score 0")


@boundary_distance.check("value", exports="output")
@boundary_distance.check("weight_scales", families=["scale"], exports="output")
@boundary_distance.check("feature_offset", families=["offset"], exports="output")
def distance_value(trial: Trial) -> Finding:
    w = trial["w"]
    expected = formula.boundary_distance(trial["X"], w, trial["b"])
    if trial.conventions["distance_sign"] == "absolute":
        expected = np.abs(expected)
    scale = term_sizes(trial.inputs) / np.hypot.reduce(np.abs(w))
    return within(trial.output, expected, trial.precision.rounding(scale, 2 * len(w)))


@sentiment_score.check("sum", when=lambda inputs: inputs["words"].min() >= 0, exports="output")
@sentiment_score.check("unknown_words", when=lambda inputs: inputs["words"].min() < 0, exports="output")
def sentiment_value(trial: Trial) -> Finding:
    words, w = trial["words"], trial["w"]
    if trial.conventions["repeated_words"] == "once":
        words = np.unique(words)
    budget = trial.precision.rounding(np.abs(w[words[words >= 0]]).sum(), len(words))
    return within(trial.output, formula.sentiment_score(words, w), budget)


linear_score.material_limit = boundary_distance.material_limit = sentiment_score.material_limit = score_limit
