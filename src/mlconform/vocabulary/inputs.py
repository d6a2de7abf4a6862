"""Reads the inputs that many operations have, and keeps a solved problem for as long as its inputs live."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.operation import Inputs

T = TypeVar("T")


def weights_of(inputs: Inputs, rows: int) -> Floats:
    return inputs["sample_weight"] if "sample_weight" in inputs else np.ones(rows)


def queries_of(inputs: Inputs) -> Floats:
    return inputs["queries"] if "queries" in inputs else inputs["X"]


class _Remembering(dict[str, Any]):
    __slots__ = ("solved",)
    solved: dict[Hashable, Any]


def remembering(inputs: Inputs, same_problem: Mapping[str, Any] | None = None) -> Inputs:
    """Return these inputs as ones that keep what `solve_once` works out. They must not change afterwards.

    They share that with `same_problem`, from which they may differ in their hints only.
    """
    kept = _Remembering(inputs)
    kept.solved = getattr(inputs if same_problem is None else same_problem, "solved", {})
    return kept


def solve_once(inputs: Inputs, key: Hashable, solve: Callable[[], T]) -> T:
    """Share a result among a case's domain, checks and diagnosis. `key` holds any hint or variant it uses."""
    solved = getattr(inputs, "solved", {})
    if key not in solved:
        solved[key] = solve()
    return solved[key]
