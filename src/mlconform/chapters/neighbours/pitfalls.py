"""Plausible wrong implementations."""

from typing import Any

import numpy as np

from mlconform.chapters.neighbours.operations import knn, knn_regression
from mlconform.numerics.arrays import Floats, Ints
from mlconform.vocabulary.operation import Operation
from mlconform_reference import neighbours as right
from mlconform_reference.kernels import squared_distances
from mlconform_reference.neighbours import nearest_rows, weights_of_voters

Record = dict[str, Any]


def commonest(labels: Ints, weights: Any = None) -> list[int]:
    weights = np.ones(labels.shape) if weights is None else weights
    return [int(np.bincount(row, own).argmax()) for row, own in zip(labels, weights)]


def mean(targets: Floats, weights: Any = None) -> Floats:
    return np.average(targets, axis=1, weights=weights)


@knn.pitfall("vote")
def labels_averaged(X: Floats, y: Ints, k: int, queries: Floats) -> Floats:
    """The labels of the neighbours are averaged and rounded.

    That works for two classes. With more, votes for 0 and 2 elect class 1.
    """
    neighbours, _ = nearest_rows(X, k, queries)
    return np.rint(y[neighbours].mean(axis=1))


@knn.pitfall("vote")
def position_for_label(X: Floats, y: Ints, k: int, queries: Floats) -> Ints:
    """The winner's position in the list of classes is returned, not its label.

    The two differ as soon as a class is absent.
    """
    shares = right.knn(X, y, k, queries)["probabilities"]
    return shares.argmax(axis=1)


@knn.pitfall("vote", "probabilities")
def one_voter_too_many(X: Floats, y: Ints, k: int, queries: Floats) -> Record:
    """One row too many votes.

    Counting from 0, the last neighbour is number $k - 1$.
    """
    voters = y[squared_distances(queries, X).argsort(kind="stable")[:, : k + 1]]
    shares = (voters[:, :, None] == np.unique(y)).mean(axis=1)
    return {"predictions": commonest(voters), "probabilities": shares}


@knn.pitfall("distance_weights")
def shares_ignore_weights(X: Floats, y: Ints, k: int, queries: Floats, voter_weights: str) -> Record:
    """The probabilities count heads, while the prediction weighs them.

    The likeliest class is then not always the predicted one. Take both from one table of votes.
    """
    neighbours, distances = nearest_rows(X, k, queries)
    shares = (y[neighbours][:, :, None] == np.unique(y)).mean(axis=1)
    winners = commonest(y[neighbours], weights_of_voters(distances, voter_weights))
    return {"predictions": winners, "probabilities": shares}


@knn_regression.pitfall("mean")
def median_of_neighbours(X: Floats, y: Floats, k: int, queries: Floats) -> Floats:
    """The median of the neighbours' targets is taken.

    That minimises their absolute error. The mean minimises the squared error.
    """
    neighbours, _ = nearest_rows(X, k, queries)
    return np.median(y[neighbours], axis=1)


@knn_regression.pitfall("mean")
def whole_predictions(X: Floats, y: Floats, k: int, queries: Floats) -> Ints:
    """The means are stored in an array of integers.

    That was right for the labels of a classifier, and cuts the fraction off a mean.
    """
    neighbours, _ = nearest_rows(X, k, queries)
    return y[neighbours].mean(axis=1).astype(np.int64)


@knn_regression.pitfall("mean")
def one_neighbour_too_many(X: Floats, y: Floats, k: int, queries: Floats) -> Floats:
    """One row too many is averaged.

    Counting from 0, the last neighbour is number $k - 1$.
    """
    return mean(y[squared_distances(queries, X).argsort(kind="stable")[:, : k + 1]])


@knn_regression.pitfall("distance_weights")
def divided_by_k(X: Floats, y: Floats, k: int, queries: Floats, voter_weights: str) -> Floats:
    """The weighted sum is divided by $k$.

    Divide by the sum of the weights, or the prediction depends on the unit of the distances.
    """
    neighbours, distances = nearest_rows(X, k, queries)
    return (weights_of_voters(distances, voter_weights) * y[neighbours]).sum(axis=1) / k


def _add_search_pitfalls(target: Operation, usual: str, combine: Any) -> None:
    @target.pitfall(usual)
    def farthest_rows(X: Floats, y: Any, k: int, queries: Floats) -> Any:
        """The farthest rows are taken.

        The sort runs the wrong way, as it would for a similarity.
        """
        return combine(y[np.argsort(-squared_distances(queries, X), kind="stable")[:, :k]])

    @target.pitfall(usual)
    def nearest_row_skipped(X: Floats, y: Any, k: int, queries: Floats) -> Any:
        """The nearest row is skipped, as if it were the query itself.

        That belongs to leave-one-out validation. In prediction, every training row counts.
        """
        order = squared_distances(queries, X).argsort(kind="stable")
        return combine(y[np.roll(order, -1, axis=1)[:, :k]])

    @target.pitfall("distance_ties", "neighbours")
    def looked_up_by_distance(X: Floats, y: Any, k: int, queries: Floats) -> Record:
        """Each neighbour is looked up by its distance, so of several level rows the first stands for all.

        Sort the indices, not the distances.
        """
        table = squared_distances(queries, X).tolist()
        rows = np.array([[keys.index(key) for key in sorted(keys)[:k]] for keys in table])
        return {"predictions": combine(y[rows]), "neighbours": rows}

    @target.pitfall("distances")
    def root_forgotten(X: Floats, y: Any, k: int, queries: Floats) -> Record:
        """The distances are reported squared.

        Squares are enough to find the neighbours. Take the root of those that are returned.
        """
        squared = squared_distances(queries, X)
        rows = squared.argsort(kind="stable")[:, :k]
        return {"predictions": combine(y[rows]), "neighbours": rows, "distances": np.sort(squared)[:, :k]}

    @target.pitfall("agreement")
    def searched_twice(X: Floats, y: Any, k: int, queries: Floats) -> Record:
        """The prediction and the list of neighbours come from two searches that break ties differently.

        The rows that are shown then do not explain the prediction. Search once.
        """
        squared = squared_distances(queries, X)
        used, shown = squared.argsort(kind="stable"), np.argsort(-squared, kind="stable")[:, ::-1]
        return {"predictions": combine(y[used[:, :k]]), "neighbours": shown[:, :k]}

    @target.pitfall("offset")
    def uncentred_expansion(X: Floats, y: Any, k: int, queries: Floats) -> Any:
        """Squared distances are expanded into lengths and a product, which cancel far from the origin.

        Centre the rows and the queries on the same point first.
        """
        squared = (X**2).sum(axis=1) - 2 * queries @ X.T + (queries**2).sum(axis=1)[:, None]
        return combine(y[squared.argsort(kind="stable")[:, :k]])

    @target.pitfall("scales")
    def rounded_distances(X: Floats, y: Any, k: int, queries: Floats) -> Any:
        """Distances are rounded to a fixed number of decimals.

        In small units every row then ties, and the first ones are taken.
        """
        distances = np.sqrt(squared_distances(queries, X)).round(6)
        return combine(y[distances.argsort(kind="stable")[:, :k]])


def _add_weight_pitfalls(target: Operation, combine: Any) -> None:
    @target.pitfall("distance_weights")
    def weights_ignored(X: Floats, y: Any, k: int, queries: Floats, voter_weights: str) -> Any:
        """Weights by distance are asked for, and every neighbour still counts the same.

        The setting is stored and never read.
        """
        neighbours, _ = nearest_rows(X, k, queries)
        return combine(y[neighbours])

    @target.pitfall("distance_weights")
    def farther_rows_weigh_more(X: Floats, y: Any, k: int, queries: Floats, voter_weights: str) -> Any:
        """The distance itself is taken as the weight.

        The weight is its inverse, so that the nearest row has the most say.
        """
        neighbours, distances = nearest_rows(X, k, queries)
        return combine(y[neighbours], distances + 1e-100 if voter_weights == "distance" else None)

    @target.pitfall("equal_rows")
    def divided_by_zero(X: Floats, y: Any, k: int, queries: Floats, voter_weights: str) -> Any:
        """A row that equals the query gets an infinite weight.

        Infinities can be neither compared nor divided. Give such rows the weight 1, and all others 0.
        """
        neighbours, distances = nearest_rows(X, k, queries)
        return combine(y[neighbours], 1 / distances if voter_weights == "distance" else None)

    @target.pitfall("equal_rows")
    def equal_row_weighs_one(X: Floats, y: Any, k: int, queries: Floats, voter_weights: str) -> Any:
        """A distance of 0 is replaced by 1, and the other weights are kept.

        A row that equals the query then counts for less than one that is merely near.
        """
        neighbours, distances = nearest_rows(X, k, queries)
        weights = 1 / np.where(distances == 0, 1, distances)
        return combine(y[neighbours], weights if voter_weights == "distance" else None)

    @target.pitfall("equal_rows")
    def first_equal_row_decides(X: Floats, y: Any, k: int, queries: Floats, voter_weights: str) -> Any:
        """The first row that equals the query decides alone.

        The answer then depends on the order of the rows. All the equal neighbours count alike.
        """
        neighbours, distances = nearest_rows(X, k, queries)
        weights = [np.eye(k)[0] if row[0] == 0 else 1 / row for row in distances]
        return combine(y[neighbours], weights if voter_weights == "distance" else None)


for _target, _usual, _combine in ((knn, "vote", commonest), (knn_regression, "mean", mean)):
    _add_search_pitfalls(_target, _usual, _combine)
    _add_weight_pitfalls(_target, _combine)
