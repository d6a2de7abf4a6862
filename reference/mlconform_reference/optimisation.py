"""Gradient descent."""

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._inputs import Record, matrix, positive, vector, whole


@np.errstate(over="ignore", invalid="ignore")
def gradient_descent(
    A: ArrayLike,
    c: ArrayLike,
    start: ArrayLike,
    step: float,
    steps: int,
    *,
    gradient_tolerance: float = 0.0,
) -> Record:
    """Descend on w.A.w / 2 - c.w until the gradient is small or the steps run out."""
    A = matrix("A", A)
    if A.shape != A.T.shape or (A != A.T).any():
        raise ValueError(
            f"A, of shape {A.shape}, must be symmetric: "
            "pass (A + A.T) / 2 if it is square"
        )
    c, path = vector("c", c, len(A)), [vector("start", start, len(A)).copy()]
    step, steps = positive("step", step), whole("steps", steps, least=0)
    tolerance = positive("gradient_tolerance", gradient_tolerance, or_zero=True)
    while True:
        gradient = A @ path[-1] - c
        if not np.isfinite(gradient).all():
            raise OverflowError(
                "the descent diverged: step is too long, or the function has no minimum"
            )
        converged = bool(np.hypot.reduce(np.abs(gradient)) <= tolerance)
        if converged or len(path) > steps:
            return {"weights": path[-1], "path": np.array(path), "converged": converged}
        path.append(path[-1] - step * gradient)
