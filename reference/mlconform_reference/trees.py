"""ID3, decision trees, regression trees and pruning.

A threshold tree is a record of equally long arrays with an entry for each node, the
root first: `feature` (-1 at a leaf), `threshold`, `left`, `right` and `value`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._criteria import (
    absolute_gain,
    class_shares,
    entropy_gain,
    gini_gain,
    node_mean,
    node_median,
    variance_gain,
)
from mlconform_reference._growing import (
    Limits,
    Node,
    as_record,
    every_feature,
    grow,
    room_to_recurse,
)
from mlconform_reference._inputs import (
    Floats,
    Ints,
    Record,
    class_labels,
    matrix,
    positive,
    query_rows,
    row_weights,
    vector,
    whole,
)
from mlconform_reference.information_gain import information_gain


def id3_tree(
    X: ArrayLike,
    y: ArrayLike,
    *,
    max_depth: int | None = None,
    min_gain: float = 0.0,
    queries: ArrayLike | None = None,
) -> Record:
    """Branch on every value of the attribute with the most information gain."""
    X = matrix("X", X)
    y, queries = class_labels("y", y, len(X)), query_rows(queries, X)
    max_depth = None if max_depth is None else whole("max_depth", max_depth, 0)
    min_gain = positive("min_gain", min_gain, or_zero=True)

    def subtree(X: Floats, y: Ints, depth: int) -> _Fork:
        node = _Fork(label=int(np.bincount(y).argmax()))
        if (y == node.label).all() or (X[0] == X).all() or depth == max_depth:
            return node
        feature, gain = _best_attribute(X, y)
        if gain >= min_gain:
            node.feature = feature
            for category in np.unique(X[:, feature]):
                rows = X[:, feature] == category
                node.branches[category] = subtree(X[rows], y[rows], depth + 1)
        return node

    with room_to_recurse(X.shape[1]):
        root = subtree(X, y, 0)
    return {
        "tree": _multiway_record(root),
        "predictions": np.array([_follow(root, x) for x in queries]),
    }


@dataclass
class _Fork:
    """A node with a most common label, and a branch for each value of its feature."""

    label: int
    feature: int = -1
    branches: dict[float, "_Fork"] = field(default_factory=dict)


def _best_attribute(X: Floats, y: Ints) -> tuple[int, float]:
    """Return the best attribute of those on which the rows differ, and its gain."""
    codes = [np.unique(column, return_inverse=True)[1] for column in X.T]
    gains = [
        information_gain(values, y) if values.any() else -np.inf for values in codes
    ]
    return int(np.argmax(gains)), max(gains)


def _follow(node: _Fork, x: Floats) -> int:
    """Return the label of x's leaf, or of the node that has no branch for it."""
    while node.branches and x[node.feature] in node.branches:
        node = node.branches[x[node.feature]]
    return node.label


def _multiway_record(root: _Fork) -> Record:
    """Write a tree in the spec's format, with the nodes numbered level by level."""
    nodes, parents, categories = [root], [-1], [-1.0]
    for number, node in enumerate(nodes):
        nodes.extend(node.branches.values())
        parents.extend([number] * len(node.branches))
        categories.extend(node.branches)
    return {
        "feature": np.array([node.feature for node in nodes]),
        "parent": np.array(parents),
        "category": np.array(categories),
        "label": np.array([node.label for node in nodes]),
    }


def decision_tree(
    X: ArrayLike,
    y: ArrayLike,
    *,
    criterion: str = "gini",
    max_depth: int | None = None,
    min_samples_leaf: int = 1,
    min_samples_split: int = 2,
    min_gain: float = 0.0,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
    candidates: Callable[[Floats], Ints] = every_feature,
) -> Record:
    """Grow a classification tree. A forest gives each node its `candidates`."""
    X = matrix("X", X)
    y, s = class_labels("y", y, len(X)), row_weights(sample_weight, len(X))
    gains = {"gini": gini_gain, "entropy": entropy_gain}
    if criterion not in gains:
        raise ValueError(f"criterion must be gini or entropy, and is {criterion!r}")
    queries, classes = query_rows(queries, X), np.arange(y.max() + 1)
    X, y, s = X[s > 0], y[s > 0], s[s > 0]
    limits = _limits(max_depth, min_samples_leaf, min_samples_split, min_gain, s)
    counts = s * (y == classes[:, None])
    root = grow(
        X,
        counts,
        gains[criterion],
        class_shares,
        targets=y,
        limits=limits,
        candidates=candidates,
    )
    return _classify(as_record(root), queries)


def _limits(
    max_depth: int | None,
    min_samples_leaf: int,
    min_samples_split: int,
    min_gain: float,
    s: Floats,
) -> Limits:
    least = positive("min_gain", min_gain, or_zero=True) * s.sum()
    return Limits(
        None if max_depth is None else whole("max_depth", max_depth, 0),
        whole("min_samples_leaf", min_samples_leaf),
        whole("min_samples_split", min_samples_split, 2),
        # A gain of 0 may round to below 0, and with no limit that cut is taken too.
        pays=lambda gain, rows: least == 0 or gain * s[rows].sum() >= least,
    )


def _classify(tree: Record, queries: Floats) -> Record:
    shares = tree_values(tree, queries)
    return {"tree": tree, "predictions": shares.argmax(axis=1), "probabilities": shares}


def tree_values(tree: Record, X: Floats) -> Floats:
    """Return the number, or the class shares, in the leaf that each row reaches."""
    return tree["value"][tree_leaves(tree, X)]


def tree_leaves(tree: Record, X: Floats) -> Ints:
    """Send the rows down from the root, and return the leaf that each one reaches."""
    node = np.zeros(len(X), dtype=np.int64)
    while len(rows := np.flatnonzero(tree["feature"][node] >= 0)):
        at = node[rows]
        goes_left = X[rows, tree["feature"][at]] <= tree["threshold"][at]
        node[rows] = np.where(goes_left, tree["left"][at], tree["right"][at])
    return node


def regression_tree(
    X: ArrayLike,
    y: ArrayLike,
    *,
    absolute_error: bool = False,
    max_depth: int | None = None,
    min_samples_leaf: int = 1,
    min_samples_split: int = 2,
    min_gain: float = 0.0,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
    candidates: Callable[[Floats], Ints] = every_feature,
) -> Record:
    """Grow a tree of means or medians. A forest gives each node its `candidates`."""
    X = matrix("X", X)
    y = vector("y", y, len(X))
    s = row_weights(sample_weight, len(X))
    queries = query_rows(queries, X)
    X, y, s = X[s > 0], y[s > 0], s[s > 0]
    limits = _limits(max_depth, min_samples_leaf, min_samples_split, min_gain, s)
    # A gain is a difference of large terms, which an offset in y would swamp.
    centre = s @ y / s.sum()
    grown = partial(grow, X, targets=y, limits=limits, candidates=candidates)
    if absolute_error:
        # No few sums give a median, so count each different response like a class.
        values = np.unique(y - centre)
        counts = s * (y - centre == values[:, None])
        gain, median = partial(absolute_gain, values), partial(node_median, values)
        tree = as_record(grown(counts, gain, median))
    else:
        sums = np.stack([s, s * (y - centre)])
        tree = as_record(grown(sums, variance_gain, node_mean))
    tree["value"] += centre
    return {"tree": tree, "predictions": tree_values(tree, queries)}


def prune_tree(
    X: ArrayLike,
    y: ArrayLike,
    penalty: float,
    *,
    criterion: str = "gini",
    queries: ArrayLike | None = None,
) -> Record:
    """Grow the full tree, and keep the subtree of least error + penalty * leaves."""
    X, alpha = matrix("X", X), positive("penalty", penalty, or_zero=True)
    y = class_labels("y", y, len(X))
    full = decision_tree(X, y, criterion=criterion)["tree"]

    def cheapest(node: int, rows: Ints) -> tuple[Node, float]:
        """Return the cheapest subtree below a node of the full tree, and its cost."""
        leaf = Node(full["value"][node])
        feature = full["feature"][node]
        threshold = full["threshold"][node]
        leaf_cost = np.sum(y[rows] != leaf.value.argmax()) / len(y) + alpha
        if feature < 0:
            return leaf, leaf_cost
        goes_left = X[rows, feature] <= threshold
        left, left_cost = cheapest(full["left"][node], rows[goes_left])
        right, right_cost = cheapest(full["right"][node], rows[~goes_left])
        if leaf_cost <= left_cost + right_cost:
            return leaf, leaf_cost
        return Node(
            leaf.value, feature, threshold, (left, right)
        ), left_cost + right_cost

    with room_to_recurse(len(X)):
        root, _ = cheapest(0, np.arange(len(X)))
    return _classify(as_record(root), query_rows(queries, X))
