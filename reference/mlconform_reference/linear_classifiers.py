"""Scores, labels and distances of a linear classifier, and the perceptron."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._inputs import (
    Floats,
    Ints,
    Record,
    class_labels,
    matrix,
    numbers,
    positive,
    query_rows,
    vector,
    whole,
)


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


def perceptron(
    X: ArrayLike,
    y: ArrayLike,
    *,
    queries: ArrayLike | None = None,
    step_size: float = 1.0,
    steps: int = 10_000,
    max_iterations: int = 1_000_000,
) -> Record:
    """Add each misclassified row to the weights, with its sign, until none is left."""
    X, step_size = matrix("X", X), positive("step_size", step_size)
    signs = 2 * class_labels("y", y, len(X), classes=2) - 1
    w, b, mistakes = np.zeros(X.shape[1]), 0.0, 0
    for _ in range(min(whole("steps", steps), whole("max_iterations", max_iterations))):
        converged = True
        for x, sign in zip(X, signs):
            # A margin of 0 is a mistake too, or the weights would never leave zero.
            if sign * (w @ x + b) <= 0:
                w, b = w + step_size * sign * x, b + step_size * sign
                mistakes, converged = mistakes + 1, False
        if converged:
            break
    else:
        message = "the fit did not converge: the classes may not be separable"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    scores = query_rows(queries, X) @ w + b
    return {
        "weights": w,
        "intercept": b,
        "scores": scores,
        "labels": (scores > 0).astype(np.int64),
        "mistakes": mistakes,
        "converged": converged,
    }
