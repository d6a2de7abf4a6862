"""A sum of weighted losses of linear scores, plus penalties."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats, Mask
from mlconform.numerics.budgets import Precision
from mlconform.numerics.rows import Rows, Some
from mlconform.oracles.linear.losses import Loss


def scores_of(X: Any, theta: Floats) -> Floats:
    """`theta` has a column for each score, with the intercept first."""
    return X @ theta[1:] + theta[0]


@dataclass(frozen=True, eq=False)
class LinearObjective:
    """`l2`, `l1` and `free` have an entry for the intercept and for each column. What is not free stays put.

    `targets` gives a table for some rows, and `weights` a column, or None if all are 1.
    """

    rows: Rows
    loss: Loss
    targets: Callable[[Some], Floats]
    weights: Callable[[Some], Floats | None]
    total: float
    l2: Floats
    l1: Floats
    free: Mask
    # That of the data, which decides when columns count as dependent.
    precision: Precision
    # The size of a score that is worth noticing: 1, or the range of a response.
    unit: float = 1.0

    @property
    def is_penalised(self) -> bool:
        return bool(self.l2.any() or self.l1.any())

    def origin(self, theta: Floats) -> Floats:
        """Return `theta` with all that is free at 0."""
        return np.where(self.free[:, None], 0.0, theta)

    def weighted(self, some: Some, table: Floats) -> Floats:
        weights = self.weights(some)
        return table if weights is None else table * weights

    def penalty(self, theta: Floats) -> float:
        return float((self.l2 @ theta**2).sum() / 2 + (self.l1 @ np.abs(theta)).sum())

    def scores(self, theta: Floats) -> Iterator[tuple[slice, Floats]]:
        return ((some, scores_of(X, theta)) for some, X in self.rows.products())

    def value(self, theta: Floats) -> float:
        losses = (
            self.weighted(some, self.loss.terms(z, self.targets(some))[0]).sum()
            for some, z in self.scores(theta)
        )
        return float(sum(losses)) + self.penalty(theta)

    def value_and_gradient(self, theta: Floats) -> tuple[float, Floats]:
        """The gradient leaves out the L1 penalty."""
        value, gradient = self.penalty(theta), self.l2[:, None] * theta
        for some, X in self.rows.products():
            losses, slopes, _ = self.loss.terms(scores_of(X, theta), self.targets(some))
            slopes = self.weighted(some, slopes)
            value += self.weighted(some, losses).sum()
            gradient[0] += slopes.sum(axis=0)
            gradient[1:] += X.T @ slopes
        return value, gradient

    def largest_move(self, step: Floats) -> float:
        step = step - step.mean(axis=1, keepdims=True) * self.loss.is_coupled
        return float(np.max([np.abs(moves).max() for _, moves in self.scores(step)]))
