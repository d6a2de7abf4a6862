"""The inputs on which gradient descent is checked."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlconform.chapters.common import SCALES
from mlconform.numerics.arrays import Floats
from mlconform.oracles.descent import amplification
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs, operation

gradient_descent = operation("gradient_descent")

CORE_SIZE = 1e4
CORE_GROWTH = 1e6


@gradient_descent.preconditions
def _is_valid(inputs: Inputs) -> bool:
    A = inputs["A"]
    return (A == A.T).all() and inputs["step"] > 0 and min(inputs["steps"], inputs["gradient_tolerance"]) >= 0


@gradient_descent.core_domain
def _is_ordinary(inputs: Inputs) -> bool:
    moderate = all(np.abs(value).max() <= CORE_SIZE for value in inputs.values())
    return moderate and amplification(inputs) <= CORE_GROWTH ** (1 / max(inputs["steps"], 1))


@gradient_descent.reader
def _read(output: Any, inputs: Inputs) -> Any:
    if not isinstance(output, list | float | int):
        return output
    if isinstance(output, list) and output and isinstance(output[0], list):
        is_column = len(output[0]) == 1 and len(output) == len(inputs["c"])
        return {"weights" if is_column else "path": output}
    return {"weights": output}


def _bowl(draw: Draws, size: int) -> Floats:
    """Return a Gram matrix. Its entries come from integers, so it is exactly symmetric."""
    rows = draw.integers(-3, 3, (size + 1, size))
    return (rows.T @ rows + np.eye(size)) / 10


def _problem(draw: Draws, A: Floats, steps: int, reach: float | None = None) -> Inputs:
    """`reach` is the step times a bound on the curvature, so below 2 a bowl converges."""
    bound = float(np.abs(np.rint(A * 10)).sum(axis=1).max()) / 10 or 1.0
    step = (reach or draw.number(0.05, 1.9)) / bound
    c, start = draw.uniform(-3, 3, (2, len(A)))
    return {"A": A, "c": c, "start": start, "step": step, "steps": steps}


def _small(draw: Draws, steps: int, reach: float | None = None) -> Inputs:
    return _problem(draw, _bowl(draw, draw.integer(1, 4)), steps, reach)


@gradient_descent.exhaustive
def landmarks() -> Iterator[Inputs]:
    for steps, step in itertools.product(range(4), [0.25, 0.5, 1, 1.5]):
        yield {"A": [[2]], "c": [0], "start": [1], "step": step, "steps": steps}
    for A, steps in itertools.product([[[2, 1], [1, 2]], [[1, 1], [1, 1]], [[0, 0], [0, 0]]], [1, 2]):
        yield {"A": A, "c": [1, 1], "start": [0, 0], "step": 0.25, "steps": steps}
        yield {"A": A, "c": np.sum(A, axis=1), "start": [1, 1], "step": 0.25, "steps": steps}


@gradient_descent.family(16)
def one_step(draw: Draws) -> Inputs:
    return _small(draw, 1)


@gradient_descent.family(36)
def few_steps(draw: Draws) -> Inputs:
    return _small(draw, draw.integer(0, 12))


@gradient_descent.family(8)
def until_settled(draw: Draws) -> Inputs:
    return _small(draw, draw.integer(33, 150))


@gradient_descent.ladder("steps", top=16_384)
def long_and_slow(draw: Draws, size: int) -> Inputs:
    """The step is so short that the last update still shows."""
    return _problem(draw, _bowl(draw, 2), size, min(draw.number(1, 3) / size, 1))


@gradient_descent.family(12)
def step_too_long(draw: Draws) -> Inputs:
    return _small(draw, draw.integer(2, 10), draw.number(2.5, 5))


@gradient_descent.family(10)
def saddle(draw: Draws) -> Inputs:
    entries = draw.integers(-9, 9, (draw.integer(2, 3),) * 2)
    return _problem(draw, (entries + entries.T) / 10, draw.integer(2, 10))


@gradient_descent.family(12)
def other_units(draw: Draws) -> Inputs:
    return _rescaled(_small(draw, draw.integer(1, 8)), *draw.choices([1e-3, 1, 1e3], 2))


@gradient_descent.family(30)
def with_tolerance(draw: Draws) -> Inputs:
    inputs = _small(draw, draw.choice([3, 20, 60]), draw.number(0.5, 1.5))
    return {**inputs, "gradient_tolerance": draw.magnitudes(-3, 1, 1)[0]}


@gradient_descent.ladder("weights", top=256)
def chain_of_weights(draw: Draws, size: int) -> Inputs:
    return _problem(draw, 2 * np.eye(size) - np.eye(size, k=1) - np.eye(size, k=-1), 2)


def _rescaled(inputs: Inputs, weights: float, curvature: float) -> Inputs:
    """Return the same descent in other units."""
    A, c, start = inputs["A"] * curvature, inputs["c"] * curvature * weights, inputs["start"] * weights
    return {**inputs, "A": A, "c": c, "start": start, "step": inputs["step"] / curvature}


@gradient_descent.stress(SCALES, 1)
def weight_scale(draw: Draws, size: float) -> Inputs:
    return _rescaled(_small(draw, draw.integer(3, 10)), size, 1)


@gradient_descent.stress(SCALES, 1)
def objective_scale(draw: Draws, size: float) -> Inputs:
    return _rescaled(_small(draw, draw.integer(3, 10)), 1, size)
