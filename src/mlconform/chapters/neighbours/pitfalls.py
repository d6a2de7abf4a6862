"""Plausible wrong implementations."""

from typing import Any

import numpy as np

from mlconform.chapters.neighbours.operations import knn
from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.neighbours import separations
from mlconform_reference import neighbours as right

Record = dict[str, Any]


def squared_distances(X: Floats, queries: Floats) -> Floats:
    return separations(X, queries, "euclidean")


def vote_of_smallest(keys: Floats, y: Ints, k: int) -> list[int]:
    return [int(np.bincount(y[row]).argmax()) for row in np.argsort(keys, kind="stable")[:, :k]]


@knn.pitfall("vote")
def farthest_rows(X: Floats, y: Ints, k: int, queries: Floats) -> list[int]:
    """The farthest rows vote.

    The sort runs the wrong way, as it would for a similarity.
    """
    return vote_of_smallest(-squared_distances(X, queries), y, k)


@knn.pitfall("vote")
def nearest_row_skipped(X: Floats, y: Ints, k: int, queries: Floats) -> list[int]:
    """The nearest row is skipped, as if it were the query itself.

    That belongs to leave-one-out validation. In prediction, every training row may vote.
    """
    keys = squared_distances(X, queries)
    keys[np.arange(len(keys)), keys.argmin(axis=1)] = np.inf
    return vote_of_smallest(keys, y, k)


@knn.pitfall("vote", "probabilities")
def one_voter_too_many(X: Floats, y: Ints, k: int, queries: Floats) -> Record:
    """One row too many votes.

    Counting from 0, the last neighbour is number $k - 1$.
    """
    answer = right.knn(X, y, min(k + 1, len(y)), queries)
    return {"predictions": answer["predictions"], "probabilities": answer["probabilities"]}


@knn.pitfall("vote")
def labels_averaged(X: Floats, y: Ints, k: int, queries: Floats) -> Floats:
    """The labels of the neighbours are averaged and rounded.

    That works for two classes. With more, votes for 0 and 2 elect class 1.
    """
    return np.rint(y[right.knn(X, y, k, queries)["neighbours"]].mean(axis=1))


@knn.pitfall("vote")
def position_for_label(X: Floats, y: Ints, k: int, queries: Floats) -> Ints:
    """The winner's position in the list of classes is returned, not its label.

    The two differ as soon as a class is absent.
    """
    return right.knn(X, y, k, queries)["probabilities"].argmax(axis=1)


@knn.pitfall("vote")
def weighted_by_distance(X: Floats, y: Ints, k: int, queries: Floats) -> list[int]:
    """Nearer rows get a larger vote.

    That is a sound method, and a different one. Here each neighbour has one vote.
    """
    answer = right.knn(X, y, k, queries)
    weights = 1 / np.maximum(answer["distances"], 1e-100)
    return [int(np.bincount(y[row], own).argmax()) for row, own in zip(answer["neighbours"], weights)]


@knn.pitfall("distance_ties", "neighbours")
def looked_up_by_distance(X: Floats, y: Ints, k: int, queries: Floats) -> Record:
    """Each neighbour is looked up by its distance, so of several level rows the first votes for all.

    Sort the indices, not the distances.
    """
    rows = [[keys.index(key) for key in sorted(keys)[:k]] for keys in squared_distances(X, queries).tolist()]
    return {"predictions": [np.bincount(y[row]).argmax() for row in rows], "neighbours": rows}


@knn.pitfall("distances")
def root_forgotten(X: Floats, y: Ints, k: int, queries: Floats) -> Record:
    """The distances are reported squared.

    Squares are enough to find the neighbours. Take the root of those that are returned.
    """
    answer = right.knn(X, y, k, queries)
    return {**answer, "distances": answer["distances"] ** 2}


@knn.pitfall("offset")
def uncentred_expansion(X: Floats, y: Ints, k: int, queries: Floats) -> list[int]:
    """Squared distances are expanded into lengths and a product, which cancel far from the origin.

    Centre the rows and the queries on the same point first.
    """
    return vote_of_smallest((X**2).sum(axis=1) - 2 * queries @ X.T + (queries**2).sum(axis=1)[:, None], y, k)


@knn.pitfall("scales", "vote")
def rounded_distances(X: Floats, y: Ints, k: int, queries: Floats) -> list[int]:
    """Distances are rounded to a fixed number of decimals.

    In small units every row then ties, and the first ones vote.
    """
    return vote_of_smallest(np.sqrt(squared_distances(X, queries)).round(6), y, k)
