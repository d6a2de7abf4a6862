"""Eight classifiers from the reference, each at one fixed setting, and the problems to try them on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.vocabulary.draws import SeededDraws
from mlconform_reference._inputs import Record
from mlconform_reference.boosting import gradient_boosting
from mlconform_reference.forests import random_forest
from mlconform_reference.logistic_regression import logistic_regression
from mlconform_reference.neighbours import knn
from mlconform_reference.networks import mlp_forward, mlp_gradient
from mlconform_reference.svm import kernel_svm, linear_svm
from mlconform_reference.trees import decision_tree, tree_leaves

ROWS, FRESH_ROWS, NOISE = 120, 2000, 0.05

# Which points of the square from -2 to 2 belong to class 1.
RULES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "slope": lambda u, v: u + v,
    "disc": lambda u, v: 1.6 - np.hypot(u, v),
    "quadrants": lambda u, v: u * v,
}


def sample(rule: str, rows: int, purpose: str = "training") -> tuple[Floats, Ints]:
    """Draw points evenly. In training, every twentieth label is flipped."""
    X = SeededDraws(f"comparison/{purpose}").uniform(-2, 2, (rows, 2))
    flipped = (np.arange(rows) % round(1 / NOISE) == 0) & (purpose == "training")
    return X, ((RULES[rule](*X.T) > 0) ^ flipped).astype(np.int64)


@dataclass(frozen=True)
class Outcome:
    """`size` counts the numbers that the model keeps, and `work` those that one prediction reads."""

    labels: Ints
    size: float
    work: float


def _dense(labels: Ints, size: float) -> Outcome:
    return Outcome(labels, size, size)


def _of_trees(labels: Ints, trees: list[Record], queries: Floats) -> Outcome:
    """A split keeps a feature and a threshold, and a leaf one value."""
    size = work = 0.0
    for tree in trees:
        splits, depth = np.flatnonzero(tree["feature"] >= 0), np.zeros(len(tree["feature"]))
        for node in splits:
            depth[[tree["left"][node], tree["right"][node]]] = depth[node] + 1
        size += 3 * len(splits) + 1
        work += 2 * depth[tree_leaves(tree, queries)].mean() + 1
    return Outcome(labels.astype(np.int64), size, work)


def _logistic(X: Floats, y: Ints, queries: Floats) -> Outcome:
    return _dense(logistic_regression(X, y, penalty=1.0, queries=queries)["labels"], X.shape[1] + 1)


def _linear_svm(X: Floats, y: Ints, queries: Floats) -> Outcome:
    return _dense(linear_svm(X, y, 1.0, queries=queries, tolerance=1e-3)["labels"], X.shape[1] + 1)


def _kernel_svm(X: Floats, y: Ints, queries: Floats) -> Outcome:
    fit = kernel_svm(X, y, 1.0, gamma=1.0, queries=queries, tolerance=1e-3)
    return _dense(fit["labels"], np.count_nonzero(fit["duals"]) * (X.shape[1] + 1) + 1)


def _neighbours(X: Floats, y: Ints, queries: Floats) -> Outcome:
    return Outcome(knn(X, y, 5, queries)["predictions"], X.size + len(y), X.size + 5)


def _network(X: Floats, y: Ints, queries: Floats) -> Outcome:
    draw, units = SeededDraws("comparison/network"), 8
    W, b, v, c = draw.bell((X.shape[1], units)), draw.bell(units), draw.bell(units) / units, 0.0
    for _ in range(600):
        slope = mlp_gradient(X, y, W, b, v, c)
        W, b, v, c = (old - slope[name] / 2 for old, name in zip((W, b, v, c), "Wbvc"))
    return _dense((mlp_forward(queries, W, b, v, c) > 0.5).astype(np.int64), W.size + 2 * units + 1)


def _tree(X: Floats, y: Ints, queries: Floats) -> Outcome:
    fit = decision_tree(X, y, queries=queries)
    return _of_trees(fit["predictions"], [fit["tree"]], queries)


def _forest(X: Floats, y: Ints, queries: Floats) -> Outcome:
    fit = random_forest(X, y, 50, max_features=1, seed=0, queries=queries)
    return _of_trees(fit["predictions"], fit["trees"], queries)


def _boosting(X: Floats, y: Ints, queries: Floats) -> Outcome:
    fit = gradient_boosting(X, y, 50, loss="logistic", learning_rate=0.1, max_depth=3, queries=queries)
    return _of_trees(fit["predictions"], fit["trees"], queries)


MODELS: dict[str, Callable[[Floats, Ints, Floats], Outcome]] = {
    "logistic": _logistic,
    "linear SVM": _linear_svm,
    "kernel SVM": _kernel_svm,
    "network": _network,
    "neighbours": _neighbours,
    "tree": _tree,
    "forest": _forest,
    "boosting": _boosting,
}


@cache
def on_fresh_points(model: str, rule: str, rows: int = ROWS, stretch: float = 1) -> tuple[float, Outcome]:
    """Return the accuracy against the rule itself. `stretch` changes the unit of the second feature."""
    (X, y), (fresh, truth) = sample(rule, rows), sample(rule, FRESH_ROWS, "fresh")
    units = np.array([1, stretch])
    outcome = MODELS[model](X * units, y, fresh * units)
    return float(np.mean(outcome.labels == truth)), outcome
