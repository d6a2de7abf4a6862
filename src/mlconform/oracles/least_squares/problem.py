"""Least squares, ridge and polynomial regression as one problem, with its exact minimiser."""

from functools import cached_property
from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats, condition_number
from mlconform.oracles.least_squares.exact import ExactFit, exact_design, solve
from mlconform.oracles.loss_scale import loss_divisor
from mlconform.vocabulary.inputs import solve_once, weights_of
from mlconform.vocabulary.operation import Conventions, Inputs


class LinearProblem:
    def __init__(self, inputs: Inputs, loss_scale: str = "sum", penalized_intercept: bool = False) -> None:
        self.rows: Floats = inputs["X"] if "X" in inputs else inputs["x"]
        self.y: Floats = inputs["y"]
        self.has_intercept: bool = inputs.get("fit_intercept", True)
        self._degree: int = inputs.get("degree", 1)
        self._given_weights = inputs.get("sample_weight")
        self.row_weights = weights_of(inputs, len(self.y))
        self.design = self.design_of(self.rows)
        factor = loss_divisor(loss_scale, self.row_weights.sum())
        self.penalties = np.full(self.design.shape[1], inputs.get("penalty", 0.0) * factor)
        if self.has_intercept and not penalized_intercept:
            self.penalties[0] = 0

    def design_of(self, rows: Floats) -> Floats:
        columns = np.vander(rows, self._degree + 1, increasing=True)[:, 1:] if rows.ndim == 1 else rows
        return np.column_stack([np.ones(len(rows)), columns]) if self.has_intercept else columns

    def exact_design_of(self, rows: Floats) -> Any:
        return exact_design(rows.reshape(len(rows), -1), intercept=self.has_intercept, degree=self._degree)

    @cached_property
    def stacked(self) -> Floats:
        """The matrix of the equivalent plain least-squares problem."""
        weighted = self.design * np.sqrt(self.row_weights)[:, None]
        return np.vstack([weighted, np.diag(np.sqrt(self.penalties))]) if self.penalties.any() else weighted

    @property
    def condition(self) -> float:
        """The unscaled condition number, leaving out the columns of zeros."""
        return condition_number(self.stacked[:, self.stacked.any(axis=0)])

    @cached_property
    def _exact_design(self) -> Any:
        return self.exact_design_of(self.rows)

    @cached_property
    def exact(self) -> ExactFit:
        return solve(self._exact_design, self.y, self._given_weights, self.penalties)

    @cached_property
    def fitted(self) -> Floats:
        return self.exact.predict(self._exact_design)

    def determines(self, queries: Floats) -> bool:
        """Say whether every minimiser gives these rows the same predictions."""
        if self.exact.unique:
            return True
        with_queries = self.exact_design_of(np.concatenate([self.rows[self.row_weights > 0], queries]))
        return with_queries.rank() == len(self.exact.independent_columns)


def problem_of(inputs: Inputs, conventions: Conventions) -> LinearProblem:
    variants = conventions.get("loss_scale", "sum"), conventions.get("penalized_intercept") == "yes"
    return solve_once(inputs, (LinearProblem, variants), lambda: LinearProblem(inputs, *variants))
