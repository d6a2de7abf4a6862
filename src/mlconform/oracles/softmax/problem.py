"""A fit of several classes as a minimisation, with its optimum and the budgets around it."""

import math
from functools import cached_property

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.numerics.budgets import PRECISIONS
from mlconform.numerics.rank import NumericalRank
from mlconform.oracles.softmax.newton import Objective, minimise
from mlconform.vocabulary.inputs import solve_once, weights_of
from mlconform.vocabulary.operation import Conventions, Inputs


def _contrasts(classes: int, reference: str) -> Floats:
    """Span the tables whose reference class is 0, or else, orthonormally, those that sum to 0."""
    if reference != "none":
        return np.delete(np.eye(classes), 0 if reference == "first" else -1, axis=1)
    steps = np.arange(1, classes)
    return (np.triu(np.ones((classes, classes - 1))) - np.eye(classes, k=-1)[:, :-1] * steps) / np.sqrt(
        steps * (steps + 1)
    )


class Problem:
    """A table of coefficients has a row for each class, with the intercept first if there is one.

    `best` is such a table. It is certified if `is_certified`, and otherwise only near the infimum.
    """

    def __init__(
        self, inputs: Inputs, y: Ints, loss_scale: str, penalized_intercept: bool, reference: str
    ) -> None:
        self.has_intercept: bool = inputs["fit_intercept"]
        self.design = self.design_of(inputs["X"])
        weights = weights_of(inputs, len(y))
        self.penalty_per_row = inputs["penalty"] / (1 if loss_scale.endswith("mean") else weights.sum())
        self.penalty_per_row *= 2 if loss_scale.startswith("half") else 1
        self.penalised = np.ones(self.design.shape[1])
        self.penalised[0] = not self.has_intercept or penalized_intercept
        root, shares = np.diag(self.penalised * math.sqrt(self.penalty_per_row)), weights / weights.sum()
        contrasts = _contrasts(int(y.max()) + 1, reference)
        self.objective = Objective(self.design, y, shares, root, contrasts)
        stacked = np.concatenate([self.design * np.sqrt(shares)[:, None], root])
        self.rank = NumericalRank(stacked, PRECISIONS["float64"])
        solution = minimise(self.objective.in_basis(self.rank.basis)) if self.rank.rank else None
        self.best = None if solution is None else contrasts @ solution.free @ self.rank.basis.T
        self._inverse = None if solution is None else solution.inverse
        self.is_certified = self._inverse is not None
        self.is_unique = self.is_certified and self.rank.rank == self.design.shape[1]

    def design_of(self, rows: Floats) -> Floats:
        return np.column_stack([np.ones(len(rows)), rows]) if self.has_intercept else rows

    def _inverse_between(self, classes: Floats, columns: Floats) -> Floats:
        assert self._inverse is not None
        change = np.kron(classes, columns)
        return change @ self._inverse @ change.T

    @cached_property
    def curvatures(self) -> Floats:
        """The eigenvalues of the Hessian per row at the optimum, in the units of the data."""
        own = np.eye(self.objective.contrasts.shape[1])
        return 1 / np.linalg.eigvalsh(self._inverse_between(own, self.rank.basis))

    def _drift(self, columns: Floats) -> Floats:
        """How far each coefficient moves if every entry of the gradient, and every step, is at most 1."""
        contrasts = self.objective.contrasts
        moves = np.abs(self._inverse_between(contrasts, columns)).sum(axis=1) + 1
        return moves.reshape(len(contrasts), -1)

    @cached_property
    def drift(self) -> Floats:
        return self._drift(self.rank.basis)

    @cached_property
    def orthonormal_drift(self) -> Floats:
        return self._drift(np.eye(self.rank.rank))


def problem_of(inputs: Inputs, conventions: Conventions | None = None, against_rest: int = -1) -> Problem:
    """With `against_rest`, return the binary problem of that class, whose score is that of its class 1."""
    chosen = conventions if conventions and inputs["penalty"] else {}
    reference = chosen.get("reference_class", "none")
    if against_rest >= 0 or (inputs["y"].max() == 1 and chosen.get("two_classes") == "one_vector"):
        reference = "first"
    variants = chosen.get("loss_scale", "sum"), chosen.get("penalized_intercept") == "yes", reference

    def solve() -> Problem:
        y = inputs["y"] if against_rest < 0 else (inputs["y"] == against_rest).astype(np.int64)
        return Problem(inputs, y, *variants)

    return solve_once(inputs, (Problem, variants, against_rest), solve)
