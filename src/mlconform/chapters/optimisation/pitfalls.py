"""Plausible wrong implementations."""

from typing import Any

import numpy as np

from mlconform.chapters.optimisation.operations import gradient_descent
from mlconform.numerics.arrays import Floats
from mlconform_reference import optimisation as right

Record = dict[str, Any]


@gradient_descent.pitfall("update", "steps")
def uphill(A: Floats, c: Floats, start: Floats, step: float, steps: int) -> Record:
    """The gradient is added, so each step climbs.

    The gradient points to where the function rises fastest. Subtract it.
    """
    return right.gradient_descent(-A, -c, start, step, steps)


@gradient_descent.pitfall("update", "steps")
def doubled_gradient(A: Floats, c: Floats, start: Floats, step: float, steps: int) -> Record:
    """The gradient is twice too large.

    The half in front of the square cancels the 2 from its derivative.
    """
    return right.gradient_descent(A, c, start, 2 * step, steps)


@gradient_descent.pitfall("update", "steps")
def one_coordinate_at_a_time(A: Floats, c: Floats, start: Floats, step: float, steps: int) -> Floats:
    """Each coordinate is updated in place, so the later ones see a gradient at a point that has moved.

    That is another method. Compute the whole gradient first.
    """
    w = start.copy()
    for _ in range(steps):
        for j in range(len(w)):
            w[j] -= step * (A[j] @ w - c[j])
    return w


@gradient_descent.pitfall("steps", "update")
def one_step_short(A: Floats, c: Floats, start: Floats, step: float, steps: int) -> Record:
    """One update too few is made.

    The start is not a step: a path of $t$ updates has $t + 1$ points.
    """
    return right.gradient_descent(A, c, start, step, max(steps - 1, 0))


@gradient_descent.pitfall("steps", "update")
def one_step_over(A: Floats, c: Floats, start: Floats, step: float, steps: int) -> Record:
    """One update too many is made.

    A loop from 0 up to and including `steps` runs once too often.
    """
    return right.gradient_descent(A, c, start, step, steps + 1)


@gradient_descent.pitfall("scales", "steps")
def built_in_tolerance(A: Floats, c: Floats, start: Floats, step: float, steps: int) -> Record:
    """The descent stops at a tolerance of its own.

    In small units every gradient is short. Take `gradient_tolerance`, or turn yours off with `--param`.
    """
    return right.gradient_descent(A, c, start, step, steps, gradient_tolerance=1e-6)


@gradient_descent.pitfall("divergence")
def best_point_kept(A: Floats, c: Floats, start: Floats, step: float, steps: int) -> Floats:
    """The best point so far is returned, not the last one.

    That hides a step that is too long.
    """
    path = right.gradient_descent(A, c, start, step, steps)["path"]
    return path[np.argmin(((path @ A / 2 - c) * path).sum(axis=1))]


@gradient_descent.pitfall("path")
def aliased_path(A: Floats, c: Floats, start: Floats, step: float, steps: int) -> Record:
    """Every entry of the path is the last point.

    An update in place also changes the array that was stored. Store a copy.
    """
    w = start.copy()
    path = [w]
    for _ in range(steps):
        w -= step * (A @ w - c)
        path.append(w)
    return {"weights": w, "path": path}


@gradient_descent.pitfall("tolerance", "converged")
def tolerance_on_the_move(
    A: Floats, c: Floats, start: Floats, step: float, steps: int, gradient_tolerance: float
) -> Record:
    """The tolerance is compared with the length of the move, not of the gradient.

    A tiny step size then looks like convergence.
    """
    return right.gradient_descent(A, c, start, step, steps, gradient_tolerance=gradient_tolerance / step)


@gradient_descent.pitfall("converged")
def finished_means_converged(
    A: Floats, c: Floats, start: Floats, step: float, steps: int, gradient_tolerance: float
) -> Record:
    """Convergence is reported whenever the loop ends.

    Running out of steps is not convergence.
    """
    run = right.gradient_descent(A, c, start, step, steps, gradient_tolerance=gradient_tolerance)
    return {**run, "converged": True}
