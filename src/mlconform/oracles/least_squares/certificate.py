"""One answer beside the exact minimiser, with how far rounding may move it."""

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.numerics.budgets import VACUOUS
from mlconform.oracles.generalised_linear.newton import LOOSE_GRADIENT
from mlconform.oracles.least_squares.problem import problem_of
from mlconform.vocabulary.operation import Trial


class LeastSquaresCertificate:
    def __init__(self, trial: Trial) -> None:
        self.problem = problem = problem_of(trial.inputs, trial.conventions)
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
        self._slack = trial.slack
        self._size = float(np.linalg.norm(problem.y * np.sqrt(problem.row_weights))) or 1.0

    @property
    def vacuous(self) -> bool:
        return not self._relative < VACUOUS

    def budget(self, design: Floats) -> Floats:
        """Bound the error of design @ coefficients, given that the fitted values are within their budget."""
        reach = (design[:, self._independent] / self._lengths) @ self._directions.T / self.singular_values
        rounding = self._relative * self._size * np.maximum(np.linalg.norm(reach, axis=1), 1)
        return rounding + self._descent_budget(design) if self._slack else rounding

    def _descent_budget(self, design: Floats) -> Floats:
        """Allow for the slack, and for a stopping rule of the solver's own, as in logistic regression."""
        problem, rows = self.problem, design[:, self._independent]
        columns = problem.stacked[:, self._independent]
        hessian = columns.T @ columns / problem.row_weights.sum()
        stopping = np.abs(rows @ np.linalg.pinv(hessian)).sum(axis=1) * max(hessian.max(), 1)
        slack = self._slack * np.abs(problem.exact.coefficients).max()
        return LOOSE_GRADIENT * stopping + (LOOSE_GRADIENT + slack) * np.maximum(np.abs(rows).sum(axis=1), 1)

    def penalty_factor(self, fitted: Floats) -> float | None:
        """Return the multiple of the penalty for which these fitted values are optimal, if there is one."""
        problem = self.problem
        coefficients = np.linalg.lstsq(problem.design, fitted)[0]
        pull = (problem.row_weights * (problem.y - fitted)) @ problem.design
        own = problem.penalties * coefficients
        factor = float(pull @ own / (own @ own)) if own.any() else 0.0
        return factor if np.linalg.norm(pull - factor * own) < 0.01 * np.linalg.norm(pull - own) else None

    def lags_where_flat(self, fitted: Floats) -> bool:
        """Say whether the error lies along the flattest direction, where gradient descent is slowest."""
        error = (fitted - self.problem.fitted) * np.sqrt(self.problem.row_weights)
        if not np.linalg.norm(error) < self._size or self.singular_values[0] < 1.5 * self.singular_values[-1]:
            return False
        columns = self.problem.stacked[: len(error), self._independent] / self._lengths
        parts = self._directions @ np.linalg.lstsq(columns, error)[0] * self.singular_values
        return bool(abs(parts[-1]) > 0.95 * np.linalg.norm(parts))
