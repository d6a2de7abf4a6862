"""The certified minimiser of a generalised linear model, and the budgets for iterative fits of one.

The chapter on logistic regression proves the certificate and derives the budgets.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from mlconform.numerics.arrays import Floats

# Libraries stop by default when the mean gradient is below 1e-4. Other stopping rules get a factor of ten.
LOOSE_GRADIENT = 1e-3
# What is asked of a solver that takes hints. Read as a change of the objective, it leaves a gradient of 1e-6.
TIGHT_TOLERANCE = 1e-12
TIGHT_GRADIENT = 10 * math.sqrt(TIGHT_TOLERANCE)
EXTRA_ITERATIONS = 10_000
# Every certified score is this close to the true one, which is a hundredth of the tightest budget.
CERTAIN = TIGHT_GRADIENT / 100

_EPS = float(np.finfo(float).eps)
# Within this move the curvature grows so little that a step descends.
_SAFE_MOVE = 1.5
_MOST_STEPS = 120
_MOST_STEPS_TO_INFIMUM = 300
# About twice the gap to the infimum. A probability that is off by 0.001 in one row of 10,000 costs more.
NEAR_INFIMUM = 1e-11
# A column of which so little is left, beside the earlier ones, depends on them.
_DEPENDENT = 1e-11


@dataclass(frozen=True, eq=False)
class Model:
    """A row's loss is cumulant(z) - y z. `mean` and `variance` are the cumulant's first two derivatives."""

    cumulant: Callable[[Floats], Floats]
    mean: Callable[[Floats], Floats]
    variance: Callable[[Floats], Floats]
    link: Callable[[Floats], Floats]


LOGISTIC = Model(
    cumulant=lambda z: np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z))),
    mean=lambda z: 1 / (1 + np.exp(-z)),
    variance=lambda p: p - p * p,
    link=lambda p: np.log(p / (1 - p)),
)
POISSON = Model(cumulant=np.exp, mean=np.exp, variance=lambda mean: mean, link=np.log)


@dataclass(frozen=True)
class Objective:
    """shares @ loss(design @ theta) + |root @ theta|^2 / 2, where the shares sum to 1."""

    model: Model
    design: Floats
    y: Floats
    shares: Floats
    root: Floats

    def in_basis(self, basis: Floats) -> "Objective":
        return Objective(self.model, self.design.dot(basis), self.y, self.shares, self.root.dot(basis))

    def value(self, theta: Floats) -> float:
        scores, penalised = self.design.dot(theta), self.root.dot(theta)
        losses = self.model.cumulant(scores) - self.y * scores
        return float(self.shares.dot(losses) + penalised.dot(penalised) / 2)

    def derivatives(self, theta: Floats) -> tuple[Floats, Floats]:
        A, root, means = self.design, self.root, self.model.mean(self.design.dot(theta))
        gradient = (self.shares * (means - self.y)).dot(A) + root.dot(theta).dot(root)
        return gradient, (A.T * (self.shares * self.model.variance(means))).dot(A) + root.T.dot(root)

    def move(self, step: Floats) -> float:
        return float(np.abs(self.design.dot(step)).max())

    def reach(self, inverse: Floats) -> float:
        # A curvature that is lost in rounding can come out with either sign.
        return math.sqrt(np.abs((self.design.dot(inverse) * self.design).sum(axis=1)).max())

    def size_of_slopes(self, theta: Floats) -> float:
        return float(self.shares.dot(self.model.mean(self.design.dot(theta)) + self.y))


@dataclass(frozen=True)
class Optimum:
    """`basis` turns the design into orthonormal columns, in which `inverse` inverts the Hessian."""

    coefficients: Floats
    basis: Floats
    inverse: Floats


@np.errstate(all="ignore")
def minimise(objective: Objective, stacked: Floats) -> Optimum | None:
    """Return the one minimiser, or None if there is none, there are many, or rounding hides it."""
    triangle = np.asarray(np.linalg.qr(stacked, mode="r"))
    if not (triangle.diagonal() ** 2 > _DEPENDENT**2 * (triangle * triangle).sum(axis=0)).all():
        return None
    basis = np.linalg.inv(triangle)
    found = newton(objective.in_basis(basis), np.zeros(len(basis)))
    return (
        Optimum(basis.dot(found.theta), basis, found.inverse) if found and found.inverse is not None else None
    )


class SmoothObjective(Protocol):
    """A mean loss of linear scores, whose curvature changes by at most exp(m) where they move by m."""

    def value(self, theta: Floats) -> float: ...

    def derivatives(self, theta: Floats) -> tuple[Floats, Floats]:
        """Return the gradient as a vector, and the Hessian."""

    def move(self, step: Floats) -> float:
        """Return the most by which a step moves a score."""

    def reach(self, inverse: Floats) -> float:
        """Bound the move of a step whose length, as the Hessian measures it, is 1."""

    def size_of_slopes(self, theta: Floats) -> float:
        """Bound the mean size of the terms whose rounding reaches the gradient."""


@dataclass(frozen=True)
class Solution:
    """`inverse` inverts the Hessian at a certified minimiser. Without it, only the infimum is near."""

    theta: Floats
    inverse: Floats | None


@np.errstate(all="ignore")
def newton(objective: SmoothObjective, theta: Floats) -> Solution | None:
    """The design should have orthonormal columns. Return None if not even the infimum is in reach."""
    near_infimum = None
    for _ in range(_MOST_STEPS):
        gradient, hessian = objective.derivatives(theta)
        try:
            inverse = np.linalg.inv(hessian)
        except np.linalg.LinAlgError:
            break
        step = inverse.dot(gradient).reshape(theta.shape)
        decrement, move = abs(float(gradient.dot(step.ravel()))), objective.move(step)
        if not math.isfinite(move):
            break
        if move < CERTAIN:
            reach = objective.reach(inverse)
            if reach * (math.sqrt(decrement) + _EPS * reach * objective.size_of_slopes(theta)) < CERTAIN:
                return Solution(theta, inverse)
        if decrement < NEAR_INFIMUM:
            near_infimum = near_infimum or Solution(theta, None)
        if decrement < _EPS**2 or (decrement < _EPS and move > _SAFE_MOVE / 2):
            # Rounding hides any further descent, or the steps stay long although the objective is flat.
            break
        theta = theta - _damped(objective, theta, step, move)
    return near_infimum


def _damped(objective: SmoothObjective, theta: Floats, step: Floats, move: float) -> Floats:
    """Shorten a step that moves some score by `move`, until it descends."""
    if _SAFE_MOVE < move < math.inf:
        start = objective.value(theta)
        while move > _SAFE_MOVE and not objective.value(theta - step) < start:
            step, move = step / 2, move / 2
    return step


@np.errstate(all="ignore")
def approach_infimum(objective: Objective, basis: Floats) -> Floats | None:
    """Return coefficients in the span of `basis` at which the objective has all but stopped falling.

    The means of the rows converge even where the coefficients are not unique, or grow for ever.
    """
    within_basis, theta = objective.in_basis(basis), np.zeros(basis.shape[1])
    for _ in range(_MOST_STEPS_TO_INFIMUM):
        gradient, hessian = within_basis.derivatives(theta)
        if not np.isfinite(hessian).all():
            break
        step = np.linalg.lstsq(hessian, gradient)[0]
        if max(abs(gradient @ step), gradient @ gradient) < NEAR_INFIMUM:
            return basis @ (theta - step)
        theta = theta - _damped(within_basis, theta, step, within_basis.move(step))
    return None
