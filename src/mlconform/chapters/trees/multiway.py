"""The oracle for ID3's splits, and the judge of a multiway tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlconform.chapters.common import Floats, Ints
from mlconform.chapters.trees.search import Route, Split
from mlconform.chapters.trees.splits import Growth, classification, first_failure
from mlconform.chapters.trees.structure import read_columns, walk
from mlconform.numerics.budgets import PRECISIONS
from mlconform.vocabulary.findings import PASSED, Finding, Malformed, at_least, holds
from mlconform.vocabulary.shapes import read_numbers

FIELDS = ("feature", "parent", "category", "label")


class _Branching(Split):
    def routes(self, X: Floats, at: Floats, queries: Ints) -> Iterator[Route]:
        taken = at[queries, self.feature] == X[[part[0] for part in self.parts], self.feature][:, None]
        yield [*(queries[row] for row in taken), queries[~taken.any(axis=0)]]


@np.errstate(divide="ignore", invalid="ignore")
def attribute_gains(growth: Growth, rows: Ints) -> Floats:
    """Return the gain of each attribute on these rows."""
    X, counts = growth.X[rows], growth.statistics[:, rows]
    tables = np.tensordot(counts, X[:, :, None] == np.unique(X), axes=1)
    return growth.score(tables).sum(axis=1) - growth.score(counts.sum(axis=1))


def best_branchings(growth: Growth, rows: Ints) -> list[Split]:
    """Return the splits that tie for the best gain.

    An attribute with one value here changes nothing but the depth, so it counts only near a limit on that.
    """
    X, gains = growth.X[rows], attribute_gains(growth, rows)
    varies, tied = (X[0] != X).any(axis=0), gains >= gains.max() - growth.gain_budget
    features = np.flatnonzero(varies & tied).tolist()
    if features and growth.max_depth is not None and growth.max_depth <= X.shape[1]:
        features += np.flatnonzero(~varies & tied)[:1].tolist()
    return [
        _Branching(j, gains[j], [rows[X[:, j] == value] for value in sorted(set(X[:, j].tolist()))])
        for j in features
    ]


def always_answerable(X: Ints, y: Ints, at: Ints) -> NDArray[np.bool_]:
    """Mark the queries that find a branch at every node, however ties are broken, even in float32."""
    growth = classification(X.astype(float), y, np.ones(len(y)), "entropy", PRECISIONS["float32"])
    known = set(map(tuple, X.tolist()))
    is_new = np.array([tuple(query) not in known for query in at.tolist()])
    answerable = np.ones(len(at), dtype=bool)

    @cache
    def visit(rows_key: bytes, queries_key: bytes) -> None:
        rows, queries = np.frombuffer(rows_key, np.int64), np.frombuffer(queries_key, np.int64)
        if not answerable[queries].any() or (y[rows] == y[rows[0]]).all():
            return
        splits = best_branchings(growth, rows)
        # Where nothing gains, any attribute may be asked next, even one with a single value.
        if not splits or splits[0].gain <= 2 * growth.gain_budget:
            answerable[queries] = False
        for split in splits:
            route = next(split.routes(growth.X, at.astype(float), queries))
            answerable[route[-1]] = False
            for part, sent in zip(split.parts, route):
                visit(part.tobytes(), sent.tobytes())

    visit(np.arange(len(y), dtype=np.int64).tobytes(), np.flatnonzero(is_new).astype(np.int64).tobytes())
    return answerable


@dataclass(frozen=True)
class _Visit:
    name: str
    feature: int
    label: float
    depth: int
    rows: Ints
    counts: Floats
    branches: dict[float, int]


class MultiwayTree:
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
        return first_failure(*self._split_findings(zero_gain)) or PASSED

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
