"""Classification and regression as one problem, a sum of hinges, with its certified optimum."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.oracles.loss_scale import loss_divisor
from mlconform.oracles.svm.dual import Dual, solve
from mlconform.oracles.svm.kernels import Kernel
from mlconform.vocabulary.inputs import solve_once, weights_of
from mlconform.vocabulary.operation import Conventions, Inputs


def row_costs(inputs: Inputs, conventions: Conventions) -> Floats:
    """Return what a unit of each row's loss costs, next to |w|^2 / 2."""
    weights = weights_of(inputs, len(inputs["y"]))
    strength = inputs["C"] if conventions["c_multiplies"] == "loss" else 1 / inputs["C"]
    return strength * weights / loss_divisor(conventions["loss_scale"], weights.sum())


class Hinges(NamedTuple):
    """Each costs `cost * max(0, edge - sign * score)`, at the score of its row."""

    rows: Floats
    signs: Floats
    edges: Floats
    costs: Floats


def hinges_of(inputs: Inputs, conventions: Conventions) -> Hinges:
    """A row to classify has one hinge. A response has two: all the floors come first, then the ceilings."""
    X, y, costs = inputs["X"], inputs["y"], row_costs(inputs, conventions)
    if "epsilon" not in inputs:
        return Hinges(X, 2.0 * y - 1, np.ones(len(y)), costs)
    edges = np.append(y, -y) - inputs["epsilon"]
    return Hinges(np.vstack([X, X]), np.repeat([1.0, -1.0], len(y)), edges, np.tile(costs, 2))


class Optimum:
    """The certified solution. Its `scores` leave out a free intercept, which lies in `intercepts`.

    They include `level`, from which the margins and edges of `dual` are measured.
    """

    def __init__(
        self, hinges: Hinges, kernel: Kernel, squared: bool, free_intercept: bool, level: float
    ) -> None:
        self.level = level
        table = np.column_stack(hinges._replace(edges=hinges.edges - hinges.signs * level))
        # Equal hinges act as one, with the sum of their costs.
        merged: dict[tuple[float, ...], float] = {}
        for *row, cost in table[table[:, -1] > 0].tolist():
            merged[tuple(row)] = merged.get(tuple(row), 0) + cost
        distinct = np.array(list(merged))
        self.rows, signs, edges = distinct[:, :-2], distinct[:, -2], distinct[:, -1]
        self.kernel, self._constant = kernel, float(not free_intercept)
        centred = free_intercept and kernel.name == "linear"
        self._origin = self.rows.mean(axis=0) * centred
        gram = self.gram(self.rows, self.rows)
        self.dual = Dual(gram, signs, edges, np.array(list(merged.values())), squared, free_intercept)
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
        return self.gram(queries, self.rows) @ self._beta + self.level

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
    squared, free = conventions["hinge"] == "squared", conventions["penalized_intercept"] == "no"

    def solved() -> Optimum:
        level = float(np.median(inputs["y"][costs > 0])) if free and "epsilon" in inputs else 0.0
        return Optimum(hinges_of(given, conventions), kernel, squared, free, level)

    # The costs are a multiple of the row weights, so the largest one stands for them all.
    return solve_once(inputs, (float(costs.max()), kernel, squared, free, given.get("epsilon")), solved)
