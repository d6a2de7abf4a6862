"""A fit as a minimisation, with its certified optimum."""

from functools import cached_property

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.oracles.generalised_linear.newton import Model, Objective, Optimum, minimise
from mlconform.oracles.loss_scale import loss_divisor
from mlconform.vocabulary.inputs import solve_once, weights_of
from mlconform.vocabulary.operation import Conventions, Inputs


class PenalisedDesign:
    """The columns, each row's share of the weight, and the penalty |root @ theta|^2 / 2 for a mean loss."""

    def __init__(self, inputs: Inputs, loss_scale: str, penalized_intercept: bool) -> None:
        self.has_intercept: bool = inputs.get("fit_intercept", True)
        self.design = self.design_of(inputs["X"])
        weights = weights_of(inputs, len(self.design))
        total = weights.sum()
        self.shares = weights / total
        self.penalty_per_row = inputs.get("penalty", 0.0) * (loss_divisor(loss_scale, total) / total)
        self.penalised = np.ones(self.design.shape[1])
        self.penalised[0] = not self.has_intercept or penalized_intercept
        self.root = np.diag(self.penalised * self.penalty_per_row**0.5)

    def design_of(self, rows: Floats) -> Floats:
        return np.column_stack([np.ones(len(rows)), rows]) if self.has_intercept else rows

    @property
    def stacked(self) -> Floats:
        """The weighted design above the penalty. Its columns are dependent if the minimiser is not unique."""
        return np.concatenate([self.design * np.sqrt(self.shares)[:, None], self.root])


class Problem(PenalisedDesign):
    def __init__(self, model: Model, inputs: Inputs, loss_scale: str, penalized_intercept: bool) -> None:
        super().__init__(inputs, loss_scale, penalized_intercept)
        self.model = model
        self.objective = Objective(model, self.design, inputs["y"].astype(float), self.shares, self.root)
        self.optimum: Optimum | None = minimise(self.objective, self.stacked)

    @cached_property
    def inverse(self) -> Floats:
        """The inverse Hessian of the mean objective at the optimum, in the units of the data."""
        assert self.optimum
        return self.optimum.basis.dot(self.optimum.inverse).dot(self.optimum.basis.T)


def problem_of(model: Model, inputs: Inputs, conventions: Conventions | None = None) -> Problem:
    chosen = conventions if conventions and inputs.get("penalty") else {}
    variants = chosen.get("loss_scale", "sum"), chosen.get("penalized_intercept") == "yes"
    return solve_once(inputs, (model, variants), lambda: Problem(model, inputs, *variants))
