"""The inputs on which scores, labels and distances are checked."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlconform.chapters.common import CORE_MARGIN, OFFSETS, SCALES, features
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.draws import Draws, combine
from mlconform.vocabulary.operation import Inputs, Operation, operation

linear_score, linear_predict, boundary_distance, sentiment_score = map(
    operation, ["linear_score", "linear_predict", "boundary_distance", "sentiment_score"]
)

CORE_SIZE = 1e3
# Products of sixteenths that add up to less than 2^16 fit the 24 bits of a float32.
_GRID, _EXACT_SUM = 16, 2**16


def term_sizes(inputs: Inputs) -> Floats:
    return np.abs(inputs["X"]) @ np.abs(inputs["w"]) + abs(inputs["b"])


def on_the_boundary(inputs: Inputs) -> Any:
    """Mark the rows that score 0 without any rounding, in whatever order the terms are added."""
    X, w, b = inputs["X"], inputs["w"], inputs["b"]
    on_grid = ~(X * _GRID % 1).any(axis=1) & ~(np.append(w, b) * _GRID % 1).any()
    return on_grid & (term_sizes(inputs) < _EXACT_SUM) & (X @ w + b == 0)


def _largest_score(inputs: Inputs) -> float:
    return float(np.abs(combine(inputs["X"], inputs["w"]) + inputs["b"]).max())


def _moderate(inputs: Inputs) -> bool:
    return all(np.abs(value).max() <= CORE_SIZE for value in inputs.values())


linear_score.core_domain(_moderate)
linear_predict.core_domain(lambda inputs: _moderate(inputs) and _largest_score(inputs) <= CORE_MARGIN)
linear_predict.convention("class_at_zero", applies=lambda inputs: on_the_boundary(inputs).any())
boundary_distance.preconditions(lambda inputs: inputs["w"].any())
boundary_distance.core_domain(lambda inputs: _moderate(inputs) and np.abs(inputs["w"]).max() >= 1 / CORE_SIZE)


def _scaled(inputs: Inputs, factor: float) -> Inputs:
    return {**inputs, "w": inputs["w"] * factor, "b": inputs["b"] * factor}


def _add_families(target: Operation) -> None:
    def model(draw: Draws, X: Floats) -> Inputs:
        """Return weights whose boundary runs among the rows."""
        w = draw.uniform(-3, 3, X.shape[1])
        inputs = {"X": X, "w": w, "b": draw.number(-1, 1) - combine(X[:1], w)[0]}
        while target is linear_predict and _largest_score(inputs) > CORE_MARGIN:
            inputs = _scaled(inputs, 0.5)
        return inputs

    def small(draw: Draws) -> Inputs:
        return model(draw, features(draw, draw.integer(1, 8), draw.integer(1, 5)))

    @target.exhaustive
    def corners() -> Iterator[Inputs]:
        for *w, b in itertools.product([1, -1, 0], [2, 0], [0, -1, 0.5]):
            yield {"X": [[0, 0], [0, 1], [1, 0], [1, 1]], "w": w, "b": b}

    @target.exhaustive
    def closing_in() -> Iterator[Inputs]:
        for exponent in range(1, 14, 3):
            gap = float(f"1e-{exponent}")
            yield {"X": [[gap], [-gap]], "w": [1], "b": 0}

    @target.family(40)
    def ordinary(draw: Draws) -> Inputs:
        return small(draw)

    @target.family(16)
    def through_a_row(draw: Draws) -> Inputs:
        columns = draw.integer(1, 3)
        X, w = draw.integers(-2, 2, (draw.integer(1, 6), columns)), draw.integers(-4, 4, columns) / 4
        return {"X": X, "w": w, "b": 0.0 - combine(X[-1:], w)[0]}

    @target.family(24)
    def beside_a_row(draw: Draws) -> Inputs:
        inputs = small(draw)
        gap = draw.signs(1) * draw.magnitudes(-12, -1, 1)
        return {**inputs, "b": (gap - combine(inputs["X"][:1], inputs["w"]))[0]}

    @target.family(16)
    def other_units(draw: Draws) -> Inputs:
        inputs = small(draw)
        units = draw.choices([0.01, 1, 100], len(inputs["w"]))
        inputs = {**inputs, "X": inputs["X"] * units, "w": inputs["w"] / units}
        return _scaled(inputs, draw.choice([1e-3, 1, 100]))

    @target.family(6)
    def nearly_unit_weights(draw: Draws) -> Inputs:
        inputs = small(draw)
        length = math.sqrt(math.fsum(inputs["w"] ** 2)) or 1
        return _scaled(inputs, (1 + draw.in_turn([0, 1e-4, -1e-6, 1e-9])) / length)

    @target.ladder("columns", top=1024)
    def wide(draw: Draws, size: int) -> Inputs:
        return model(draw, features(draw, 6, size))

    @target.stress(SCALES, 2)
    def scale(draw: Draws, size: float) -> Inputs:
        return _scaled(small(draw), size)

    @target.stress(OFFSETS, 2)
    def offset(draw: Draws, size: float) -> Inputs:
        return model(draw, features(draw, 6, draw.integer(1, 3)) + size)


for _target in (linear_score, linear_predict, boundary_distance):
    _add_families(_target)


@sentiment_score.preconditions
def _in_vocabulary(inputs: Inputs) -> bool:
    return bool(inputs["words"].min() >= -1 and inputs["words"].max() < len(inputs["w"]))


def _review(draw: Draws, length: int, vocabulary: int) -> Inputs:
    words = draw.integers(draw.choice([0, -1]), vocabulary - 1, length)
    return {"words": words, "w": draw.uniform(-3, 3, vocabulary) * draw.choice([1, 1, 1e-3, 100])}


@sentiment_score.exhaustive
def two_words() -> Iterator[Inputs]:
    for words in itertools.product([0, 1, -1], repeat=2):
        yield {"words": words, "w": [1, -2.5]}


@sentiment_score.family(60)
def short_review(draw: Draws) -> Inputs:
    return _review(draw, draw.integer(1, 12), draw.integer(1, 8))


@sentiment_score.ladder("words in the vocabulary", top=50_000)
def large_vocabulary(draw: Draws, size: int) -> Inputs:
    return _review(draw, 40, size)


@sentiment_score.ladder("words in a review", top=16_384)
def long_review(draw: Draws, size: int) -> Inputs:
    return _review(draw, size, draw.integer(2, 4))
