"""The k nearest neighbours."""

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._inputs import (
    Floats,
    Ints,
    Record,
    class_labels,
    matrix,
    vector,
    whole,
)
from mlconform_reference.kernels import squared_distances


def knn(
    X: ArrayLike,
    y: ArrayLike,
    k: int,
    queries: ArrayLike,
    *,
    voter_weights: str = "uniform",
) -> Record:
    """Let the k nearest rows vote. Ties go to the earlier row and the smaller class."""
    X = matrix("X", X)
    y = class_labels("y", y, len(X))
    neighbours, distances = nearest_rows(X, k, queries)
    weights = weights_of_voters(distances, voter_weights)
    classes = np.unique(y)
    votes = np.transpose(
        [(weights * (y[neighbours] == c)).sum(axis=1) for c in classes]
    )
    return {
        "predictions": classes[votes.argmax(axis=1)],
        "probabilities": votes / votes.sum(axis=1, keepdims=True),
        "neighbours": neighbours,
        "distances": distances,
    }


def knn_regression(
    X: ArrayLike,
    y: ArrayLike,
    k: int,
    queries: ArrayLike,
    *,
    voter_weights: str = "uniform",
) -> Record:
    """Average the targets of the k nearest rows. Ties go to the earlier row."""
    X = matrix("X", X)
    y = vector("y", y, len(X))
    neighbours, distances = nearest_rows(X, k, queries)
    weights = weights_of_voters(distances, voter_weights)
    return {
        "predictions": np.average(y[neighbours], axis=1, weights=weights),
        "neighbours": neighbours,
        "distances": distances,
    }


def nearest_rows(X: Floats, k: int, queries: ArrayLike) -> tuple[Ints, Floats]:
    """Return the k nearest rows to each query, and their distances."""
    if (k := whole("k", k)) > len(X):
        raise ValueError(f"k must be at most the number of rows, {len(X)}, and is {k}")
    squared = squared_distances(matrix("queries", queries, X.shape[1]), X)
    neighbours = np.argsort(squared, axis=1, kind="stable")[:, :k]
    return neighbours, np.sqrt(np.take_along_axis(squared, neighbours, axis=1))


def weights_of_voters(distances: Floats, rule: str) -> Floats:
    """Return 1 or 1 / distance. Rows that equal the query share the whole vote."""
    if rule not in ("uniform", "distance"):
        raise ValueError(f"voter_weights must be uniform or distance, and is {rule!r}")
    if rule == "uniform":
        return np.ones_like(distances)
    return np.array([1 / row if row.all() else row == 0 for row in distances], float)
