"""The inputs on which the nearest neighbours are checked."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np

from mlconform.chapters.common import MOST_COLUMNS, MOST_ROWS, OFFSETS, SCALES, features
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs, Operation, operation

knn, knn_regression = map(operation, ["knn", "knn_regression"])

CORE_SIZE = 1e3
BY_DISTANCE = {"voter_weights": "distance"}


def asks_for_weights(inputs: Inputs) -> bool:
    return inputs["voter_weights"] == "distance"


def _is_valid(inputs: Inputs) -> bool:
    return 1 <= inputs["k"] <= len(inputs["y"]) and inputs["voter_weights"] in ("uniform", "distance")


knn.preconditions(lambda inputs: _is_valid(inputs) and inputs["y"].min() >= 0)
knn_regression.preconditions(_is_valid)

for _target in (knn, knn_regression):
    _target.core_domain(
        lambda inputs: max(np.abs(inputs[name]).max() for name in ("X", "queries")) <= CORE_SIZE
    )
    _target.reader(
        lambda output, _: {"predictions": output} if isinstance(output, list | int | float) else output
    )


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


def _on_a_grid(draw: Draws) -> Floats:
    """Whole numbers tie exactly, and tenths tie up to rounding."""
    points = draw.integers(-2, 2, (draw.integer(12, 28), draw.integer(1, 3)))
    return points / draw.choice([1, 10]) + draw.choice([0, 0.7])


def _add_shared_families(target: Operation, problem: Callable[..., Inputs]) -> None:
    def weighted(draw: Draws, points: Floats) -> Inputs:
        return {
            **problem(draw, points, k=draw.integer(2, 4) + draw.integer(0, len(points) - 12)),
            **BY_DISTANCE,
        }

    @target.family(24)
    def ordinary(draw: Draws) -> Inputs:
        return problem(draw, _scattered(draw))

    @target.family(16)
    def on_a_grid(draw: Draws) -> Inputs:
        return problem(draw, _on_a_grid(draw))

    @target.family(8)
    def training_rows_as_queries(draw: Draws) -> Inputs:
        inputs = problem(draw, _scattered(draw))
        X = inputs["X"][draw.integers(0, len(inputs["X"]) - 1, len(inputs["X"]))]
        return {**inputs, "X": X, "queries": X}

    @target.family(8)
    def other_units(draw: Draws) -> Inputs:
        points = _scattered(draw)
        return problem(draw, points * draw.choices([1e-3, 1, 300], points.shape[1]))

    @target.family(6)
    def most_rows_vote(draw: Draws) -> Inputs:
        points = _scattered(draw)
        return problem(draw, points, 1 + 3 * draw.integer(0, 1), k=len(points) - 4 - draw.integer(0, 2))

    @target.family(3)
    def wide(draw: Draws) -> Inputs:
        return problem(draw, features(draw, 20, draw.integer(9, 40)))

    @target.family(12)
    def by_distance(draw: Draws) -> Inputs:
        return weighted(draw, _scattered(draw) * draw.in_turn([1, 1, 1e-2, 100]))

    @target.family(8)
    def by_distance_on_a_grid(draw: Draws) -> Inputs:
        return weighted(draw, _on_a_grid(draw))

    @target.family(6)
    def by_distance_on_rows(draw: Draws) -> Inputs:
        """Some queries equal one row, some equal several that disagree, and some equal none."""
        inputs = weighted(draw, np.rint(4 * _scattered(draw)) / 4)
        X = inputs["X"][draw.integers(0, len(inputs["X"]) // 2, len(inputs["X"]))]
        return {**inputs, "X": X, "queries": np.vstack([X[:6], inputs["queries"][:2]])}

    @target.family(3)
    def by_distance_beside_rows(draw: Draws) -> Inputs:
        """A row that is very near does not yet take the whole vote."""
        inputs = weighted(draw, _scattered(draw))
        X = inputs["X"][:4]
        return {**inputs, "queries": X + draw.signs(X.shape) * draw.magnitudes(-5, -1, (len(X), 1))}

    @target.family(6)
    def by_distance_and_wide(draw: Draws) -> Inputs:
        """There are more columns than rows, and one row votes, or a few, or all."""
        inputs = problem(draw, features(draw, 14, draw.integer(9, 24)), k=draw.in_turn([1, 3, 6]))
        return {**inputs, "queries": np.vstack([inputs["queries"], inputs["X"][-1]]), **BY_DISTANCE}

    @target.family(12, "robust")
    def level_choices(draw: Draws) -> Inputs:
        points = draw.integers(-1, 1, (draw.integer(16, 28), draw.integer(1, 3))) * 1.0
        points[:4] += 0.5
        return {**problem(draw, points), "voter_weights": draw.in_turn(["uniform", "uniform", "distance"])}

    @target.ladder("rows", top=MOST_ROWS)
    def tall(draw: Draws, size: int) -> Inputs:
        """Some queries lie on the first and the last rows, so that a search which skips them shows."""
        # An index errs only beside its cuts, which takes many queries to show.
        queries = min(500_000 // size, 128)
        inputs = problem(draw, draw.bell((size + queries, 2)), queries, k=draw.choice([1, 3]))
        return {**inputs, "queries": np.vstack([inputs["queries"], inputs["X"][:6], inputs["X"][-6:]])}

    @target.ladder("columns", top=MOST_COLUMNS)
    def widest(draw: Draws, size: int) -> Inputs:
        """The first and the last columns vary most, so that a distance which skips them shows."""
        points = draw.bell((20, size))
        points[:, [0, -1]] *= 16
        return problem(draw, points, k=draw.choice([1, 3]))

    @target.stress(OFFSETS, 2)
    def offset(draw: Draws, size: float) -> Inputs:
        # Libraries change their search when there are many columns.
        return problem(draw, draw.bell((24, draw.choice([2, 20]))) + size)

    @target.stress(SCALES, 1)
    def scale(draw: Draws, size: float) -> Inputs:
        return problem(draw, _scattered(draw) * size)

    @target.stress([1e-4, 1e8, 1e-8], 1)
    def weighted_scale(draw: Draws, size: float) -> Inputs:
        return weighted(draw, _scattered(draw) * size)


def _with_targets(draw: Draws, points: Floats, queries: int = 8, k: int = 0) -> Inputs:
    """Whole targets tempt code to treat them as classes, or to keep their mean whole."""
    inputs = _problem(draw, points, queries, k=k)
    rows = len(inputs["y"])
    y = draw.integers(-3, 9, rows) if draw.integer(0, 2) == 0 else draw.bell(rows) + draw.choice([0, 5])
    return {**inputs, "y": y * draw.choice([1, 1, 1, 1e-4, 1e4])}


_add_shared_families(knn, _problem)
_add_shared_families(knn_regression, _with_targets)


@knn_regression.exhaustive
def three_targets() -> Iterator[Inputs]:
    for x, k, weights in itertools.product([(0, 1, 3), (0, 2, 2)], [1, 2, 3], ["uniform", "distance"]):
        rows = {"X": np.reshape(x, (3, 1)), "y": [1, -2, 8]}
        yield {**rows, "k": k, "queries": [[0], [1], [2], [4]], "voter_weights": weights}


@knn_regression.family(4)
def outlying_target(draw: Draws) -> Inputs:
    inputs = _with_targets(draw, _scattered(draw), k=4)
    inputs["y"][draw.integer(0, 3)] *= 1000
    return {**inputs, "voter_weights": draw.in_turn(["uniform", "distance"])}


@knn.exhaustive
def near_row_against_two() -> Iterator[Inputs]:
    """The two far rows win until the query is twice as near to the single one."""
    for label in (0, 1):
        rows = {"X": [[0], [3], [3]], "y": [label, 1 - label, 1 - label], "k": 3}
        yield {**rows, "queries": [[0], [0.5], [0.9], [0.99], [1.01], [1.1], [1.4], [3]], **BY_DISTANCE}


@knn.exhaustive
def equal_rows_disagree() -> Iterator[Inputs]:
    for y in ([0, 1, 1, 0, 0], [1, 0, 1, 0, 0], [0, 0, 1, 1, 1]):
        yield {"X": [[1], [1], [1], [2], [2]], "y": y, "k": 5, "queries": [[1]], **BY_DISTANCE}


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
    for k, winner in itertools.product([5, 11, 35], [0, 1]):
        place = np.arange(k + 2)
        y = np.where((place >= k // 2) & (place < k), winner, 1 - winner)
        yield {"X": place[::-1, None] / 8, "y": y[::-1], "k": k, "queries": [[-1]]}


@knn.family(8)
def absent_classes(draw: Draws) -> Inputs:
    inputs = _problem(draw, _scattered(draw))
    return {**inputs, "y": draw.permutation(12)[inputs["y"]]}


@knn.family(4)
def by_distance_with_absent_classes(draw: Draws) -> Inputs:
    return {**absent_classes(draw), **BY_DISTANCE}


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


@knn.ladder("classes", top=256)
def many_classes(draw: Draws, size: int) -> Inputs:
    return _problem(draw, draw.bell((2 * size + 20, 2)), 20, classes=size)


@knn.ladder("neighbours", top=1024)
def landslide(draw: Draws, size: int) -> Inputs:
    """The winner has nearly all the votes, so a narrow counter overflows."""
    inputs = _problem(draw, draw.bell((size + 14, 1)), 4, k=size)
    return {**inputs, "y": draw.permutation(size + 10) < size * 0.9}


@knn_regression.ladder("neighbours", top=1024)
def many_neighbours(draw: Draws, size: int) -> Inputs:
    return _with_targets(draw, draw.bell((size + 40, 2)), 4, k=size)
