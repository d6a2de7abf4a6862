"""The hinge and the tube have corners. Their optimum is the limit of those with ever less rounded ones."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.oracles.linear.losses import Tube
from mlconform.oracles.linear.newton import MANY_ROWS, Minimum, minimise
from mlconform.oracles.linear.problem import LinearObjective, scores_of
from mlconform.oracles.materiality import MATERIAL, TIGHT_SCORE

SHARP = 1e-100
_NARROWING = 5
_MOST_WIDTHS = 14
# Costs that balance to this share of their total leave the objective flat, as far as any solver can tell.
_BALANCED = 1e-9


def nearest_shift(slope: Callable[[float], float], wanted: float, total: float, doubt: float) -> float:
    """Return how far an optimal intercept can go towards `wanted` and stay optimal.

    `slope(shift)` is that of the summed losses, and `total` the sum of the costs.
    """

    def is_flat(shift: float) -> bool:
        return slope(shift) * np.sign(wanted) <= _BALANCED * total

    low, high = math.copysign(doubt, wanted), wanted
    if not abs(wanted) > doubt or not is_flat(low):
        return 0.0
    for _ in range(30):
        if is_flat(high):
            return high
        middle = (low + high) / 2
        low, high = (middle, high) if is_flat(middle) else (low, middle)
    return low


def _along_the_path(objective: LinearObjective, start: Floats, tick: Callable[[], None]) -> Minimum:
    """The optimum is piecewise linear in the width, so two widths predict the next, and the limit."""
    loss, sample = objective.loss, objective.rows[objective.rows.spaced()]
    assert isinstance(loss, Tube)
    start_value = objective.value(start)
    # Among many rows, even a narrow corner holds enough of them to steer by.
    width, before = objective.unit / _NARROWING ** (3 if objective.rows.count >= MANY_ROWS else 1), None
    theta = start if start_value <= objective.value(objective.origin(start)) else objective.origin(start)
    best, doubt = start, math.inf
    for _ in range(_MOST_WIDTHS):
        found = minimise(replace(objective, loss=replace(loss, width=width)), theta, tick)
        if not math.isfinite(found.doubt):
            break
        theta = found.theta
        if before is not None:
            trend = theta - before
            best, doubt = theta + trend / (_NARROWING - 1), objective.largest_move(trend) + found.doubt
            spread = max(float(np.ptp(scores_of(sample, theta))), TIGHT_SCORE * objective.unit)
            if max(doubt, width / 10) <= MATERIAL * spread / 50:
                break
            theta = theta + trend / _NARROWING
        before, width = found.theta, width / _NARROWING
    return Minimum(best, objective.value(best), doubt, start_value)


@np.errstate(all="ignore")
def minimise_machine(objective: LinearObjective, start: Floats, tick: Callable[[], None]) -> Minimum:
    """Where a range of intercepts is optimal, return the one that is nearest to the start's."""
    assert isinstance(objective.loss, Tube)
    has_corners = objective.loss.width == SHARP
    found = _along_the_path(objective, start, tick) if has_corners else minimise(objective, start, tick)
    if not objective.free[0] or objective.l2[0] or objective.l1[0]:
        return found

    def slope(shift: float) -> float:
        return sum(
            objective.weighted(some, objective.loss.slopes(z + shift, objective.targets(some))).sum()
            for some, z in objective.scores(found.theta)
        )

    apart = scores_of(objective.rows[objective.rows.spaced()], start - found.theta)
    theta = found.theta.copy()
    theta[0] += nearest_shift(
        slope, float(apart.mean()), objective.total, 2 * found.doubt + 1e-9 * objective.unit
    )
    return replace(found, theta=theta)
