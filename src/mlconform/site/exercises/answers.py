"""The values against which the page holds a number or a formula that a reader types."""

import math
import random
from collections.abc import Callable
from typing import Any

from mlconform.document.examples import evaluate
from mlconform.document.exercises import ExerciseBlock
from mlconform.text import plain

_POINTS = 12
# All that a reader can type, so all that the last side of a claim may use.
_FUNCTIONS = {
    one.__name__: one for one in (math.exp, math.log, math.log2, math.sqrt, math.tanh, abs, max, min)
}
_DRAWS: dict[str, Callable[[random.Random], float]] = {
    "real": lambda source: source.uniform(-3, 3),
    "positive": lambda source: source.uniform(0.1, 4),
    "nonnegative": lambda source: source.uniform(0, 4),
    "unit": lambda source: source.uniform(0.02, 0.98),
    "bit": lambda source: source.randint(0, 1),
    "sign": lambda source: source.choice([-1, 1]),
    "count": lambda source: source.randint(1, 9),
}


def typed_answer(exercise: ExerciseBlock) -> str:
    """Return something that a reader could type to be right."""
    if exercise.let:
        return exercise.answer.rpartition(" == ")[2]
    value = _number(exercise)
    return str(value) if isinstance(value, int) else f"{value:.3g}"


def expected(exercise: ExerciseBlock) -> dict[str, Any]:
    """A whole number must be exact, any other right to three digits, and a formula right at each point."""
    if not exercise.let:
        value = _number(exercise)
        last_digit = 10.0 ** (math.floor(math.log10(abs(value))) - 2) if isinstance(value, float) else 0
        return {"points": [{}], "values": [value], "within": last_digit}
    source = random.Random(0)
    points = [{name: _DRAWS[kind](source) for name, kind in exercise.let.items()} for _ in range(_POINTS)]
    values = [eval(typed_answer(exercise), {"__builtins__": {}, **_FUNCTIONS}, point) for point in points]
    return {"points": points, "values": values, "within": 0}


def _number(exercise: ExerciseBlock) -> float:
    value = plain(evaluate(exercise.answer))
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        raise ValueError(f"the answer of {exercise.name} must be one finite number, and is {value!r}")
    return round(value) if math.isclose(value, round(value), abs_tol=1e-12) else value
