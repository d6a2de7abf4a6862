"""The three fits as one problem: its exact minimiser, and how far rounding may move an answer."""

from functools import cached_property
from typing import Any

import numpy as np

from mlconform.chapters.common import Floats, condition_number, weights_of
from mlconform.numerics.budgets import VACUOUS
from mlconform.numerics.least_squares import ExactFit, exact_design, solve
from mlconform.vocabulary.operation import Inputs, Trial


class LinearProblem:
    def __init__(self, inputs: Inputs, loss_scale: str = "sum", penalized_intercept: bool = False) -> None:
        self.rows: Floats = inputs["X"] if "X" in inputs else inputs["x"]
        self.y: Floats = inputs["y"]
        self.has_intercept: bool = inputs.get("fit_intercept", True)
        self._degree: int = inputs.get("degree", 1)
        self._given_weights = inputs.get("sample_weight")
        self.row_weights = weights_of(inputs, len(self.y))
        self.design = self.design_of(self.rows)
        total = self.row_weights.sum()
        factor = {"sum": 1, "mean": total, "half_sum": 2, "half_mean": 2 * total}[loss_scale]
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


class Yardstick:
    """The problem of one trial, with its budgets."""

    def __init__(self, trial: Trial) -> None:
        conventions = trial.conventions
        penalized = conventions.get("penalized_intercept") == "yes"
        self.problem = problem = LinearProblem(trial.inputs, conventions.get("loss_scale", "sum"), penalized)
        self._independent = problem.exact.independent_columns
        columns = problem.stacked[:, self._independent]
        self._lengths = (
            np.linalg.norm(columns, axis=0) if trial.level == "robust" else np.ones(columns.shape[1])
        )
        _, self.singular_values, self._directions = np.linalg.svd(
            columns / self._lengths, full_matrices=False
        )
        condition = self.singular_values[0] / self.singular_values[-1] if self._independent else np.inf
        amplification = condition**2 if trial.level == "core" else condition
        self._relative = trial.precision.linear_solve(1.0, amplification, len(problem.y))
        self._size = float(np.linalg.norm(problem.y * np.sqrt(problem.row_weights))) or 1.0

    @property
    def vacuous(self) -> bool:
        return not self._relative < VACUOUS

    def budget(self, design: Floats) -> Floats:
        """Bound the error of design @ coefficients, given that the fitted values are within their budget."""
        reach = (design[:, self._independent] / self._lengths) @ self._directions.T / self.singular_values
        return self._relative * self._size * np.maximum(np.linalg.norm(reach, axis=1), 1)

    def lags_where_flat(self, fitted: Floats) -> bool:
        """Say whether the error lies along the flattest direction, where gradient descent is slowest."""
        error = (fitted - self.problem.fitted) * np.sqrt(self.problem.row_weights)
        if not np.linalg.norm(error) < self._size or self.singular_values[0] < 1.5 * self.singular_values[-1]:
            return False
        columns = self.problem.stacked[: len(error), self._independent] / self._lengths
        parts = self._directions @ np.linalg.lstsq(columns, error)[0] * self.singular_values
        return bool(abs(parts[-1]) > 0.95 * np.linalg.norm(parts))
