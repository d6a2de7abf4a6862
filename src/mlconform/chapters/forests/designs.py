"""The inputs on which bagging and forests are checked: ordinary data, and data designed to show one rule.

A design with many trees is a fixed case, so that a search spends its time on the cheap families.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from mlconform.chapters.common import MOST_CLASSES, MOST_COLUMNS, MOST_ROWS, features
from mlconform.chapters.forests.operations import any_seed
from mlconform.numerics.arrays import Floats
from mlconform.oracles.trees.certificate import NO_LIMIT
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs, Operation, operation

bagging, random_forest = ENSEMBLES = operation("bagging"), operation("random_forest")

# The open choice `subset_size` is stated for this many columns, so every design has them.
COLUMNS = 6
# A tree on this many runs of equal labels is at most nine deep.
MOST_RUNS = 10

# A point, its label, and how many rows repeat it.
Group = tuple[Sequence[float], int, int]


def designed(groups: Sequence[Group], copies: Sequence[int], trees: int, **rest: Any) -> Inputs:
    """Spread the groups over the rows. Column j is a copy of coordinate `copies[j]`."""
    points, labels, sizes = zip(*groups)
    group = np.repeat(np.arange(len(groups)), sizes)
    group = group[np.argsort(np.arange(len(group)) * 7 % len(group), kind="stable")]
    columns = list(copies)
    return {
        "X": np.array(points)[group][:, columns],
        "y": np.array(labels)[group],
        "n_estimators": trees,
        "seed": 1,
        **rest,
        "queries": np.array(rest.get("queries", sorted(set(points))))[:, columns],
    }


def on_a_line(labels: Sequence[int], sizes: Sequence[int], trees: int, **rest: Any) -> Inputs:
    """With equal columns, every feature subset offers the same splits."""
    groups = [((place,), label, size) for place, (label, size) in enumerate(zip(labels, sizes))]
    return designed(groups, [0] * COLUMNS, trees, **{"max_features": 1, **rest})


def own_classes(rows: int, trees: int, **rest: Any) -> Inputs:
    """A tree predicts the class of a row exactly if it drew that row."""
    return on_a_line(range(rows), [1] * rows, trees, **rest)


def _for(ensemble: Operation, inputs: Inputs) -> Inputs:
    return {name: value for name, value in inputs.items() if name in ensemble.signature.inputs}


def _family(count: int, level: Any = "core") -> Callable[[Callable[[Draws], Inputs]], None]:
    """Add a family to both operations, with a seed. Bagging gets it without the inputs of a forest."""

    def add(function: Callable[[Draws], Inputs]) -> None:
        for ensemble in ENSEMBLES:

            def drawn(draw: Draws, ensemble: Operation = ensemble) -> Inputs:
                return _for(ensemble, {**function(draw), "seed": any_seed(draw)})

            drawn.__name__ = function.__name__
            ensemble.family(count, level)(drawn)

    return add


def _ladder(unit: str, top: int) -> Callable[[Callable[[Draws, int], Inputs]], None]:
    def add(function: Callable[[Draws, int], Inputs]) -> None:
        for ensemble in ENSEMBLES:

            def drawn(draw: Draws, size: int, ensemble: Operation = ensemble) -> Inputs:
                return _for(ensemble, {**function(draw, size), "seed": any_seed(draw)})

            drawn.__name__ = function.__name__
            ensemble.ladder(unit, top)(drawn)

    return add


def _fixed(function: Callable[[], Iterator[Inputs]]) -> None:
    for ensemble in ENSEMBLES:

        def listed(ensemble: Operation = ensemble) -> Iterator[Inputs]:
            return (_for(ensemble, inputs) for inputs in function())

        listed.__name__ = function.__name__
        ensemble.exhaustive(listed)


def _is_valid(inputs: Inputs) -> bool:
    y = inputs["y"]
    classes = np.unique(y)
    return (
        min(inputs["n_estimators"], inputs.get("max_depth", 1)) >= 1
        and 1 <= inputs.get("max_features", 1) <= inputs["X"].shape[1]
        and inputs.get("criterion", "gini") in ("gini", "entropy")
        and len(classes) >= 2
        and (inputs["regression"] or np.array_equal(classes, np.arange(len(classes))))
    )


def _is_ordinary(inputs: Inputs) -> bool:
    gaps = np.diff(np.sort(inputs["X"], axis=0), axis=0)
    largest = max(np.abs(inputs["X"]).max(), np.abs(inputs["y"]).max())
    # A criterion ranks the splits of classes only.
    if inputs["regression"] and "criterion" in inputs:
        return False
    return bool(largest <= 1e3 and gaps[gaps > 0].min(initial=1) >= 1e-3 and inputs["X"].shape[1] >= 3)


def _read(output: Any, inputs: Inputs) -> Any:
    if not isinstance(output, list):
        return output
    has_classes = bool(output) and isinstance(output[0], list) and len(output[0]) > 1
    return {"probabilities" if has_classes else "predictions": output}


for _ensemble in ENSEMBLES:
    _ensemble.preconditions(_is_valid)
    _ensemble.core_domain(_is_ordinary)
    _ensemble.reader(_read)
    _ensemble.is_random = True
    _ensemble.shrinks = lambda inputs: inputs["n_estimators"] <= 20
    _ensemble.convention("criterion", applies=lambda i: not ("criterion" in i or i["regression"]))
    _ensemble.convention("vote", applies=lambda inputs: not inputs["regression"])

random_forest.convention("subset_size", applies=lambda inputs: "max_features" not in inputs)
random_forest.convention("root_depth", applies=lambda inputs: "max_depth" in inputs)
random_forest.convention("own_subset", applies=lambda inputs: "max_features" not in inputs)


def _data(draw: Draws, X: Floats, trees: int, classes: int) -> Inputs:
    """Without classes, it is a regression. Rows repeat often enough for some leaves to stay mixed."""
    rows, columns = X.shape
    X = X[np.where(draw.integers(0, 5, rows) > 0, np.arange(rows), 0)]
    signal = X[:, 0] + X[:, -1] + draw.bell(rows)
    y = np.argsort(np.argsort(signal, kind="stable")) * classes // rows if classes else np.round(5 * signal)
    return {
        "X": X,
        "y": y,
        "n_estimators": trees,
        "regression": not classes,
        "max_features": draw.integer(1, columns),
        "criterion": draw.choice(["gini", "entropy"]) if classes else None,
        "queries": np.vstack([X[:3], draw.bell((5, columns))]),
        "oob": True,
    }


def _small(draw: Draws, trees: int, classes: int) -> Inputs:
    return _data(draw, np.round(features(draw, draw.integer(8, 28), draw.integer(3, 7)), 2), trees, classes)


@_family(14)
def ordinary(draw: Draws) -> Inputs:
    return _small(draw, draw.integer(1, 4), draw.choice([2, 2, 3, 5]))


@_family(6)
def numeric(draw: Draws) -> Inputs:
    return _small(draw, draw.integer(1, 4), 0)


@_fixed
def all_left_out() -> Iterator[Inputs]:
    """There are enough trees for an out-of-bag score of every row."""
    labels = [0, 1, 0, 1, 2, 1, 2, 0]
    for regression in (False, True):
        yield on_a_line(labels, [1, 2, 1, 1, 2, 1, 1, 1], 16, oob=True, regression=regression)
    yield on_a_line([0, 1, 0, 1, 1, 0], [1, 2, 1, 1, 2, 1], 16, oob=True)
    yield on_a_line(range(6), [1, 1, 12, 1, 12, 1], 64, oob=True)


@_ladder("rows", top=MOST_ROWS)
def tall(draw: Draws, size: int) -> Inputs:
    return _data(draw, draw.integers(-2, 2, (size, 3)).astype(float), 3, 2)


@_ladder("leaves", top=2048)
def many_leaves(draw: Draws, size: int) -> Inputs:
    """The rows differ and the labels are noise, so a full tree has a leaf for about every third row."""
    X = np.column_stack([draw.permutation(3 * size) for _ in range(3)]) / 8
    y = draw.permutation(len(X)) % 2
    regression = draw.in_turn([False, True])
    return {"X": X, "y": y, "n_estimators": 1, "regression": regression, "max_features": 3, "queries": X[:40]}


@_ladder("columns", top=MOST_COLUMNS)
def wide(draw: Draws, size: int) -> Inputs:
    return {**_data(draw, draw.integers(-2, 2, (24, size)).astype(float), 3, 2), "max_features": size}


@_ladder("members", top=300)
def many_voters(draw: Draws, size: int) -> Inputs:
    """The labels are noise, so among many queries some votes are close, and each tree's counts."""
    X, queries = np.round(draw.bell((20, 3)), 2), np.round(draw.bell((200, 3)), 2) + 1 / 512
    return {
        "X": X,
        "y": draw.permutation(len(X)) % 2,
        "n_estimators": size,
        "max_features": 2,
        "queries": queries,
    }


@_ladder("members", top=300)
def many_averaged(draw: Draws, size: int) -> Inputs:
    """Each tree says 0 or 1, so the mean of any other number of trees falls between the steps."""
    return on_a_line([0, 1] * 3, [2, 1] * 3, size, regression=True, queries=[(x % 6,) for x in range(12)])


@_fixed
def in_bag_share() -> Iterator[Inputs]:
    """The number of trees is a prime, so that no other number of them gives the same shares."""
    yield own_classes(MOST_RUNS, 701)
    yield on_a_line([0, 1], [9, 1], 61, regression=True)
    yield on_a_line([0, 1] * (MOST_RUNS // 2), [1] * MOST_RUNS, 127, regression=True)


@random_forest.exhaustive
def no_majority() -> Iterator[Inputs]:
    """No split is possible. The last class gets the most votes, and yet fewer than half."""
    yield designed(
        [((1,), label, 4 if label == 5 else 2) for label in range(6)], [0] * COLUMNS, 601, max_features=2
    )


@_fixed
def single_tree() -> Iterator[Inputs]:
    yield own_classes(MOST_RUNS, 1)


@_family(1)
def single_tree_of_dozens(draw: Draws) -> Inputs:
    """So many rows are never all drawn, which shows in the labels alone."""
    return own_classes(draw.integer(30, 36), 1)


@_ladder("classes", top=MOST_CLASSES)
def many_classes(draw: Draws, size: int) -> Inputs:
    return own_classes(size, 1)


def _chain(levels: int, **rest: Any) -> Inputs:
    """Groups of alternating labels are cut off one by one. They are too large for a sample to blur."""
    return on_a_line(
        [place % 2 for place in range(levels + 1)], [64] * (levels + 1), 3, max_depth=NO_LIMIT, **rest
    )


@_ladder("levels", top=40)
def deep_classes(draw: Draws, size: int) -> Inputs:
    return _chain(size)


@_ladder("levels", top=40)
def deep_numbers(draw: Draws, size: int) -> Inputs:
    return _chain(size, regression=True)


@_fixed
def one_leaf() -> Iterator[Inputs]:
    """No split is possible, and the number of rows is a prime."""
    for rows, regression in ((23, False), (29, False), (37, False), (23, True), (31, True)):
        groups = [((1,), 0, rows // 3), ((1,), 1, rows - rows // 3)]
        yield designed(groups, [0] * COLUMNS, 13, max_features=2, regression=regression)


def _staircase(places: int, changes: Sequence[int], classes: int, **rest: Any) -> Inputs:
    """The label changes at some places along a line, and the rows beside each change are repeated."""
    labels = np.searchsorted(changes, np.arange(places), side="right") % classes
    beside = np.union1d(np.subtract(changes, 1), changes)
    inputs = on_a_line(labels.tolist(), np.where(np.isin(range(places), beside), 6, 1).tolist(), 15, **rest)
    return {**inputs, "queries": inputs["queries"][beside]}


@_family(4)
def steps(draw: Draws) -> Inputs:
    places, classes = draw.choice([8, 8, 40, 260]), draw.choice([0, 2, 3])
    changes = sorted({1, draw.integer(2, places - 2), draw.integer(2, places - 2), places - 1})
    return _staircase(places, changes, classes or 2, regression=not classes)


@random_forest.family(4)
def one_step(draw: Draws) -> Inputs:
    """A stump has no second split with which to make up for a threshold that it skipped."""
    regression = draw.in_turn([False, True])
    return _staircase(260, [draw.integer(1, 259)], 2, max_depth=1, seed=any_seed(draw), regression=regression)


def _corner(groups: Sequence[Group], copies: Sequence[int], trees: int, **rest: Any) -> Inputs:
    """The rows are on three corners of a square. The fourth shows which coordinate the root used."""
    return designed(groups, copies, trees, **{"queries": [(1, 0)], "max_features": COLUMNS, **rest})


@_fixed
def criteria() -> Iterator[Inputs]:
    halves = [0, 1, 0, 1, 0, 1]
    disputed = [((1, 1), 0, 16), ((1, 1), 2, 11), ((0, 1), 3, 4), ((0, 0), 1, 13)]
    yield _corner(disputed, halves, 60, criterion="gini")
    yield _corner(disputed, halves, 120, criterion="entropy")
    fewer_errors = [((1, 1), 1, 19), ((0, 1), 1, 15), ((0, 1), 0, 10), ((0, 0), 0, 2)]
    yield _corner(fewer_errors, halves, 260)
    yield _corner(fewer_errors, halves, 60, regression=True)
    purer_side = [((1, 1), 0, 24), ((0, 1), 1, 4), ((0, 0), 2, 8)]
    yield _corner(purer_side, halves, 40)


def _best_columns(best: Sequence[int], positives: int, trees: int, **rest: Any) -> Inputs:
    """The columns `best` equal the label. The others are weaker, and mislead at the query."""
    groups = [((1, 1), 1, positives), ((0, 1), 0, 8), ((0, 0), 0, 8)]
    return _corner(groups, [int(column not in best) for column in range(COLUMNS)], trees, **rest)


@_fixed
def every_column() -> Iterator[Inputs]:
    yield _best_columns([0], 8, 12)
    yield _best_columns([COLUMNS - 1], 8, 12)
    yield _best_columns([2], 8, 20, regression=True)


def subset_probe() -> Inputs:
    """The query's label is 0 if a split sees one feature, and 1 if it sees more."""
    return _best_columns([0, 5], 8, 401, max_features=1)


@random_forest.exhaustive
def subsets() -> Iterator[Inputs]:
    yield subset_probe()
    # With a single positive row, a subset of half the columns wins the query clearly less often than not.
    yield _best_columns([0], 1, 360, max_features=3)
    yield _best_columns([0], 8, 40, max_features=2, regression=True)


@random_forest.exhaustive
def second_chances() -> Iterator[Inputs]:
    """The last column is the label. A tree that misses it at the root has two more splits to find it."""
    groups = [((1, 1), 1, 4), ((0, 1), 0, 26), ((0, 0), 0, 4), ((0, 2), 0, 4)]
    for trees, regression in ((320, False), (200, True)):
        yield designed(
            groups, [1, 1, 1, 1, 1, 0], trees, queries=[(1, 1)], max_features=2, regression=regression
        )


@random_forest.exhaustive
def depths() -> Iterator[Inputs]:
    """Each level cuts off the largest group that is left."""
    yield on_a_line([0, 1, 2], [50, 30, 3], 60, max_depth=1)
    yield on_a_line([0, 1, 2], [24, 18, 15], 10, max_depth=2)
    yield on_a_line([0, 1, 0], [60, 30, 8], 30, max_depth=1, regression=True)
    yield on_a_line([0, 1, 2, 3], [22, 13, 7, 2], 30, max_depth=2)


@random_forest.family(8)
def shallow(draw: Draws) -> Inputs:
    inputs = _small(draw, draw.integer(1, 3), draw.choice([0, 2, 3, 5]))
    return {**inputs, "max_depth": draw.integer(1, 4), "seed": any_seed(draw)}


@_family(3, "robust")
def few_trees(draw: Draws) -> Inputs:
    sizes = [draw.integer(20, 22), draw.integer(20, 22)]
    return on_a_line([0, 1], sizes, draw.integer(1, 2), oob=True, regression=draw.integer(0, 2) == 0)


@_family(2, "robust")
def seeded(draw: Draws) -> Inputs:
    inputs = _small(draw, 1, 5)
    return {**inputs, "max_features": 1, "oob": False, "queries": draw.bell((30, inputs["X"].shape[1]))}
