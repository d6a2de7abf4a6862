"""The inputs on which the perceptron is checked. All are separable, or a right one would never stop."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlconform.chapters.common import MOST_COLUMNS, MOST_ROWS, linear_record, with_ones_column
from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.perceptron import mistake_bound
from mlconform.vocabulary.draws import Draws, combine
from mlconform.vocabulary.operation import Inputs, operation

perceptron = operation("perceptron")

CORE_BOUND = 200
# The bound of the families, whose passes it sets. It admits the logic gates, whose bound is 51.
EASY_BOUND = 64
# A solver may count single rows as its steps, and a pass over more rows than this meets many mistakes.
_ROWS_IN_A_STEP = 16
_BITS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])


def enough_steps(rows: int, bound: float) -> float:
    return min(rows, _ROWS_IN_A_STEP) * bound


def _signed(inputs: Inputs, coding: str) -> Inputs:
    return {**inputs, "y": 2 * inputs["y"] - 1} if coding == "signs" else inputs


perceptron.preconditions(lambda inputs: set(inputs["y"].tolist()) == {0, 1})
perceptron.core_domain(lambda inputs: mistake_bound(inputs) <= CORE_BOUND)
perceptron.convention("intercept", encode=with_ones_column)
perceptron.convention("label_coding", encode=_signed)


@perceptron.reader
def _read_fit(output: Any, inputs: Inputs) -> Any:
    record = linear_record(output, inputs["X"].shape[1])
    if isinstance(record, dict) and isinstance(record.get("labels"), list):
        return {**record, "labels": [0 if label in (-1, [-1]) else label for label in record["labels"]]}
    return record


def _problem(X: Floats, y: Ints, others: Floats) -> Inputs:
    """The queries begin with the rows, so that labels alone show whether they are separated."""
    steps = int(enough_steps(max(len(y), 8), EASY_BOUND))
    pace = {"step_size": 1, "steps": steps, "max_iterations": steps}
    return {"X": X, "y": y, "queries": np.vstack([X, others]), **pace}


def _separable(draw: Draws, rows: int, columns: int) -> Inputs:
    """Keep rows whose distance from a drawn boundary proves the bound."""
    w = draw.signs(columns) * draw.integers(1, 4, columns) / 4
    b = draw.choice([-1, -0.5, 0.5, 1])
    X = draw.integers(-16, 16, (8 * rows, columns)) / 8
    scores, squared_radius = combine(X, w) + b, 1 + (X * X).sum(axis=1).max()
    clear = scores**2 * EASY_BOUND > 1.01 * squared_radius * (math.fsum(w * w) + b * b)
    # The nearest rows of each class are the ones that take several passes.
    by_nearness = np.lexsort([np.abs(scores), ~clear])
    sides = [by_nearness[side[by_nearness]][: rows // 2] for side in (scores > 0, scores <= 0)]
    kept = np.sort(np.concatenate(sides))
    kept = kept[clear[kept]] if clear.any() else kept
    return _problem(X[kept], (scores[kept] > 0).astype(np.int64), X[-8:])


def _reordered(inputs: Inputs, order: Ints) -> Inputs:
    return _problem(inputs["X"][order], inputs["y"][order], inputs["queries"][len(order) :])


@perceptron.exhaustive
def gates() -> Iterator[Inputs]:
    """AND, OR, NAND and NOR, each in four orders. Whole numbers leave rows exactly on the boundary."""
    for y, shift in itertools.product([[0, 0, 0, 1], [0, 1, 1, 1], [1, 1, 1, 0], [1, 0, 0, 0]], range(4)):
        yield _reordered(_problem(_BITS, np.array(y), _BITS / 2), np.roll(np.arange(4), shift))


@perceptron.exhaustive
def beside_the_origin() -> Iterator[Inputs]:
    """Both classes lie on one side of the origin, so only an intercept separates them."""
    for side, y in itertools.product([1, -1], [[0, 1], [1, 0]]):
        X = side * np.array([[0.5], [2]])
        yield _problem(X, np.array(y), -X)


@perceptron.family(16)
def ordinary(draw: Draws) -> Inputs:
    inputs = _separable(draw, draw.integer(4, 12), draw.integer(1, 3))
    return {**inputs, "step_size": draw.in_turn([1, 0.5, 2])}


@perceptron.family(6)
def sorted_rows(draw: Draws) -> Inputs:
    """One class comes first, or the rows come in the order of a column."""
    inputs = _separable(draw, draw.integer(6, 12), 2)
    key = [inputs["y"], -inputs["y"], inputs["X"][:, 0]][draw.in_turn([0, 1, 2])]
    return _reordered(inputs, np.argsort(key, kind="stable"))


@perceptron.family(4)
def lone_row(draw: Draws) -> Inputs:
    """One class has a single row, which comes first or last among many equal ones."""
    inputs, label = _separable(draw, 6, 2), draw.integer(0, 1)
    others = np.tile(np.flatnonzero(inputs["y"] != label), 2)
    order = np.append(others, np.flatnonzero(inputs["y"] == label)[:1])[:: draw.in_turn([1, -1])]
    return _problem(inputs["X"][order], inputs["y"][order], inputs["X"] / 2)


@perceptron.family(3)
def wide(draw: Draws) -> Inputs:
    """Any labels are separable here."""
    X = draw.integers(-4, 4, (draw.integer(3, 6), draw.integer(9, 20))) / 4
    return _problem(X, draw.permutation(len(X)) % 2, X / 2 - X[::-1])


@perceptron.ladder("rows", top=MOST_ROWS)
def tall(draw: Draws, size: int) -> Inputs:
    """The last two rows are the only ones that a boundary near the origin gets wrong."""
    y = np.arange(size) % 2
    X = np.column_stack([(2 * y - 1) * draw.uniform(1.5, 2, size), draw.uniform(-1, 1, size)])
    X[-2:, 0] = np.where(y[-2:], 1.25, 0.25)
    return _problem(X, y, X[:4] / 2)


@perceptron.ladder("columns", top=MOST_COLUMNS)
def many_columns(draw: Draws, size: int) -> Inputs:
    """Each row has a twin of the other class, from which it differs in the last column only."""
    X = np.repeat(draw.integers(-2, 2, (3, size)) / (2 * math.isqrt(size)), 2, axis=0)
    y = np.arange(6) % 2
    X[:, -1] = 2 * y - 1
    return _problem(X, y, X / 2)


@perceptron.family(4, "robust")
def own_pace(draw: Draws) -> Inputs:
    """These meet the solver as its users do, with its own step size and count."""
    inputs = _separable(draw, 8, 2)
    return {name: inputs[name] for name in ("X", "y", "queries")}


@perceptron.stress([4, 8], 2)
def offset(draw: Draws, size: float) -> Inputs:
    """Far from the origin, the margin is thin beside the rows' length, and many passes are needed."""
    X, y = size + np.array([[-2.0], [-1], [1], [2]]), np.array([0, 0, 1, 1]) ^ draw.integer(0, 1)
    order = draw.permutation(4)
    steps = int(4 * (1 + (size + 2) ** 2) * (1 + size**2)) + 1
    return {"X": X[order], "y": y[order], "step_size": 1, "steps": steps, "max_iterations": steps}
