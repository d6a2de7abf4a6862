"""The inputs on which support vector regression is checked."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlconform.chapters.common import MOST_COLUMNS, OFFSETS, SCALES, with_ones_column
from mlconform.chapters.svm.domain import is_ordinary, is_valid_regression, read_regressor
from mlconform.chapters.svm.drawing import (
    any_polynomial,
    moderate_cost,
    queries_around,
    rescaled,
    small_features,
    unit_rows,
)
from mlconform.chapters.well_scaled import add_descent_families, with_rows_as_queries
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.draws import Draws, combine
from mlconform.vocabulary.operation import Inputs, operation

svr = operation("svr")
svr.preconditions(is_valid_regression)
svr.core_domain(is_ordinary)
svr.reader(read_regressor)
svr.convention("intercept", encode=with_ones_column)
svr.agreement = 1e-3


def _kernel(draw: Draws) -> Inputs:
    rbf = {"kernel": "rbf", "gamma": draw.choice([0.1, 0.5, 1, 2, draw.number(0.1, 2)])}
    return [{}, rbf, any_polynomial(draw)][draw.in_turn([0, 1, 2, 0, 1])]


def _response(draw: Draws, X: Floats) -> Floats:
    noise = draw.choice([0.1, 0.5, 1]) * draw.bell(len(X))
    return combine(X, draw.uniform(-1, 1, X.shape[1])) + noise + draw.number(-3, 3)


def _problem(draw: Draws, X: Floats, **settings: Any) -> Inputs:
    epsilon = draw.choice([0.05, 0.1, 0.25, 0.5, draw.number(0.05, 0.5)])
    inputs = {"X": X, "y": _response(draw, X), "C": moderate_cost(draw), "epsilon": epsilon}
    return {**inputs, "queries": queries_around(draw, X), **settings}


@svr.exhaustive
def two_points() -> Iterator[Inputs]:
    """The slope is set by C while that is small, then by epsilon, and a wide tube leaves it at 0."""
    kernels: list[Inputs] = [{}, {"kernel": "rbf", "gamma": 0.5}]
    for kernel, C, epsilon in itertools.product(kernels, [0.25, 4], [0, 0.5, 1.5]):
        yield {"X": [[-1], [1]], "y": [1, 3], "C": C, "epsilon": epsilon, **kernel}


@svr.family(25)
def ordinary(draw: Draws) -> Inputs:
    return _problem(draw, small_features(draw), **_kernel(draw))


@svr.family(5)
def ties(draw: Draws) -> Inputs:
    """Equal rows have equal or conflicting responses, and many lie exactly on the tube's edge."""
    X = draw.integers(-1, 1, (draw.integer(6, 12), draw.integer(1, 2))).astype(float)
    y = X[:, 0] + draw.integers(-1, 1, len(X))
    return _problem(draw, X, y=y, epsilon=draw.choice([0, 0.5]), **_kernel(draw))


@svr.family(3)
def outliers(draw: Draws) -> Inputs:
    inputs = _problem(draw, small_features(draw), **_kernel(draw))
    inputs["y"][0] += draw.choice([-20, 20])
    return inputs


@svr.family(3)
def no_tube(draw: Draws) -> Inputs:
    return _problem(draw, small_features(draw), epsilon=0, **_kernel(draw))


@svr.family(2)
def constant_response(draw: Draws) -> Inputs:
    X = small_features(draw)
    return _problem(draw, X, y=np.full(len(X), draw.number(-3, 3)), **_kernel(draw))


@svr.family(6)
def weighted(draw: Draws) -> Inputs:
    X = small_features(draw)
    return _problem(draw, X, C=0.5, sample_weight=draw.choices([0.25, 1, 3], len(X)), **_kernel(draw))


@svr.family(6)
def wide(draw: Draws) -> Inputs:
    X = draw.integers(-4, 4, (draw.integer(5, 9), draw.choice([11, 17]))) / 8
    weights = {"sample_weight": draw.choices([0.25, 1, 3], len(X))} if draw.in_turn([False, True]) else {}
    return _problem(draw, X, **weights, **_kernel(draw))


@svr.family(2)
def dozens_of_rows(draw: Draws) -> Inputs:
    return _problem(draw, draw.bell((draw.integer(33, 40), 2)), C=1, **_kernel(draw))


@svr.ladder("distinct rows", top=128)
def distinct_rows(draw: Draws, size: int) -> Inputs:
    return _problem(draw, draw.bell((size, 2)), C=0.3, kernel="rbf", gamma=0.5)


@svr.ladder("rows", top=4096)
def changing_rows(draw: Draws, size: int) -> Inputs:
    """Few rows are distinct, which keeps the oracle quick. The last are unlike all before them."""
    X = draw.integers(-1, 1, (size, 2)).astype(float)
    X[:, 1] *= np.arange(size) >= 0.9 * size
    return _problem(draw, X, y=X[:, 0] - X[:, 1] + draw.integers(-1, 1, size) / 2, C=0.02)


@svr.ladder("columns", top=MOST_COLUMNS)
def many_columns(draw: Draws, size: int) -> Inputs:
    return _problem(draw, unit_rows(draw, 10, size), C=1)


@svr.family(3, "robust")
def removed_rows(draw: Draws) -> Inputs:
    X = small_features(draw)
    weights = draw.integers(1, 3, len(X)) * (np.arange(len(X)) % 3 > 0)
    return _problem(draw, X, sample_weight=weights, **_kernel(draw))


@svr.stress(OFFSETS, 1)
def offset(draw: Draws, size: float) -> Inputs:
    inputs = _problem(draw, draw.bell((8, 2)), C=1)
    return {**inputs, "y": inputs["y"] + size}


@svr.stress(SCALES, 1)
def scale(draw: Draws, size: float) -> Inputs:
    return rescaled(_problem(draw, draw.bell((8, 2)), C=1), size)


def _well_scaled(draw: Draws, X: Floats) -> Inputs:
    """The intercept is clearly not zero, and the response rises clearly with the first column."""
    slopes = draw.signs(X.shape[1]) * np.array([1, 0.5, 0.25])[: X.shape[1]]
    y = combine(X, slopes) + draw.integers(-4, 4, len(X)) / 8 + draw.choice([-1, 1])
    kernel = {"kernel": "rbf", "gamma": 0.5} if draw.in_turn([False, False, False, True, False]) else {}
    settings = {"C": draw.in_turn([0.25, 2, 0.125, 0.5, 4, 1]), "epsilon": draw.choice([0.125, 0.25, 0.5])}
    return {"X": X, "y": y, **settings, "queries": with_rows_as_queries(draw, X, 8), **kernel}


add_descent_families(svr, _well_scaled, 10)
