"""Audits a linear model against the optimum of its objective."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlconform import UsageError
from mlconform.engine.audit import links
from mlconform.engine.audit.audit import Audit
from mlconform.engine.audit.changes import Changes
from mlconform.engine.audit.data import Data
from mlconform.numerics.arrays import Floats
from mlconform.numerics.budgets import PRECISIONS
from mlconform.numerics.rows import Rows, Some
from mlconform.oracles.generalised_linear.certificate import stopping_budget
from mlconform.oracles.generalised_linear.newton import LOGISTIC, LOOSE_GRADIENT, POISSON
from mlconform.oracles.linear.hinge import SHARP, minimise_machine
from mlconform.oracles.linear.losses import Likelihood, Loss, Softmax, Tube
from mlconform.oracles.linear.newton import Minimum, minimise
from mlconform.oracles.linear.problem import LinearObjective, scores_of

# The share of the response's sum of squares that an iterative solver of squares leaves by default.
_USUAL_GAP = 1e-4


@dataclass(frozen=True, eq=False)
class LinearCertificate:
    """A linear model beside the optimum of its problem, or of a neighbouring one."""

    audit: Audit
    data: Data
    factor: float = 1.0
    # Coefficients that are 0, and that stay as the model has them. The intercept is the 0th.
    fixed: tuple[int, ...] = ()
    held: tuple[int, ...] = ()
    penalises_intercept: bool = False

    @cached_property
    def _classes(self) -> int:
        return len(self.data.classes or ())

    @cached_property
    def _several(self) -> str:
        return str(self.audit.fit.problem.get("several", "ovr")) if self._classes > 2 else "ovr"

    @cached_property
    def link(self) -> links.Link:
        loss, classes = self.audit.fit.problem["loss"], self._classes
        if loss == "logistic":
            return links.log_odds(classes, 1 if classes == 2 else classes, self._several == "ovr")
        if classes:
            return links.margins(classes, self._several == "ovo")
        return links.COUNTS if loss == "poisson" else links.PREDICTIONS

    @cached_property
    def own(self) -> Floats | None:
        """The model's coefficients: a column for each score, with the intercept first."""
        answer = self.audit.fit.answer
        if not answer:
            return None
        theta = np.vstack([answer["intercept"], np.transpose(answer["weights"])]).astype(float)
        if theta.shape[1] != self._width:
            found = f"{self._classes} classes" if self._classes else f"{self._width} columns"
            raise UsageError(
                f"The model has {theta.shape[1]} sets of weights, and {self.data.wording.label} has {found}."
            )
        return theta

    @cached_property
    def _width(self) -> int:
        return self.data.y.shape[1] if self.link.sides is None else self.link.sides.shape[1]

    @cached_property
    def unit(self) -> float:
        if self.link is not links.PREDICTIONS:
            return 1.0
        return float(self.data.y.max()) - float(self.data.y.min()) or abs(float(self.data.y.max())) or 1.0

    @cached_property
    def _loss(self) -> Loss:
        problem = self.audit.fit.problem
        name, epsilon = problem["loss"], problem.get("epsilon", 0.0)
        if name in ("hinge", "epsilon"):
            return Tube(name == "hinge", epsilon, SHARP, 1.0)
        if name.startswith("squared_"):
            return Tube(name == "squared_hinge", epsilon, 0.5, 1e300)
        if name == "logistic":
            return Softmax() if self._several == "softmax" else Likelihood(LOGISTIC)
        return Likelihood(POISSON) if name == "poisson" else Loss()

    def _objective(self, column: int) -> LinearObjective:
        problem, data, loss = self.audit.fit.problem, self.data, self._loss
        # What each class is to this score: its target, and a factor on its weight.
        sides = None if self.link.sides is None else self.link.sides[:, [column]]
        table = np.eye(self._classes) if loss.is_coupled else sides
        table = np.maximum(table, 0) if table is not None and loss.is_concordant else table
        if sides is not None and (self._several == "ovo" or data.class_weights is not None):
            shares = np.abs(sides[:, 0]) * (1 if data.class_weights is None else data.class_weights)
            alone = problem.get("own_class_weight") and self._classes > 2 and self._several == "ovr"
            data = replace(data, class_weights=np.where(sides[:, 0] < 0, 1, shares) if alone else shares)

        def targets(some: Some) -> Floats:
            if table is None:
                return np.asarray(data.y[some, column : column + 1], dtype=float)
            return table.take(data.y[some], axis=0)

        def weights(some: Some) -> Floats | None:
            found = data.weights(some)
            return None if found is None else found[:, None]

        penalised = np.ones(data.rows.width + 1)
        penalised[0] = 1 / problem.get("constant", 1.0 if self.penalises_intercept else math.inf)
        scale = {"weight": data.total, "rows": data.rows.count, None: 1}[problem.get("per")] * self.factor
        l2, l1 = (scale * np.resize(problem.get(name, 0.0), self._width)[column] for name in ("l2", "l1"))
        free = np.ones(len(penalised), dtype=bool)
        free[0] = problem["fit_intercept"]
        free[[*self.fixed, *self.held]] = False
        penalised[list(self.held)] = 0
        return LinearObjective(
            data.rows,
            loss,
            targets,
            weights,
            data.total,
            l2 * penalised**2,
            l1 * penalised,
            free,
            self.audit.precision,
            self.unit,
        )

    @cached_property
    def objectives(self) -> list[LinearObjective]:
        return [self._objective(column) for column in range(1 if self._loss.is_coupled else self._width)]

    def columns_of(self, theta: Floats) -> list[Floats]:
        return np.hsplit(theta, len(self.objectives))

    @cached_property
    def minima(self) -> list[Minimum]:
        usable = self.own is not None and np.isfinite(self.own).all()
        start = (
            self.own if usable and self.own is not None else np.zeros((self.data.rows.width + 1, self._width))
        )
        solve, found = minimise_machine if isinstance(self._loss, Tube) else minimise, []
        for number, (objective, theta) in enumerate(zip(self.objectives, self.columns_of(start))):
            tick = self.audit.ticks("certifying the optimum", number, len(self.objectives))
            is_kept = objective.free | np.isin(np.arange(len(theta)), self.held)
            found.append(solve(objective, theta * is_kept[:, None], tick))
        return found

    @cached_property
    def best(self) -> Floats:
        return np.hstack([found.theta for found in self.minima])

    @property
    def is_unbounded(self) -> bool:
        return any(found.is_unbounded for found in self.minima)

    @cached_property
    def sample(self) -> Floats:
        return self.data.rows[self.data.rows.spaced()]

    @cached_property
    def rounding(self) -> float:
        """Bound the rounding of a score. Large terms excuse it only if the optimum has them too."""
        sizes = [
            scores_of(np.abs(self.sample), np.abs(each)).max()
            for each in (self.best, self.own)
            if each is not None
        ]
        own = self.audit.precision.rounding(np.nanmin(sizes))
        return float(own + PRECISIONS["float64"].rounding(sizes[0], len(self.best)))

    @cached_property
    def changes(self) -> Changes:
        doubt = max(found.doubt for found in self.minima) + self.rounding
        changes = Changes(self.link, doubt, self.unit, self.link.quantity == "probability", self.is_unbounded)
        if self.own is None:
            return changes
        if np.array_equal(self.own, self.best) and not self.is_unbounded:
            changes.add(self.data.rows.spaced(), *[scores_of(self.sample, self.best)] * 2)
            return changes
        both = np.hstack([self.own, self.best]).T.copy()
        for some, X in self.data.rows.products():
            z = (both[:, 1:] @ X.T + both[:, :1]).T
            got, best = z[:, : self._width], z[:, self._width :]
            changes.add(some, got, self.where_determined(some, best, got))
        return changes

    @cached_property
    def _may_be_one_of_many(self) -> bool:
        steps = [found.last for found in self.minima]
        is_singular = any(step and (step.inverse is None or step.condition > 1e9) for step in steps)
        return not self.objectives[0].l2.any() and (is_singular or self.is_unbounded)

    def where_determined(self, some: Some, best: Floats, own: Floats) -> Floats:
        """Where the optimum is not unique, a row of weight 0 may have any prediction."""
        weights = self.data.weights(some) if self._may_be_one_of_many else None
        return best if weights is None else np.where(weights[:, None] > 0, best, own)

    def steepness(self, own: Floats) -> float:
        """An unfinished solver errs where the columns hardly vary. An error that is spread evenly gives 1."""
        design = np.insert(self.sample, 0, 1, axis=1)
        error = design @ (own - self.best)
        steep = np.square(design.T @ error).sum() / np.square(design).sum()
        return float(steep * min(design.shape) / np.square(error).sum())

    def on_asked(self, theta: Floats) -> Floats:
        asked = Rows(self.data.rows.source[self.audit.asked])
        return np.vstack([scores_of(X, theta) for _, X in asked.products()])

    @cached_property
    def values(self) -> tuple[float, float]:
        """The objective at the model's coefficients, and at the optimum."""
        return sum(found.start_value for found in self.minima), sum(found.value for found in self.minima)

    def is_explained(self, change: float) -> bool:
        """Say whether rounding and a usual tolerance explain the model's distance from the optimum."""
        fit, loss = self.audit.fit, self._loss
        if isinstance(loss, Tube) or self.is_unbounded:
            # What a machine's usual tolerance allows is more than is material.
            return True
        if loss.is_quadratic:
            condition = max(found.last.condition if found.last else 1 for found in self.minima)
            size = math.sqrt(self.data.rows.count) * (
                self.unit + abs(self.changes.values.high if self.own is not None else 0)
            )
            if (
                change
                <= self.audit.precision.linear_solve(size, condition, self.data.rows.count) + self.rounding
            ):
                return True
            iterates = (
                fit.solver not in ("direct", "unknown")
                or self.data.rows.is_sparse
                or self.objectives[0].l1.any()
            )
            return bool(iterates and self._gap <= _USUAL_GAP * self.data.total * self.unit**2)
        if self.own is None:
            # Without the weights there is no gradient to hold to a tolerance.
            return True
        return all(map(self._is_near, self.objectives, self.minima, self.columns_of(self.own)))

    @property
    def _gap(self) -> float:
        return self.values[0] - self.values[1] if self.own is not None else 0.0

    def _is_near(self, objective: LinearObjective, found: Minimum, own: Floats) -> bool:
        error = own - found.theta
        error = error - error.mean(axis=1, keepdims=True) * objective.loss.is_coupled
        if found.last and found.last.inverse is not None:
            rows = np.eye(error.size)
            if error.shape[1] == 1:
                rows = np.vstack([rows, np.insert(self.sample[:200], 0, 1, axis=1)])
            budget = stopping_budget(rows, found.last.inverse * objective.total) * (
                LOOSE_GRADIENT + self.rounding
            )
            return bool((np.abs(rows @ error.T.ravel()) <= budget).all())
        excess = np.abs(objective.value_and_gradient(own)[1]) - objective.l1[:, None]
        return bool(excess[objective.free].max() <= (LOOSE_GRADIENT + self.rounding) * objective.total)
