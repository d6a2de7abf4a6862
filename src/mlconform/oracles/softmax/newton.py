"""The certified minimiser of the softmax loss. The chapter on several classes proves the certificate."""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.class_scores import log_probabilities_of
from mlconform.oracles.generalised_linear.newton import CERTAIN

_EPS = float(np.finfo(float).eps)
_MOST_STEPS = 120
# About twice the gap to the infimum. A probability that is off by 0.001 in one row of 10,000 costs more.
_NEAR_INFIMUM = 1e-11
# While no gap between two scores moves by more, the curvature grows so little that a step descends.
_SAFE_MOVE = 1.5


@dataclass(frozen=True)
class Objective:
    """shares @ loss(scores) + |root @ free.T|^2 / 2, where the scores are design @ (contrasts @ free).T.

    `contrasts` has one row for each class and one column fewer, which leaves out the common shift.
    """

    design: Floats
    y: Ints
    shares: Floats
    root: Floats
    contrasts: Floats

    def in_basis(self, basis: Floats) -> "Objective":
        return replace(self, design=self.design @ basis, root=self.root @ basis)

    def scores(self, free: Floats) -> Floats:
        return self.design @ (self.contrasts @ free).T

    def probabilities(self, free: Floats) -> Floats:
        return np.exp(log_probabilities_of(self.scores(free)))

    def value(self, free: Floats) -> float:
        own = log_probabilities_of(self.scores(free))[np.arange(len(self.y)), self.y]
        return float(np.square(free @ self.root.T).sum() / 2 - self.shares @ own)

    def gradient(self, free: Floats, p: Floats) -> Floats:
        errors = p @ self.contrasts - self.contrasts[self.y]
        return (errors.T * self.shares) @ self.design + free @ self.root.T @ self.root

    def hessian(self, p: Floats) -> Floats:
        """Sum over the pairs of classes, in which form no curvature is a difference of large numbers."""
        A, (classes, size) = self.design, self.contrasts.shape
        pairs = list(itertools.combinations(range(classes), 2))
        gaps = np.array([self.contrasts[j] - self.contrasts[k] for j, k in pairs])
        blocks = np.array([(A.T * (self.shares * p[:, j] * p[:, k])) @ A for j, k in pairs])
        hessian = np.tensordot(gaps[:, :, None] * gaps[:, None, :], blocks, (0, 0))
        hessian[range(size), range(size)] += self.root.T @ self.root
        return hessian.transpose(0, 2, 1, 3).reshape(size * A.shape[1], -1)

    def reach(self, inverse: Floats) -> float:
        """Bound how far a gap between two scores of a row moves over a step of Hessian length 1."""
        A, size = self.design, self.contrasts.shape[1]
        blocks = inverse.reshape(size, A.shape[1], size, A.shape[1])
        forms = np.einsum("ka,aibj,kb->kij", self.contrasts, blocks, self.contrasts)
        return 2 * math.sqrt(max(np.abs((A @ form * A).sum(axis=1)).max() for form in forms))


@dataclass(frozen=True)
class Solution:
    """`inverse` inverts the Hessian at a certified minimiser. Without it, only the infimum is near."""

    free: Floats
    inverse: Floats | None


@np.errstate(all="ignore")
def minimise(objective: Objective) -> Solution | None:
    """The design should have orthonormal columns. Return None if not even the infimum is in reach."""
    free = np.zeros((objective.contrasts.shape[1], objective.design.shape[1]))
    near_infimum = None
    for _ in range(_MOST_STEPS):
        p = objective.probabilities(free)
        gradient = objective.gradient(free, p).ravel()
        try:
            inverse = np.linalg.inv(objective.hessian(p))
        except np.linalg.LinAlgError:
            break
        step = (inverse @ gradient).reshape(free.shape)
        decrement = abs(float(gradient @ step.ravel()))
        move = float(np.ptp(objective.scores(step), axis=1).max())
        if not math.isfinite(move):
            break
        if move < CERTAIN:
            reach = objective.reach(inverse)
            if reach * (math.sqrt(decrement) + 2 * _EPS * reach) < CERTAIN:
                return Solution(free, inverse)
        if decrement < _NEAR_INFIMUM:
            near_infimum = near_infimum or Solution(free, None)
        if decrement < _EPS**2 or (decrement < _EPS and move > _SAFE_MOVE / 2):
            # Rounding hides any further descent, or the steps stay long although the objective is flat.
            break
        if move > _SAFE_MOVE:
            start = objective.value(free)
            while move > _SAFE_MOVE and not objective.value(free - step) < start:
                step, move = step / 2, move / 2
        free = free - step
    return near_infimum
