"""Scores, labels and distances of a linear classifier."""

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._inputs import Floats, Ints, matrix, numbers, vector


def linear_score(X: ArrayLike, w: ArrayLike, b: float) -> Floats:
    """Return b + w . x for each row x."""
    X = matrix("X", X)
    return X @ vector("w", w, X.shape[1]) + numbers("b", b, 0)


def linear_predict(X: ArrayLike, w: ArrayLike, b: float) -> Ints:
    """Return 1 where the score is positive, and 0 elsewhere."""
    return (linear_score(X, w, b) > 0).astype(np.int64)


def boundary_distance(X: ArrayLike, w: ArrayLike, b: float) -> Floats:
    """Return each row's distance from the boundary, positive on the side of class 1."""
    # hypot never forms the squares, which could overflow or vanish.
    length = np.hypot.reduce(np.abs(vector("w", w)))
    if length == 0:
        raise ValueError("w is all zero, so there is no boundary")
    return linear_score(X, w, b) / length


def sentiment_score(words: ArrayLike, w: ArrayLike) -> float:
    """Add up the weights of the words. A word outside the vocabulary is -1."""
    words, w = vector("words", words), vector("w", w)
    if (words % 1).any() or words.min() < -1 or words.max() >= len(w):
        raise ValueError(f"words must hold whole numbers from -1 to {len(w) - 1}")
    return float(w[words[words >= 0].astype(int)].sum())
