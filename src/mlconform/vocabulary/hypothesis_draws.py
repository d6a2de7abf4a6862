"""Lets Hypothesis stand in for the seed of an input family, so that the family's inputs shrink."""

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from mlconform.vocabulary.draws import Draws, SeededDraws, Shape
from mlconform.vocabulary.operation import Family, Inputs, Operation
from mlconform.vocabulary.shapes import read_inputs

# Hypothesis has room for a few thousand choices in an example, so a larger array comes from one seed.
_MOST_ELEMENTS = 48
_DECIMALS = 9


class HypothesisDraws(Draws):
    def __init__(self, draw: st.DrawFn) -> None:
        self._draw = draw

    def integers(self, low: int, high: int, shape: Shape) -> NDArray[np.int64]:
        if _is_large(shape):
            return self._seeded().integers(low, high, shape)
        return self._array(st.integers(int(low), int(high)), shape, np.int64)

    def uniform(self, low: float, high: float, shape: Shape) -> NDArray[np.float64]:
        """Floats shrink to whole numbers and halves, and counts of billionths reach the tiny values."""
        if _is_large(shape):
            return self._seeded().uniform(low, high, shape)
        if self.integer(0, 2) == 2:
            return super().uniform(low, high, shape)
        numbers = self._array(st.floats(float(low), float(high)), shape, np.float64)
        # Adding zero turns -0.0 into 0.0.
        return np.clip(numbers.round(_DECIMALS), low, high) + 0.0

    def bell(self, shape: Shape) -> NDArray[np.float64]:
        return self._seeded().bell(shape) if _is_large(shape) else self.uniform(-3, 3, shape)

    def permutation(self, size: int) -> NDArray[np.int64]:
        if _is_large(size):
            return self._seeded().permutation(size)
        return np.array(self._draw(st.permutations(range(size))), dtype=np.int64)

    def _array(self, elements: st.SearchStrategy[Any], shape: Shape, dtype: type) -> NDArray[Any]:
        return np.array([self._draw(elements) for _ in range(_size(shape))], dtype=dtype).reshape(shape)

    def _seeded(self) -> SeededDraws:
        return SeededDraws(str(self._draw(st.integers(0, 2**32))))


def _size(shape: Shape) -> int:
    return math.prod(shape) if isinstance(shape, tuple) else shape


def _is_large(shape: Shape) -> bool:
    return _size(shape) > _MOST_ELEMENTS


@st.composite
def family_inputs(draw: st.DrawFn, operation: Operation, family: Family) -> Inputs:
    """Draw from one family. The inputs may still lie outside the operation's domain."""
    with np.errstate(all="ignore"):
        return read_inputs(operation.signature, family.draw(HypothesisDraws(draw)))
