"""Both machines as one problem, with its certified optimum."""

from functools import cached_property

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.oracles.svm.dual import Dual, solve
from mlconform.oracles.svm.kernels import Kernel
from mlconform.vocabulary.inputs import solve_once, weights_of
from mlconform.vocabulary.operation import Conventions, Inputs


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


def optimum_of(inputs: Inputs, conventions: Conventions, **changed: float) -> Optimum:
    """Return the optimum, with any settings `changed`. A diagnosis asks for it under many conventions."""
    given = {**inputs, **changed}
    costs, kernel = row_costs(given, conventions), Kernel.of(given)
    variants = conventions["hinge"] == "squared", conventions["penalized_intercept"] == "no"

    def solved() -> Optimum:
        return Optimum(np.column_stack([inputs["X"], 2.0 * inputs["y"] - 1, costs]), kernel, *variants)

    # The costs are a multiple of the row weights, so the largest one stands for them all.
    return solve_once(inputs, (float(costs.max()), kernel, variants), solved)
