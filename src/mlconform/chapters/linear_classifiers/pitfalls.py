"""Plausible wrong implementations."""

from typing import Any

import numpy as np

from mlconform.chapters.linear_classifiers.operations import (
    boundary_distance,
    linear_predict,
    linear_score,
    sentiment_score,
)
from mlconform.numerics.arrays import Floats, Ints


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
