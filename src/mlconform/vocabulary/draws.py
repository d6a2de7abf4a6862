"""The source of draws behind every input family.

Everything derives from integers through exact arithmetic, so a seed gives the same bits on every
machine, and Hypothesis can stand in for the seed by supplying the integers.
"""

import math
import zlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Shape = int | tuple[int, ...]
T = TypeVar("T")

_GRID = 10**9


class Draws(ABC):
    @abstractmethod
    def integers(self, low: int, high: int, shape: Shape) -> NDArray[np.int64]:
        """Draw from low to high, both included."""

    def integer(self, low: int, high: int) -> int:
        return int(self.integers(low, high, 1)[0])

    def choice(self, options: Sequence[T]) -> T:
        return options[self.integer(0, len(options) - 1)]

    def in_turn(self, options: Sequence[T]) -> T:
        """Like `choice`, but a seeded family goes through the options in order, so that it misses none."""
        return self.choice(options)

    def choices(self, options: Sequence[Any] | NDArray[Any], shape: Shape) -> NDArray[Any]:
        return np.asarray(options)[self.integers(0, len(options) - 1, shape)]

    def permutation(self, size: int) -> NDArray[np.int64]:
        return np.argsort(self.integers(0, _GRID, size), kind="stable")

    def uniform(self, low: float, high: float, shape: Shape) -> NDArray[np.float64]:
        """Draw numbers with nine decimals, which are inexact in binary."""
        return self.integers(math.ceil(low * _GRID), math.floor(high * _GRID), shape) / _GRID

    def number(self, low: float, high: float) -> float:
        return float(self.uniform(low, high, 1)[0])

    def bell(self, shape: Shape) -> NDArray[np.float64]:
        """Draw from a bell curve on [-3, 3] with mean 0 and variance 1."""
        sizes = (shape,) if isinstance(shape, int) else shape
        return self.integers(-_GRID, _GRID, (3, *sizes)).sum(axis=0) / _GRID

    def magnitudes(self, low: int, high: int, shape: Shape) -> NDArray[np.float64]:
        """Draw positive numbers from 10^low to 10^high, each decade equally often."""
        decades = [float(f"1e{exponent}") for exponent in range(low, high)]
        return self.uniform(1, 10, shape) * self.choices(decades, shape)

    def signs(self, shape: Shape) -> NDArray[np.int64]:
        return 2 * self.integers(0, 1, shape) - 1


class SeededDraws(Draws):
    def __init__(self, seed: str, first_turn: int = 0) -> None:
        # NumPy freezes the stream of RandomState, and not that of Generator.
        self._state = np.random.RandomState(zlib.crc32(seed.encode()))
        self._turns: Counter[tuple[object, ...]] = Counter()
        self._first_turn = first_turn

    def in_turn(self, options: Sequence[T]) -> T:
        self._turns[tuple(options)] += 1
        return options[(self._first_turn + self._turns[tuple(options)] - 1) % len(options)]

    def integers(self, low: int, high: int, shape: Shape) -> NDArray[np.int64]:
        return self._state.randint(low, high + 1, shape, dtype=np.int64)

    def integer(self, low: int, high: int) -> int:
        return int(self._state.randint(low, high + 1, dtype=np.int64))


def combine(X: NDArray[Any], weights: NDArray[Any]) -> NDArray[np.float64]:
    """Return X @ weights with the same bits on every machine, which BLAS does not promise."""
    return sum((column * weight for column, weight in zip(X.T, weights)), np.zeros(len(X)))
