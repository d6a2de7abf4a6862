"""The k nearest neighbours."""

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._inputs import Record, class_labels, matrix, whole
from mlconform_reference.kernels import squared_distances


def knn(X: ArrayLike, y: ArrayLike, k: int, queries: ArrayLike) -> Record:
    """Let the k nearest rows vote. Ties go to the earlier row and the smaller class."""
    X = matrix("X", X)
    y = class_labels("y", y, len(X))
    k = whole("k", k)
    queries = matrix("queries", queries, X.shape[1])
    if k > len(X):
        raise ValueError(f"k must be at most the number of rows, {len(X)}, and is {k}")
    squared = squared_distances(queries, X)
    neighbours = np.argsort(squared, axis=1, kind="stable")[:, :k]
    classes = np.unique(y)
    shares = (y[neighbours][:, :, None] == classes).mean(axis=1)
    return {
        "predictions": classes[shares.argmax(axis=1)],
        "probabilities": shares,
        "neighbours": neighbours,
        "distances": np.sqrt(np.take_along_axis(squared, neighbours, axis=1)),
    }
