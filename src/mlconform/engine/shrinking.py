"""Reduces a failing case: fewer rows and columns, then rounder numbers."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from mlconform.engine.call import Call
from mlconform.vocabulary.case import Case, admits
from mlconform.vocabulary.inputs import remembering
from mlconform.vocabulary.operation import Inputs, Operation
from mlconform.vocabulary.shapes import sizes_of, taking

MOST_CALLS = 120


def shrink(first: Call, still_fails: Callable[[Case], Call | None], calls: int) -> Call:
    """Return the smallest failing call found within `calls` tries, at the same level."""
    best, operation = first, first.operation
    tried = {identity(first.case.inputs)}
    improved = True
    while improved and calls > 0:
        improved = False
        for inputs in map(remembering, _simpler(operation, best.case.inputs)):
            if identity(inputs) in tried or not admits(operation, inputs, best.case.level):
                continue
            tried.add(identity(inputs))
            calls -= 1
            if smaller := still_fails(replace(best.case, inputs=inputs)):
                best, improved = smaller, True
            if improved or calls <= 0:
                break
    return best


def identity(inputs: Inputs) -> tuple[object, ...]:
    return tuple((v.shape, v.tobytes()) if isinstance(v, np.ndarray) else repr(v) for v in inputs.values())


def _simpler(operation: Operation, inputs: Inputs) -> Iterator[Inputs]:
    sizes = sizes_of(operation.signature, inputs)
    lengths = {dimension: size for dimension, size in sizes.items() if dimension not in inputs}
    for dimension, size in lengths.items():
        if size > 1:
            yield _keeping(operation, inputs, dimension, np.arange(size) < size // 2)
            yield _keeping(operation, inputs, dimension, np.arange(size) >= size // 2)
    numbers = [name for name in inputs if operation.signature.inputs[name].element == "float"]
    for name in numbers:
        if isinstance(inputs[name], np.ndarray):
            yield from ({**inputs, name: np.round(inputs[name], digits) + 0.0} for digits in (0, 1, 3))
    for dimension, size in lengths.items():
        for chunk in sorted({max(size // 4, 1), max(size // 16, 1), 1}, reverse=True):
            for start in range(0, size if size > 1 else 0, chunk):
                yield _keeping(operation, inputs, dimension, np.arange(size) // chunk != start // chunk)
    for name in numbers:
        if np.size(inputs[name]) <= 24 and name not in operation.signature.hints:
            for digits in (0, 2):
                rounded = np.vectorize(lambda value, digits=digits: float(f"{value:.{digits}e}"))(
                    inputs[name]
                )
                yield {**inputs, name: rounded if rounded.ndim else float(rounded)}


def first_rows(operation: Operation, inputs: Inputs, count: int) -> Inputs:
    """Cut short the first dimension of the first array, which is what makes a case large."""
    name = next(name for name, value in inputs.items() if isinstance(value, np.ndarray))
    dimension = operation.signature.inputs[name].dimensions[0]
    return _keeping(operation, inputs, dimension, np.arange(len(inputs[name])) < count)


def _keeping(operation: Operation, inputs: Inputs, dimension: str, kept: np.ndarray) -> Inputs:
    return taking(operation.signature, inputs, dimension, np.flatnonzero(kept))
