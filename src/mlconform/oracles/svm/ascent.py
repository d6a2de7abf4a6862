"""Takes the duals of a kernel machine on many rows to the optimum, a working set of rows at a time.

From a right answer, one working set holds every row that can still move, so the cost is that of the scores.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.numerics.budgets import PRECISIONS
from mlconform.numerics.rows import Rows, spans
from mlconform.oracles.linear.hinge import SHARP, nearest_shift
from mlconform.oracles.linear.losses import tube_duals
from mlconform.oracles.linear.newton import descend
from mlconform.oracles.materiality import MATERIAL, TIGHT_SCORE
from mlconform.oracles.svm.kernels import Kernel

_WORKING_ROWS, _FEW_ROWS = 2000, 400
_MOST_ROUNDS, _MOST_STALLS = 200, 10
_TILE = 1024
# A thousandth of what libsvm stops at.
_SETTLED = 1e-6


def gram(kernel: Kernel, X: Floats, Z: Floats) -> Floats:
    """The RBF kernel by one matrix product, about the mean of Z so that no offset costs digits."""
    if kernel.name != "rbf":
        return kernel(X, Z)
    return _exponentials(*(_extended(kernel, rows - Z.mean(axis=0)) for rows in (X, Z)))


def _extended(kernel: Kernel, rows: Floats) -> Floats:
    scaled = rows * math.sqrt(2 * kernel.gamma)
    return np.column_stack([scaled, -np.einsum("ij,ij->i", scaled, scaled) / 2, np.ones(len(rows))])


def _exponentials(X: Floats, Z: Floats) -> Floats:
    swapped = np.arange(Z.shape[1])
    swapped[-2:] = swapped[:-3:-1]
    exponents = X @ Z[:, swapped].T
    return np.exp(exponents, out=exponents)


def kernel_sums(
    kernel: Kernel, rows: Rows, vectors: Rows, duals: Floats, tick: Callable[[], None] = lambda: None
) -> Floats:
    """Return kernel(rows, vectors) @ duals, without ever holding that matrix."""
    sums = np.zeros((rows.count, *duals.shape[1:]))
    for tile in spans(vectors.count, _TILE if rows.width < _TILE else _TILE // 8):
        tick()
        Z = vectors[tile]
        centre = Z.mean(axis=0)
        extended = _extended(kernel, Z - centre) if kernel.name == "rbf" else Z
        for big in rows.blocks():
            X = _extended(kernel, rows[big] - centre) if kernel.name == "rbf" else rows[big]
            for some in spans(len(X), 128):
                values = _exponentials(X[some], extended) if kernel.name == "rbf" else kernel(X[some], Z)
                sums[big][some] += values @ duals[tile]
    return sums


@dataclass(frozen=True, eq=False)
class Machine:
    """Each row has a target and a range for its signed dual. A row that takes no part has the range 0."""

    kernel: Kernel
    rows: Rows
    targets: Floats
    low: Floats
    high: Floats
    epsilon: float = 0.0

    def slopes(self, scores: Floats) -> Floats:
        return -tube_duals(self.targets - scores, self.epsilon, SHARP, self.low, self.high)

    def losses(self, scores: Floats) -> float:
        duals = -self.slopes(scores)
        return float(duals @ (self.targets - scores) - self.epsilon * np.abs(duals).sum())

    def sums(self, duals: Floats, tick: Callable[[], None]) -> Floats:
        used = np.flatnonzero(duals)
        return kernel_sums(self.kernel, self.rows, Rows(self.rows.source[used]), duals[used], tick)


@dataclass(frozen=True)
class Ascent:
    """`scores` are within `doubt` of the optimal ones. `length` is the squared length of the weights."""

    duals: Floats
    scores: Floats
    length: float
    value: float
    doubt: float


def _intercept_bounds(
    residuals: Floats, duals: Floats, low: Floats, high: Floats, epsilon: float
) -> tuple[Floats, Floats]:
    """The KKT conditions say that the intercept is above each of the first, and below each of the second."""
    floors = np.where(duals < high, residuals - np.where(duals >= 0, epsilon, -epsilon), -np.inf)
    return floors, np.where(duals > low, residuals + np.where(duals <= 0, epsilon, -epsilon), np.inf)


class _WorkingSet:
    """The dual on some rows, by proximal steps: each rounds the corners about the duals of the last."""

    def __init__(self, machine: Machine, rows: Ints, duals: Floats, sums: Floats) -> None:
        X = machine.rows[rows]
        self.gram, self.epsilon = gram(machine.kernel, X, X), machine.epsilon
        self.low, self.high, self.duals = machine.low[rows], machine.high[rows], duals[rows]
        self.residuals, self._total = (machine.targets - sums)[rows], self.duals.sum()

    def violation(self) -> float:
        floors, ceilings = _intercept_bounds(self.residuals, self.duals, self.low, self.high, self.epsilon)
        return float(floors.max() - ceilings.min())

    def solve(self, intercept: float, tolerance: float) -> Floats:
        size = np.abs(self.duals).max() or (self.high - self.low).max()
        # A corner much wider than the violations holds the rows that will be free, so few steps are wasted.
        width = 30 * max(self.violation(), tolerance) / size
        for _ in range(20):
            if self.violation() <= tolerance:
                break
            width = max(width, 1e-13 * self.gram.diagonal().max())
            intercept = self._proximal_step(intercept, width, tolerance)
            width = min(width / 10, max(30 * self.violation() / size, width / 100))
        return self.duals

    def _proximal_step(self, intercept: float, width: float, tolerance: float) -> float:
        now, shifted = self.duals, self.residuals + width * self.duals - intercept

        def best(residuals: Floats) -> Floats:
            return tube_duals(residuals, self.epsilon, width, self.low, self.high)

        def slope(
            now: Floats, at: Floats, change: Floats, shift: float, moves: Floats, length: float
        ) -> float:
            duals = best(at - length * moves)
            return float(
                (now + length * change - duals) @ (moves - shift) + shift * (self._total - duals.sum())
            )

        for _ in range(100):
            change, shift = self._newton(now, best(shifted), width)
            moves = self.gram @ change + shift
            small = np.abs(moves).max() <= tolerance / 100
            length = 1.0 if small else descend(partial(slope, now, shifted, change, shift, moves))
            now, shifted, intercept = (
                now + length * change,
                shifted - length * moves,
                intercept + length * shift,
            )
            if small or not length or width * np.abs(best(shifted) - now).max() <= tolerance / 100:
                break
        # Newton's own duals are exact where the best response divides rounding by the width.
        wanted = best(shifted)
        inside = (wanted > self.low) & (wanted < self.high) & (wanted != 0)
        duals = np.where(inside, np.clip(now, self.low, self.high), wanted)
        self.residuals = self.residuals - self.gram @ (duals - self.duals)
        self.duals = duals
        return intercept

    def _newton(self, now: Floats, wanted: Floats, width: float) -> tuple[Floats, float]:
        inside = np.flatnonzero((wanted > self.low) & (wanted < self.high) & (wanted != 0))
        change = wanted - now
        if not len(inside):
            return change, float((wanted.sum() - self._total) * width)
        pull, change[inside] = width * change[inside], 0
        system = np.ones((len(inside) + 1,) * 2)
        system[:-1, :-1], system[-1, -1] = self.gram[np.ix_(inside, inside)], 0
        system[np.diag_indices(len(inside))] += width
        right = np.append(pull - (self.gram @ change)[inside], self._total - (now + change).sum())
        solution = np.linalg.solve(system, right)
        change[inside] = solution[:-1]
        return change, float(solution[-1])


def feasible(machine: Machine, duals: Floats) -> Floats:
    """Clip duals to their ranges, and shrink those of the heavier sign until they sum to 0."""
    duals = np.clip(np.nan_to_num(duals), machine.low, machine.high)
    excess = duals.sum()
    if abs(excess) <= PRECISIONS["float64"].rounding(np.abs(duals).sum(), len(duals)):
        return duals
    heavier = duals * excess > 0
    # A dual that leaves its bound by a hair would count as free, so those that are free go first.
    free = heavier & (duals > machine.low) & (duals < machine.high)
    givers = free if duals[free].sum() / excess > 1 else heavier
    return np.where(givers, duals * (1 - excess / duals[givers].sum()), duals)


@np.errstate(all="ignore")
def ascend(machine: Machine, duals: Floats, sums: Floats, near: Floats, tick: Callable[[], None]) -> Ascent:
    """Start from feasible duals and their `sums`. Take the optimal intercept that suits the scores `near`."""
    taking_part = machine.low < machine.high
    largest = max(machine.kernel.diagonal(machine.rows[some]).max() for some in machine.rows.blocks())
    reach = float(np.ptp(machine.targets[taking_part])) or 1.0
    least_violation, least_gap, stalls = math.inf, math.inf, 0
    for _ in range(_MOST_ROUNDS):
        tick()
        floors, ceilings = _intercept_bounds(
            machine.targets - sums, duals, machine.low, machine.high, machine.epsilon
        )
        violation, intercept = floors.max() - ceilings.min(), float(floors.max() + ceilings.min()) / 2
        length, unit = float(duals @ sums), min(max(float(np.ptp(sums)), TIGHT_SCORE * reach), reach)
        value = length / 2 + machine.losses(sums + intercept)
        gap = value - (duals @ machine.targets - machine.epsilon * np.abs(duals).sum() - length / 2)
        # The weights are within sqrt(gap) of the best, and the intercept follows the scores of the rows.
        doubt = 2 * math.sqrt(abs(gap) * largest) + max(violation, 0)
        tolerance = _SETTLED * unit + PRECISIONS["float64"].rounding(np.abs(duals).sum() * largest)
        if violation <= tolerance:
            doubt = min(doubt, math.sqrt(tolerance * unit))
        if violation <= tolerance or doubt <= MATERIAL * unit / 10:
            break
        urgency = np.maximum(floors - intercept, intercept - ceilings)
        wanted = max(int((urgency > -5 * violation - unit / 200).sum()), _FEW_ROWS)
        # Both sides of the intercept get a share, or a working set could have no way to balance a move.
        ranks = np.minimum(np.argsort(np.argsort(-floors)), np.argsort(np.argsort(ceilings)))
        order = np.argsort(ranks if wanted > _WORKING_ROWS else -urgency)
        working = np.sort(order[taking_part[order]][: min(wanted, _WORKING_ROWS)])
        aim = tolerance / 10 if wanted <= _WORKING_ROWS else max(violation / 100, tolerance / 10)
        after = duals.copy()
        after[working] = _WorkingSet(machine, working, duals, sums).solve(intercept, aim)
        after = feasible(machine, after)
        stalls += violation > least_violation / 1.01 and gap > least_gap / 1.01
        least_violation, least_gap = min(violation, least_violation), min(gap, least_gap)
        if np.array_equal(after, duals) or stalls > _MOST_STALLS:
            break
        duals, sums = after, sums + machine.sums(after - duals, tick)
    scores = sums + intercept
    wanted_shift, costs = (
        float(np.nan_to_num(np.mean(near - scores))),
        float((machine.high - machine.low).sum()),
    )
    shift = nearest_shift(
        lambda by: machine.slopes(scores + by).sum(), wanted_shift, costs, doubt + 1e-9 * unit
    )
    return Ascent(duals, scores + shift, length, value, doubt)
