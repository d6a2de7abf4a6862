"""The inputs on which the support vector classifiers are checked."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mlconform.chapters.common import (
    MOST_COLUMNS,
    OFFSETS,
    SCALES,
    features,
    with_ones_column,
)
from mlconform.chapters.svm.class_families import add_class_families
from mlconform.chapters.svm.domain import is_ordinary, is_valid_classification, read_classifier
from mlconform.chapters.svm.drawing import (
    QUADRATIC,
    any_kernel,
    any_polynomial,
    moderate_cost,
    queries_around,
    rescaled,
    small_features,
    unit_rows,
)
from mlconform.chapters.well_scaled import (
    LABEL_QUERIES,
    add_descent_families,
    lopsided_labels,
    with_rows_as_queries,
)
from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.svm.machines import has_several_classes
from mlconform.vocabulary.draws import Draws, combine
from mlconform.vocabulary.operation import Inputs, Operation, operation

linear_svm, kernel_svm = map(operation, ["linear_svm", "kernel_svm"])

linear_svm.convention("intercept", encode=with_ones_column)


def _signed(inputs: Inputs, coding: str) -> Inputs:
    return (
        {**inputs, "y": 2 * inputs["y"] - 1}
        if coding == "signs" and not has_several_classes(inputs)
        else inputs
    )


def _labels(draw: Draws, X: Floats, noise: float, share: float = 0.5) -> Ints:
    """Give class 1 to about this share of the rows, along a random direction."""
    signal = combine(X, draw.bell(X.shape[1])) + noise * draw.bell(len(X))
    ranks = np.argsort(np.argsort(signal, kind="stable"))
    return (ranks < np.clip(round(share * len(X)), 1, len(X) - 1)).astype(np.int64)


def _problem(draw: Draws, X: Floats, y: Ints | None = None, **settings: Any) -> Inputs:
    if y is None:
        y = _labels(draw, X, draw.choice([0, 0.5, 2]), draw.choice([0.3, 0.5, 0.5, 0.7]))
    return {"X": X, "y": y, "C": moderate_cost(draw), "queries": queries_around(draw, X), **settings}


def _add_families(fit: Operation, kernel: Callable[[Draws], Inputs], designed: list[Inputs]) -> None:
    fit.preconditions(is_valid_classification)
    fit.core_domain(is_ordinary)
    fit.reader(read_classifier)
    fit.convention("label_coding", encode=_signed)
    fit.convention("machines", applies=has_several_classes)
    fit.convention("mean_over", applies=has_several_classes)
    fit.agreement = 1e-3
    fit.stiffness = lambda inputs: 2 * max(inputs["C"], 1 / inputs["C"])

    def problem(draw: Draws, X: Floats, y: Ints | None = None, **settings: Any) -> Inputs:
        return _problem(draw, X, y, **{**kernel(draw), **settings})

    @fit.exhaustive
    def two_points() -> Iterator[Inputs]:
        """Both duals are C while C is small, so the scores are in proportion to it."""
        for settings, C, y in itertools.product(designed, [0.25, 0.1, 0.01, 4], [(0, 1), (1, 0)]):
            yield {"X": [[-1], [1]], "y": y, "C": C, "queries": [[-1], [0], [1]], **settings}

    @fit.exhaustive
    def outnumbered() -> Iterator[Inputs]:
        """The larger class sits on its margin, so C moves the boundary, and labels alone show it."""
        line = np.arange(-48, 49)[:, None] / 32
        for settings, C, label in itertools.product(designed, [0.25, 0.35, 0.6, 0.8], [0, 1]):
            y = [label, 1 - label, 1 - label, 1 - label]
            yield {"X": [[1], [-1], [-1], [-1]], "y": y, "C": C, "queries": line, **settings}

    @fit.family(30)
    def ordinary(draw: Draws) -> Inputs:
        return problem(draw, small_features(draw))

    @fit.family(6)
    def conflicting_rows(draw: Draws) -> Inputs:
        X = small_features(draw)
        X = np.vstack([X, X[draw.integers(0, len(X) - 1, 4)]])
        return problem(draw, X, _labels(draw, X, 2))

    @fit.family(4)
    def one_of_a_class(draw: Draws) -> Inputs:
        X = small_features(draw)
        return problem(draw, X, _labels(draw, X, 0.5, draw.choice([0, 1])))

    @fit.family(4)
    def redundant_column(draw: Draws) -> Inputs:
        X = small_features(draw)
        return problem(draw, np.column_stack([X, draw.choice([X[:, 0], np.zeros(len(X)), np.ones(len(X))])]))

    @fit.family(6)
    def other_units(draw: Draws) -> Inputs:
        unit, C = draw.choice([(0.1, 30), (0.1, 100), (10, 0.003), (10, 0.02)])
        # Mirrored classes have the intercept 0. At such a C, descent is too slow to find any other.
        half = features(draw, draw.integer(2, 6), draw.integer(1, 3)) + 0.5
        inputs = problem(draw, np.vstack([half, -half]), np.repeat([1, 0], len(half)))
        return {**rescaled(inputs, unit), "C": C if "gamma" not in inputs else max(C, 0.2)}

    @fit.family(8)
    def weighted(draw: Draws) -> Inputs:
        X = small_features(draw)
        weights = draw.integers(1, 3, len(X)) if draw.integer(0, 1) else draw.uniform(0.2, 3, len(X))
        return problem(draw, X, sample_weight=weights)

    @fit.family(3)
    def wide(draw: Draws) -> Inputs:
        return problem(draw, draw.integers(-4, 4, (draw.integer(6, 12), draw.choice([9, 17, 35]))) / 8)

    @fit.family(3)
    def dozens_of_rows(draw: Draws) -> Inputs:
        return problem(draw, draw.bell((draw.integer(33, 48), 2)), C=draw.choice([0.3, 1, 3]))

    @fit.ladder("distinct rows", top=256)
    def distinct_rows(draw: Draws, size: int) -> Inputs:
        X = draw.bell((size, 2))
        return _problem(draw, X, _labels(draw, X, 0.5), **designed[0], C=0.1)

    @fit.ladder("rows", top=4096)
    def changing_rows(draw: Draws, size: int) -> Inputs:
        """Few rows are distinct, which keeps the oracle quick. The last are unlike all before them."""
        X = draw.integers(-2, 2, (size, 2)) / 2
        X[:, 1] *= np.arange(size) >= 0.9 * size
        y = X[:, 0] + 2 * X[:, 1] + draw.bell(size) / 4 > 0
        y[:2] = False, True
        return _problem(draw, X, y.astype(np.int64), **designed[0], C=0.02)

    @fit.ladder("columns", top=MOST_COLUMNS)
    def many_columns(draw: Draws, size: int) -> Inputs:
        return _problem(draw, unit_rows(draw, 10, size), **designed[0], C=1)

    @fit.family(4, "robust")
    def removed_rows(draw: Draws) -> Inputs:
        X = small_features(draw)
        return problem(draw, X, sample_weight=draw.integers(1, 3, len(X)) * (np.arange(len(X)) % 3 > 0))

    @fit.stress([1e3, 1e6], 2)
    def C(draw: Draws, size: float) -> Inputs:
        y = np.arange(draw.integer(4, 10)) % 2
        X = draw.uniform(-1, 1, (len(y), 2)) + np.outer(2 * y - 1, [1.2, 0.5])
        return _problem(draw, X, y, **designed[0], C=size)

    @fit.stress(OFFSETS, 1)
    def offset(draw: Draws, size: float) -> Inputs:
        inputs = _problem(draw, draw.bell((8, 2)), **designed[0], C=1)
        return {**inputs, "X": inputs["X"] + size, "queries": inputs["queries"] + size}

    @fit.stress(SCALES, 1)
    def scale(draw: Draws, size: float) -> Inputs:
        return rescaled(_problem(draw, draw.bell((8, 2)), **designed[0], C=1), size)


_add_families(linear_svm, lambda draw: {}, [{}])
_add_families(kernel_svm, any_kernel, [{"gamma": 0.5}, {"kernel": "linear"}])


def _well_scaled(draw: Draws, X: Floats) -> Inputs:
    """Some values of C are moderate as a price on the summed loss, and some as a penalty on the mean."""
    y, C = lopsided_labels(draw, X, 0.75), draw.in_turn([0.25, 2, 0.125, 0.5, 4])
    return {"X": X, "y": y, "C": C, "queries": with_rows_as_queries(draw, X, LABEL_QUERIES)}


def _well_scaled_with_kernel(draw: Draws, X: Floats) -> Inputs:
    kernels: list[Inputs] = [{"gamma": 0.5}, {"kernel": "linear"}, {"gamma": 0.25}, QUADRATIC, {"gamma": 2}]
    return {**_well_scaled(draw, X), **kernels[draw.in_turn([0, 1, 2, 3, 4, 0, 1])]}


add_descent_families(linear_svm, _well_scaled, 10)
add_descent_families(kernel_svm, _well_scaled_with_kernel, 12)
add_class_families(linear_svm, [{}])
add_class_families(kernel_svm, [{"gamma": 0.5}, {"kernel": "linear"}, {"gamma": 1.0}, QUADRATIC])


@kernel_svm.family(8)
def polynomial(draw: Draws) -> Inputs:
    return _problem(draw, small_features(draw), **any_polynomial(draw))


@kernel_svm.family(6)
def curved(draw: Draws) -> Inputs:
    """Return XOR or a ring, which no line separates."""
    X = draw.uniform(-1.5, 1.5, (draw.integer(8, 16), 2))
    y = draw.choice([X[:, 0] * X[:, 1] > 0, X[:, 0] ** 2 + X[:, 1] ** 2 > 1.4])
    return _problem(draw, X, y.astype(np.int64), **any_kernel(draw))


@kernel_svm.family(1, "robust")
def many_support_vectors(draw: Draws) -> Inputs:
    """The RBF kernel separates random labels, but only after thousands of steps on pairs of duals."""
    X = np.array(list(itertools.product(range(10), repeat=2)), dtype=float)
    return _problem(draw, X, draw.permutation(len(X)) % 2, gamma=0.4, C=1e4)


@kernel_svm.family(12, "robust")
def costly_overlap(draw: Draws) -> Inputs:
    """The duals grow large and take many steps to settle, so errors in their updates add up."""
    X = draw.bell((draw.integer(16, 24), 2))
    return _problem(draw, X, _labels(draw, X, 2), gamma=1.0, C=draw.in_turn([30, 100, 300, 1000]))


@kernel_svm.exhaustive
def island() -> Iterator[Inputs]:
    """One row of class 1 between rows of class 0. Gamma sets the island's width, which labels show."""
    line = np.arange(-64, 65)[:, None] / 64
    for gamma, C in itertools.product([2, 4], [1, 1.5, 10]):
        yield {"X": [[-1], [0], [1]], "y": [0, 1, 0], "C": C, "gamma": gamma, "queries": line}
