"""Trees as textbooks write them: recursive, and counting afresh for each threshold."""

import math
import random
from collections import Counter
from itertools import pairwise

import numpy as np

from right import right


def gini(y, s):
    return 1 - ((np.bincount(y, s).astype(s.dtype) / s.sum()) ** 2).sum()


def entropy(y, s):
    return -sum(p * np.log2(p) for p in np.bincount(y, s).astype(s.dtype) / s.sum() if p > 0)


def variance(y, s):
    return s @ (y - s @ y / s.sum()) ** 2 / s.sum()


class Plain:
    """Has only fit and predict. It uses entropy, cuts at training values, and stops when nothing gains."""

    impurity = staticmethod(entropy)
    dtype, place, strict, least, last_tie = float, 0, False, 1e-12, False
    max_depth, min_leaf, min_split, limit_is_weighted = math.inf, 1, 2, False

    def fit(self, X, y):
        self.grow_all(X, y, np.ones(len(y)))

    def grow_all(self, X, y, s):
        self.classes = None if y.dtype.kind == "f" else y.max() + 1
        X, s, y = X.astype(self.dtype), s.astype(self.dtype), y if self.classes else y.astype(self.dtype)
        self.weight = s.sum()
        self.root = self.grow(X[s > 0], y[s > 0], s[s > 0], 0)

    def goes_left(self, x, threshold):
        return x < threshold if self.strict else x <= threshold

    def cuts(self, X, y, s):
        before = self.impurity(y, s)
        for j, x in enumerate(X.T):
            values = np.unique(x)
            for low, high in pairwise(values):
                left = x <= low
                if self.min_leaf <= left.sum() <= len(y) - self.min_leaf:
                    after = sum(s[side].sum() * self.impurity(y[side], s[side]) for side in (left, ~left))
                    yield before - after / s.sum(), j, low * (1 - self.place) + high * self.place

    def grow(self, X, y, s, depth):
        value = (np.bincount(y, s, self.classes) if self.classes else s @ y) / s.sum()
        node = {"value": value, "y": y}
        if len(set(y)) == 1 or depth >= self.max_depth or len(y) < self.min_split:
            return node
        cuts = list(self.cuts(X, y, s))[:: -1 if self.last_tie else 1]
        gain, j, threshold = max(cuts, key=lambda cut: cut[0], default=(-math.inf, 0, 0))
        if gain * (s.sum() / self.weight if self.limit_is_weighted else 1) <= self.least:
            return node
        left = self.goes_left(X[:, j], threshold)
        children = [self.grow(X[side], y[side], s[side], depth + 1) for side in (left, ~left)]
        return {**node, "feature": j, "threshold": threshold, "children": children}

    def values(self, X):
        def descend(node, x):
            while "children" in node:
                node = node["children"][not self.goes_left(x[node["feature"]], node["threshold"])]
            return node["value"]

        return np.array([descend(self.root, x) for x in X.astype(self.dtype)])

    def predict(self, X):
        values = self.values(X)
        return self.classes - 1 - values[:, ::-1].argmax(axis=1) if self.classes else values

    def tree(self):
        nodes, tree = [self.root], {name: [] for name in ("feature", "threshold", "left", "right", "value")}
        for node in nodes:
            split = "children" in node
            entries = (
                (node["feature"], node["threshold"], len(nodes) + 1, len(nodes), None) if split else None
            )
            for column, entry in zip(tree.values(), entries or (-1, None, None, None, node["value"])):
                column.append(entry)
            nodes += node.get("children", [])[::-1]
        return tree


right("decision_tree")(Plain)


@right("regression_tree")
class ShallowByDefault(Plain):
    impurity, place, last_tie, least = staticmethod(variance), 0.5, True, 0

    def __init__(self, max_depth=3, min_samples_split=5):
        self.max_depth, self.min_split = max_depth, min_samples_split


@right("decision_tree", root_depth="1", gain_limit="node")
class CountsNodes(Plain):
    impurity, place = staticmethod(gini), 0.5

    def __init__(self, max_depth=20, min_impurity_decrease=0.0):
        self.max_depth, self.least = max_depth - 1, min_impurity_decrease

    def predict_proba(self, X):
        return self.values(X)


def upper_values(dtype):
    def strictly_below(
        X, y, queries, max_depth, min_samples_leaf, min_gain, sample_weight=None, criterion=None
    ):
        model = Plain()
        model.impurity = {"gini": gini, "entropy": entropy, None: variance}[criterion]
        model.dtype, model.place, model.strict, model.last_tie = dtype, 1, True, True
        model.max_depth, model.min_leaf = max_depth, min_samples_leaf
        model.least, model.limit_is_weighted = min_gain or -1e30, True
        model.grow_all(X, y, np.ones(len(y)) if sample_weight is None else sample_weight)
        return {"tree": model.tree(), "predictions": model.predict(X if queries is None else queries)}

    strictly_below.__name__ += f"_in_{dtype.__name__}"
    return strictly_below


right("decision_tree")(upper_values(np.float64))
right("decision_tree", dtype="float32")(upper_values(np.float32))
right("regression_tree", dtype="float32")(upper_values(np.float32))


def weakest_links(root, penalty, loss):
    """Collapse the branch that saves least for each leaf, until every branch pays."""

    def branches(node):
        return (
            [node, *(b for child in node["children"] for b in branches(child))] if "children" in node else []
        )

    def leaves(node):
        return (
            [leaf for child in node["children"] for leaf in leaves(child)] if "children" in node else [node]
        )

    def saving(node):
        saved = loss(node["y"]) - sum(loss(leaf["y"]) for leaf in leaves(node))
        return saved / len(root["y"]) / (len(leaves(node)) - 1)

    while (weakest := min(branches(root), key=saving, default=None)) and saving(weakest) < penalty:
        del weakest["children"]


@right("prune_tree")
def by_weakest_link(X, y, penalty, queries):
    model = Plain()
    model.last_tie = True
    model.fit(X, y)
    weakest_links(model.root, penalty, lambda y: len(y) - np.bincount(y).max())
    return model.predict(X if queries is None else queries)


@right("prune_tree", leaf_loss="impurity")
def by_impurity(X, y, penalty):
    model = Plain()
    model.impurity, model.least = gini, -1
    model.fit(X, y)
    weakest_links(model.root, penalty, lambda y: len(y) * gini(y, np.ones(len(y))))
    return model.tree()


@right("id3_tree")
class NestedDictionaries:
    """Asks attributes until none is left, breaks ties at random, and raises on an unseen value."""

    def __init__(self, max_depth=4):
        self.max_depth, self.chance = max_depth, random.Random(0)

    def fit(self, X, y):
        self.root = self.grow(list(zip(X.tolist(), y.tolist())), list(range(X.shape[1])), 0)

    def grow(self, rows, attributes, depth):
        counts = Counter(label for _, label in rows)
        if len(counts) == 1 or not attributes or depth == self.max_depth:
            return counts.most_common(1)[0][0]

        def remainder(j):
            sizes, cells = Counter(x[j] for x, _ in rows), Counter((x[j], label) for x, label in rows)
            return -sum(count * math.log(count / sizes[value]) for (value, _), count in cells.items())

        j = min(self.chance.sample(attributes, len(attributes)), key=remainder)
        rest = [other for other in attributes if other != j]
        values = {x[j] for x, _ in rows}
        return j, {v: self.grow([row for row in rows if row[0][j] == v], rest, depth + 1) for v in values}

    def branch(self, branches, value):
        return branches[value]

    def predict(self, X):
        def descend(node, x):
            return descend(self.branch(node[1], x[node[0]]), x) if isinstance(node, tuple) else node

        return [descend(self.root, x) for x in X.tolist()]


@right("id3_tree")
class NoneWhenUnseen(NestedDictionaries):
    def branch(self, branches, value):
        return branches.get(value)


@right("id3_tree", root_depth="1")
class CountsLevels(NestedDictionaries):
    def __init__(self, max_depth=4):
        super().__init__(max_depth - 1)


@right("prune_tree", dtype="float32")
def single_weakest_link(X, y, penalty):
    model = Plain()
    model.dtype, model.least = np.float32, -1
    model.fit(X, y)
    weakest_links(model.root, np.float32(penalty), lambda y: np.float32(len(y) - np.bincount(y).max()))
    return model.tree()


def distance_to_the_median(y, s):
    return (np.abs(y[:, None] - y) @ s).min() / s.sum()


@right("regression_tree")
class ByCriterion(Plain):
    """Tries every response as the median, and keeps the largest of the best."""

    place, least = 0.5, 0

    def __init__(self, criterion="mse", max_depth=3, min_samples_leaf=1):
        self.criterion, self.max_depth, self.min_leaf = criterion, max_depth, min_samples_leaf
        self.impurity = distance_to_the_median if criterion == "mae" else variance

    def fit(self, X, y, sample_weight=None):
        self.grow_all(X, y, np.ones(len(y)) if sample_weight is None else sample_weight)

    def grow(self, X, y, s, depth):
        node = super().grow(X, y, s, depth)
        if self.criterion == "mae":
            node["value"] = max(y, key=lambda c: (-(s @ np.abs(y - c)), c))
        return node


@right("regression_tree", dtype="float32")
def single_medians(X, y, absolute_error, max_depth, sample_weight=None):
    model = ByCriterion("mae" if absolute_error else "mse", max_depth)
    model.dtype = np.float32
    model.fit(X, y, sample_weight)
    return model.tree()
