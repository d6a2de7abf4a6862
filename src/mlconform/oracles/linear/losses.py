"""The loss of each row as a function of its scores. Arrays have one column for each score."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.oracles.class_scores import probabilities_of
from mlconform.oracles.generalised_linear.newton import Model


class Loss:
    """Half the squared residual. The other losses override it."""

    is_quadratic = True
    # Whether a step that moves no score by more than 1/2 surely descends, as its curvature changes so little.
    is_concordant = False
    # Whether the scores of a row are tied together, so that their common shift means nothing.
    is_coupled = False

    def slopes(self, z: Floats, targets: Floats) -> Floats:
        return z - targets

    def terms(self, z: Floats, targets: Floats) -> tuple[Floats, Floats, Floats | None]:
        """Return the losses, their slopes, and their curvatures unless those are all 1."""
        residuals = z - targets
        return residuals * residuals / 2, residuals, None


@dataclass(frozen=True)
class Likelihood(Loss):
    model: Model
    is_quadratic = False
    is_concordant = True

    def slopes(self, z: Floats, targets: Floats) -> Floats:
        return self.model.mean(z) - targets

    def terms(self, z: Floats, targets: Floats) -> tuple[Floats, Floats, Floats]:
        means = self.model.mean(z)
        return self.model.cumulant(z) - targets * z, means - targets, self.model.variance(means)


class Softmax(Loss):
    """The targets mark each row's class. The curvature is diag(p) - p p', and is given by p."""

    is_quadratic = False
    is_concordant = is_coupled = True

    def slopes(self, z: Floats, targets: Floats) -> Floats:
        return probabilities_of(z) - targets

    def terms(self, z: Floats, targets: Floats) -> tuple[Floats, Floats, Floats]:
        p = probabilities_of(z)
        losses = z.max(axis=1) - np.log(p.max(axis=1)) - (targets * z).sum(axis=1)
        return losses[:, None], p - targets, p


def tube_duals(residuals: Floats, epsilon: float, width: float, low: Any, high: Any) -> Floats:
    """Return the dual in [low, high] that maximises dual * residual - epsilon |dual| - width dual^2 / 2."""
    outside = residuals - np.clip(residuals, -epsilon, epsilon) if epsilon else residuals
    return np.minimum(np.maximum(outside / width, low), high)


@dataclass(frozen=True)
class Tube(Loss):
    """The losses of support vector machines: that maximum, for the residual target - score.

    With `one_sided`, the targets are -1 and 1, and a dual has its target's sign. A `cap` of 1 gives the hinge
    with its corner rounded over `width`. No cap and a width of 1/2 give the squared hinge.
    """

    one_sided: bool
    epsilon: float
    width: float
    cap: float
    is_quadratic = False
    # So much curvature for each row keeps Newton's step finite when none is on a corner.
    TRACE = 1e-12

    def slopes(self, z: Floats, targets: Floats) -> Floats:
        if self.one_sided:
            return -targets * tube_duals(1 - targets * z, 0.0, self.width, 0.0, self.cap)
        return -tube_duals(targets - z, self.epsilon, self.width, -self.cap, self.cap)

    def terms(self, z: Floats, targets: Floats) -> tuple[Floats, Floats, Floats]:
        duals, sizes = (found := -self.slopes(z, targets)), np.abs(found)
        losses = duals * (targets - z - self.width / 2 * duals) - self.epsilon * sizes
        return losses, -duals, ((sizes > 0) & (sizes < self.cap)) / self.width
