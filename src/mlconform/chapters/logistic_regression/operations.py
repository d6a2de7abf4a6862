"""The inputs on which logistic regression is checked."""

import itertools
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from mlconform.chapters.common import MARGINS
from mlconform.chapters.glm_domain import counted_responses, describe, valid_settings
from mlconform.chapters.glm_families import (
    CAREFUL,
    Sampler,
    add_core_families,
    add_robust_families,
    add_well_scaled_families,
    mild_features,
)
from mlconform.chapters.well_scaled import LABEL_QUERIES, lopsided_labels
from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.generalised_linear.newton import LOGISTIC
from mlconform.oracles.generalised_linear.problem import problem_of
from mlconform.vocabulary.draws import Draws, combine
from mlconform.vocabulary.findings import Malformed
from mlconform.vocabulary.inputs import remembering
from mlconform.vocabulary.operation import Inputs, operation
from mlconform.vocabulary.shapes import read_numbers

logistic_regression = operation("logistic_regression")

MOST_CURVATURE = 1.5


def _labels(draw: Draws, scores: Floats) -> Ints:
    return (scores + 2 * draw.bell(len(scores)) > 0).astype(np.int64)


_sample = Sampler(_labels)
describe(logistic_regression, LOGISTIC, MOST_CURVATURE)
add_core_families(logistic_regression, _sample, 130)
add_robust_families(logistic_regression, _sample)
add_well_scaled_families(logistic_regression, partial(lopsided_labels, noise=2), LABEL_QUERIES)
_read_linear = logistic_regression.read


@logistic_regression.preconditions
def _is_valid(inputs: Inputs) -> bool:
    binary = set(inputs["y"].tolist()) == set(counted_responses(inputs).tolist()) == {0, 1}
    return binary and valid_settings(inputs)


@logistic_regression.reader
def _read_fit(output: Any, inputs: Inputs) -> Any:
    """Also accept one column of probabilities for each class."""
    record = _read_linear(output, inputs)
    if not isinstance(record, dict) or record.get("probabilities") is None:
        return record
    table = read_numbers("the field probabilities", record["probabilities"])
    if table.shape != (len(inputs["queries" if "queries" in inputs else "X"]), 2):
        return {**record, "probabilities": table}
    if (np.abs(table.sum(axis=1) - 1) > 1e-6).any():
        raise Malformed("the two columns of probabilities should sum to 1 in each row")
    return {**record, "probabilities": table[:, 1]}


def _one_column(rows: tuple[tuple[int, int], ...] | list[tuple[int, int]]) -> Inputs:
    return {"X": [[x] for x, _ in rows], "y": [label for _, label in rows], **CAREFUL}


@logistic_regression.exhaustive
def tiny() -> Iterator[Inputs]:
    """Every sample of 2 to 4 rows at x = -1, 0, 1. Many are separable, so each has a penalty."""
    for size, penalty in itertools.product([2, 3, 4], [1, 0.1]):
        for rows in itertools.combinations_with_replacement(itertools.product([-1, 0, 1], [0, 1]), size):
            if len({label for _, label in rows}) == 2:
                yield {**_one_column(rows), "penalty": penalty}


@logistic_regression.exhaustive
def two_groups() -> Iterator[Inputs]:
    """Each group's fitted probability is its share of ones."""
    cells = list(itertools.product([-1, 1], [0, 1]))
    for counts in itertools.product([1, 2, 3], repeat=4):
        yield _one_column([cell for cell, count in zip(cells, counts) for _ in range(count)])


def _queries_at(draw: Draws, given: Inputs, scores: Floats) -> Inputs:
    """Slide rows along the optimal weights until they have about these scores."""
    inputs = remembering(given)
    optimum = problem_of(LOGISTIC, inputs).optimum
    rows = draw.bell((len(scores), inputs["X"].shape[1]))
    # Rounding makes the oracle's answer the same on every machine.
    coefficients = np.round(optimum.coefficients, 3) if optimum else np.zeros(rows.shape[1] + 1)
    weights = coefficients[1:]
    slide = (scores - coefficients[0] - combine(rows, weights)) / max(sum(weights * weights), 0.01)
    return remembering(
        {**inputs, "queries": np.round(rows + slide[:, None] * weights, 4)}, same_problem=inputs
    )


@logistic_regression.family(100)
def near_boundary(draw: Draws) -> Inputs:
    """Labels alone show a small error only here."""
    scores = np.outer([0.02, 0.04, 0.08, 0.2], [-1, 1]).ravel()
    return _queries_at(draw, {**_sample.either(draw), **CAREFUL}, scores)


@logistic_regression.family(16)
def confident(draw: Draws) -> Inputs:
    return _queries_at(draw, {**_sample.either(draw), **CAREFUL}, np.array([-9.5, -6, -3, 3, 6, 9.5]))


def _apart(draw: Draws) -> Inputs:
    """Return two classes with a clear gap between them."""
    X = mild_features(draw, draw.integer(4, 12), draw.integer(1, 3))
    y = np.arange(len(X)) % 2
    X[:, 0] = (2 * y - 1) * (0.5 + np.abs(X[:, 0]) / 2)
    return {"X": X, "y": y}


@logistic_regression.family(30)
def separable_penalised(draw: Draws) -> Inputs:
    return {**_apart(draw), "penalty": draw.choice([0.1, 0.3, 1]), **CAREFUL}


@logistic_regression.family(12, "robust")
def separable(draw: Draws) -> Inputs:
    return _apart(draw)


@logistic_regression.family(8, "robust")
def touching(draw: Draws) -> Inputs:
    """The classes share one value and are apart elsewhere, so the loss falls for ever, but not to zero."""
    x = np.append(draw.integers(1, 3, 8) * draw.signs(8), [0, 0])
    return {"X": x[:, None] + draw.integer(-2, 2), "y": np.append(x[:-2] > 0, [0, 1])}


@logistic_regression.stress(MARGINS, 3)
def margin(draw: Draws, size: float) -> Inputs:
    """Add two rows far on their own sides, which leave the optimum where it was, and predict for them."""
    inputs = _sample.either(draw)
    inputs = _queries_at(draw, {**inputs, "y": _labels(draw, 2 * inputs["X"][:, 0])}, np.array([-size, size]))
    return {
        **inputs,
        "X": np.concatenate([inputs["X"], inputs["queries"]]),
        "y": np.append(inputs["y"], [0, 1]),
    }


@logistic_regression.family(60, "robust")
def swamped(draw: Draws) -> Inputs:
    """Rounding can make a curvature zero or negative here, and a loop that waits on a NaN never ends."""
    y = np.arange(10) % 2
    return {"X": 1e8 + draw.integers(-12, 12, (10, 56)) / 8 + 3 * y[:, None], "y": y, "penalty": 0.1}
