"""A case as a minimisation: its certified optimum, and how far from it an answer may lie."""

from functools import cached_property
from typing import Any

import numpy as np

from mlconform.chapters.common import CORE_MARGIN, Floats, weights_of
from mlconform.numerics.newton import Model, Objective, Optimum, minimise
from mlconform.vocabulary.operation import Conventions, Inputs

LEAST_CURVATURE = 0.04
MOST_PENALTY = 2
_REMEMBERED = 4096


class Problem:
    def __init__(self, model: Model, inputs: Inputs, conventions: Conventions) -> None:
        self.model = model
        self.has_intercept: bool = inputs.get("fit_intercept", True)
        self.design = self.design_of(inputs["X"])
        weights = weights_of(inputs, len(self.design))
        total, scale = weights.sum(), conventions.get("loss_scale", "sum")
        self.penalty_per_row = inputs.get("penalty", 0.0) / (1 if scale.endswith("mean") else total)
        self.penalty_per_row *= 2 if scale.startswith("half") else 1
        self.penalised = np.ones(self.design.shape[1])
        self.penalised[0] = not self.has_intercept or conventions.get("penalized_intercept") == "yes"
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

    def is_ordinary(self, queries: Floats | None, most_curvature: float) -> bool:
        """Say whether plain gradient descent converges briskly, and no score is extreme."""
        if not self.optimum or self.penalty_per_row > MOST_PENALTY:
            return False
        rows = self.design if queries is None else np.concatenate([self.design, self.design_of(queries)])
        if np.abs(rows.dot(self.optimum.coefficients)).max() > CORE_MARGIN:
            return False
        radii = np.linalg.eigvalsh(self.inverse)
        return bool(
            1 / (most_curvature + self.penalty_per_row) <= radii[0] and radii[-1] <= 1 / LEAST_CURVATURE
        )


_solved: dict[tuple[Any, ...], Problem] = {}


def problem_of(model: Model, inputs: Inputs, conventions: Conventions | None = None) -> Problem:
    """Solve each problem once, for its family, its domain and its checks."""
    penalty = inputs.get("penalty", 0.0)
    conventions = conventions if conventions and penalty else {}
    key = (
        model,
        penalty,
        inputs.get("fit_intercept", True),
        conventions.get("loss_scale", "sum"),
        conventions.get("penalized_intercept", "no"),
        *(inputs[name].tobytes() for name in ("X", "y", "sample_weight") if name in inputs),
    )
    if key not in _solved:
        if len(_solved) >= _REMEMBERED:
            del _solved[next(iter(_solved))]
        _solved[key] = Problem(model, inputs, conventions)
    return _solved[key]
