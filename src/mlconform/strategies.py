"""Hypothesis strategies that draw valid inputs for the spec's operations.

`inputs` serves any operation. The others are building blocks for one array each. Their numbers are
multiples of 1/1024, which float32 holds exactly, and they shrink to short arrays of whole numbers.
"""

import itertools
import math
from collections.abc import Collection
from functools import cache
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.typing import NDArray

from mlconform import UsageError
from mlconform.chapters import load
from mlconform.chapters.common import CORE_MARGIN
from mlconform.document.blocks import Level
from mlconform.document.spec import spec
from mlconform.spelling import suggestion
from mlconform.vocabulary.case import admits
from mlconform.vocabulary.draws import SeededDraws
from mlconform.vocabulary.hypothesis_draws import family_inputs
from mlconform.vocabulary.operation import Family, Inputs, Operation
from mlconform.vocabulary.shapes import read_inputs

__all__ = [
    "counts",
    "features",
    "inputs",
    "labels",
    "margins",
    "numbers",
    "probabilities",
    "row_weights",
    "scores",
    "sizes",
    "vectors",
]

Size = int | st.SearchStrategy[int]
Floats = st.SearchStrategy[NDArray[np.float64]]
Ints = st.SearchStrategy[NDArray[np.int64]]

_STEP = 1 / 1024
_SHORT = st.integers(1, 8)
_FEW = st.integers(1, 3)
# A family is tried on a few seeded draws. Larger arguments than this are slow to draw and hard to read.
_TRIES = 8
_MOST_NUMBERS = 200


def sizes(low: int = 1, high: int = 8) -> st.SearchStrategy[int]:
    """A length that is the same wherever one example uses it, so that arrays fit each other."""
    return st.shared(st.integers(low, high), key=object())


def numbers(low: float = -CORE_MARGIN, high: float = CORE_MARGIN) -> st.SearchStrategy[float]:
    """One number from `low` to `high`. Half are whole, if the range has any, so ties are common."""
    first, last = math.ceil(low / _STEP) * _STEP, math.floor(high / _STEP) * _STEP
    fine = st.floats(first, last).map(lambda number: round(number / _STEP) * _STEP)
    has_whole = math.ceil(low) <= high
    return st.integers(math.ceil(low), math.floor(high)).map(float) | fine if has_whole else fine


def vectors(size: Size = _SHORT, low: float = -CORE_MARGIN, high: float = CORE_MARGIN) -> Floats:
    """Numbers from `low` to `high`."""
    return _arrays(np.float64, numbers(low, high), size)


def scores(size: Size = _SHORT) -> Floats:
    """Scores of the core domain, up to 10 in size."""
    return vectors(size)


def margins(size: Size = _SHORT) -> Floats:
    """Margins of the core domain, up to 10 in size. The kinks at 0 and 1 come up often."""
    return _arrays(np.float64, st.sampled_from([0.0, 1.0]) | numbers(), size)


def probabilities(size: Size = _SHORT) -> Floats:
    """Probabilities strictly between 0 and 1. They need not sum to 1."""
    return _arrays(np.float64, st.sampled_from([0.5, 0.25, 0.75]) | numbers(_STEP, 1 - _STEP), size)


def row_weights(size: Size = _SHORT) -> Floats:
    """Positive row weights, from 1/2 to 4."""
    return vectors(size, 0.5, 4)


def features(rows: Size = _SHORT, columns: Size = _FEW, largest: float = 3) -> Floats:
    """A matrix with entries up to `largest` in size."""
    return _arrays(np.float64, numbers(-largest, largest), rows, columns)


def counts(size: Size = _SHORT, largest: int = 50) -> Ints:
    """Counts from 0 to `largest` that are not all zero."""
    return _arrays(np.int64, st.integers(0, largest), size).filter(np.any)


def labels(size: Size = _SHORT, classes: int = 2, *, all_present: bool = False) -> Ints:
    """Labels from 0 to `classes` - 1. With `all_present`, each class has a row."""
    drawn = _arrays(np.int64, st.integers(0, classes - 1), size)
    return drawn.filter(lambda y: len(set(y)) == classes) if all_present else drawn


def _arrays(dtype: type, elements: st.SearchStrategy[Any], *shape: Size) -> st.SearchStrategy[Any]:
    lengths = (size if isinstance(size, st.SearchStrategy) else st.just(size) for size in shape)
    return arrays(dtype, st.tuples(*lengths), elements=elements, fill=st.nothing())


def inputs(
    operation: str, *, optional: Collection[str] | bool = False, level: Level = "core"
) -> st.SearchStrategy[Inputs]:
    """Valid inputs of an operation, by name, so that `function(**inputs)` is a call of it.

    They hold the arguments, and a setting only if no call is valid without it. `optional` names further
    settings and hints that may come, or is True for all. The level "robust" adds inputs under stress.
    """
    if operation not in spec().signatures:
        raise UsageError(f"The spec has no operation {operation}.{suggestion(operation, spec().signatures)}")
    if level not in ("core", "robust"):
        raise UsageError(f"The level is core or robust, not {level}.")
    signature = spec().signatures[operation]
    offered = [*signature.settings, *signature.hints]
    if isinstance(optional, bool):
        optional = offered if optional else []
    wanted = [optional] if isinstance(optional, str) else optional
    for name in set(wanted).difference(offered):
        raise UsageError(f"{signature} has no setting or hint {name}.{suggestion(name, offered)}")
    return _inputs(load(operation), frozenset([*signature.arguments, *wanted]), level)


@cache
def _inputs(operation: Operation, wanted: frozenset[str], level: Level) -> st.SearchStrategy[Inputs]:
    others = [name for name in operation.signature.settings if name not in wanted]
    for count in range(len(others) + 1):
        for needed in itertools.combinations(others, count):
            if (strategy := _from_families(operation, wanted.union(needed), level)) is not None:
                return strategy
    raise UsageError(f"No family of {operation.name} draws small inputs.")


def _from_families(
    operation: Operation, names: frozenset[str], level: Level
) -> st.SearchStrategy[Inputs] | None:
    """Draw from the families whose inputs are small, and mostly stay valid with these names alone."""

    def kept(drawn: Inputs) -> Inputs:
        return {name: value for name, value in drawn.items() if name in names}

    @np.errstate(all="ignore")
    def is_valid(given: Inputs) -> bool:
        return admits(operation, read_inputs(operation.signature, given), level)

    families = [
        family_inputs(operation, family)
        for family in operation.families
        if family.level in ("core", level)
        # Only code that asks for `class_count` is meant for more than two classes.
        and (
            "class_count" in names
            or not any("class_count" in one for one in _small_samples(operation, family))
        )
        and 2 * sum(is_valid(kept(drawn)) for drawn in _small_samples(operation, family)) >= _TRIES
    ]
    return st.one_of(families).map(kept).filter(is_valid) if families else None


@cache
def _small_samples(operation: Operation, family: Family) -> list[Inputs]:
    """Return a few of the family's inputs, or none if one of them is large."""
    draws, samples = SeededDraws(family.id), []
    for _ in range(_TRIES):
        samples.append(read_inputs(operation.signature, family.draw(draws)))
        if sum(np.size(samples[-1][name]) for name in operation.signature.arguments) > _MOST_NUMBERS:
            return []
    return samples
