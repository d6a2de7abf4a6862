"""CART: grows a tree from the top down, for any gain that follows from sums."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlconform_reference._inputs import Floats, Ints, Record

# The gain of many cuts at once, from the sums u on their left and v on their right.
Gain = Callable[[Floats, Floats], Floats]


@dataclass
class Node:
    """A leaf, or the question x[feature] <= threshold with children for yes and no."""

    value: Any
    feature: int = -1
    threshold: float = 0.0
    children: tuple["Node", ...] = ()


class Limits(NamedTuple):
    """When to stop early. `pays(gain, rows)` says if a node's best cut gains enough."""

    max_depth: int | None = None
    min_samples_leaf: int = 1
    min_samples_split: int = 2
    pays: Callable[[float, Ints], bool] = lambda gain, rows: True


NO_LIMITS = Limits()


def every_feature(X: Floats) -> Ints:
    return np.arange(X.shape[1])


def grow(
    X: Floats,
    statistics: Floats,
    gain: Gain,
    value: Callable[[Floats], Any],
    *,
    targets: NDArray[Any] | None = None,
    limits: Limits = NO_LIMITS,
    candidates: Callable[[Floats], Ints] = every_feature,
) -> Node:
    """Take the cut with the largest gain, and do the same on each side of it.

    Column i of `statistics` is what row i adds to the sums. A cut gets its `gain` from
    them, and a node its `value`. A node whose `targets` are all equal is pure.
    """

    def subtree(rows: Ints, depth: int) -> Node:
        own = statistics.take(rows, axis=1)
        leaf = Node(value(own.sum(axis=1)))
        pure = targets is not None and (targets[rows] == targets[rows[0]]).all()
        if pure or depth == limits.max_depth or len(rows) < limits.min_samples_split:
            return leaf
        features = candidates(X[rows])
        columns, least = X[rows][:, features], limits.min_samples_leaf
        cut = best_cut(columns, own, gain, least)
        if cut is None or not limits.pays(cut.gain, rows):
            return leaf
        feature = features[cut.column]
        goes_left = X[rows, feature] <= cut.threshold
        left = subtree(rows[goes_left], depth + 1)
        right = subtree(rows[~goes_left], depth + 1)
        return Node(leaf.value, feature, cut.threshold, (left, right))

    with room_to_recurse(len(X)):
        return subtree(np.arange(len(X)), 0)


class Cut(NamedTuple):
    gain: float
    column: int
    threshold: float


def best_cut(
    X: Floats, statistics: Floats, gain: Gain, min_samples_leaf: int
) -> Cut | None:
    """Sort and sweep every column. Entry [i, j] is the cut after row i of column j."""
    order, x = np.argsort(X, axis=0), np.sort(X, axis=0)
    ranked = statistics.take(order, axis=1)
    u = np.cumsum(ranked[:, :-1], axis=1)
    # Sweeping back from the other end keeps digits that "total less u" would cancel.
    v = np.cumsum(ranked[:, :0:-1], axis=1)[:, ::-1]
    on_left = np.arange(1, len(X))[:, None]
    smaller_side = np.minimum(on_left, len(X) - on_left)
    allowed = (x[:-1] < x[1:]) & (smaller_side >= min_samples_leaf)
    if not allowed.any():
        return None
    gains = np.where(allowed, gain(u, v), -np.inf)
    j = gains.max(axis=0).argmax()
    i = gains[:, j].argmax()
    return Cut(gains[i, j], j, midpoint(x[i, j], x[i + 1, j]))


def midpoint(low: float, high: float) -> float:
    # Between neighbouring floats it can round up, which would send both values left.
    middle = low / 2 + high / 2
    return middle if middle < high else low


@contextmanager
def room_to_recurse(levels: int) -> Iterator[None]:
    """Lift Python's limit of 1,000 nested calls: a chain has a level for each row."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + levels)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def as_record(root: Node) -> Record:
    """Write a tree in the spec's format, with the nodes numbered level by level."""
    nodes, left, right = [root], [], []
    for node in nodes:
        left.append(len(nodes) if node.children else -1)
        right.append(len(nodes) + 1 if node.children else -1)
        nodes.extend(node.children)
    return {
        "feature": np.array([node.feature for node in nodes]),
        "threshold": np.array([node.threshold for node in nodes]),
        "left": np.array(left),
        "right": np.array(right),
        "value": np.array([node.value for node in nodes]),
    }
