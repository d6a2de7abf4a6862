"""Reads a threshold tree from an answer, and sends rows down it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlconform.numerics.arrays import Floats, Ints
from mlconform.numerics.budgets import PRECISIONS
from mlconform.vocabulary.findings import Malformed
from mlconform.vocabulary.shapes import read_numbers

FIELDS = ("feature", "threshold", "left", "right", "value")

# The values of the open choice `at_threshold`: the side that a value equal to the threshold takes.
GOES_LEFT = {"left": np.less_equal, "right": np.less}


@dataclass(frozen=True, eq=False)
class Tree:
    """A valid tree. `order` lists the nodes that the root reaches, parents first; the rest are ignored."""

    feature: Ints
    threshold: Floats
    left: Ints
    right: Ints
    value: Floats
    order: Ints
    depth: Ints

    def leaves(self, X: Floats, at_threshold: str) -> Ints:
        """Return the leaf that each row reaches."""
        node = np.zeros(len(X), dtype=np.int64)
        for rows, at in self._steps(X, at_threshold):
            node[rows] = at
        return node

    def values(self, X: Floats, at_threshold: str) -> Floats:
        """Return the number, or the class shares, in the leaf that each row reaches."""
        return self.value[self.leaves(X, at_threshold)]

    def visits(self, X: Floats, at_threshold: str) -> tuple[Ints, Ints]:
        """Return a row and a node for each time that a row passes through a node, sorted by node."""
        rows, nodes = (np.concatenate(parts) for parts in zip(*self._steps(X, at_threshold)))
        by_node = np.argsort(nodes, kind="stable")
        return rows[by_node], nodes[by_node]

    def is_clear(self, X: Floats, at_threshold: str) -> NDArray[np.bool_]:
        """Mark the rows whose leaf would be the same if they and the thresholds were rounded to float32.

        Libraries compare in float32 whatever they are given, so only these rows have one right leaf.
        """
        rows, nodes = self.visits(X, at_threshold)
        x, threshold = X[rows, self.feature[nodes]], self.threshold[nodes]
        near = np.abs(x - threshold) <= PRECISIONS["float32"].eps * np.abs(x)
        exactly_on = (x == threshold) & (x == x.astype(np.float32))
        return np.bincount(rows[near & ~exactly_on & (self.feature[nodes] >= 0)], minlength=len(X)) == 0

    def _steps(self, X: Floats, at_threshold: str) -> list[tuple[Ints, Ints]]:
        rows, at = np.arange(len(X)), np.zeros(len(X), dtype=np.int64)
        steps = [(rows, at)]
        while (inner := self.feature[at] >= 0).any():
            rows, at = rows[inner], at[inner]
            goes_left = GOES_LEFT[at_threshold](X[rows, self.feature[at]], self.threshold[at])
            at = np.where(goes_left, self.left[at], self.right[at])
            steps.append((rows, at))
        return steps

    def describe(self, node: int) -> str:
        """Name a node by the way to it, as in "the node at x[0] below 1.5, x[2] above 3"."""
        inner = [parent for parent in self.order.tolist() if self.feature[parent] >= 0]
        ways = {int(self.left[parent]): (parent, "below") for parent in inner}
        ways |= {int(self.right[parent]): (parent, "above") for parent in inner}
        steps = []
        while node:
            node, side = ways[node]
            steps.append(f"x[{self.feature[node]}] {side} {self.threshold[node]:.6g}")
        return f"the node at {', '.join(reversed(steps))}" if steps else "the root"


def read_tree(record: Any, columns: int, classes: int | None = None) -> Tree:
    """Read the spec's tree format, or raise `Malformed`.

    With `classes`, each leaf holds class shares, and classes that it leaves off the end have share 0.
    Without, each leaf holds a number. What a node does not use may be anything, or null.
    """
    feature, threshold, left, right = read_columns(record, FIELDS, columns)
    size = len(feature)
    inner = feature >= 0
    children = np.where(inner, [left, right], 0)
    if not ((children >= 0) & (children < size) & (children == np.floor(children))).all():
        raise Malformed(f"the children of a split should be nodes from 0 to {size - 1}")
    if np.isnan(threshold[inner]).any():
        raise Malformed("a split has no threshold")
    left, right = np.where(inner, children, -1).astype(np.int64)
    order, depth = walk([pair if pair[0] >= 0 else () for pair in zip(left.tolist(), right.tolist())])
    value = _leaf_values(record["value"], order[~inner[order]], classes)
    return Tree(feature.astype(np.int64), threshold, left, right, value, order, depth)


def walk(children: list[Any]) -> tuple[Ints, Ints]:
    """Return the nodes that the root reaches, parents first, and the depth of each node (-1 if none)."""
    order, depth = [0], [0] + [-1] * (len(children) - 1)
    for node in order:
        for child in children[node]:
            if depth[child] >= 0:
                raise Malformed(f"node {child} is reached twice, so this is not a tree")
            depth[child] = depth[node] + 1
            order.append(child)
    return np.array(order), np.array(depth)


def read_columns(record: Any, names: tuple[str, ...], columns: int) -> list[Floats]:
    """Return all but the last of a tree's lists as numbers. The first holds the features."""
    if not isinstance(record, dict) or not all(isinstance(record.get(f), list | np.ndarray) for f in names):
        raise Malformed(f"a tree should be a record of the lists {', '.join(names)}")
    if len({len(record[name]) for name in names}) > 1 or not len(record[names[0]]):
        raise Malformed("the lists of a tree should be equally long, and not empty")
    lists = [read_numbers(f"the tree's {name}", record[name]) for name in names[:-1]]
    if any(numbers.ndim != 1 for numbers in lists):
        raise Malformed(f"a tree's {', '.join(names[:-1])} should each hold one number for each node")
    if not set(lists[0].tolist()) <= set(range(-1, columns)):
        raise Malformed(f"each feature of a tree should be from 0 to {columns - 1}, or -1 at a leaf")
    return lists


def _leaf_values(values: Any, leaves: Ints, classes: int | None) -> Floats:
    found = read_numbers("the values of the leaves", [values[leaf] for leaf in leaves.tolist()])
    if classes is None and found.size == len(leaves):
        found = found.ravel()
    elif classes is not None and found.ndim == 2 and not found[:, classes:].any():
        found = np.hstack([found, np.zeros((len(leaves), classes))])[:, :classes]
    else:
        wanted = "one number" if classes is None else f"the shares of the {classes} classes"
        raise Malformed(f"the value of each leaf should be {wanted}")
    value = np.full((len(values), *found.shape[1:]), np.nan)
    value[leaves] = found
    return value
