"""The inputs on which the lasso and the elastic net are checked."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlconform.chapters.common import (
    CORE_CONDITION,
    MOST_COLUMNS,
    OFFSETS,
    SCALES,
    features,
    linear_record,
    valid_weights,
    with_ones_column,
)
from mlconform.chapters.well_scaled import add_descent_families, near_corners, with_rows_as_queries
from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.draws import Draws, combine
from mlconform.vocabulary.inputs import weights_of
from mlconform.vocabulary.operation import Inputs, Operation, operation

lasso, elastic_net = map(operation, ["lasso", "elastic_net"])

CORE_ENTRY = 100
CORE_PENALTY = 1e-3


def _is_valid(inputs: Inputs) -> bool:
    return inputs["penalty"] > 0 and 0 <= inputs.get("l1_ratio", 1) <= 1 and valid_weights(inputs)


def _is_ordinary(inputs: Inputs) -> bool:
    """Coordinate descent is as slow as the uncentred design is ill-conditioned."""
    X, y = inputs["X"], inputs["y"]
    weights = weights_of(inputs, len(y))
    if max(np.abs(X).max(), np.abs(y).max()) > CORE_ENTRY or inputs["penalty"] < CORE_PENALTY:
        return False
    design = np.sqrt(weights)[:, None] * (np.insert(X, 0, 1, axis=1) if inputs["fit_intercept"] else X)
    lengths = np.linalg.norm(design, axis=0)
    if not (weights.all() and lengths.all() and np.ptp(X, axis=0).all()):
        return False
    curvatures = np.linalg.svd(design / lengths, compute_uv=False) ** 2
    return bool(curvatures[0] <= CORE_CONDITION * curvatures[curvatures > 1e-24].min())


def _read_fit(output: Any, inputs: Inputs) -> Any:
    return linear_record(output, inputs["X"].shape[1], inputs["fit_intercept"])


def _mean(values: Floats) -> float:
    return math.fsum(values) / len(values)


def _largest_useful_penalty(X: Floats, y: Floats) -> float:
    """From here on, every weight of the lasso is zero."""
    return float(np.abs(combine(X.T, y - _mean(y))).max()) / len(y)


def _response(draw: Draws, X: Floats) -> Floats:
    """The first column matters, and about half of the others."""
    weights = draw.signs(X.shape[1]) * draw.uniform(0.5, 2, X.shape[1])
    weights[1:] *= draw.integers(0, 1, X.shape[1] - 1)
    weights[6:-1] = 0
    return combine(X, weights) + draw.choice([0.1, 0.5, 1]) * draw.bell(len(X)) + draw.number(-3, 3)


def _add_families(fit: Operation) -> None:
    fit.preconditions(_is_valid)
    fit.core_domain(_is_ordinary)
    fit.reader(_read_fit)
    fit.convention("intercept", encode=with_ones_column)
    fit.agreement = 1e-3

    def ratio(draw: Draws) -> Inputs:
        return {"l1_ratio": draw.in_turn([0.25, 0.75, 0.5, 0.9, 0.1])} if fit is elastic_net else {}

    def problem(draw: Draws, X: Floats, share: float = 0.0, **settings: Any) -> Inputs:
        """The penalty is a share of the largest useful one."""
        y = _response(draw, X)
        penalty = (share or draw.choice([0.05, 0.1, 0.2, 0.4, 0.7])) * _largest_useful_penalty(X, y)
        queries = np.vstack([X[:12], draw.integers(-8, 8, (4, X.shape[1])) / 4])
        return {
            "X": X,
            "y": y,
            "penalty": float(f"{penalty:.2g}"),
            "queries": queries,
            **ratio(draw),
            **settings,
        }

    def small(draw: Draws) -> Floats:
        return features(draw, draw.integer(7, 16), draw.integer(1, 4))

    @fit.exhaustive
    def one_column() -> Iterator[Inputs]:
        """The weight is the soft threshold of the slope: short of its knee, on it, and beyond."""
        for slope, penalty in itertools.product([2, -2], [0.5, 2, 6]):
            mixed = {"l1_ratio": 0.25} if fit is elastic_net else {}
            yield {"X": [[-1], [1]], "y": [1 - slope, 1 + slope], "penalty": penalty, **mixed}

    @fit.family(24)
    def ordinary(draw: Draws) -> Inputs:
        return problem(draw, small(draw))

    @fit.family(6)
    def large_penalty(draw: Draws) -> Inputs:
        """These leave nothing beside the mean of the squares, and are moderate beside their sum."""
        return problem(draw, small(draw), draw.in_turn([1.1, 3, 8]))

    @fit.family(6)
    def correlated(draw: Draws) -> Inputs:
        """One sweep is not enough, and a weight may enter and leave again."""
        rows = draw.integer(10, 16)
        return problem(draw, draw.bell((rows, 1)) + draw.bell((rows, draw.integer(2, 4))) / 2, 0.05)

    @fit.family(6)
    def redundant_column(draw: Draws) -> Inputs:
        X = small(draw)
        extra = draw.in_turn([1, -2]) * X[:, 0]
        return problem(draw, np.column_stack([X, extra]))

    @fit.family(4)
    def other_units(draw: Draws) -> Inputs:
        X = features(draw, draw.integer(8, 14), 3)
        return problem(draw, X * draw.choices([0.25, 1, 4], 3), 0.05)

    @fit.family(4)
    def equal_rows(draw: Draws) -> Inputs:
        X = small(draw)
        return problem(draw, np.vstack([X, X[draw.integers(0, len(X) - 1, 4)]]))

    @fit.family(6)
    def wide(draw: Draws) -> Inputs:
        X = draw.bell((draw.integer(4, 7), draw.integer(10, 14)))
        settings: list[Inputs] = [
            {},
            {"fit_intercept": False},
            {"sample_weight": draw.choices([0.5, 2], len(X))},
        ]
        return problem(draw, X, draw.choice([0.3, 0.6]), **settings[draw.in_turn([0, 0, 1, 2])])

    @fit.family(5)
    def through_the_origin(draw: Draws) -> Inputs:
        return problem(draw, small(draw), fit_intercept=False)

    @fit.family(6)
    def weighted(draw: Draws) -> Inputs:
        X = small(draw)
        weights = draw.integers(1, 4, len(X)) if draw.integer(0, 1) else draw.uniform(0.1, 3, len(X))
        return problem(draw, X, sample_weight=weights, fit_intercept=draw.in_turn([True, True, False]))

    if fit is elastic_net:

        @fit.family(4)
        def one_term_alone(draw: Draws) -> Inputs:
            return problem(draw, small(draw), l1_ratio=draw.in_turn([1, 0]))

    @fit.ladder("distinct rows", top=16384)
    def tall(draw: Draws, size: int) -> Inputs:
        """The last rows follow another law, so leaving them out shows."""
        X = draw.bell((size, 2))
        inputs = problem(draw, X, 0.2)
        inputs["y"] += 4 * X[:, 1] * (np.arange(size) >= 0.9 * size)
        return inputs

    @fit.ladder("columns", top=MOST_COLUMNS)
    def many_columns(draw: Draws, size: int) -> Inputs:
        """The last column matters most."""
        X = draw.bell((max(size // 8, 12), size))
        X[:, -1] *= 3
        inputs = problem(draw, X, 0.3)
        return {**inputs, "y": inputs["y"] + X[:, -1]}

    @fit.family(3, "robust")
    def constant_column(draw: Draws) -> Inputs:
        X = small(draw)
        return problem(draw, np.insert(X, draw.integer(0, X.shape[1]), draw.in_turn([0, 2]), axis=1))

    @fit.family(3, "robust")
    def removed_rows(draw: Draws) -> Inputs:
        X = small(draw)
        return problem(draw, X, sample_weight=draw.integers(1, 3, len(X)) * (np.arange(len(X)) % 3 > 0))

    @fit.family(4, "robust")
    def idle_columns(draw: Draws) -> Inputs:
        return problem(draw, draw.bell((12, 5)), draw.in_turn([0.6, 12]))

    @fit.stress(OFFSETS, 1)
    def offset(draw: Draws, size: float) -> Inputs:
        inputs = problem(draw, draw.bell((10, 2)), 0.1)
        return {**inputs, "X": inputs["X"] + size, "queries": inputs["queries"] + size}

    @fit.stress(SCALES, 1)
    def scale(draw: Draws, size: float) -> Inputs:
        inputs = problem(draw, draw.bell((10, 2)), 0.1)
        scaled = {name: inputs[name] * size for name in ("X", "y", "queries")}
        return {**inputs, **scaled, "penalty": inputs["penalty"] * size * size}

    def well_scaled(draw: Draws, X: Floats) -> Inputs:
        """Some penalties are moderate beside the mean of the squares, and some beside their sum."""
        slopes = draw.signs(X.shape[1]) * np.array([2, 0.75, 0])[: X.shape[1]]
        y = combine(X, slopes) + draw.integers(-4, 4, len(X)) / 8 + draw.choice([-1.5, 1.5])
        penalty = draw.in_turn([0.5, 1.25, 0.25, 4, 1])
        return {
            "X": X,
            "y": y,
            "penalty": penalty,
            "queries": with_rows_as_queries(draw, X, 4),
            **ratio(draw),
        }

    add_descent_families(fit, well_scaled, 10)

    @fit.descent_family(2, "robust")
    def well_scaled_idle_columns(draw: Draws) -> Inputs:
        return {**well_scaled(draw, near_corners(draw, 8, 3)), "penalty": draw.in_turn([1.5, 12])}


_add_families(lasso)
_add_families(elastic_net)
