"""The domains of the four operations, and their inputs.

Most families use no setting, so that a class with only `fit` and `predict` meets them. A full tree
repeats its training labels whatever its splits, so it is the queries between the rows that expose it.
"""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mlconform.chapters.common import (
    MOST_CLASSES,
    MOST_COLUMNS,
    MOST_ROWS,
    OFFSETS,
    SCALES,
    is_weighted,
    row_weights,
    valid_weights,
)
from mlconform.chapters.trees import samples
from mlconform.chapters.trees.samples import HAIR, ONE_BIT, TWO_BITS
from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.trees.branchings import always_answerable
from mlconform.oracles.trees.certificate import NO_LIMIT
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.inputs import weights_of
from mlconform.vocabulary.operation import Inputs, Operation, operation

id3_tree = operation("id3_tree")
decision_tree = operation("decision_tree")
regression_tree = operation("regression_tree")
prune_tree = operation("prune_tree")

CORE_SIZE = 1e3
CORE_GAP = 1e-5
CORE_WEIGHTS = (1e-2, 1e2)

Targets = Callable[[Draws, Floats], Any]


def limits_depth(inputs: Inputs) -> bool:
    return bool(inputs.get("max_depth", NO_LIMIT) < NO_LIMIT)


def limits_size(inputs: Inputs) -> bool:
    return bool(inputs.get("min_samples_leaf", 1) > 1 or inputs.get("min_samples_split", 2) > 2)


def limits_gain(inputs: Inputs) -> bool:
    return bool(inputs.get("min_gain", 0) > 0)


def is_absolute(inputs: Inputs) -> bool:
    return bool(inputs.get("absolute_error"))


def is_plain(inputs: Inputs) -> bool:
    return not any(has(inputs) for has in (limits_depth, limits_size, limits_gain, is_weighted, is_absolute))


def _is_valid(inputs: Inputs) -> bool:
    least = {"max_depth": 1, "min_samples_leaf": 1, "min_samples_split": 2, "min_gain": 0, "penalty": 0}
    return (
        all(inputs.get(name, value) >= value for name, value in least.items())
        and inputs.get("criterion", "gini") in ("gini", "entropy")
        and (inputs["y"].dtype.kind == "f" or inputs["y"].min() >= 0)
        and valid_weights(inputs)
    )


def _is_spaced(columns: Floats) -> bool:
    sizes, gaps = np.abs(columns).max(axis=0), np.diff(np.sort(columns, axis=0), axis=0)
    return bool(sizes.max() <= CORE_SIZE and ((gaps == 0) | (gaps >= CORE_GAP * np.maximum(sizes, 1))).all())


def _is_core(inputs: Inputs) -> bool:
    y, s = inputs["y"], weights_of(inputs, len(inputs["y"]))
    return bool(
        _is_spaced(inputs["X"])
        and (_is_spaced(y[:, None]) if y.dtype.kind == "f" else 0 < y.max() == len(set(y.tolist())) - 1)
        and CORE_WEIGHTS[0] <= s[s > 0].min() <= s.max() <= CORE_WEIGHTS[1]
        and (s.all() or not limits_size(inputs))
    )


def _read_predictions(output: Any, inputs: Inputs) -> Any:
    """Take a bare list for the predictions, and a bare tree for a record that holds it."""
    if isinstance(output, list):
        return {"predictions": output}
    return {"tree": output} if isinstance(output, dict) and "feature" in output else output


for _fit in (id3_tree, decision_tree, regression_tree, prune_tree):
    _fit.preconditions(_is_valid)
    _fit.core_domain(_is_core)
    _fit.reader(_read_predictions)
for _fit in (decision_tree, prune_tree):
    _fit.convention("criterion", applies=lambda inputs: "criterion" not in inputs)
for _fit in (id3_tree, decision_tree, regression_tree):
    _fit.convention("root_depth", applies=limits_depth)
for _fit in (decision_tree, regression_tree):
    _fit.convention("gain_limit", applies=limits_gain)


def _add_threshold_families(fit: Operation, targets: Targets) -> None:
    def sample(draw: Draws, least: int = 8, most: int = 24, **settings: Any) -> Inputs:
        X = samples.features(draw, draw.integer(least, most), draw.integer(2, 4))
        return samples.with_queries(draw, X, targets(draw, X), **settings)

    @fit.exhaustive
    def every_short_line() -> Iterator[Inputs]:
        for rows in (2, 3, 4):
            yield from (samples.on_a_line(range(rows), y) for y in itertools.product((0, 1), repeat=rows))
        for step in range(1, 8):
            yield samples.on_a_line(range(8), np.arange(8) >= step)

    @fit.exhaustive
    def every_pair_of_mixed_groups() -> Iterator[Inputs]:
        groups = ([0], [1, 1], [0, 1], [0, 0, 1], [0, 1, 1])
        for left, right in itertools.product(groups, repeat=2):
            yield samples.on_a_line([0] * len(left) + [1] * len(right), left + right)

    @fit.exhaustive
    def every_function_of_two_bits() -> Iterator[Inputs]:
        for y in itertools.product((0, 1), repeat=3):
            yield {"X": TWO_BITS, "y": (0, *y), "queries": TWO_BITS}

    @fit.exhaustive
    def each_limit_at_its_edge() -> Iterator[Inputs]:
        for size in (2, 3):
            for y in (np.arange(6) >= size, np.arange(6) >= 6 - size, np.arange(6) >= size - 1):
                yield samples.on_a_line(range(6), y, min_samples_leaf=size)
            for rows in (size, size + 1):
                yield samples.on_a_line(range(rows), np.arange(rows) > 0, min_samples_split=size + 1)
        for depth in (1, 2, 3):
            yield samples.on_a_line(range(6), np.arange(6) % 2, max_depth=depth)
        gain = 0.5 if fit is decision_tree else 0.25
        yield from ({**ONE_BIT, "min_gain": gain * factor} for factor in HAIR)
        if fit is decision_tree:
            yield from ({**ONE_BIT, "min_gain": factor, "criterion": "entropy"} for factor in HAIR)

    @fit.family(36)
    def scattered(draw: Draws) -> Inputs:
        return sample(draw)

    @fit.family(8)
    def repeated_rows(draw: Draws) -> Inputs:
        """Leaves stay mixed, and one column is constant or a copy."""
        X = draw.integers(0, 2, (draw.integer(10, 30), 3)) / draw.choice([1, 10])
        X[:, draw.integer(0, 2)] = X[:, 0] * draw.integer(-1, 1) + 0.0
        return samples.with_queries(draw, X, targets(draw, X))

    @fit.family(4)
    def close_values(draw: Draws) -> Inputs:
        X = (draw.integer(-9000, 9000) + draw.integers(0, 12, (12, 2))) / draw.choice([50_000, 20])
        return samples.with_queries(draw, X, targets(draw, X))

    @fit.ladder("columns", top=MOST_COLUMNS)
    def many_columns(draw: Draws, size: int) -> Inputs:
        """The last column decides everything, since small nodes would tie in most of the others."""
        X = draw.integers(0, 2, (18, size)).astype(float)
        X[:, -1] = groups = draw.permutation(len(X)) % 3
        y = np.array([0, 1, 2]) if fit is decision_tree else draw.permutation(3) * 2.5
        return samples.with_queries(draw, X, y[groups])

    @fit.family(3)
    def dozens_of_rows(draw: Draws) -> Inputs:
        return sample(draw, 40, 110)

    @fit.ladder("levels", top=40)
    def long_chain(draw: Draws, size: int) -> Inputs:
        """Alternating labels are cut off one by one, so the tree is as deep as it can be."""
        return samples.on_a_line(range(size + 1), np.arange(size + 1) % 2)

    fit.exhaustive(samples.faint_gains)

    def one_cut(x: Ints, step: int) -> Inputs:
        """The second feature matters only below one value of the first.

        Deeper splits can repair a missed cut on the training rows, but not on the queries beside it.
        """
        queries = list(itertools.product(np.arange(step - 5, step + 5) / 16, (0, 1)))
        y = np.where(x < step, x % 2, 2 if fit is decision_tree else 3)
        return {"X": np.column_stack([x / 16, x % 2]), "y": y, "queries": queries}

    @fit.exhaustive
    def one_cut_among_dozens() -> Iterator[Inputs]:
        for rows, shift in itertools.product((11, 43), (0, 1)):
            yield one_cut(np.arange(rows) * 7 % rows, rows // 2 + shift)

    @fit.ladder("rows", top=MOST_ROWS)
    def one_cut_among_many(draw: Draws, size: int) -> Inputs:
        return one_cut(draw.permutation(size), draw.integer(size // 2, size * 2 // 3))

    @fit.family(16 if fit is decision_tree else 6)
    def near_ties(draw: Draws) -> Inputs:
        if fit is regression_tree:
            return samples.near_tie(draw, "gini")
        criterion = draw.choice(["gini", "entropy"])
        return {**samples.near_tie(draw, criterion), "criterion": criterion}

    @fit.ladder("leaves", top=2048)
    def many_leaves(draw: Draws, size: int) -> Inputs:
        """No two rows share a value, so every valid tree repeats its targets, and no search is needed."""
        rows = 2 * size if fit is decision_tree else size
        X = np.column_stack([draw.permutation(rows), draw.permutation(rows)]) / 8
        y = draw.permutation(rows) % 4 if fit is decision_tree else X[:, 0]
        return {"X": X, "y": y, "queries": X}

    @fit.family(14)
    def shallow(draw: Draws) -> Inputs:
        return sample(draw, 14, 40, max_depth=draw.choice([1, 1, 2, 2, 3, 5]))

    @fit.family(6)
    def large_leaves(draw: Draws) -> Inputs:
        return sample(draw, 14, 30, min_samples_leaf=draw.integer(2, 5))

    @fit.family(6)
    def large_splits(draw: Draws) -> Inputs:
        return sample(draw, 14, 30, min_samples_split=draw.integer(3, 8))

    @fit.family(12)
    def useful_splits(draw: Draws) -> Inputs:
        return sample(draw, 14, 30, min_gain=draw.integer(15, 90) / 1000)

    @fit.family(6)
    def both_sizes(draw: Draws) -> Inputs:
        """The size to split binds only above twice that of a leaf."""
        return sample(draw, 20, 30, min_samples_leaf=2, min_samples_split=draw.integer(7, 12))

    @fit.family(12)
    def steep_limits(draw: Draws) -> Inputs:
        """The least gain is so high that it still binds beside a limit on size."""
        limit: Inputs = [{"min_samples_leaf": 2}, {"min_samples_split": 4}][draw.in_turn([0, 1])]
        gain = draw.integer(10, 30) / 100 * (1 if fit is decision_tree else draw.choice([1, 4, 16]))
        return sample(draw, 14, 30, min_gain=gain, **limit)

    @fit.family(10)
    def weighted(draw: Draws) -> Inputs:
        inputs = sample(draw)
        if draw.integer(0, 1):
            inputs["X"][-4:] = inputs["X"][0]
        return {**inputs, "sample_weight": row_weights(draw, len(inputs["y"]))}

    @fit.family(4)
    def zeros_among_fractions(draw: Draws) -> Inputs:
        """A weight found by subtraction is then not quite 0 for a side that holds only absent rows."""
        inputs = sample(draw, 14, 24)
        rows = len(inputs["y"])
        return {**inputs, "sample_weight": draw.uniform(0.1, 3, rows) * (draw.permutation(rows) % 3 > 0)}

    @fit.family(4)
    def weights_that_sum_to_one(draw: Draws) -> Inputs:
        """As boosting gives them. Every class then weighs less than one row would, and leaves stay mixed."""
        inputs = repeated_rows(draw)
        weights = draw.uniform(1, 3, len(inputs["y"]))
        return {**inputs, "sample_weight": weights / weights.sum()}

    @fit.family(6)
    def weights_and_limits(draw: Draws) -> Inputs:
        limit: Inputs = draw.choice([{"min_samples_leaf": 3}, {"min_gain": 0.04}, {"min_samples_split": 6}])
        inputs = sample(draw, 14, 30, max_depth=draw.integer(2, 4), **limit)
        return {**inputs, "sample_weight": draw.uniform(0.1, 3, len(inputs["y"]))}

    def stressed(draw: Draws, change: Callable[[Floats], Floats]) -> Iterator[Inputs]:
        X = np.column_stack([draw.permutation(8), draw.permutation(8)]).astype(float)
        y = targets(draw, X)
        yield samples.with_queries(draw, change(X), y)
        if y.dtype.kind == "f":
            yield samples.with_queries(draw, X, change(y))

    count = 4 if fit is regression_tree else 2

    @fit.stress(OFFSETS[2:], count)
    def offset(draw: Draws, step: float) -> Inputs:
        return draw.choice(list(stressed(draw, lambda values: values + step)))

    @fit.stress(SCALES[2:], count)
    def scale(draw: Draws, step: float) -> Inputs:
        return draw.choice(list(stressed(draw, lambda values: values * step)))


_add_threshold_families(decision_tree, samples.labels)
_add_threshold_families(regression_tree, samples.responses)


@decision_tree.ladder("classes", top=MOST_CLASSES)
def many_classes(draw: Draws, size: int) -> Inputs:
    """Rows of their own put many different pairs of classes into a node together, and equal rows put many."""
    X = np.append(draw.permutation(5 * size), draw.integers(-3, -1, size))[:, None].astype(float)
    return samples.with_queries(draw, X, draw.permutation(6 * size) % size)


@decision_tree.ladder("classes", top=MOST_CLASSES)
def every_pair_of_classes(draw: Draws, size: int) -> Inputs:
    """The second column parts two classes, at each value of the first, so some node holds only those."""
    pairs = np.column_stack(np.triu_indices(size, 1))
    X = np.column_stack([np.repeat(draw.permutation(len(pairs)), 2) / 4, np.arange(pairs.size) % 2])
    return {"X": X, "y": pairs.ravel(), "queries": X}


@decision_tree.family(4, "robust")
def missing_classes(draw: Draws) -> Inputs:
    X = samples.features(draw, 10, 2)
    return samples.with_queries(
        draw, X, draw.integer(1, 2) + draw.choice([0, 2, 2]) * samples.labels(draw, X)
    )


@regression_tree.family(2)
def heavy_tails(draw: Draws) -> Inputs:
    """Only among many rows can a response lie many standard deviations from the mean."""
    X = draw.integers(0, 3, (draw.integer(60, 90), 2)).astype(float)
    y = samples.responses(draw, X)
    y[0] = draw.in_turn([200, -200])
    return samples.with_queries(draw, X, y)


@regression_tree.family(6)
def small_and_large_responses(draw: Draws) -> Inputs:
    X = samples.features(draw, 12, 2)
    steps = draw.integers(-40, 40, len(X))
    return samples.with_queries(draw, X, draw.choice([steps / 1000, steps * 20.0, 500.0 + steps]))


regression_tree.convention("own_error", applies=lambda inputs: not is_absolute(inputs))


@regression_tree.family(32)
def medians(draw: Draws) -> Inputs:
    """Every limit is met with and without row weights. A full tree has pure leaves, so most are shallow."""
    X = samples.features(draw, draw.integer(8, 20), draw.in_turn([1, 2, 2, 3, 22]))
    limits: list[Inputs] = [{"max_depth": depth} for depth in (1, 1, 2, 3)]
    limits += [{"min_samples_leaf": 3}, {"min_samples_split": 6}, {"min_gain": draw.integer(5, 40) / 100}, {}]
    turn = draw.in_turn(range(2 * len(limits)))
    weights = {"sample_weight": row_weights(draw, len(X))} if turn % 2 else {}
    y = samples.responses(draw, X)
    return samples.with_queries(draw, X, y, absolute_error=True, **limits[turn // 2], **weights)


@regression_tree.exhaustive
def medians_of_equal_rows() -> Iterator[Inputs]:
    """No cut parts equal rows, so even a full tree shows their median."""
    for y in ((0, 1, 5, 7, 20, 9), (3, 0, 3, 1, 8, 50)):
        for left in (2, 3):
            yield samples.on_a_line([0] * left + [1] * (6 - left), y, absolute_error=True)


@prune_tree.exhaustive
def every_short_line() -> Iterator[Inputs]:
    for y, penalty in itertools.product(itertools.product((0, 1), repeat=3), (0.07, 0.15, 0.3)):
        yield samples.on_a_line(range(4), (0, *y), penalty=penalty)
    yield from ({**ONE_BIT, "penalty": factor / 2} for factor in HAIR)


@prune_tree.exhaustive
def a_weak_split_above_strong_ones() -> Iterator[Inputs]:
    X = np.repeat(TWO_BITS, [3, 2, 2, 2], axis=0)
    for penalty in (0.05, 0.14, 0.17):
        yield {"X": X, "y": X[:, 0] ^ X[:, 1], "penalty": penalty, "queries": TWO_BITS}


@prune_tree.family(60)
def scattered(draw: Draws) -> Inputs:
    X = samples.features(draw, draw.integer(10, 32), draw.integer(1, 3))
    return samples.with_queries(
        draw, X, samples.labels(draw, X), penalty=draw.integer(40, 220) / 100 / len(X)
    )


@prune_tree.family(24)
def pure_noise(draw: Draws) -> Inputs:
    """The full tree is deep, and a split may pay only through others that lie several levels below it."""
    rows = draw.integer(48, 64)
    X = np.column_stack([draw.permutation(rows), draw.permutation(rows)]) / 4
    y = draw.permutation(rows) % 2
    return samples.with_queries(draw, X, y, penalty=draw.integer(55, 135) / 100 / rows)


@prune_tree.family(12)
def mixed_leaves(draw: Draws) -> Inputs:
    """Equal rows disagree, so even the leaves of the full tree have errors to pay for."""
    X = draw.integers(0, 2, (draw.integer(24, 40), 2)).astype(float)
    return samples.with_queries(draw, X, samples.labels(draw, X), penalty=draw.integer(20, 90) / 100 / len(X))


@prune_tree.family(4)
def free_leaves(draw: Draws) -> Inputs:
    return {**draw.in_turn([scattered, mixed_leaves])(draw), "penalty": 0.0}


@prune_tree.ladder("rows", top=MOST_ROWS)
def many_rows(draw: Draws, size: int) -> Inputs:
    X = draw.integers(0, 4, (size, 2)).astype(float)
    inputs = samples.with_queries(
        draw, X, samples.labels(draw, X), penalty=draw.integer(10, 40) / 10 / len(X)
    )
    return {**inputs, "queries": inputs["queries"][-100:]}


@prune_tree.ladder("levels", top=40)
def long_kept_chain(draw: Draws, size: int) -> Inputs:
    """Each cut pays for itself, all the way down."""
    return samples.on_a_line(range(size + 1), np.arange(size + 1) % 2, penalty=0.25 / size)


@prune_tree.ladder("classes", top=MOST_CLASSES)
def paying_classes(draw: Draws, size: int) -> Inputs:
    """A class of three rows pays for its leaf, and one of a single row does not."""
    y = np.repeat(draw.permutation(size), 3 - 2 * (np.arange(size) % 4 == 1))
    return samples.on_a_line(np.arange(len(y)), y, penalty=1.5 / len(y))


@prune_tree.ladder("columns", MOST_COLUMNS)
def last_column_pays(draw: Draws, size: int) -> Inputs:
    X = draw.integers(0, 1, (24, size)).astype(float)
    return samples.with_queries(draw, X, X[:, -1].astype(np.int64), penalty=0.1)


def _meets_unseen_value(inputs: Inputs) -> bool:
    return "queries" in inputs and not always_answerable(inputs["X"], inputs["y"], inputs["queries"]).all()


id3_tree.convention("unseen_value", applies=_meets_unseen_value, lenient=True)


@id3_tree.reader
def _read_labels(output: Any, inputs: Inputs) -> Any:
    """Read a missing prediction as -1, which is no label."""
    output = _read_predictions(output, inputs)
    if isinstance(output, dict) and isinstance(output.get("predictions"), list):
        return {**output, "predictions": [-1 if label is None else label for label in output["predictions"]]}
    return output


@id3_tree.exhaustive
def every_small_table() -> Iterator[Inputs]:
    for X in (TWO_BITS, [[0], [0], [0], [1]], [[0, 0], [1, 0], [2, 1], [2, 0]]):
        yield from ({"X": X, "y": (0, *y), "queries": X} for y in itertools.product((0, 1), repeat=3))


id3_tree.exhaustive(samples.faint_gains)


@id3_tree.exhaustive
def a_gain_at_the_limit() -> Iterator[Inputs]:
    return ({**ONE_BIT, "min_gain": factor} for factor in HAIR)


@id3_tree.ladder("levels", top=40)
def long_chain(draw: Draws, size: int) -> Inputs:
    """Each attribute marks one group of class 1, and the largest that is left is cut off next."""
    groups = np.eye(size + 1, size, dtype=np.int64)
    X = np.repeat(groups, np.arange(1, size + 2), axis=0)
    return {"X": X, "y": X.sum(axis=1), "queries": groups}


@id3_tree.family(10)
def near_ties(draw: Draws) -> Inputs:
    return samples.near_tie(draw, "entropy")


@id3_tree.family(40)
def tables(draw: Draws) -> Inputs:
    return samples.table(draw, draw.integer(10, 24), draw.integers(2, 4, draw.integer(3, 5)))


@id3_tree.family(6)
def repeated_rows(draw: Draws) -> Inputs:
    return samples.table(draw, draw.integer(12, 40), draw.integers(1, 3, 3))


@id3_tree.family(3)
def many_values_and_classes(draw: Draws) -> Inputs:
    return samples.table(draw, 50, np.array([draw.choice([12, 35]), 3, 2]), classes=draw.integer(7, 14))


@id3_tree.ladder("columns", top=MOST_COLUMNS)
def many_columns(draw: Draws, size: int) -> Inputs:
    X = draw.integers(0, 1, (40, size))
    return {"X": X, "y": X[:, -1] + X[:, -2], "queries": np.vstack([X, 1 - X])}


@id3_tree.ladder("classes", top=MOST_CLASSES)
def a_value_for_each_class(draw: Draws, size: int) -> Inputs:
    """One attribute has as many values as there are classes, and the other tells two classes apart."""
    X = np.array(list(itertools.product(range(size), (0, 1))))
    return {"X": X, "y": draw.permutation(size)[X.sum(axis=1) % size], "queries": X}


@id3_tree.ladder("rows", top=MOST_ROWS)
def large_tables(draw: Draws, size: int) -> Inputs:
    inputs = samples.table(draw, size, draw.integers(2, 3, 3))
    return {**inputs, "queries": inputs["queries"][-100:]}


@id3_tree.family(5)
def unseen_values(draw: Draws) -> Inputs:
    return samples.table(draw, draw.integer(10, 24), draw.integers(2, 4, 3), unseen=True)


@id3_tree.family(10)
def shallow(draw: Draws) -> Inputs:
    return {**tables(draw), "max_depth": draw.integer(1, 2)}


@id3_tree.family(12)
def useful_splits(draw: Draws) -> Inputs:
    return {**tables(draw), "min_gain": draw.integer(10, 60) / 100}
