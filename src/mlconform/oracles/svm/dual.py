"""Solves the dual of a support vector machine, and certifies the solution by its duality gap."""

import contextlib
import math
from dataclasses import dataclass

import numpy as np

from mlconform.numerics.arrays import Floats

_EPS = float(np.finfo(float).eps)
_MOST_STEPS = 60
# Costs that balance to this share of their total leave the objective flat, as far as any solver can tell.
_BALANCED = 1e-6


@dataclass(frozen=True)
class Dual:
    """Each row pays its cost for each unit by which its margin falls short of its edge.

    A penalised intercept is a constant feature inside `gram`.
    """

    gram: Floats
    signs: Floats
    edges: Floats
    costs: Floats
    squared: bool
    free_intercept: bool

    def losses(self, margins: Floats) -> Floats:
        return self.costs * np.maximum(self.edges - margins, 0) ** (1 + self.squared)

    def gap(self, duals: Floats, intercept: float) -> float:
        """Bound primal minus dual objective, as a sum of non-negative terms, allowing for rounding."""
        margins = self.signs * (self.gram @ (duals * self.signs) + intercept)
        noise = 4 * _EPS * (np.abs(self.gram) @ duals + abs(intercept) + np.abs(self.edges))
        # Each term is convex in its margin, so it is largest at one end of the margin's range.
        ends = (margins - noise, margins + noise)
        terms = np.maximum(*(self.losses(m) - duals * (self.edges - m) for m in ends))
        curvature = (duals**2 / (4 * self.costs)).sum() * self.squared
        return float(abs(terms.sum() + curvature) + abs(intercept * (duals @ self.signs)))

    def intercepts(self, scores: Floats, found: float) -> tuple[float, float]:
        """Return the ends of the interval of optimal intercepts, given the optimal scores without one."""
        if not self.free_intercept:
            return found, found
        kinks = self.signs * self.edges - scores
        if self.squared:
            low, high = float(kinks[self.signs > 0].max()), float(kinks[self.signs < 0].min())
            return (low, high) if low <= high else (found, found)
        # The loss is piecewise linear in the intercept. At each row's kink, its slope rises by the cost.
        order = np.argsort(kinks)
        slopes = (self.costs[order].cumsum() - self.costs[self.signs > 0].sum()) / self.costs.sum()
        low, high = kinks[order[np.searchsorted(slopes, [-_BALANCED, _BALANCED]).clip(max=len(order) - 1)]]
        return float(low), float(high)


@dataclass(frozen=True)
class Solution:
    """The weights that `duals` stand for are within the square root of `gap` of the optimal ones."""

    duals: Floats
    intercept: float
    gap: float


@np.errstate(all="ignore")
def solve(dual: Dual) -> Solution:
    """Follow the central path with Mehrotra's predictor and corrector, and keep the best certificate."""
    signs, edges, costs, size = dual.signs, dual.edges, dual.costs, len(dual.signs)
    level = float(np.mean(dual.intercepts(np.zeros(size), 0.0)))
    if not dual.losses(signs * level).any():
        # A constant is within every edge, so no row pushes. The central path would never get there.
        return Solution(np.zeros(size), level, 0.0)
    unit = float(np.abs(edges).max())
    # The squared hinge has no upper bound. No dual exceeds half of this one, or w = 0 would cost less.
    bounds = 4 * np.sqrt(costs * dual.losses(np.zeros(size)).sum()) if dual.squared else costs
    hessian = dual.gram * np.outer(signs, signs) + np.diag(dual.squared / (2 * costs))
    system = np.zeros((size + 1, size + 1))
    system[:size, :size] = hessian
    system[size, :size] = system[:size, size] = balance = signs * dual.free_intercept
    system[size, size] = not dual.free_intercept
    diagonal = np.diag_indices(size)

    # Row 0 holds the distances to the lower bounds, which are the duals, and row 1 those to the upper.
    sides = np.array([[1.0], [-1.0]])
    room = np.array([bounds, bounds]) / 2
    prices = np.full((2, size), unit + np.abs(hessian @ room[0]).max())
    intercept, best = 0.0, Solution(room[0], 0.0, math.inf)

    def direction(wanted: Floats) -> tuple[Floats, Floats, float, float]:
        """Return Newton's step towards room * prices = wanted, and how much of it stays inside."""
        pull = wanted / room
        right = np.append(descent + pull[0] - pull[1], -balance @ room[0])
        step = np.linalg.solve(system, right)
        moves = sides * step[:size]
        changes = pull - prices * (1 + moves / room)
        return moves, changes, step[size], 1 / max(1.0, (-moves / room).max(), (-changes / prices).max())

    with contextlib.suppress(np.linalg.LinAlgError):
        for _ in range(_MOST_STEPS):
            slack, total = (room * prices).sum(), unit * room[0].sum()
            if slack < 1e-7 * total:
                gap = dual.gap(room[0], intercept)
                best = Solution(room[0], intercept, gap) if gap < best.gap else best
            if not slack > max(1e-13 * total, 1e-3 * best.gap if best.gap < math.inf else 0):
                break
            descent = edges - hessian @ room[0] - intercept * balance
            # Dependent rows make the Hessian singular, so its diagonal is raised by a few roundings.
            system[diagonal] = hessian[diagonal] * (1 + 16 * _EPS) + (prices / room).sum(axis=0)
            moves, changes, _, length = direction(np.zeros((2, size)))
            centring = (((room + length * moves) * (prices + length * changes)).sum() / slack) ** 3
            target = max(centring, 1e-3) * slack / (2 * size)
            moves, changes, shift, length = direction(target - length * moves * changes)
            length *= 0.995
            room, prices, intercept = (
                room + length * moves,
                prices + length * changes,
                intercept + length * shift,
            )
    return best
