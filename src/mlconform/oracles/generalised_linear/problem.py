"""A fit as a minimisation, with its certified optimum."""

from functools import cached_property

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.oracles.generalised_linear.newton import Model, Objective, Optimum, minimise
from mlconform.vocabulary.inputs import solve_once, weights_of
from mlconform.vocabulary.operation import Conventions, Inputs


class Problem:
    def __init__(self, model: Model, inputs: Inputs, loss_scale: str, penalized_intercept: bool) -> None:
        self.model = model
        self.has_intercept: bool = inputs.get("fit_intercept", True)
        self.design = self.design_of(inputs["X"])
        weights = weights_of(inputs, len(self.design))
        total = weights.sum()
        self.penalty_per_row = inputs.get("penalty", 0.0) / (1 if loss_scale.endswith("mean") else total)
        self.penalty_per_row *= 2 if loss_scale.startswith("half") else 1
        self.penalised = np.ones(self.design.shape[1])
        self.penalised[0] = not self.has_intercept or penalized_intercept
        root = np.diag(self.penalised * self.penalty_per_row**0.5)
        self.objective = Objective(model, self.design, inputs["y"].astype(float), weights / total, root)
        self.optimum: Optimum | None = minimise(self.objective)

    def design_of(self, rows: Floats) -> Floats:
        if not self.has_intercept:
            return rows
        design = np.ones((len(rows), rows.shape[1] + 1))
        design[:, 1:] = rows
        return design

    @cached_property
    def inverse(self) -> Floats:
        """The inverse Hessian of the mean objective at the optimum, in the units of the data."""
        assert self.optimum
        return self.optimum.basis.dot(self.optimum.inverse).dot(self.optimum.basis.T)


def problem_of(model: Model, inputs: Inputs, conventions: Conventions | None = None) -> Problem:
    chosen = conventions if conventions and inputs.get("penalty") else {}
    variants = chosen.get("loss_scale", "sum"), chosen.get("penalized_intercept") == "yes"
    return solve_once(inputs, (model, variants), lambda: Problem(model, inputs, *variants))
