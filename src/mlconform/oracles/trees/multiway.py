"""Certifies a multiway tree that is shown, node by node."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.trees.branchings import attribute_gains, best_branchings
from mlconform.oracles.trees.growth import Growth
from mlconform.oracles.trees.structure import read_columns, walk
from mlconform.vocabulary.findings import PASSED, Finding, Malformed, at_least, first_failure, holds
from mlconform.vocabulary.shapes import read_numbers

FIELDS = ("feature", "parent", "category", "label")


@dataclass(frozen=True)
class _Visit:
    name: str
    feature: int
    label: float
    depth: int
    rows: Ints
    counts: Floats
    branches: dict[float, int]


class MultiwayCertificate:
    """A multiway tree with the rows that reach each node. A branch that no row takes is ignored."""

    def __init__(self, record: Any, growth: Growth) -> None:
        self._growth = growth
        feature, parent, category = read_columns(record, FIELDS, growth.X.shape[1])
        labels = read_numbers("the tree's label", record["label"])
        if labels.ndim != 1 or not set(parent[1:].tolist()) <= set(np.flatnonzero(feature >= 0).tolist()):
            raise Malformed("each node should have one label, and each but the first a split as its parent")
        children: list[list[int]] = [[] for _ in feature]
        for node in range(1, len(feature)):
            children[int(parent[node])].append(node)
        order, depth = walk(children)
        self._nodes: dict[int, _Visit] = {}
        reached = {0: (np.arange(len(growth.X)), "")}
        for node in (node for node in order.tolist() if node in reached):
            rows, way = reached[node]
            name, j = f"the node at {way[2:]}" if way else "the root", int(feature[node])
            present = set(growth.X[rows, j].tolist()) if j >= 0 else set()
            taken = [child for child in children[node] if category[child] in present]
            branches = {float(category[child]): child for child in taken}
            if not len(taken) == len(branches) == len(present):
                raise Malformed(f"{name} should have one branch for each value of x[{j}] among its rows")
            for value, child in branches.items():
                reached[child] = rows[growth.X[rows, j] == value], f"{way}, x[{j}] = {value:g}"
            counts = growth.statistics[:, rows].sum(axis=1)
            self._nodes[node] = _Visit(name, j, labels[node], depth[node], rows, counts, branches)

    def best_splits(self, zero_gain: str) -> Finding:
        """Judge that each split is the best, and is within the limits."""
        return first_failure(self._split_findings(zero_gain)) or PASSED

    def _split_findings(self, zero_gain: str) -> Iterator[Finding]:
        growth = self._growth
        for node in (node for node in self._nodes.values() if node.feature >= 0):
            gains = attribute_gains(growth, node.rows) / len(node.rows)
            budget = growth.gain_budget / len(node.rows)
            gain, what = gains[node.feature], f"the gain of splitting {node.name} on x[{node.feature}]"
            yield at_least(gain, max(gains.max(), growth.min_gain / growth.unit), budget, what)
            yield holds(zero_gain != "stop" or gain > budget, "above 0 (zero_gain=stop)", gain, what)
            if growth.max_depth is not None and node.depth >= growth.max_depth:
                yield holds(False, "a leaf", "a split", f"{node.name}, at depth {node.depth}")

    def complete(self, zero_gain: str) -> Finding:
        """Judge that no leaf has a useful split left."""
        growth = self._growth
        for node in self._nodes.values():
            if node.feature >= 0 or node.depth == growth.max_depth or node.counts.max() == len(node.rows):
                continue
            for split in best_branchings(growth, node.rows)[:1]:
                useful = split.gain > growth.least_gain(node.counts) + growth.gain_budget
                if useful or (zero_gain == "split" and not growth.min_gain):
                    expected = f"a split, which can gain {max(split.gain, 0) / len(node.rows):.6g}"
                    return holds(False, expected, "a leaf", node.name)
        return PASSED

    def leaf_values(self) -> Finding:
        """Judge that each leaf has a most common label of its rows."""
        for node in self._nodes.values():
            most = np.flatnonzero(node.counts == node.counts.max()).tolist()
            if node.feature < 0 and node.label not in most:
                return holds(False, " or ".join(map(str, most)), node.label, f"the label of {node.name}")
        return PASSED

    def values(self, at: Floats) -> Floats:
        """Return a share of 1 for the label of each query's leaf, or the shares where it finds no branch."""
        values = []
        for query in at.tolist():
            node = self._nodes[0]
            while node.feature >= 0 and query[node.feature] in node.branches:
                node = self._nodes[node.branches[query[node.feature]]]
            is_label = np.arange(len(node.counts)) == node.label
            values.append(is_label if node.feature < 0 else node.counts / len(node.rows))
        return np.array(values, dtype=float)
