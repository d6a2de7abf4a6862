"""Minimises a quadratic plus an L1 penalty, by finding the signs of the weights."""

import numpy as np

from mlconform.numerics.arrays import Floats

# Dependent columns make the Hessian singular. Raised by this much, it sends a step far along the flat
# direction, to where a weight reaches zero and leaves.
_LIFT = 1e-13
_STEPS_FOR_A_COLUMN = 20


def solve(hessian: Floats, pull: Floats, l1: float) -> Floats:
    """Minimise w . H w / 2 - pull . w + l1 |w|_1. The caller certifies the result."""
    lengths = np.sqrt(np.where(hessian.diagonal() > 0, hessian.diagonal(), 1))
    hessian, pull, prices = hessian / np.outer(lengths, lengths), pull / lengths, l1 / lengths
    weights, signs = np.zeros((2, len(pull)))
    settled = True
    for _ in range(_STEPS_FOR_A_COLUMN * (len(pull) + 1)):
        slopes = pull - hessian @ weights
        if settled:
            noise = _LIFT * (np.abs(pull) + np.abs(hessian) @ np.abs(weights))
            excess = np.where(signs == 0, np.abs(slopes) - prices - noise, 0)
            if not excess.max() > 0:
                break
            signs[excess.argmax()] = np.sign(slopes[excess.argmax()])
        # With the signs fixed the penalty is linear, so Newton's step is exact, up to the first zero.
        active = np.flatnonzero(signs)
        system = hessian[np.ix_(active, active)] + _LIFT * np.eye(len(active))
        step = np.linalg.solve(system, (slopes - prices * signs)[active])
        shrinks = step * signs[active] < 0
        room = np.where(shrinks, -weights[active] / np.where(shrinks, step, 1), np.inf)
        settled = not room.min(initial=np.inf) < 1
        weights[active] += min(1, room.min(initial=1)) * step
        if not settled:
            weights[active[room.argmin()]] = signs[active[room.argmin()]] = 0
    return weights / lengths
