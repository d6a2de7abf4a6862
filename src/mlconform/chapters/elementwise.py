"""Inputs for the functions of one score or margin, whichever chapter they belong to."""

from collections.abc import Iterator

import numpy as np

from mlconform.chapters.common import CORE_MARGIN, MARGINS
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs, Operation


def add_score_families(operation: Operation) -> None:
    [name] = operation.signature.arguments
    operation.core_domain(lambda inputs: np.abs(inputs[name]).max() <= CORE_MARGIN)

    @operation.exhaustive
    def landmarks() -> Iterator[Inputs]:
        yield from ({name: [value]} for value in (0, 1, -1, 0.5, -0.5, 2, -2, CORE_MARGIN, -CORE_MARGIN))
        yield {name: np.arange(-8 * CORE_MARGIN, 8 * CORE_MARGIN + 1) / 8}

    @operation.family(40)
    def ordinary(draw: Draws) -> Inputs:
        return {name: draw.uniform(-CORE_MARGIN, CORE_MARGIN, draw.integer(1, 8))}

    @operation.family(20)
    def beside_landmarks(draw: Draws) -> Inputs:
        size = draw.integer(1, 6)
        return {name: draw.choices([0, 1, -1], size) + draw.signs(size) * draw.magnitudes(-12, 0, size)}

    @operation.family(10)
    def repeated_values(draw: Draws) -> Inputs:
        return {name: draw.integers(-2, 2, draw.integer(2, 8))}

    @operation.ladder("values", top=4096)
    def long(draw: Draws, size: int) -> Inputs:
        return {name: draw.uniform(-CORE_MARGIN, CORE_MARGIN, size)}

    @operation.stress(MARGINS, 6)
    def margin(draw: Draws, size: float) -> Inputs:
        return {name: np.append(draw.signs(3) * draw.uniform(size / 2, size, 3), draw.choice([size, -size]))}
