"""The inputs on which the forward pass and the gradient are checked."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlconform.chapters.common import CORE_MARGIN, MARGINS, MOST_COLUMNS, MOST_ROWS, features
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs, Operation, operation

mlp_forward, mlp_gradient = map(operation, ["mlp_forward", "mlp_gradient"])

ACTIVATIONS = ("tanh", "sigmoid", "relu")
CORE_SIZE = 1e3


def _is_valid(inputs: Inputs) -> bool:
    return inputs["activation"] in ACTIVATIONS and bool(np.isin(inputs.get("y", 0), (0, 1)).all())


def _is_ordinary(inputs: Inputs) -> bool:
    A = inputs["X"] @ inputs["W"] + inputs["b"]
    scores = np.array([np.tanh(A), (1 + np.tanh(A / 2)) / 2, np.maximum(A, 0)]) @ inputs["v"] + inputs["c"]
    moderate = all(np.abs(inputs[name]).max() <= CORE_SIZE for name in "XWbvc")
    return moderate and max(np.abs(A).max(), np.abs(scores).max()) <= CORE_MARGIN


@mlp_gradient.reader
def _read_gradient(output: Any, inputs: Inputs) -> Any:
    return dict(zip("Wbvc", output)) if isinstance(output, list) and len(output) == 4 else output


def _add_families(target: Operation) -> None:
    target.preconditions(_is_valid)
    target.core_domain(_is_ordinary)

    def labelled(inputs: Inputs, y: Any) -> Inputs:
        return {**inputs, "y": y} if target is mlp_gradient else inputs

    def network(draw: Draws, X: Floats, units: int, activation: str = "tanh") -> Inputs:
        """Weights shrink as a layer widens, which keeps the scores moderate."""
        rows, columns = X.shape
        W, b = draw.uniform(-2, 2, (columns, units)) / np.sqrt(columns), draw.uniform(-1, 1, units)
        v, c = draw.uniform(-2, 2, units) / np.sqrt(units), draw.number(-1, 1)
        inputs = {"X": X, "W": W, "b": b, "v": v, "c": c, "activation": activation}
        return labelled(inputs, draw.integers(0, 1, rows))

    def small(draw: Draws, activation: str = "") -> Inputs:
        X = features(draw, draw.integer(1, 5), draw.integer(1, 3))
        return network(draw, X, draw.integer(1, 4), activation or draw.choice(["tanh", *ACTIVATIONS]))

    @target.exhaustive
    def xor() -> Iterator[Inputs]:
        corners = [[0, 0], [0, 1], [1, 0], [1, 1]]
        for activation, weight in itertools.product(ACTIVATIONS, [1, 0]):
            W = np.full((2, 2), weight)
            inputs = {"X": corners, "W": W, "b": [0, -1], "v": [2, -4], "c": -1, "activation": activation}
            yield labelled(inputs, [0, 1, 1, 0])

    @target.family(20)
    def ordinary(draw: Draws) -> Inputs:
        return small(draw, "tanh")

    @target.family(16)
    def other_activations(draw: Draws) -> Inputs:
        return small(draw, draw.choice(ACTIVATIONS[1:]))

    @target.family(8)
    def whole_numbers(draw: Draws) -> Inputs:
        """Many hidden inputs are exactly 0."""
        inputs = small(draw, draw.choice(["tanh", "relu"]))
        return {**inputs, **{name: np.rint(inputs[name]) + 0.0 for name in "XWb"}}

    @target.family(16)
    def confident(draw: Draws) -> Inputs:
        inputs = small(draw)
        b = draw.signs(len(inputs["b"])) * draw.uniform(6, 9, len(inputs["b"]))
        return {**inputs, **draw.choice([{"b": b, "v": inputs["v"] / 2}, {"c": b[0]}])}

    @target.family(8)
    def other_units(draw: Draws) -> Inputs:
        inputs, unit = small(draw), draw.choice([0.01, 100])
        return {**inputs, "X": inputs["X"] * unit, "W": inputs["W"] / unit}

    @target.ladder("columns", top=MOST_COLUMNS)
    def wide(draw: Draws, size: int) -> Inputs:
        return network(draw, draw.bell((2, size)), 2)

    @target.ladder("hidden units", top=256)
    def many_units(draw: Draws, size: int) -> Inputs:
        return network(draw, draw.bell((2, 2)), size)

    @target.ladder("rows", top=MOST_ROWS)
    def tall(draw: Draws, size: int) -> Inputs:
        return network(draw, draw.bell((size, 1)), 1, draw.in_turn(ACTIVATIONS))

    @target.stress(MARGINS, 4)
    def margin(draw: Draws, size: float) -> Inputs:
        """Two units are pushed to either side, and then perhaps the score."""
        inputs = network(draw, draw.bell((3, 2)), 3, draw.choice(["tanh", *ACTIVATIONS]))
        b, v = inputs["b"] + [size, -size, 0], inputs["v"] / [size, 1, 1]
        return {**inputs, "b": b, "v": v, "c": draw.choice([inputs["c"], size, -size])}


_add_families(mlp_forward)
_add_families(mlp_gradient)
