"""A matrix of any size and storage, seen one block of rows at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats, Ints

Some = slice | Ints

# A block and a copy of it fit in a core's cache, and are long enough for NumPy's overhead not to count.
_CELLS_IN_A_BLOCK = 1 << 16
_FEWEST_IN_A_BLOCK = 64


def spans(count: int, length: int) -> Iterator[slice]:
    return (slice(start, min(start + length, count)) for start in range(0, count, length))


class Rows:
    """`source` is an array, a sparse matrix in rows, or anything else that indexes like them."""

    def __init__(self, source: Any) -> None:
        self.source = source
        self.count, self.width = map(int, source.shape)
        self.is_sparse = hasattr(source, "toarray")

    def blocks(self, width: int = 0) -> Iterator[slice]:
        """Cut the rows so that a block of this width, or else of their own, stays small."""
        return spans(self.count, max(_CELLS_IN_A_BLOCK // max(width or self.width, 8), _FEWEST_IN_A_BLOCK))

    def products(self) -> Iterator[tuple[slice, Any]]:
        """Yield blocks that are only to be multiplied, and so may stay sparse."""
        if not self.is_sparse:
            return ((some, self[some]) for some in self.blocks())
        if self.count <= _CELLS_IN_A_BLOCK:
            return iter([(slice(0, self.count), self.source)])
        return ((some, self.source[some]) for some in spans(self.count, _CELLS_IN_A_BLOCK))

    def __getitem__(self, some: Some) -> Floats:
        block = self.source[some]
        return np.asarray(block.toarray() if self.is_sparse else block, dtype=float)

    def part(self, some: Some, columns: Ints) -> Floats:
        if len(columns) == self.width:
            return self[some]
        return Rows(self.source[some][:, columns])[:]

    def column(self, at: int) -> Any:
        return self.source[:, [at]].toarray()[:, 0] if self.is_sparse else self.source[:, at]

    def spaced(self, most: int = 1000) -> Ints:
        """Pick rows evenly, and so few that they can be held dense."""
        most = min(most, self.count, max(64 * _CELLS_IN_A_BLOCK // self.width, 2))
        return np.linspace(0, self.count - 1, most).astype(np.int64)
