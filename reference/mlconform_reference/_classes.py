"""What the classifiers of several classes share."""

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._inputs import Floats, Record, class_labels, row_weights


def class_weights(y: ArrayLike, sample_weight: ArrayLike | None, rows: int) -> Floats:
    """Return a table with row i's weight in the column of its class, and 0 beside."""
    y = class_labels("y", y, rows)
    if y.max() == 0 or len(set(y)) <= y.max():
        raise ValueError("y must hold two or more classes, and each from 0 up")
    return np.eye(y.max() + 1)[y] * row_weights(sample_weight, rows)[:, None]


def class_totals(table: Floats) -> Floats:
    totals = table.sum(axis=0)
    if not totals.all():
        raise ValueError("each class of y needs a row whose weight is not zero")
    return totals


def log_softmax_rows(scores: Floats) -> Floats:
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def predictions(scores: Floats) -> Record:
    """Turn one score for each row and class into probabilities and labels."""
    return {
        "scores": scores,
        "probabilities": np.exp(log_softmax_rows(scores)),
        "labels": scores.argmax(axis=1),
    }
