"""The softmax loss, for Newton's method. The chapter on several classes proves the certificate."""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.class_scores import log_probabilities_of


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
        return ((errors.T * self.shares) @ self.design + free @ self.root.T @ self.root).ravel()

    def hessian(self, p: Floats) -> Floats:
        """Sum over the pairs of classes, in which form no curvature is a difference of large numbers."""
        A, (classes, size) = self.design, self.contrasts.shape
        pairs = list(itertools.combinations(range(classes), 2))
        gaps = np.array([self.contrasts[j] - self.contrasts[k] for j, k in pairs])
        blocks = np.array([(A.T * (self.shares * p[:, j] * p[:, k])) @ A for j, k in pairs])
        hessian = np.tensordot(gaps[:, :, None] * gaps[:, None, :], blocks, (0, 0))
        hessian[range(size), range(size)] += self.root.T @ self.root
        return hessian.transpose(0, 2, 1, 3).reshape(size * A.shape[1], -1)

    def derivatives(self, free: Floats) -> tuple[Floats, Floats]:
        p = self.probabilities(free)
        return self.gradient(free, p), self.hessian(p)

    def move(self, step: Floats) -> float:
        return float(np.ptp(self.scores(step), axis=1).max())

    def reach(self, inverse: Floats) -> float:
        """Bound how far a gap between two scores of a row moves over a step of Hessian length 1."""
        A, size = self.design, self.contrasts.shape[1]
        blocks = inverse.reshape(size, A.shape[1], size, A.shape[1])
        forms = np.einsum("ka,aibj,kb->kij", self.contrasts, blocks, self.contrasts)
        return 2 * math.sqrt(max(np.abs((A @ form * A).sum(axis=1)).max() for form in forms))

    def size_of_slopes(self, free: Floats) -> float:
        """A row's probabilities sum to 1, and so do the marks of its class."""
        return 2.0
