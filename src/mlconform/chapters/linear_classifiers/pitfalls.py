"""Plausible wrong implementations."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from mlconform.chapters.linear_classifiers.operations import (
    boundary_distance,
    linear_predict,
    linear_score,
    sentiment_score,
)
from mlconform.chapters.linear_classifiers.perceptron_families import perceptron
from mlconform.numerics.arrays import Floats, Ints
from mlconform_reference import linear_classifiers as right


@linear_score.pitfall("value", "weight_scales", "feature_offset")
def intercept_subtracted(X: Floats, w: Floats, b: float) -> Floats:
    """The intercept is subtracted, as if it were a threshold.

    Some texts write $w \\cdot x - b$. Their $b$ is the negative of this one.
    """
    return X @ w - b


@linear_score.pitfall("value")
def intercept_in_every_term(X: Floats, w: Floats, b: float) -> Floats:
    """The intercept is added once for each feature.

    It belongs outside the sum.
    """
    return (X * w + b).sum(axis=1)


@linear_score.pitfall("weight_scales")
def clipped_score(X: Floats, w: Floats, b: float) -> Floats:
    """The score is clipped, to protect a later exponential.

    The best rows then tie, and the ranking is lost.
    """
    return np.clip(X @ w + b, -500, 500)


@linear_predict.pitfall("sign")
def score_against_one_half(X: Floats, w: Floats, b: float) -> Any:
    """The score is compared with 1/2.

    That is the threshold for a probability. For a score it is 0.
    """
    return X @ w + b > 0.5


@linear_predict.pitfall("sign", "feature_offset")
def intercept_forgotten(X: Floats, w: Floats, b: float) -> Any:
    """The intercept is left out.

    The boundary then always passes through the origin.
    """
    return X @ w > 0


@linear_predict.pitfall("on_the_boundary")
def rescaled_sign(X: Floats, w: Floats, b: float) -> Floats:
    """The label is made from the sign, which has three values.

    A score of 0 falls between the classes. Compare with 0 instead.
    """
    return (np.sign(X @ w + b) + 1) / 2


@linear_predict.pitfall("weight_scales", "sign")
def dead_zone(X: Floats, w: Floats, b: float) -> Any:
    """A score has to pass a small constant to count as positive.

    Scores have no natural unit, so no constant is small for every model.
    """
    return X @ w + b > 1e-8


@boundary_distance.pitfall("value", "feature_offset")
def intercept_in_the_length(X: Floats, w: Floats, b: float) -> Floats:
    """The intercept is counted in the length of the weights.

    It moves the boundary, and does not change how fast the score grows.
    """
    return (X @ w + b) / np.linalg.norm(np.append(w, b))


@boundary_distance.pitfall("value")
def squared_length(X: Floats, w: Floats, b: float) -> Floats:
    """The score is divided by the squared length of the weights.

    That gives the multiple of $w$ that leads to the boundary, not the length of the move.
    """
    return (X @ w + b) / (w @ w)


@boundary_distance.pitfall("weight_scales", "value")
def padded_length(X: Floats, w: Floats, b: float) -> Floats:
    """A small constant is added to the length of the weights.

    The distance then depends on their scale. Refuse $w = 0$ instead.
    """
    return (X @ w + b) / (np.linalg.norm(w) + 1e-8)


@sentiment_score.pitfall("sum")
def mean_weight(words: Ints, w: Floats) -> float:
    """The weights are averaged over the words.

    The sign is the same, but reviews of different lengths are ranked differently.
    """
    return float(w[words[words >= 0]].sum() / len(words))


@sentiment_score.pitfall("unknown_words")
def unknown_as_last_word(words: Ints, w: Floats) -> float:
    """An unknown word gets the weight of the last word of the vocabulary.

    In Python, the index -1 counts from the end.
    """
    return float(w[words].sum())


def train(X: Floats, y: Ints, update: Callable[[Floats, int, float], Any]) -> dict[str, Any]:
    """Pass over the rows. `update(row, sign, score)` is added to the intercept and the weights."""
    theta, mistakes, rows = np.zeros(X.shape[1] + 1), 0, np.insert(X, 0, 1, axis=1)
    for _ in range(200):
        before = mistakes
        for row, sign in zip(rows, 2 * y - 1):
            change = update(row, sign, row @ theta)
            theta, mistakes = theta + change, mistakes + bool(np.any(change))
        if mistakes == before:
            break
    labels = 1 * (rows @ theta > 0)
    return {"weights": theta[1:], "intercept": theta[0], "labels": labels, "mistakes": mistakes}


@perceptron.pitfall("separates")
def zero_margin_counts_as_right(X: Floats, y: Ints) -> dict[str, Any]:
    """Only a negative margin counts as a mistake.

    From a start at zero every margin is 0, so the weights never move. Update at 0 too.
    """
    return train(X, y, lambda row, sign, score: sign * row * (sign * score < 0))


@perceptron.pitfall("separates")
def intercept_never_updated(X: Floats, y: Ints) -> dict[str, Any]:
    """The intercept is never updated.

    The boundary then passes through the origin. Add the sign to the intercept at each mistake.
    """
    return train(X, y, lambda row, sign, score: sign * np.append(0, row[1:]) * (sign * score <= 0))


@perceptron.pitfall("separates")
def label_for_sign(X: Floats, y: Ints) -> dict[str, Any]:
    """The update multiplies by a label of 0 or 1, so the rows of class 0 teach nothing.

    Use the signs, or the label minus the prediction.
    """
    return train(X, y, lambda row, sign, score: (sign > 0) * row * (sign * score <= 0))


@perceptron.pitfall("separates", "mistake_bound")
def update_subtracted(X: Floats, y: Ints) -> dict[str, Any]:
    """The update has the wrong sign, so each one makes its mistake worse.

    The error is the label minus the prediction, and it is added.
    """
    return train(X, y, lambda row, sign, score: -sign * row * (sign * score <= 0))


@perceptron.pitfall("mistake_bound", "separates")
def update_on_every_row(X: Floats, y: Ints) -> dict[str, Any]:
    """Every row is added, and not only the mistakes.

    That sums the rows of each class, so the boundary is set by the many easy rows.
    """
    return train(X, y, lambda row, sign, score: sign * row)


@perceptron.pitfall("separates", "thin_margin")
def one_pass(X: Floats, y: Ints) -> dict[str, Any]:
    """Training ends after one pass.

    An update can spoil rows that were right before. Stop only after a pass with no mistake.
    """
    with warnings.catch_warnings(action="ignore"):
        return right.perceptron(X, y, steps=1)


@perceptron.pitfall("defaults")
def one_pass_by_default(X: Floats, y: Ints, steps: int = 1) -> dict[str, Any]:
    """The default count of passes is too small to separate the classes.

    Stop after a pass with no mistake, and let the count be only a cap.
    """
    with warnings.catch_warnings(action="ignore"):
        return right.perceptron(X, y, steps=steps)


@perceptron.pitfall("consistent", "separates")
def intercept_left_out_of_labels(X: Floats, y: Ints, queries: Floats | None) -> dict[str, Any]:
    """The intercept is trained, and then left out of the predictions.

    Predict with the same score that the training used.
    """
    fit = right.perceptron(X, y, queries=queries)
    return {**fit, "labels": 1 * (fit["scores"] - fit["intercept"] > 0)}
