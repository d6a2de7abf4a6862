"""The inputs on which the nearest neighbours are checked."""

import itertools
from collections.abc import Iterator

import numpy as np

from mlconform.chapters.common import OFFSETS, SCALES, features
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs, operation

knn = operation("knn")

CORE_SIZE = 1e3

knn.preconditions(lambda inputs: 1 <= inputs["k"] <= len(inputs["y"]) and inputs["y"].min() >= 0)
knn.core_domain(lambda inputs: max(np.abs(inputs[name]).max() for name in ("X", "queries")) <= CORE_SIZE)
knn.reader(lambda output, inputs: {"predictions": output} if isinstance(output, list | int) else output)


def _problem(draw: Draws, points: Floats, queries: int = 8, classes: int = 0, k: int = 0) -> Inputs:
    """Split the points into queries and training rows. Random labels make every voter matter."""
    X = points[queries:]
    y = draw.integers(0, (classes or draw.integer(2, 4)) - 1, len(X))
    return {"X": X, "y": y, "k": k or draw.integer(1, min(len(X), 7)), "queries": points[:queries]}


def _scattered(draw: Draws) -> Floats:
    return draw.bell((draw.integer(12, 28), draw.integer(1, 4)))


@knn.exhaustive
def three_rows() -> Iterator[Inputs]:
    labels = [(0, 1, 1), (1, 0, 1), (2, 1, 0), (1, 1, 1)]
    for x, y, k in itertools.product([(0, 1, 3), (0, 2, 2)], labels, [1, 2, 3]):
        yield {"X": np.reshape(x, (3, 1)), "y": y, "k": k, "queries": [[0], [1], [2], [4]]}


@knn.family(24)
def ordinary(draw: Draws) -> Inputs:
    return _problem(draw, _scattered(draw))


@knn.family(16)
def on_a_grid(draw: Draws) -> Inputs:
    """Whole numbers tie exactly, and tenths tie up to rounding."""
    points = draw.integers(-2, 2, (draw.integer(12, 28), draw.integer(1, 3)))
    return _problem(draw, points / draw.choice([1, 10]) + draw.choice([0, 0.7]))


@knn.family(8)
def training_rows_as_queries(draw: Draws) -> Inputs:
    inputs = _problem(draw, _scattered(draw))
    X = inputs["X"][draw.integers(0, len(inputs["X"]) - 1, len(inputs["X"]))]
    return {**inputs, "X": X, "queries": X}


@knn.family(12)
def close_race(draw: Draws) -> Inputs:
    """Each query is just off the line that is equally far from two rows of different classes."""
    X = draw.bell((2, 2))
    across = X[1] - X[0]
    on_the_line = (X[0] + X[1]) / 2 + draw.bell((8, 1)) * [-across[1], across[0]]
    lean = draw.signs((8, 1)) * draw.magnitudes(-11, -2, (8, 1))
    return {"X": X, "y": draw.permutation(2), "k": 1, "queries": on_the_line + lean * across}


@knn.exhaustive
def last_voter_decides() -> Iterator[Inputs]:
    """The rows lie in order of distance, and the farther half of the voters wins by one."""
    for k, winner in itertools.product([5, 11, 35, 301], [0, 1]):
        place = np.arange(k + 2)
        y = np.where((place >= k // 2) & (place < k), winner, 1 - winner)
        yield {"X": place[::-1, None] / 8, "y": y[::-1], "k": k, "queries": [[-1]]}


@knn.family(8)
def absent_classes(draw: Draws) -> Inputs:
    inputs = _problem(draw, _scattered(draw))
    return {**inputs, "y": draw.permutation(12)[inputs["y"]]}


@knn.family(8)
def other_units(draw: Draws) -> Inputs:
    points = _scattered(draw)
    return _problem(draw, points * draw.choices([1e-3, 1, 300], points.shape[1]))


@knn.family(2)
def rare_indicators(draw: Draws) -> Inputs:
    """Each query shares a rare category with one row, which draws it away from its other neighbours."""
    marks = np.vstack([np.eye(8, 4), np.eye(60, 4)])
    return _problem(draw, np.column_stack([draw.bell(len(marks)) / 4, marks]), classes=8, k=1)


@knn.family(2)
def heavy_tails(draw: Draws) -> Inputs:
    """Two rows lie many standard deviations out, and the queries lead up to and past them."""
    X = np.vstack([draw.bell((draw.integer(100, 120), 1)), [[60], [90]]]) * draw.signs(1)
    y = np.append(draw.integers(0, 1, len(X) - 2), 2 + draw.permutation(2))
    return {"X": X, "y": y, "k": 1, "queries": X[-1] * np.arange(1, 15)[:, None] / 13}


@knn.family(6)
def most_rows_vote(draw: Draws) -> Inputs:
    points = _scattered(draw)
    return _problem(draw, points, 1 + 3 * draw.integer(0, 1), k=len(points) - 4 - draw.integer(0, 2))


@knn.family(3)
def many_classes(draw: Draws) -> Inputs:
    return _problem(draw, draw.bell((100, 2)), 20, classes=draw.choice([12, 40, 300]))


@knn.family(3)
def wide(draw: Draws) -> Inputs:
    return _problem(draw, features(draw, 20, draw.integer(9, 40)))


@knn.family(1)
def widest(draw: Draws) -> Inputs:
    """The last columns vary most, so that a distance which skips them shows."""
    columns = draw.integer(260, 270)
    return _problem(draw, draw.bell((16, columns)) * np.where(np.arange(columns) < 256, 1, 8), classes=8, k=1)


@knn.family(2)
def tall(draw: Draws) -> Inputs:
    """Some queries lie on the first and the last rows, so that a search which skips them shows."""
    inputs = _problem(draw, draw.bell((draw.integer(1040, 1080), 2)), k=draw.choice([1, 3]))
    return {**inputs, "queries": np.vstack([inputs["queries"][:4], inputs["X"][:8], inputs["X"][-8:]])}


@knn.family(2)
def many_voters(draw: Draws) -> Inputs:
    return _problem(draw, draw.bell((draw.integer(266, 300), 2)), k=draw.integer(33, 130))


@knn.family(1)
def landslide(draw: Draws) -> Inputs:
    """The winner has more votes than a byte can count."""
    inputs = _problem(draw, draw.bell((334, 1)), 4, k=320)
    return {**inputs, "y": draw.permutation(330) < 280}


@knn.family(1)
def many_queries(draw: Draws) -> Inputs:
    queries = draw.integer(1025, 1065)
    return _problem(draw, draw.bell((queries + 6, 2)), queries, classes=3, k=1)


@knn.stress(OFFSETS, 2)
def offset(draw: Draws, size: float) -> Inputs:
    # Libraries change their search when there are many columns.
    return _problem(draw, draw.bell((24, draw.choice([2, 20]))) + size)


@knn.stress(SCALES, 1)
def scale(draw: Draws, size: float) -> Inputs:
    return _problem(draw, _scattered(draw) * size)
