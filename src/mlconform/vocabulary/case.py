"""One set of inputs for an operation."""

from dataclasses import dataclass

import numpy as np

from mlconform.document.blocks import Level
from mlconform.vocabulary.operation import Inputs, Operation

FEW_ROWS, LARGE_ROWS = 8, 256


@dataclass(frozen=True)
class Case:
    id: str
    family: str
    level: Level
    inputs: Inputs
    stress: str = ""
    copies: int = 0

    @property
    def rows(self) -> int:
        return next((len(value) for value in self.inputs.values() if isinstance(value, np.ndarray)), 1)

    @property
    def large(self) -> bool:
        return self.rows > LARGE_ROWS

    @property
    def size(self) -> int:
        return sum(getattr(value, "size", 1) for value in self.inputs.values())


def admits(operation: Operation, inputs: Inputs, level: Level) -> bool:
    return bool(operation.is_valid(inputs) and (level == "robust" or operation.is_core(inputs)))
