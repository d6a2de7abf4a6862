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
    cumulant=lambda z: np.logaddexp(0.0, z),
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

    def value(self, theta: Floats) -> float:
        scores, penalised = self.design.dot(theta), self.root.dot(theta)
        losses = self.model.cumulant(scores) - self.y * scores
        return float(self.shares.dot(losses) + penalised.dot(penalised) / 2)

    def gradient(self, theta: Floats) -> Floats:
        residuals = self.model.mean(self.design @ theta) - self.y
        return (self.shares * residuals) @ self.design + self.root @ theta @ self.root


@dataclass(frozen=True)
class Optimum:
    """`basis` turns the design into orthonormal columns, in which `inverse` inverts the Hessian."""

    coefficients: Floats
    basis: Floats
    inverse: Floats


@np.errstate(all="ignore")
def minimise(objective: Objective) -> Optimum | None:
    """Return the one minimiser, or None if there is none, there are many, or rounding hides it."""
    stacked = np.concatenate([objective.design * np.sqrt(objective.shares)[:, None], objective.root])
    triangle = np.asarray(np.linalg.qr(stacked, mode="r"))
    if not (triangle.diagonal() ** 2 > _DEPENDENT**2 * (triangle * triangle).sum(axis=0)).all():
        return None
    basis = np.linalg.inv(triangle)
    design, root = objective.design.dot(basis), objective.root.dot(basis)
    try:
        theta, inverse = _newton(Objective(objective.model, design, objective.y, objective.shares, root))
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
        # Within a move of 3/2 the curvature grows so little that the step descends.
        if 1.5 < move < math.inf:
            start = objective.value(theta)
            while move > 1.5 and not objective.value(theta - step) < start:
                step, move = step / 2, move / 2
        theta = theta - step
    raise ArithmeticError("no minimiser could be certified")
