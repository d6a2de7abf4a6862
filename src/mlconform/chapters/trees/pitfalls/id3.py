"""Mistakes in ID3."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlconform.chapters.trees.operations import id3_tree
from mlconform.numerics.arrays import Floats, Ints
from mlconform_reference import trees as right
from mlconform_reference._criteria import (
    entropy_of,
    gini_of,
)
from mlconform_reference._inputs import Record

Rank = Callable[[Floats, Ints], float]


def left_over(impurity: Callable[[Floats], Floats], counts: Floats) -> float:
    """Return the mean impurity of the branches in `counts[class, value]`, weighted by their sizes."""
    return float(np.average(impurity(counts), weights=counts.sum(axis=0)))


def id3_by(rank: Rank, X: Ints, y: Ints, queries: Ints) -> Record:
    """Run ID3 with `rank(counts[class, value], rows)` in the place of the gain."""
    nodes: list[tuple[Any, ...]] = []
    predictions = np.zeros(len(queries), dtype=np.int64)
    waiting = [(np.ones(len(X), dtype=bool), np.ones(len(queries), dtype=bool), -1, -1)]
    for rows, asked, parent, category in waiting:
        predictions[asked] = label = np.bincount(y[rows]).argmax()
        tables = [np.eye(y.max() + 1)[:, y[rows]] @ (x[:, None] == np.unique(x)) for x in X[rows].T]
        ranks = {j: rank(table, X[:, j]) for j, table in enumerate(tables) if table.shape[1] > 1}
        j = max(ranks, key=ranks.__getitem__) if ranks and (y[rows] != label).any() else -1
        for value in np.unique(X[rows, j]) if j >= 0 else ():
            waiting.append((rows & (X[:, j] == value), asked & (queries[:, j] == value), len(nodes), value))
        nodes.append((j, parent, category, label))
    tree = dict(zip(("feature", "parent", "category", "label"), map(list, zip(*nodes))))
    return {"tree": tree, "predictions": predictions}


@id3_tree.pitfall("best_split", "predictions")
def branches_count_equally(X: Ints, y: Ints, queries: Ints) -> Record:
    """The entropies of the branches are averaged without their sizes.

    A branch with one row is always pure, and must count for just that row.
    """
    return id3_by(lambda counts, _: -entropy_of(counts).mean(), X, y, queries)


@id3_tree.pitfall("best_split", "predictions")
def gini_for_entropy(X: Ints, y: Ints, queries: Ints) -> Record:
    """Attributes are ranked by the Gini impurity.

    That is a sound rule, but ID3 is defined by information gain, and the two can disagree.
    """
    return id3_by(lambda counts, _: -left_over(gini_of, counts), X, y, queries)


@id3_tree.pitfall("best_split", "predictions")
def gain_ratio(X: Ints, y: Ints, queries: Ints) -> Record:
    """The gain is divided by the entropy of the attribute itself.

    That is the gain ratio of C4.5, which grows a different tree.
    """

    def ratio(counts: Floats, _: Ints) -> float:
        gain = entropy_of(counts.sum(axis=1)) - left_over(entropy_of, counts)
        return float(gain / entropy_of(counts.sum(axis=0)))

    return id3_by(ratio, X, y, queries)


@id3_tree.pitfall("best_split", "predictions")
def ranked_once(X: Ints, y: Ints, queries: Ints) -> Record:
    """The attributes are ranked once, on all rows.

    The gains change from node to node, so they must be computed on the rows that reach each one.
    """
    classes = np.eye(y.max() + 1)[:, y]
    return id3_by(lambda _, x: -left_over(entropy_of, classes @ (x[:, None] == np.unique(x))), X, y, queries)


@id3_tree.pitfall("no_split_left", "predictions")
def last_attribute_unused(X: Ints, y: Ints, queries: Ints) -> Record:
    """Growth stops while one attribute is still left.

    The last attribute can still tell rows apart. Stop only when none remains.
    """
    return right.id3_tree(X, y, max_depth=X.shape[1] - 1, queries=queries)


@id3_tree.pitfall("leaves")
def label_of_the_parent(X: Ints, y: Ints) -> Record:
    """Each node holds the most common label of its parent.

    That is the rule for a value with no rows. Any other leaf has rows of its own to count.
    """
    tree = right.id3_tree(X, y)["tree"]
    return {"tree": {**tree, "label": tree["label"][np.maximum(tree["parent"], 0)]}}


@id3_tree.pitfall("max_depth")
def one_attribute_too_many(X: Ints, y: Ints, queries: Ints, max_depth: int) -> Record:
    """The tree grows one level past the limit.

    The root has depth 0, so stop when the depth equals the limit, not when it exceeds it.
    """
    return right.id3_tree(X, y, max_depth=max_depth + 1, queries=queries)


@id3_tree.pitfall("min_gain")
def gain_in_nats(X: Ints, y: Ints, queries: Ints, min_gain: float) -> Record:
    """The limit is compared with a gain in nats.

    The base of the logarithm does not change which split is best, but it does change when to stop.
    """
    return right.id3_tree(X, y, min_gain=min_gain / np.log(2), queries=queries)
