"""The inputs on which the two scalers are checked."""

import itertools
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlconform.chapters.common import MOST_COLUMNS, MOST_ROWS, OFFSETS, SCALES, features
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs, Operation, operation

standardize, min_max_scale = map(operation, ["standardize", "min_max_scale"])

CORE_SPREAD_RATIO = 100
CORE_SIZES = (1e-4, 1e4)


def constant_columns(X: Floats) -> NDArray[np.bool_]:
    return np.asarray((X[0] == X).all(axis=0))


def has_constant_column(inputs: Inputs) -> bool:
    return bool(constant_columns(inputs["X"]).any())


def has_range(inputs: Inputs) -> bool:
    return "ends" in inputs


@min_max_scale.preconditions
def _can_be_scaled(inputs: Inputs) -> bool:
    ends = inputs.get("ends", (0, 1))
    return len(inputs["X"]) >= 2 and len(ends) == 2 and ends[0] < ends[1]


standardize.preconditions(lambda inputs: len(inputs["X"]) >= 2)


def _is_ordinary(X: Floats, spread: Floats) -> bool:
    size = np.abs(X).max(axis=0)
    ordinary = (size <= CORE_SPREAD_RATIO * spread) & (spread >= CORE_SIZES[0])
    return bool((ordinary | constant_columns(X)).all() and size.max() <= CORE_SIZES[1])


min_max_scale.core_domain(lambda inputs: _is_ordinary(inputs["X"], np.ptp(inputs["X"], axis=0)))


@standardize.core_domain
def _is_well_scaled(inputs: Inputs) -> bool:
    X = inputs["X"]
    constant = constant_columns(X)
    # Only then is the mean of a constant column exact by every route.
    if constant.any() and (len(X).bit_count() > 1 or (X[0, constant] % 1).any()):
        return False
    return _is_ordinary(X, X.std(axis=0))


def _read_matrices(training: str, statistics: tuple[str, str], output: Any, inputs: Inputs) -> Any:
    """Read a bare matrix, the pair of both matrices, or a matrix followed by two statistics."""
    if not isinstance(output, list) or not output:
        return output
    depths = [_depth(part) for part in output]
    if depths == [2, 2]:
        return dict(zip((training, "transformed"), output))
    matrix, shown = (output[0], output[1:]) if depths == [2, 1, 1] else (output, [])
    is_queries = "queries" in inputs and len(matrix) == len(inputs["queries"])
    return {
        "transformed" if is_queries else training: matrix,
        **dict(zip(statistics, shown)),
    }


standardize.reader(partial(_read_matrices, "standardized", ("mean", "scale")))
min_max_scale.reader(partial(_read_matrices, "scaled", ("minimum", "maximum")))


def _depth(value: Any) -> int:
    return 1 + _depth(value[0]) if isinstance(value, list) and value else 0


def _with_queries(draw: Draws, X: Floats) -> Inputs:
    """Add new rows from a shifted and wider source, so that their own statistics would not do."""
    shape = (draw.choice([size for size in (1, 3, 5) if size != len(X)]), X.shape[1])
    spread = np.where(constant_columns(X), 1, np.ptp(X, axis=0))
    return {"X": X, "queries": X[0] + spread * (draw.choice([1, 1, 10]) * draw.bell(shape) + 1)}


def _table(draw: Draws) -> Floats:
    return features(draw, draw.integer(3, 16), draw.integer(1, 4))


def _add_families(scaler: Operation) -> None:
    scaler.convention("constant_column", applies=has_constant_column)

    @scaler.exhaustive
    def one_small_column() -> Iterator[Inputs]:
        for rows in (2, 3):
            for column in itertools.combinations_with_replacement([0, 1, 4], rows):
                yield {"X": np.reshape(column, (rows, 1)), "queries": [[7]]}

    @scaler.family(40)
    def ordinary(draw: Draws) -> Inputs:
        return _with_queries(draw, _table(draw))

    @scaler.family(16)
    def other_units(draw: Draws) -> Inputs:
        X = _table(draw)
        return _with_queries(draw, (X + draw.choice([0, 30])) * draw.choices([1e-3, 0.1, 1, 100], X.shape[1]))

    @scaler.family(12)
    def with_constant(draw: Draws) -> Inputs:
        X = features(draw, draw.choice([2, 4, 8]), draw.integer(1, 3))
        return _with_queries(draw, np.insert(X, draw.integer(0, X.shape[1]), draw.integer(-2, 5), axis=1))

    @scaler.family(6)
    def several_constants(draw: Draws) -> Inputs:
        X = features(draw, draw.choice([2, 4, 8]), draw.integer(2, 4))
        X[:, 0], X[:, -1] = draw.integers(-2, 5, 2)
        return _with_queries(draw, X)

    @scaler.family(4)
    def indicators(draw: Draws) -> Inputs:
        """A column of 0 and 1 is scaled like any other."""
        X = features(draw, draw.in_turn([40, 6]), 2)
        return _with_queries(draw, np.column_stack([X, draw.permutation(len(X)) < len(X) // 3]))

    @scaler.family(3)
    def wide(draw: Draws) -> Inputs:
        return _with_queries(draw, draw.bell((4, draw.integer(9, 20))))

    @scaler.family(2)
    def outlier(draw: Draws) -> Inputs:
        """Among n rows, one can lie up to the root of n deviations out."""
        X = draw.bell((draw.integer(200, 250), 1))
        X[draw.integer(0, 199)] = draw.in_turn([1000, -1000])
        return _with_queries(draw, X)

    @scaler.ladder("rows", top=MOST_ROWS)
    def tall(draw: Draws, size: int) -> Inputs:
        """The last row stands out, so that statistics which skip it show."""
        X = draw.bell((size, 1))
        X[-1] += 100
        return _with_queries(draw, X)

    @scaler.ladder("columns", top=MOST_COLUMNS)
    def widest(draw: Draws, size: int) -> Inputs:
        return _with_queries(draw, draw.bell((4, size)) + np.array([[0], [0], [0], [7]]))

    @scaler.stress(OFFSETS, 2)
    def offset(draw: Draws, size: float) -> Inputs:
        return _with_queries(draw, draw.bell((draw.integer(4, 10), 2)) + np.array([size, 0]))

    @scaler.stress(SCALES, 2)
    def scale(draw: Draws, size: float) -> Inputs:
        return _with_queries(draw, draw.bell((draw.integer(4, 10), 2)) * np.array([size, 1]))


_add_families(standardize)
_add_families(min_max_scale)


@standardize.family(12, "robust")
def inexact_constant(draw: Draws) -> Inputs:
    X = draw.bell((draw.choice([3, 6, 7, 10]), 2))
    X[:, 0] = draw.choice([0.1, 0.7, 1 / 3, 98.6])
    return _with_queries(draw, X)


@min_max_scale.family(6)
def one_sign(draw: Draws) -> Inputs:
    """A search for the extremes that starts from 0 never leaves it."""
    return _with_queries(draw, draw.in_turn([1, -1]) * (np.abs(_table(draw)) + 1))


@min_max_scale.family(24)
def other_range(draw: Draws) -> Inputs:
    X = _table(draw) if draw.integer(0, 3) else features(draw, 3, 6)
    if draw.integer(0, 3) == 0:
        X[:, 0] = 0.7
    ends = draw.in_turn([(-1, 1), (1, 2), (0, 255), (-5, -2), (0.1, 0.9), (-1, 0)])
    return {**_with_queries(draw, X), "ends": ends}
