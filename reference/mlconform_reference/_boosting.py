"""The rounds of gradient and Newton boosting."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlconform_reference._boosting_losses import (
    Absolute,
    Logistic,
    Softmax,
    Squared,
    median,
)
from mlconform_reference._growing import Limits, as_record, grow
from mlconform_reference._inputs import (
    Floats,
    Record,
    matrix,
    positive,
    query_rows,
    row_weights,
    vector,
    whole,
)
from mlconform_reference.trees import tree_leaves, tree_values


class Boosting:
    """The checked inputs of one fit, and the steps of its rounds."""

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        loss: str,
        learning_rate: float,
        sample_weight: ArrayLike | None = None,
        queries: ArrayLike | None = None,
        absolute_error: bool = False,
    ) -> None:
        self.X = matrix("X", X)
        self.y = vector("y", y, len(self.X))
        self.s = row_weights(sample_weight, len(self.X))
        self.queries = query_rows(queries, self.X)
        self.rate = positive("learning_rate", learning_rate)
        if loss not in ("squared", "logistic"):
            raise ValueError(f"loss must be squared or logistic, and is {loss!r}")
        if loss == "logistic" and absolute_error:
            raise ValueError("absolute_error is for numbers, not for the logistic loss")
        if not self.s.all():
            raise ValueError("sample_weight must be positive")
        kind = Absolute if absolute_error else Squared
        if loss == "logistic":
            kind = Logistic if count_classes(self.y) == 2 else Softmax
        self.loss = kind(self.y, self.s)

    def derivatives(self, z: Floats) -> tuple[Floats, Floats]:
        """Return each row's weighted gradient and curvature at the scores z."""
        g, h = self.loss.derivatives(z)
        return self.s * g, self.s * h

    def tree(
        self,
        g: Floats,
        h: Floats,
        max_depth: int,
        penalty: float = 0.0,
        split_cost: float = 0.0,
        min_child_weight: float = 0.0,
        split_weights: Floats | None = None,
    ) -> Record:
        """Grow one round's tree. Any `split_weights` replace h in the gain only."""

        def gain(u: Floats, v: Floats) -> Floats:
            (G_L, H_L, W_L), (G_R, H_R, W_R) = u, v
            heavy_enough = np.minimum(H_L, H_R) >= min_child_weight
            return np.where(
                heavy_enough, newton_gain(G_L, W_L, G_R, W_R, penalty), -np.inf
            )

        def value(sums: Floats) -> Floats:
            G, H, _ = sums
            return self.rate * leaf_weight(G, H, penalty)

        statistics = np.stack([g, h, h if split_weights is None else split_weights])
        limits = Limits(
            whole("max_depth", max_depth), pays=lambda gain, rows: gain > split_cost
        )
        return as_record(grow(self.X, statistics, gain, value, limits=limits))

    def run(
        self,
        rounds: int,
        fit: Callable[[Floats, Floats], Record],
        start: Floats | float | None = None,
    ) -> Record:
        """In each round, add the tree `fit(g, h)` to each row of the scores."""
        best = self.loss.best_constants()
        start = best if start is None else np.full(len(best), start)
        z, trees = np.outer(start, np.ones(len(self.y))), []
        for _ in range(whole("rounds", rounds)):
            # All trees of a round are fitted to the scores that it began with.
            g, h = self.derivatives(z)
            for k in range(len(z)):
                tree = fit(g[k], h[k])
                if isinstance(self.loss, Absolute):
                    self.fill_with_medians(tree, self.y - z[k])
                z[k] += tree_values(tree, self.X)
                trees.append(tree)
        return self.record(start, trees)

    def fill_with_medians(self, tree: Record, residuals: Floats) -> None:
        leaves = tree_leaves(tree, self.X)
        for leaf in np.unique(leaves):
            rows = leaves == leaf
            tree["value"][leaf] = self.rate * median(residuals[rows], self.s[rows])

    def record(self, start: Floats, trees: list[Record]) -> Record:
        """Add up the start and the trees on the queries."""
        z = np.outer(start, np.ones(len(self.queries)))
        for number, tree in enumerate(trees):
            z[number % len(z)] += tree_values(tree, self.queries)
        return {"trees": trees, **self.loss.answers(start, z)}


def count_classes(y: NDArray[Any]) -> int:
    classes = np.unique(y)
    if len(classes) < 2 or (classes != np.arange(len(classes))).any():
        raise ValueError("y must hold the labels 0 and 1, and all up to its largest")
    return len(classes)


def require_class_count(y: NDArray[Any], class_count: int | None) -> None:
    if class_count is not None and class_count != count_classes(y):
        raise ValueError(f"class_count is {class_count}, and y has {count_classes(y)}")


def leaf_weight(G: Floats, H: Floats, penalty: float) -> Floats:
    """Return -G / (H + penalty), or 0 where the curvature has rounded to nothing."""
    return -G / np.where(H + penalty > 0, H + penalty, np.inf)


def newton_gain(
    G_L: Floats, H_L: Floats, G_R: Floats, H_R: Floats, penalty: float
) -> Floats:
    """Return what a split takes off the objective, with leaves at their best values."""

    def objective(G: Floats, H: Floats) -> Floats:
        return G * leaf_weight(G, H, penalty) / 2

    return objective(G_L + G_R, H_L + H_R) - objective(G_L, H_L) - objective(G_R, H_R)
