"""Both machines as one problem, with its certified optimum."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from mlconform.chapters.common import Floats, weights_of
from mlconform.numerics.svm import Dual, solve
from mlconform.vocabulary.operation import Conventions, Inputs


@dataclass(frozen=True)
class Kernel:
    """The spec's kernels, vectorised. A test ties them to the formulas."""

    name: str = "linear"
    gamma: float = 1.0
    degree: int = 1
    coef0: float = 0.0

    @classmethod
    def of(cls, inputs: Inputs) -> "Kernel":
        given = {name: inputs[name] for name in ("gamma", "degree", "coef0") if name in inputs}
        return cls(inputs.get("kernel", "linear"), **given)

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        if self.name == "rbf":
            return np.exp(-self.gamma * sum((x[:, None] - z) ** 2 for x, z in zip(X.T, Z.T)))
        return self._of_products(X @ Z.T)

    def diagonal(self, X: Floats) -> Floats:
        return np.ones(len(X)) if self.name == "rbf" else self._of_products((X * X).sum(axis=1))

    def _of_products(self, products: Floats) -> Floats:
        return (self.gamma * products + self.coef0) ** self.degree if self.name == "poly" else products


def row_costs(inputs: Inputs, conventions: Conventions) -> Floats:
    """Return what a unit of each row's loss costs, next to |w|^2 / 2."""
    weights = weights_of(inputs, len(inputs["y"]))
    strength = inputs["C"] if conventions["c_multiplies"] == "loss" else 1 / inputs["C"]
    total = weights.sum()
    divisor = {"sum": 1, "mean": total, "half_sum": 2, "half_mean": 2 * total}[conventions["loss_scale"]]
    return strength * weights / divisor


class Optimum:
    """The certified solution. Its `scores` leave out a free intercept, which lies in `intercepts`."""

    def __init__(self, table: Floats, kernel: Kernel, squared: bool, free_intercept: bool) -> None:
        # Equal rows of one class act as one row with the sum of their costs.
        merged: dict[tuple[float, ...], float] = {}
        for *row, cost in table[table[:, -1] > 0].tolist():
            merged[tuple(row)] = merged.get(tuple(row), 0) + cost
        distinct = np.array(list(merged))
        self.rows, signs = distinct[:, :-1], distinct[:, -1]
        self.kernel, self._constant = kernel, float(not free_intercept)
        centred = free_intercept and kernel.name == "linear"
        self._origin = self.rows.mean(axis=0) * centred
        gram = self.gram(self.rows, self.rows)
        self.dual = Dual(gram, signs, np.array(list(merged.values())), squared, free_intercept)
        solution = solve(self.dual)
        self.duals, self.gap = solution.duals, solution.gap
        self._beta = self.duals * signs
        own_scores = gram @ self._beta
        self.intercepts = self.dual.intercepts(own_scores, solution.intercept)
        self.margins = signs * (own_scores + np.clip(0, *self.intercepts))
        self.length = float(np.sqrt(abs(self._beta @ own_scores)))
        self.objective = self.length**2 / 2 + float(self.dual.losses(self.margins).sum())

    def gram(self, X: Floats, Z: Floats) -> Floats:
        return self.kernel(X - self._origin, Z - self._origin) + self._constant

    def scores(self, queries: Floats) -> Floats:
        return self.gram(queries, self.rows) @ self._beta

    @property
    def weights(self) -> Floats:
        return self._beta @ (self.rows - self._origin)

    def distances(self, queries: Floats) -> Floats:
        """Measure in feature space, from the mean row if the intercept is free and else from 0."""
        squares = self.kernel.diagonal(queries - self._origin) + self._constant
        if self.dual.free_intercept:
            squares += self.dual.gram.mean() - 2 * self.gram(queries, self.rows).mean(axis=1)
        return np.sqrt(np.abs(squares))

    @cached_property
    def radius(self) -> float:
        return float(self.distances(self.rows).max())


@lru_cache(maxsize=512)
def _optimum(table: bytes, rows: int, kernel: Kernel, squared: bool, free_intercept: bool) -> Optimum:
    return Optimum(np.frombuffer(table).reshape(rows, -1), kernel, squared, free_intercept)


def optimum_of(inputs: Inputs, conventions: Conventions) -> Optimum:
    """Solve each problem once, although a diagnosis judges it under many conventions and pitfalls."""
    table = np.column_stack([inputs["X"], 2.0 * inputs["y"] - 1, row_costs(inputs, conventions)])
    variants = conventions["hinge"] == "squared", conventions["penalized_intercept"] == "no"
    return _optimum(table.tobytes(), len(table), Kernel.of(inputs), *variants)
