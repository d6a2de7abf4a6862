"""Goes from an answer to the optimum by Newton's method. From a right answer, that is one step.

The last step is also the certificate. If it moves no score by more than m, the duals that it predicts are
feasible, and leave a gap of m^2 times the step's own gain. So the scores are within about m^2 of the best.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.numerics.budgets import FLAT_MINIMUM
from mlconform.oracles.generalised_linear.newton import NEAR_INFIMUM
from mlconform.oracles.linear.curvature import Coordinates, Step, dense_step, iterative_step, quadratic_model
from mlconform.oracles.linear.losses import Tube
from mlconform.oracles.linear.problem import LinearObjective

MOST_DENSE = 1500
# From this many rows on, a pass costs enough that one is saved at the price of digits that nobody reads.
MANY_ROWS = 100_000
_MOST_STEPS, _MOST_INEXACT = 300, 8
_MOST_KEPT_SCORES = 2_000_000
_NEW_COLUMNS = 200
_FAR = 1000


@dataclass(frozen=True)
class Minimum:
    """`theta` gives scores within `doubt` of the optimal ones. The doubt is infinite if that was not shown.

    `is_unbounded` says that the objective falls for ever, and has all but stopped doing so here.
    """

    theta: Floats
    value: float
    doubt: float
    start_value: float
    last: Step | None = None
    is_unbounded: bool = False


def descend(slope: Callable[[float], float], first: float = 1.0) -> float:
    """Return a length, at most 1, at which a convex function still falls but has lost most of its slope."""
    low, high, length = 0.0, 1.0, first
    start = at_low = slope(0.0)
    at_high = math.inf
    for turn in range(80 if start < 0 else 0):
        now = slope(length)
        if now <= -1e-9 * start and (length == 1 or now >= 0.2 * start):
            return length
        if now < 0:
            low, at_low = length, now
        else:
            high, at_high = length, now
        if high - low <= 1e-14 * high:
            break
        if at_high == math.inf and high == 1 and low:
            length = min(1.0, 8 * length)
        elif turn % 2 or not math.isfinite(at_high):
            length = (low + high) / 2 if low else high / 8
        else:
            length = low + (high - low) * (0.05 * start - at_low) / (at_high - at_low)
    return low


def _length(objective: LinearObjective, theta: Floats, change: Floats, move: float) -> float:
    both, width = np.hstack([theta, change]), theta.shape[1]

    def lines() -> Iterable[tuple[slice, Floats, Floats]]:
        return ((some, z[:, :width].copy(), z[:, width:].copy()) for some, z in objective.scores(both))

    kept = list(lines()) if objective.rows.count * width <= _MOST_KEPT_SCORES else None

    def slope(length: float) -> float:
        at = theta + length * change
        # At a corner of the L1 penalty, take the slope on the side that the search covers.
        signs = np.where(at != 0, np.sign(at), np.sign(change) * (-1 if length else 1))
        total = np.vdot(objective.l2[:, None] * at + objective.l1[:, None] * signs, change)
        for some, z, moves in kept or lines():
            slopes = objective.loss.slopes(z + length * moves, objective.targets(some))
            total += np.vdot(objective.weighted(some, slopes), moves)
        return float(total)

    return descend(slope, min(1.0, 30 * objective.unit / move))


def _near(objective: LinearObjective) -> float:
    """Return the move below which a step is the last one."""
    loss, many = objective.loss, objective.rows.count >= MANY_ROWS
    if loss.is_concordant:
        return 0.02 if many else 1e-4
    if isinstance(loss, Tube) and loss.cap == 1:
        return loss.width * (0.02 if many else 1e-6)
    return objective.unit * (2e-3 if many and not loss.is_quadratic else 1e-6)


def _separated(objective: LinearObjective, theta: Floats, value: float) -> Floats | None:
    """If these weights put every row on its own side, return a multiple that leaves next to no loss."""
    if not 0 <= value < objective.total / 10:
        return None
    larger = np.where(objective.free[:, None], _FAR * theta, theta)
    return larger if 0 <= objective.value(larger) < NEAR_INFIMUM * objective.total else None


def _newton(objective: LinearObjective, theta: Floats, tick: Callable[[], None]) -> Minimum:
    loss, near, start_value = objective.loss, _near(objective), None
    may_be_unbounded = loss.is_concordant and not objective.is_penalised
    is_dense = objective.free.sum() * theta.shape[1] <= MOST_DENSE or objective.l1.any()
    coordinates = Coordinates(objective) if is_dense else None
    inexact, damping = 0, 0.0
    for number in range(_MOST_STEPS):
        tick()
        step = (
            dense_step(objective, coordinates, theta, damping)
            if coordinates
            else iterative_step(objective, theta)
        )
        if not number and step.needs_basis and not isinstance(loss, Tube):
            coordinates = Coordinates(objective, orthonormal=True)
            step = replace(dense_step(objective, coordinates, theta), condition=step.condition)
        start_value = step.value if start_value is None else start_value
        last = Minimum(theta + step.change, step.value - step.decrement / 2, 0.0, start_value, step)
        if loss.is_quadratic and coordinates:
            return replace(last, value=objective.value(last.theta)) if objective.l1.any() else last
        if may_be_unbounded and (larger := _separated(objective, theta, step.value)) is not None:
            return Minimum(larger, 0.0, 0.0, start_value, step, is_unbounded=True)
        move = objective.largest_move(step.change)
        if move <= near and step.is_exact and damping < NEAR_INFIMUM:
            return replace(last, doubt=move**2 if loss.is_concordant else move / 10)
        if may_be_unbounded and step.decrement < NEAR_INFIMUM * objective.total and damping < NEAR_INFIMUM:
            return Minimum(theta, step.value, 0.0, start_value, step, is_unbounded=True)
        if step.decrement <= 1e-15 * abs(step.value) and step.is_exact and not damping:
            return Minimum(theta, step.value, near, start_value, step)
        if (inexact := inexact + (not step.is_exact)) > _MOST_INEXACT:
            break
        if loss.is_concordant and not number and move > 30:
            # Where wrong scores are saturated, the Hessian says nothing. Smaller ones are a better start.
            shrinking = -theta * objective.free[:, None]
            theta = theta + _length(objective, theta, shrinking, objective.unit) * shrinking
            continue
        length = 1.0 if loss.is_concordant and move <= 0.5 else _length(objective, theta, step.change, move)
        if not length and not damping:
            stalled = step.decrement <= FLAT_MINIMUM * 1e-3 * abs(step.value)
            return Minimum(theta, step.value, near if stalled else math.inf, start_value, step)
        theta = theta + length * step.change
        if may_be_unbounded and coordinates and (damping or length < 0.1):
            # Saturated rows have no curvature to hold a step back. This lends them some, and ever less.
            coordinates = (
                coordinates if coordinates.is_orthonormal else Coordinates(objective, orthonormal=True)
            )
            damping = min(damping / 2 or 1e-3, 1e-2 * step.decrement / objective.total) + 1e-15
    return Minimum(theta, objective.value(theta), math.inf, start_value or 0.0)


def _on_few_columns(objective: LinearObjective, theta: Floats, tick: Callable[[], None]) -> Minimum:
    """An L1 penalty leaves most weights at 0, so work on the others, and on those that ought to join them."""
    found: Minimum | None = None
    used = theta.any(axis=1) | (objective.l1 == 0)
    for _ in range(_MOST_STEPS):
        value, gradient = objective.value_and_gradient(theta)
        excess = np.where(objective.free & ~used, np.abs(gradient).max(axis=1) - objective.l1, 0)
        if found and not (excess > 0).any():
            return found
        used = theta.any(axis=1) | (objective.l1 == 0)
        joining = np.argsort(-excess)[:_NEW_COLUMNS]
        used[joining[excess[joining] > 0]] = True
        start_value = found.start_value if found else value
        if used.sum() * theta.shape[1] > 2 * MOST_DENSE:
            break
        found = _newton(replace(objective, free=objective.free & used), theta, tick)
        found, theta = replace(found, start_value=start_value), found.theta
    return Minimum(theta, value, math.inf, start_value)


def _already_least(objective: LinearObjective, theta: Floats) -> Minimum | None:
    """Certify a least-squares fit from its gradient alone, and the Hessian of some rows.

    The whole Hessian H is at least theirs, and no prediction is off by more than sqrt(g' H^-1 g).
    """
    coordinates, sample = Coordinates(objective), objective.rows.spaced(MANY_ROWS // 20)
    hessian = quadratic_model(objective, coordinates, theta, [sample])[2]
    lengths = np.sqrt(hessian.diagonal())
    if not lengths.all() or np.linalg.eigvalsh(hessian / np.outer(lengths, lengths))[0] < FLAT_MINIMUM:
        return None
    value, gradient = objective.value_and_gradient(theta)
    slopes = coordinates.basis.T @ gradient[objective.free, 0]
    bound = math.sqrt(abs(slopes @ np.linalg.solve(hessian, slopes)))
    return Minimum(theta, value, bound, value) if bound <= FLAT_MINIMUM * objective.unit else None


@np.errstate(all="ignore")
def minimise(objective: LinearObjective, start: Floats, tick: Callable[[], None] = lambda: None) -> Minimum:
    """Directions that the data leave open stay as they are in `start`. `tick` is called for each step."""
    is_wide = objective.free.sum() * start.shape[1] > _NEW_COLUMNS
    if objective.loss.is_coupled and not objective.l1.any():
        start = start - start.mean(axis=1, keepdims=True)
    is_plain = (
        objective.loss.is_quadratic and not objective.l1.any() and objective.weights(slice(0, 1)) is None
    )
    is_tall = not is_wide and objective.rows.count >= MANY_ROWS
    if is_plain and is_tall and (found := _already_least(objective, start)):
        return found
    solve = _on_few_columns if is_wide and objective.l1.any() else _newton
    try:
        return solve(objective, start, tick)
    except (ArithmeticError, np.linalg.LinAlgError):
        if not start[objective.free].any():
            return Minimum(start, math.nan, math.inf, math.nan)
        return replace(minimise(objective, objective.origin(start), tick), start_value=math.inf)
