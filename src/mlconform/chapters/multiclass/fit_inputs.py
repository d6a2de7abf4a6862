"""The inputs on which softmax regression is checked."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlconform.chapters.class_tables import (
    beside_boundaries,
    count_classes,
    has_every_class,
    one_hot,
    uneven_labels,
    with_class_columns,
)
from mlconform.chapters.common import (
    CORE_MARGIN,
    MARGINS,
    MOST_CLASSES,
    MOST_COLUMNS,
    OFFSETS,
    SCALES,
    row_weights,
    with_ones_column,
)
from mlconform.chapters.glm_domain import MOST_PENALTY, valid_settings, within_reach
from mlconform.chapters.glm_families import (
    CAREFUL,
    PENALTIES,
    STRONG_PENALTIES,
    WEAK_PENALTIES,
    mild_features,
    with_queries,
)
from mlconform.chapters.well_scaled import LABEL_QUERIES, add_descent_families, with_rows_as_queries
from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.class_scores import log_probabilities_of
from mlconform.oracles.softmax.problem import problem_of
from mlconform.vocabulary.draws import Draws, combine
from mlconform.vocabulary.findings import Malformed
from mlconform.vocabulary.inputs import queries_of, remembering, weights_of
from mlconform.vocabulary.operation import Inputs, operation
from mlconform.vocabulary.shapes import read_numbers

softmax_regression = fit = operation("softmax_regression")

LEAST_CURVATURE, MOST_CURVATURE = 0.02, 1.5
TWO_CLASSES_ONLY = (
    "the probabilities are those of two classes, and y holds more. The others are merged or dropped: "
    "a model of two classes should refuse them"
)

# Two iterative solvers of the same wrong problem agree to about this much.
fit.agreement = 1e-3
fit.preconditions(lambda inputs: valid_settings(inputs) and has_every_class(inputs))


@fit.core_domain
def _is_ordinary(inputs: Inputs) -> bool:
    """Say whether plain gradient descent converges briskly, and no score is extreme."""
    problem = problem_of(inputs)
    if problem.best is None or not problem.is_unique or problem.penalty_per_row > MOST_PENALTY:
        return False
    rows = np.concatenate([problem.design, problem.design_of(queries_of(inputs))])
    return bool(
        np.ptp(rows @ problem.best.T, axis=1).max() <= CORE_MARGIN
        and problem.curvatures.min() >= LEAST_CURVATURE
        and problem.curvatures.max() <= MOST_CURVATURE + problem.penalty_per_row
    )


def _is_penalised(inputs: Inputs) -> bool:
    return inputs["penalty"] > 0


def _coded(inputs: Inputs, coding: str) -> Inputs:
    return inputs if coding == "indices" else {**inputs, "y": one_hot(inputs["y"], count_classes(inputs))}


fit.convention("intercept", encode=with_ones_column)
fit.convention("dtype", encode=within_reach)
fit.convention("label_coding", encode=_coded)
fit.convention("two_classes", applies=lambda inputs: _is_penalised(inputs) and count_classes(inputs) == 2)
fit.convention(
    "no_minimiser",
    applies=lambda inputs: not (inputs["penalty"] or problem_of(inputs).is_unique),
    lenient=True,
)
for _variant in ("loss_scale", "penalized_intercept", "reference_class"):
    fit.convention(_variant, applies=_is_penalised)


def _readings(weights: Floats, intercept: Any, inputs: Inputs) -> Iterator[tuple[int, Floats]]:
    """Yield each table of (b, w) that the numbers can stand for, after the number of liberties taken."""
    classes, columns = count_classes(inputs), inputs["X"].shape[1]
    for table in (weights, weights.T):
        lacking, extra = classes - len(table), table.shape[1] - columns
        if lacking in (0, 1) and extra in (0, 1) and not (extra and np.any(intercept)):
            if not extra:
                if np.size(intercept) not in (1, len(table)):
                    continue
                table = np.column_stack([np.broadcast_to(np.ravel(intercept), len(table)), table])
            yield 2 * lacking + extra, np.vstack([np.zeros((lacking, columns + 1)), table])


def _loss(table: Floats, inputs: Inputs) -> float:
    logs = log_probabilities_of(table[:, 0] + inputs["X"] @ table[:, 1:].T)
    return float(-weights_of(inputs, len(logs)) @ logs[np.arange(len(logs)), inputs["y"]])


def _lacks_classes(record: dict[str, Any], inputs: Inputs) -> bool:
    shape = np.shape(record.get("probabilities", ()))
    return count_classes(inputs) > 2 and shape == (len(queries_of(inputs)), 2)


@fit.reader
def _read_fit(output: Any, inputs: Inputs) -> Any:
    """Take the weights with the classes along either axis, and class 0 left out if it is the reference."""
    record = with_class_columns(output, inputs)
    if isinstance(record, dict) and _lacks_classes(record, inputs):
        raise Malformed(TWO_CLASSES_ONLY)
    if not isinstance(record, dict) or record.get("weights") is None:
        return record
    weights = np.atleast_2d(read_numbers("the field weights", record["weights"]))
    intercept = 0.0 if record.get("intercept") is None else read_numbers("the intercept", record["intercept"])
    readings = list(_readings(weights, intercept, inputs)) if weights.ndim == 2 else []
    if not readings:
        return record
    # The shape of a square table does not say which way it lies.
    _, table = min(readings, key=lambda reading: (reading[0], _loss(reading[1], inputs)))
    return {**record, "intercept": table[:, 0], "weights": table[:, 1:]}


def _labels(draw: Draws, X: Floats, classes: int) -> Ints:
    """Return labels so noisy that a finite minimiser nearly always exists."""
    truth = draw.uniform(-1, 1, (classes, X.shape[1])) / np.sqrt(X.shape[1])
    scores = np.column_stack([combine(X, weights) for weights in truth]) + draw.uniform(-0.4, 0.4, classes)
    y = (scores + 1.5 * draw.bell(scores.shape)).argmax(axis=1)
    y[draw.permutation(len(y))[:classes]] = np.arange(classes)
    return y


def _small(draw: Draws, classes: int = 0, least_columns: int = 1) -> Inputs:
    classes, columns = classes or draw.choice([3, 3, 4]), draw.integer(least_columns, 3)
    X = mild_features(draw, 2 * classes * (columns + 1) + draw.integer(2, 12), columns)
    return {"X": X, "y": _labels(draw, X, classes)}


def _either(draw: Draws, classes: int = 0, least_columns: int = 1) -> Inputs:
    return {**_small(draw, classes, least_columns), "penalty": draw.in_turn([0, 1]) * draw.choice(PENALTIES)}


def _careful(draw: Draws, inputs: Inputs) -> Inputs:
    return {**with_queries(draw, inputs, draw.choice([1, 3, 4, 12])), **CAREFUL}


@fit.exhaustive
def two_groups() -> Iterator[Inputs]:
    """Each group's fitted probabilities are its shares of the classes. Equal shares tie."""
    x, y = np.repeat([-1, 1], 3), np.tile([0, 1, 2], 2)
    for left, right in itertools.combinations([(1, 1, 1), (3, 1, 1), (1, 2, 1), (1, 1, 3), (2, 2, 1)], 2):
        X = np.repeat(x, left + right)[:, None]
        yield {"X": X, "y": np.repeat(y, left + right), "queries": [[-1], [0], [1]], **CAREFUL}


@fit.family(16)
def unpenalised(draw: Draws) -> Inputs:
    return _careful(draw, _small(draw))


@fit.family(16)
def penalised(draw: Draws) -> Inputs:
    return _careful(draw, {**_small(draw), "penalty": draw.in_turn(PENALTIES)})


@fit.family(10)
def two_classes(draw: Draws) -> Inputs:
    inputs = _careful(
        draw, {**_either(draw, 2), "fit_intercept": draw.in_turn([True, True, True, True, False])}
    )
    if draw.in_turn([False, False, True]):
        inputs["sample_weight"] = row_weights(draw, len(inputs["y"]))
    return inputs


@fit.family(4)
def many_classes(draw: Draws) -> Inputs:
    """Past ten classes, labels that are sorted as text change their order."""
    y = uneven_labels(draw, draw.in_turn([5, 12]), 4, 6)
    X = draw.bell((len(y), 1)) + (y[:, None] % 3 - 1) / 4
    return _careful(draw, {"X": X, "y": y, "penalty": draw.in_turn([0, 2, 3, 0])})


@fit.family(16)
def near_boundary(draw: Draws) -> Inputs:
    inputs = remembering({**_either(draw), "fit_intercept": True, **CAREFUL})
    problem = problem_of(inputs)
    table = np.zeros((1, problem.design.shape[1])) if problem.best is None else np.round(problem.best, 3)
    queries = beside_boundaries(draw, inputs["X"], lambda rows: problem.design_of(rows) @ table.T)
    return remembering({**inputs, "queries": queries}, same_problem=inputs)


@fit.family(6)
def sorted_duplicates(draw: Draws) -> Inputs:
    X = mild_features(draw, 6, draw.integer(1, 2))[draw.integers(0, 5, draw.integer(24, 40))]
    y = _labels(draw, X, 3)
    order = np.argsort(y * draw.choice([-1, 1]), kind="stable")
    return {"X": X[order], "y": y[order], "queries": X, "penalty": draw.in_turn([0, 1]), **CAREFUL}


@fit.family(6)
def dependent_columns(draw: Draws) -> Inputs:
    inputs = _small(draw)
    X = inputs["X"]
    extra = [X[:, 0], np.zeros(len(X)), np.full(len(X), 0.7)][draw.in_turn([0, 1, 2])]
    return _careful(draw, {**inputs, "X": np.insert(X, draw.integer(0, 1), extra, axis=1), "penalty": 3})


@fit.family(8)
def few_rows(draw: Draws) -> Inputs:
    """There are more columns than rows, and a class may have a single row."""
    y = uneven_labels(draw, 3, 1, 2)
    inputs: Inputs = {"X": mild_features(draw, len(y), draw.integer(7, 9)) / 2, "y": y}
    inputs |= {"penalty": draw.choice([0.5, 1, 3]), "fit_intercept": draw.in_turn([True, True, False, False])}
    if draw.in_turn([False, True]):
        inputs["sample_weight"] = draw.uniform(0.5, 2, len(y))
    return _careful(draw, inputs)


@fit.family(6)
def separable_penalised(draw: Draws) -> Inputs:
    return _careful(draw, {**_apart(draw), "penalty": draw.in_turn([0.5, 1, 2])})


@fit.family(10)
def through_origin(draw: Draws) -> Inputs:
    return _careful(draw, {**_either(draw), "fit_intercept": False})


@fit.family(14)
def weighted(draw: Draws) -> Inputs:
    inputs = {**_either(draw), "fit_intercept": draw.in_turn([True, True, False])}
    rows, even = len(inputs["y"]), draw.in_turn([0, 0, 0, 3, 0, 0, 0.25])
    return _careful(
        draw, {**inputs, "sample_weight": np.full(rows, even) if even else row_weights(draw, rows)}
    )


@fit.family(10)
def precise(draw: Draws) -> Inputs:
    return {**with_queries(draw, _either(draw, 3, 2), 8), **CAREFUL}


@fit.ladder("rows", top=4096)
def tall(draw: Draws, size: int) -> Inputs:
    X = draw.bell((size, 2))
    return _careful(draw, {"X": X, "y": _labels(draw, X, 3), "penalty": draw.choice([0, 1])})


@fit.ladder("columns", top=MOST_COLUMNS)
def wide(draw: Draws, size: int) -> Inputs:
    X = draw.bell((60, size)) / (2 * math.isqrt(size // 64 + 1))
    return {"X": X, "y": _labels(draw, X, 3), "penalty": 10, "queries": X[:6] / 2, **CAREFUL}


@fit.ladder("classes", top=MOST_CLASSES)
def crowded(draw: Draws, size: int) -> Inputs:
    """An intercept's curvature is its class's share, so the classes are equally common."""
    y = uneven_labels(draw, size, 4, 4)
    return _careful(
        draw, {"X": draw.bell((len(y), 1)) + (y[:, None] % 3 - 1) / 4, "y": y, "penalty": 4 * size}
    )


def _apart(draw: Draws) -> Inputs:
    """Return three classes around the corners of a triangle, with clear gaps between them."""
    y = uneven_labels(draw, 3, 2, 4)
    corners = np.array([[-1.25, -0.75], [1.25, -0.75], [0, 1.25]])
    return {"X": corners[y] + draw.uniform(-0.5, 0.5, (len(y), 2)), "y": y}


def _solvable(draw: Draws, least_columns: int = 1) -> Inputs:
    """Repeat the first rows in every class, so that no direction separates the data."""
    inputs = _either(draw, 3, least_columns)
    again = inputs["X"][: inputs["X"].shape[1] + 2]
    X, y = (
        np.concatenate([inputs["X"], *[again] * 3]),
        np.append(inputs["y"], np.repeat([0, 1, 2], len(again))),
    )
    return {**inputs, "X": X, "y": y}


@fit.family(8, "robust")
def own_defaults(draw: Draws) -> Inputs:
    return _solvable(draw)


@fit.family(4, "robust")
def separable(draw: Draws) -> Inputs:
    return _apart(draw)


@fit.stress(MARGINS, 2)
def margin(draw: Draws, size: float) -> Inputs:
    """The queries lie so far out that their scores are about this far from 0."""
    inputs = remembering({**_solvable(draw), "fit_intercept": True})
    best, rows = problem_of(inputs).best, draw.bell((4, inputs["X"].shape[1]))
    weights = np.ones((1, rows.shape[1])) if best is None else np.round(best[:, 1:], 3)
    reach = np.abs([combine(rows, each) for each in weights]).max(axis=0)
    queries = np.round(rows * size / np.maximum(reach, 0.01)[:, None], 2)
    return remembering({**inputs, "queries": queries}, same_problem=inputs)


@fit.stress(OFFSETS, 2)
def offset(draw: Draws, size: float) -> Inputs:
    inputs = _solvable(draw)
    return {**inputs, "X": inputs["X"] + size * (np.arange(inputs["X"].shape[1]) <= draw.choice([0, 3]))}


@fit.stress(SCALES, 1)
def scale(draw: Draws, size: float) -> Inputs:
    inputs = _solvable(draw, 2)
    return {**inputs, "X": inputs["X"] * np.where(np.arange(inputs["X"].shape[1]) == 0, size, 1)}


@fit.stress([*WEAK_PENALTIES, *STRONG_PENALTIES], 1)
def penalty(draw: Draws, size: float) -> Inputs:
    return {**_solvable(draw), "penalty": size}


def _well_scaled(draw: Draws, X: Floats) -> Inputs:
    """Three classes do not overlap on so few rows, so a few of them are repeated in the other classes."""
    y = np.argsort(np.argsort(X[:, 0] + X[:, 1:].sum(axis=1) / 2 + draw.bell(len(X)), kind="stable"))
    y = draw.permutation(3)[np.searchsorted([0.45 * len(X), 0.75 * len(X)], y, side="right")]
    if len(X) < 12:
        again = draw.permutation(len(X))[: 2 * X.shape[1] + 1]
        X, y = np.concatenate([X, X[again]]), np.append(y, (y[again] + draw.integers(1, 2, len(again))) % 3)
    return {"X": X, "y": y, "queries": with_rows_as_queries(draw, X, LABEL_QUERIES), **CAREFUL}


add_descent_families(fit, _well_scaled, 6, penalties=(0.5, 0.75, 0.25, 0.875))
