"""The certified minimiser of a generalised linear model, and the budgets for iterative fits of one.

The chapter on logistic regression proves the certificate and derives the budgets.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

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
_MOST_STEPS = 60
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

    @property
    def stacked(self) -> Floats:
        """The weighted design above the penalty. Its columns are dependent if the minimiser is not unique."""
        return np.concatenate([self.design * np.sqrt(self.shares)[:, None], self.root])

    def in_basis(self, basis: Floats) -> "Objective":
        return Objective(self.model, self.design.dot(basis), self.y, self.shares, self.root.dot(basis))

    def value(self, theta: Floats) -> float:
        scores, penalised = self.design.dot(theta), self.root.dot(theta)
        losses = self.model.cumulant(scores) - self.y * scores
        return float(self.shares.dot(losses) + penalised.dot(penalised) / 2)

    def gradient(self, theta: Floats) -> Floats:
        residuals = self.model.mean(self.design @ theta) - self.y
        return (self.shares * residuals) @ self.design + self.root @ theta @ self.root

    def hessian(self, theta: Floats) -> Floats:
        curvatures = self.shares * self.model.variance(self.model.mean(self.design.dot(theta)))
        return (self.design.T * curvatures).dot(self.design) + self.root.T.dot(self.root)


@dataclass(frozen=True)
class Optimum:
    """`basis` turns the design into orthonormal columns, in which `inverse` inverts the Hessian."""

    coefficients: Floats
    basis: Floats
    inverse: Floats


@np.errstate(all="ignore")
def minimise(objective: Objective) -> Optimum | None:
    """Return the one minimiser, or None if there is none, there are many, or rounding hides it."""
    triangle = np.asarray(np.linalg.qr(objective.stacked, mode="r"))
    if not (triangle.diagonal() ** 2 > _DEPENDENT**2 * (triangle * triangle).sum(axis=0)).all():
        return None
    basis = np.linalg.inv(triangle)
    try:
        theta, inverse = _newton(objective.in_basis(basis))
    except (ArithmeticError, np.linalg.LinAlgError):
        return None
    return Optimum(basis.dot(theta), basis, inverse)


def _newton(objective: Objective) -> tuple[Floats, Floats]:
    model, A, y = objective.model, objective.design, objective.y
    weighted, penalty = A.T * objective.shares, objective.root.T.dot(objective.root)
    theta = np.zeros(A.shape[1])
    for _ in range(_MOST_STEPS):
        means = model.mean(A.dot(theta))
        gradient = weighted.dot(means - y) + penalty.dot(theta)
        inverse = np.linalg.inv((weighted * model.variance(means)).dot(A) + penalty)
        step = inverse.dot(gradient)
        move = np.abs(A.dot(step)).max()
        if move < CERTAIN:
            # A curvature that is lost in rounding can come out with either sign.
            reach = math.sqrt(np.abs((A.dot(inverse) * A).sum(axis=1)).max())
            rounding = _EPS * reach * objective.shares.dot(means + y)
            if reach * (math.sqrt(abs(gradient.dot(step))) + rounding) < CERTAIN:
                return theta, inverse
        theta = theta - _damped(objective, theta, step, move)
    raise ArithmeticError("no minimiser could be certified")


def _damped(objective: Objective, theta: Floats, step: Floats, move: float) -> Floats:
    """Shorten a step that moves some score by `move`, until it descends."""
    # Within a move of 3/2 the curvature grows so little that the step descends.
    if 1.5 < move < math.inf:
        start = objective.value(theta)
        while move > 1.5 and not objective.value(theta - step) < start:
            step, move = step / 2, move / 2
    return step


@np.errstate(all="ignore")
def approach_infimum(objective: Objective, basis: Floats) -> Floats | None:
    """Return coefficients in the span of `basis` at which the objective has all but stopped falling.

    The means of the rows converge even where the coefficients are not unique, or grow for ever.
    """
    within_basis, theta = objective.in_basis(basis), np.zeros(basis.shape[1])
    for _ in range(_MOST_STEPS_TO_INFIMUM):
        gradient, hessian = within_basis.gradient(theta), within_basis.hessian(theta)
        if not np.isfinite(hessian).all():
            break
        step = np.linalg.lstsq(hessian, gradient)[0]
        if max(abs(gradient @ step), gradient @ gradient) < NEAR_INFIMUM:
            return basis @ (theta - step)
        theta = theta - _damped(within_basis, theta, step, np.abs(within_basis.design @ step).max())
    return None
