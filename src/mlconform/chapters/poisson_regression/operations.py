"""The inputs on which Poisson regression is checked."""

import itertools
from collections.abc import Iterator

import numpy as np

from mlconform.chapters.glm_domain import counted_responses, describe, valid_settings
from mlconform.chapters.glm_families import (
    CAREFUL,
    Sampler,
    add_core_families,
    add_robust_families,
    add_well_scaled_families,
    with_queries,
)
from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.generalised_linear.newton import POISSON
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs, operation

poisson_regression = operation("poisson_regression")

MOST_CURVATURE = 12
COUNTS = (30, 1e2, 1e3, 1e6, 1e9)


def _counts(draw: Draws, scores: Floats) -> Ints:
    # A square stands in for exp, whose last bit differs between machines.
    root = np.maximum(1.2 + scores / 3, 0.2)
    return np.maximum(np.round(root * (root + draw.bell(len(scores)))), 0).astype(np.int64)


_sample = Sampler(_counts)
describe(poisson_regression, POISSON, MOST_CURVATURE)
add_core_families(poisson_regression, _sample, 30)
add_robust_families(poisson_regression, _sample)
add_well_scaled_families(poisson_regression, lambda draw, X: _sample.data(draw, X, 1)["y"], 3)


@poisson_regression.preconditions
def _is_valid(inputs: Inputs) -> bool:
    return bool(inputs["y"].min() >= 0 and counted_responses(inputs).any() and valid_settings(inputs))


@poisson_regression.exhaustive
def three_points() -> Iterator[Inputs]:
    for y, penalty in itertools.product(itertools.product([0, 1, 4], repeat=3), [0, 1]):
        yield {"X": [[-1], [0], [1]], "y": y, "penalty": penalty, **CAREFUL}


@poisson_regression.family(8)
def one_large_count(draw: Draws) -> Inputs:
    inputs = _sample.either(draw)
    inputs["y"][0] = draw.integer(12, 40)
    return {**with_queries(draw, inputs), **CAREFUL}


@poisson_regression.family(6)
def distant_queries(draw: Draws) -> Inputs:
    """Far from the rows, the means lie well below and above those of the sample."""
    inputs = with_queries(draw, _sample.small(draw))
    return {**inputs, "queries": 8 * np.vstack([inputs["queries"], -inputs["queries"]]), **CAREFUL}


@poisson_regression.stress(COUNTS, 3)
def counts(draw: Draws, size: float) -> Inputs:
    inputs = _sample.either(draw)
    return with_queries(draw, {**inputs, "y": (inputs["y"] + 1) * int(size)})
