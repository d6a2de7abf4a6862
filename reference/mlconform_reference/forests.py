"""The bootstrap, votes and averages, stacking, bagging and random forests."""

import math
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlconform_reference._inputs import (
    Floats,
    Ints,
    Record,
    class_labels,
    matrix,
    query_rows,
    shares,
    vector,
    whole,
)
from mlconform_reference.regression import least_squares
from mlconform_reference.trees import decision_tree, regression_tree, tree_values


def bootstrap(values: ArrayLike, n_samples: int, *, seed: int | None = None) -> Floats:
    """Return samples of as many values as were given, drawn with replacement."""
    values = vector("values", values)
    return np.random.default_rng(seed).choice(
        values, (whole("n_samples", n_samples), len(values))
    )


def majority_vote(votes: ArrayLike, *, weights: ArrayLike | None = None) -> Ints:
    """Return the label with the most weight in each column, the smallest at a tie."""
    members, columns = matrix("votes", votes).shape
    labels, codes = np.unique(
        class_labels("votes", np.ravel(votes)), return_inverse=True
    )
    s = _weights(weights, members)
    return labels[
        [
            np.bincount(column, s).argmax()
            for column in codes.reshape(members, columns).T
        ]
    ]


def average_predictions(
    predictions: ArrayLike, *, weights: ArrayLike | None = None
) -> Floats:
    """Return the weighted mean of each column."""
    predictions = matrix("predictions", predictions)
    return np.average(predictions, axis=0, weights=_weights(weights, len(predictions)))


def _weights(weights: ArrayLike | None, members: int) -> Floats:
    return np.ones(members) if weights is None else shares("weights", weights, members)


def stacking(
    X: ArrayLike, y: ArrayLike, n_folds: int, *, queries: ArrayLike | None = None
) -> Record:
    """Combine a line for each column, by least squares on out-of-fold predictions."""
    X = matrix("X", X)
    y = vector("y", y, len(X))
    if whole("n_folds", n_folds, 2) > len(y):
        raise ValueError(f"n_folds must be at most the {len(y)} rows, and is {n_folds}")
    folds, out_of_fold = np.arange(len(y)) % n_folds, np.empty(X.shape)
    for held in folds == np.arange(n_folds)[:, None]:
        out_of_fold[held] = column_lines(X[~held], y[~held], X[held])
    combiner = least_squares(
        out_of_fold, y, queries=column_lines(X, y, query_rows(queries, X))
    )
    del combiner["fitted"]
    return {"folds": folds, "out_of_fold": out_of_fold, **combiner}


def column_lines(X: Floats, y: Floats, queries: Floats) -> Floats:
    """Predict by the least-squares line on each column. A constant one has slope 0."""
    centred = X - X.mean(axis=0)
    spread = np.where(np.ptp(X, axis=0) > 0, (centred**2).sum(axis=0), np.inf)
    return y.mean() + (queries - X.mean(axis=0)) * ((y - y.mean()) @ centred / spread)


def bagging(
    X: ArrayLike,
    y: ArrayLike,
    n_estimators: int,
    *,
    regression: bool = False,
    criterion: str = "gini",
    seed: int | None = None,
    queries: ArrayLike | None = None,
    oob: bool = False,
    with_probabilities: bool = True,
) -> Record:
    """Average full trees of bootstrap samples: a forest that sees every feature."""
    return random_forest(
        X, y, n_estimators, regression=regression, max_features=matrix("X", X).shape[1],
        criterion=criterion, seed=seed, queries=queries, oob=oob,
        with_probabilities=with_probabilities,
    )  # fmt: skip


def random_forest(
    X: ArrayLike,
    y: ArrayLike,
    n_estimators: int,
    *,
    regression: bool = False,
    max_depth: int | None = None,
    max_features: int | None = None,
    criterion: str = "gini",
    seed: int | None = None,
    queries: ArrayLike | None = None,
    oob: bool = False,
    with_probabilities: bool = True,
) -> Record:
    """Average trees of bootstrap samples, with a fresh feature subset at each node."""
    X = matrix("X", X)
    (n, d), random = X.shape, np.random.default_rng(seed)
    y = vector("y", y, n) if regression else class_labels("y", y, n)
    k = math.isqrt(d) if max_features is None else whole("max_features", max_features)
    if k > d:
        raise ValueError(f"max_features must be at most the {d} columns, and is {k}")
    # in_bag[b, i] counts row i among the n draws for tree b, and is its weight there.
    B = whole("n_estimators", n_estimators)
    in_bag = random.multinomial(n, np.full(n, 1 / n), B)
    fit = regression_tree if regression else partial(decision_tree, criterion=criterion)
    subset = partial(_feature_subset, k=k, random=random)
    trees = [
        fit(X, y, max_depth=max_depth, sample_weight=s, candidates=subset)["tree"]
        for s in in_bag
    ]

    queries = query_rows(queries, X)
    mean = np.mean([tree_values(tree, queries) for tree in trees], axis=0)
    record = {
        "trees": trees,
        "in_bag": in_bag,
        "predictions": mean if regression else mean.argmax(axis=1),
    }
    if with_probabilities and not regression:
        record["probabilities"] = mean
    return record | out_of_bag(trees, in_bag == 0, X, y) if oob else record


def _feature_subset(X: Floats, k: int, random: np.random.Generator) -> Ints:
    """Draw k features for a node's rows X, and more until one of them can split it."""
    drawn = random.permutation(X.shape[1])
    first_that_varies = (X[0] != X).any(axis=0)[drawn].argmax()
    return drawn[: max(k, first_that_varies + 1)]


@np.errstate(divide="ignore", invalid="ignore")
def out_of_bag(
    trees: list[Record], left_out: NDArray[np.bool_], X: Floats, y: Floats | Ints
) -> Record:
    """Predict each row by the trees that left it out. With none, it is not scored."""
    values = np.array([tree_values(tree, X) for tree in trees])
    scored = left_out.any(axis=0)
    votes = [values[voters, i] for i, voters in enumerate(left_out.T)]
    mean = np.array([cast.sum(axis=0) / len(cast) for cast in votes])
    if mean.ndim == 1:
        spread = y[scored] - y[scored].sum() / scored.sum()
        return {
            "oob_predictions": mean,
            "oob_score": 1 - np.sum((y - mean)[scored] ** 2) / np.sum(spread**2),
        }
    labels = np.where(scored, mean.argmax(axis=1), np.nan)
    return {
        "oob_probabilities": mean,
        "oob_predictions": labels,
        "oob_score": np.sum(labels == y) / scored.sum(),
    }
