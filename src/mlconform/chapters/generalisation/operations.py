"""The inputs on which standardising, splitting and selection are checked."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlconform.chapters.common import OFFSETS, SCALES, features, large_size
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs, operation

standardize, split, generalization_gap, select_hyperparameter = map(
    operation, ["standardize", "split", "generalization_gap", "select_hyperparameter"]
)

CORE_SPREAD_RATIO = 100
CORE_SIZES = (1e-4, 1e4)
PARTS = ("train", "validation", "test")
LARGEST_SEED = 2**31 - 1
LONG = (33, 257, 1025)


def constant_columns(X: Floats) -> NDArray[np.bool_]:
    return np.asarray((X[0] == X).all(axis=0))


def has_constant_column(inputs: Inputs) -> bool:
    return bool(constant_columns(inputs["X"]).any())


standardize.preconditions(lambda inputs: len(inputs["X"]) >= 2)
standardize.convention("constant_column", applies=has_constant_column)


@standardize.core_domain
def _is_well_scaled(inputs: Inputs) -> bool:
    X = inputs["X"]
    constant = constant_columns(X)
    # Only then is the mean of a constant column exact by every route.
    if constant.any() and (len(X).bit_count() > 1 or (X[0, constant] % 1).any()):
        return False
    size, spread = np.abs(X).max(axis=0), X.std(axis=0)
    ordinary = (size <= CORE_SPREAD_RATIO * spread) & (spread >= CORE_SIZES[0])
    return bool((ordinary | constant).all() and size.max() <= CORE_SIZES[1])


@standardize.reader
def _read_standardized(output: Any, inputs: Inputs) -> Any:
    """Read a bare matrix, the pair of both matrices, or a matrix followed by the mean and the scale."""
    if not isinstance(output, list) or not output:
        return output
    depths = [_depth(part) for part in output]
    if depths == [2, 2]:
        return dict(zip(("standardized", "transformed"), output))
    matrix, statistics = (output[0], output[1:]) if depths == [2, 1, 1] else (output, [])
    is_queries = "queries" in inputs and len(matrix) == len(inputs["queries"])
    return {
        "transformed" if is_queries else "standardized": matrix,
        **dict(zip(("mean", "scale"), statistics)),
    }


def _depth(value: Any) -> int:
    return 1 + _depth(value[0]) if isinstance(value, list) and value else 0


def _with_queries(draw: Draws, X: Floats) -> Inputs:
    """Add new rows from a shifted and wider source, so that their own statistics would not do."""
    shape = (draw.choice([size for size in (1, 3, 5) if size != len(X)]), X.shape[1])
    spread = np.where(constant_columns(X), 1, np.ptp(X, axis=0))
    return {"X": X, "queries": X[0] + spread * (draw.choice([1, 1, 10]) * draw.bell(shape) + 1)}


def _table(draw: Draws) -> Floats:
    return features(draw, draw.integer(3, 16), draw.integer(1, 4))


@standardize.exhaustive
def one_small_column() -> Iterator[Inputs]:
    for rows in (2, 3):
        for column in itertools.combinations_with_replacement([0, 1, 4], rows):
            yield {"X": np.reshape(column, (rows, 1)), "queries": [[7]]}


@standardize.family(40)
def ordinary(draw: Draws) -> Inputs:
    return _with_queries(draw, _table(draw))


@standardize.family(16)
def other_units(draw: Draws) -> Inputs:
    X = _table(draw)
    return _with_queries(draw, (X + draw.choice([0, 30])) * draw.choices([1e-3, 0.1, 1, 100], X.shape[1]))


@standardize.family(12)
def with_constant(draw: Draws) -> Inputs:
    X = features(draw, draw.choice([2, 4, 8]), draw.integer(1, 3))
    return _with_queries(draw, np.insert(X, draw.integer(0, X.shape[1]), draw.integer(-2, 5), axis=1))


@standardize.family(6)
def several_constants(draw: Draws) -> Inputs:
    X = features(draw, draw.choice([2, 4, 8]), draw.integer(2, 4))
    X[:, 0], X[:, -1] = draw.integers(-2, 5, 2)
    return _with_queries(draw, X)


@standardize.family(4)
def indicators(draw: Draws) -> Inputs:
    """A column of 0 and 1 is standardised like any other."""
    X = features(draw, draw.in_turn([40, 6]), 2)
    return _with_queries(draw, np.column_stack([X, draw.permutation(len(X)) < len(X) // 3]))


@standardize.family(3)
def wide(draw: Draws) -> Inputs:
    return _with_queries(draw, draw.bell((4, draw.choice([17, 33, 70]))))


@standardize.family(6)
def tall(draw: Draws) -> Inputs:
    X = features(draw, large_size(draw), 1)
    X[-1] += draw.choice([0, 100])
    return _with_queries(draw, X)


@standardize.family(12, "robust")
def inexact_constant(draw: Draws) -> Inputs:
    X = draw.bell((draw.choice([3, 6, 7, 10]), 2))
    X[:, 0] = draw.choice([0.1, 0.7, 1 / 3, 98.6])
    return _with_queries(draw, X)


@standardize.stress(OFFSETS, 2)
def offset(draw: Draws, size: float) -> Inputs:
    return _with_queries(draw, draw.bell((draw.integer(4, 10), 2)) + np.array([size, 0]))


@standardize.stress(SCALES, 2)
def scale(draw: Draws, size: float) -> Inputs:
    return _with_queries(draw, draw.bell((draw.integer(4, 10), 2)) * np.array([size, 1]))


def due_sizes(inputs: Inputs) -> Floats:
    held_out = [inputs["validation_share"], inputs["test_share"]]
    return np.array([1 - sum(held_out), *held_out]) * len(inputs["rows"])


@split.preconditions
def _can_be_split(inputs: Inputs) -> bool:
    rows = inputs["rows"]
    distinct = rows.min() >= 0 and len(np.unique(rows)) == len(rows)
    return bool(distinct and due_sizes(inputs).min() >= 1 and 0 <= inputs.get("seed", 0) <= LARGEST_SEED)


split.is_random = True
split.convention("small_part", applies=lambda inputs: due_sizes(inputs).min() <= 2, lenient=True)
split.reader(lambda out, _: dict(zip(PARTS, out)) if isinstance(out, list) and len(out) == 3 else out)


def _deal(draw: Draws, rows: Any) -> Inputs:
    shares = [0.1, 0.15, 0.2, 0.25, 0.3, 1 / 3, draw.number(0.05, 0.45)]
    return {
        "rows": rows,
        "validation_share": draw.choice(shares),
        "test_share": draw.choice([*shares, 0.5]),
        "seed": draw.choice([0, 1, 42, draw.integer(0, LARGEST_SEED)]),
    }


@split.family(40)
def all_rows(draw: Draws) -> Inputs:
    return _deal(draw, np.arange(draw.integer(8, 100)))


@split.family(12)
def some_rows(draw: Draws) -> Inputs:
    return _deal(draw, draw.permutation(100)[: draw.integer(12, 40)])


@split.family(8)
def many_rows(draw: Draws) -> Inputs:
    return _deal(draw, np.arange(draw.choice([257, 1025, 1025, 3000]) + draw.integer(0, 40)))


@split.exhaustive
def seed_zero() -> Iterator[Inputs]:
    yield {"rows": np.arange(20), "validation_share": 0.25, "test_share": 0.25, "seed": 0}


@split.exhaustive
def many_seeds() -> Iterator[Inputs]:
    """Yield the problems that are dealt again and again. Quarters leave nothing to round."""
    for rows in (4, 12):
        yield {"rows": np.arange(rows), "validation_share": 0.25, "test_share": 0.25, "seed": 1}


generalization_gap.core_domain(lambda inputs: max(np.abs(v).max() for v in inputs.values()) <= CORE_SIZES[1])


@generalization_gap.exhaustive
def mistakes() -> Iterator[Inputs]:
    for train, test in itertools.product([[0], [1], [0, 1], [0, 0, 1]], repeat=2):
        yield {"train_losses": train, "test_losses": test}


def _losses(draw: Draws, train: int, test: int) -> Inputs:
    if draw.integer(0, 2) == 0:
        return {"train_losses": draw.integers(0, 1, train), "test_losses": draw.integers(0, 1, test)}
    unit = draw.choice([1e-3, 1, 1, 1e3])
    return {"train_losses": unit * draw.bell(train) ** 2, "test_losses": unit * draw.bell(test) ** 2}


@generalization_gap.family(40)
def few_losses(draw: Draws) -> Inputs:
    return _losses(draw, draw.integer(1, 12), draw.integer(1, 12))


@generalization_gap.family(8)
def many_losses(draw: Draws) -> Inputs:
    return _losses(draw, large_size(draw), large_size(draw))


select_hyperparameter.reader(lambda output, _: output if isinstance(output, dict) else {"index": output})


def _candidates(draw: Draws, validation_errors: Any) -> Inputs:
    count = len(validation_errors)
    return {
        "validation_errors": validation_errors,
        "train_errors": draw.uniform(0, 0.5, count),
        "test_errors": draw.uniform(0, 1, count),
    }


@select_hyperparameter.exhaustive
def few_candidates() -> Iterator[Inputs]:
    for count in (1, 2, 3):
        for errors in itertools.product([0, 0.5], repeat=count):
            ramp = np.arange(1, count + 1) / 10
            yield {"validation_errors": errors, "train_errors": ramp[::-1] / 2, "test_errors": ramp}


@select_hyperparameter.family(30)
def distinct(draw: Draws) -> Inputs:
    return _candidates(draw, draw.uniform(0.01, 1, draw.integer(2, 8)) * draw.choice([1, 1, 1e4]))


@select_hyperparameter.family(6)
def long_and_rugged(draw: Draws) -> Inputs:
    """The best candidate comes after long runs without any improvement."""
    return _candidates(draw, draw.uniform(0.01, 1, large_size(draw)))


@select_hyperparameter.family(8)
def close(draw: Draws) -> Inputs:
    return _candidates(draw, 0.25 + draw.choice([1e-4, 1e-7, 1e-10]) * draw.permutation(5))


@select_hyperparameter.family(8)
def tied(draw: Draws) -> Inputs:
    return _candidates(draw, draw.integers(1, 3, draw.integer(3, 8)) / 10)


@select_hyperparameter.exhaustive
def best_near_the_end() -> Iterator[Inputs]:
    for count in LONG:
        errors = np.abs(np.arange(count + 3) - count) / count + 0.1
        yield {"validation_errors": errors, "train_errors": errors[::-1] / 2, "test_errors": errors[::-1]}
