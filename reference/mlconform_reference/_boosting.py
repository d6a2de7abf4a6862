"""The rounds of gradient and Newton boosting."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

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
from mlconform_reference.odds import sigmoid
from mlconform_reference.trees import tree_values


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
    ) -> None:
        self.X = matrix("X", X)
        self.y = vector("y", y, len(self.X))
        self.s = row_weights(sample_weight, len(self.X))
        self.queries = query_rows(queries, self.X)
        self.rate = positive("learning_rate", learning_rate)
        self.logistic = loss == "logistic"
        if loss not in ("squared", "logistic"):
            raise ValueError(f"loss must be squared or logistic, and is {loss!r}")
        if self.logistic and set(self.y.tolist()) != {0, 1}:
            raise ValueError("y must hold both the labels 0 and 1, and no others")
        if not self.s.all():
            raise ValueError("sample_weight must be positive")

    def best_constant(self) -> float:
        mean = self.s @ self.y / self.s.sum()
        return float(np.log(mean / (1 - mean)) if self.logistic else mean)

    def derivatives(self, z: Floats) -> tuple[Floats, Floats]:
        """Return each row's weighted gradient and curvature at the scores z."""
        if not self.logistic:
            return self.s * (z - self.y), self.s
        # 1 - p would round to 0 from z = 37 on.
        p, not_p = sigmoid(z), sigmoid(-z)
        return self.s * np.where(self.y == 1, -not_p, p), self.s * p * not_p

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
        start: float | None = None,
    ) -> Record:
        """Add the tree `fit(g, h)` to the scores in each round."""
        start = self.best_constant() if start is None else start
        z, trees = np.full(len(self.X), start), []
        for _ in range(whole("rounds", rounds)):
            trees.append(fit(*self.derivatives(z)))
            z += tree_values(trees[-1], self.X)
        scores = start + np.sum(
            [tree_values(tree, self.queries) for tree in trees], axis=0
        )
        record = {
            "initial_score": start,
            "trees": trees,
            "scores": scores,
            "predictions": scores,
        }
        if self.logistic:
            record |= {
                "probabilities": sigmoid(scores),
                "predictions": (scores > 0).astype(float),
            }
        return record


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
