"""The inputs with three or more classes."""

import math
from collections.abc import Sequence

import numpy as np

from mlconform.chapters.common import MOST_CLASSES
from mlconform.chapters.svm.drawing import queries_around
from mlconform.chapters.well_scaled import LABEL_QUERIES, with_rows_as_queries
from mlconform.numerics.arrays import Floats, Ints
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs, Operation

_CENTRES = np.array([[1.25, 0], [-0.5, 1], [-0.75, -1], [1, 1.75], [0.75, -1.5]])


def _classes(draw: Draws, count: int, rows: int) -> Ints:
    """Every class has a row, and they differ in size and come in no order."""
    y = np.append(np.arange(count), draw.integers(0, count - 1, rows - count))
    return y[draw.permutation(rows)]


def _clusters(draw: Draws, y: Ints, spread: float) -> Floats:
    count = y.max() + 1
    return _CENTRES[draw.permutation(count)][y] + spread * draw.bell((len(y), 2))


def add_class_families(fit: Operation, kernels: Sequence[Inputs]) -> None:
    def problem(draw: Draws, X: Floats, y: Ints) -> Inputs:
        queries = np.vstack([queries_around(draw, X), queries_around(draw, X)[-24:]])
        kernel = kernels[draw.in_turn(range(len(kernels)))]
        C = draw.choice([0.5, 1, 2, 5])
        return {"X": X, "y": y, "C": C, "class_count": y.max() + 1, "queries": queries, **kernel}

    @fit.family(8)
    def several_classes(draw: Draws) -> Inputs:
        y = _classes(draw, draw.in_turn([3, 4, 3, 5, 3]), draw.integer(10, 18))
        return problem(draw, _clusters(draw, y, draw.choice([0.25, 0.5, 1])), y)

    @fit.family(2)
    def classes_in_a_row(draw: Draws) -> Inputs:
        """No line cuts the middle class off from the rest. Some rows are equal, in one class or in two."""
        y = _classes(draw, 3, draw.integer(9, 12))
        places = draw.permutation(3)[y] - 1 + draw.integers(-1, 1, len(y)) / 2
        return problem(draw, places[:, None], y)

    @fit.family(4)
    def weighted_classes(draw: Draws) -> Inputs:
        y = _classes(draw, 3, draw.integer(9, 14))
        X = draw.integers(-4, 4, (len(y), 17)) / 8 if draw.in_turn([0, 0, 1]) else _clusters(draw, y, 0.75)
        return {**problem(draw, X, y), "sample_weight": draw.choices([0.25, 1, 3], len(y))}

    @fit.family(2)
    def wide_classes(draw: Draws) -> Inputs:
        y = _classes(draw, 3, draw.integer(6, 10))
        return problem(draw, draw.integers(-4, 4, (len(y), 17)) / 8, y)

    @fit.ladder("classes", top=MOST_CLASSES)
    def many_classes(draw: Draws, size: int) -> Inputs:
        """The pairs grow as the square of the classes, and each is a problem to solve."""
        y, side = draw.permutation(size), math.isqrt(size)
        places = 4 * np.column_stack([y % side, y // side]) / side - 1.5
        return problem(draw, places + draw.uniform(-0.1, 0.1, (size, 2)), y)

    @fit.family(3, "robust")
    def weightless_class(draw: Draws) -> Inputs:
        count, weightless = draw.in_turn([(3, 0), (4, 1), (3, 2)])
        y = _classes(draw, count, draw.integer(10, 14))
        weights = draw.integers(1, 2, len(y)) * (y != weightless)
        return {**problem(draw, _clusters(draw, y, 0.5), y), "sample_weight": weights}

    @fit.descent_family(4)
    def well_scaled_classes(draw: Draws) -> Inputs:
        y = (np.arange(9) % 3)[draw.permutation(9)]
        X = _CENTRES[draw.permutation(3)][y] + draw.integers(-3, 3, (len(y), 2)) / 8
        queries = with_rows_as_queries(draw, X, LABEL_QUERIES)
        return {**problem(draw, X, y), "C": draw.in_turn([1, 0.5, 2]), "queries": queries}
