"""A fit of several classes as a minimisation, with its optimum and the budgets around it."""

from functools import cached_property

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.numerics.budgets import PRECISIONS
from mlconform.numerics.rank import NumericalRank
from mlconform.oracles.generalised_linear.newton import newton
from mlconform.oracles.generalised_linear.problem import PenalisedDesign
from mlconform.oracles.softmax.objective import Objective
from mlconform.vocabulary.inputs import solve_once
from mlconform.vocabulary.operation import Conventions, Inputs


def _contrasts(classes: int, reference: str) -> Floats:
    """Span the tables whose reference class is 0, or else, orthonormally, those that sum to 0."""
    if reference != "none":
        return np.delete(np.eye(classes), 0 if reference == "first" else -1, axis=1)
    steps = np.arange(1, classes)
    return (np.triu(np.ones((classes, classes - 1))) - np.eye(classes, k=-1)[:, :-1] * steps) / np.sqrt(
        steps * (steps + 1)
    )


class Problem(PenalisedDesign):
    """A table of coefficients has a row for each class, with the intercept first if there is one.

    `best` is such a table. It is certified if `is_certified`, and otherwise only near the infimum.
    """

    def __init__(
        self, inputs: Inputs, y: Ints, loss_scale: str, penalized_intercept: bool, reference: str
    ) -> None:
        super().__init__(inputs, loss_scale, penalized_intercept)
        contrasts = _contrasts(int(y.max()) + 1, reference)
        self.objective = Objective(self.design, y, self.shares, self.root, contrasts)
        self.rank = NumericalRank(self.stacked, PRECISIONS["float64"])
        start = np.zeros((contrasts.shape[1], self.rank.rank))
        solution = newton(self.objective.in_basis(self.rank.basis), start) if self.rank.rank else None
        self.best = None if solution is None else contrasts @ solution.theta @ self.rank.basis.T
        self._inverse = None if solution is None else solution.inverse
        self.is_certified = self._inverse is not None
        self.is_unique = self.is_certified and self.rank.rank == self.design.shape[1]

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
