"""The inputs on which the coefficient of determination is checked, and its checks."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from mlconform.chapters.common import (
    OFFSETS,
    SCALES,
    features,
    is_unweighted,
    is_weighted,
    row_weights,
    valid_weights,
)
from mlconform.document.exact import formula
from mlconform.numerics.arrays import Floats
from mlconform.numerics.budgets import VACUOUS
from mlconform.oracles.materiality import allowed, metric_limit
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.findings import Finding, within
from mlconform.vocabulary.inputs import weights_of
from mlconform.vocabulary.operation import Inputs, Trial, operation

r2 = operation("r2")

CORE_VALUE, CORE_SPREAD_RATIO, CORE_DEVIATION = 1000, 100, 1e-2
# "raise" is settled before any check runs.
_OUTCOMES = {"zero": 0.0, "one": 1.0, "nan": math.nan, "minus_infinity": -math.inf}


def _counted(inputs: Inputs) -> tuple[Floats, Floats, Floats]:
    """Return the targets, the predictions and the weights of the rows that have weight."""
    weights = weights_of(inputs, len(inputs["y_true"]))
    return inputs["y_true"][weights > 0], inputs["y_pred"][weights > 0], weights[weights > 0]


def _variance(values: Floats, weights: Floats) -> float:
    return float(np.average((values - np.average(values, weights=weights)) ** 2, weights=weights))


def _is_constant(inputs: Inputs) -> bool:
    return not np.ptp(_counted(inputs)[0])


def _is_perfect(inputs: Inputs) -> bool:
    return np.array_equal(*_counted(inputs)[:2])


r2.preconditions(lambda inputs: len(inputs["y_true"]) >= 2 and valid_weights(inputs))
r2.convention("constant_hit", applies=lambda inputs: _is_constant(inputs) and _is_perfect(inputs))
r2.convention("constant_missed", applies=lambda inputs: _is_constant(inputs) and not _is_perfect(inputs))


@r2.core_domain
def _is_ordinary(inputs: Inputs) -> bool:
    y, _, weights = _counted(inputs)
    if np.abs([inputs["y_true"], inputs["y_pred"]]).max() > CORE_VALUE:
        return False
    if _is_constant(inputs):
        return not y[0] or (is_unweighted(inputs) and len(y).bit_count() == 1 and not y[0] % 1)
    return bool(math.sqrt(_variance(y, weights)) >= max(np.abs(y).max() / CORE_SPREAD_RATIO, CORE_DEVIATION))


def _predicted(draw: Draws, y: Floats) -> Inputs:
    """The predictions have an error of origin and of scale, which a least-squares fit would not have."""
    noise = draw.choice([0.1, 0.5, 2]) * (draw.bell(len(y)) + draw.number(-1, 1))
    return {"y_true": y, "y_pred": y * draw.number(0.7, 1.2) + noise}


@r2.exhaustive
def tiny() -> Iterator[Inputs]:
    for y, predicted in itertools.product([(0, 2), (1, 1)], itertools.product((0, 1, 2), repeat=2)):
        yield {"y_true": y, "y_pred": predicted}


@r2.family(40)
def ordinary(draw: Draws) -> Inputs:
    return _predicted(draw, features(draw, draw.integer(2, draw.choice([12, 12, 80])), 1)[:, 0])


@r2.family(24)
def weighted(draw: Draws) -> Inputs:
    inputs = ordinary(draw)
    return {
        **inputs,
        "sample_weight": row_weights(draw, len(inputs["y_true"])) * draw.choice([1, 1, 1e-3, 1e3]),
    }


@r2.family(8)
def other_units(draw: Draws) -> Inputs:
    unit, origin = draw.in_turn([(0.02, 0), (100, 0), (1, 40), (10, -300)])
    return {name: unit * column + origin for name, column in ordinary(draw).items()}


@r2.family(8)
def nearly_right(draw: Draws) -> Inputs:
    y = draw.bell(draw.integer(3, 8))
    return {"y_true": y, "y_pred": y + draw.bell(len(y)) * draw.in_turn([0, 1e-2, 1e-4, 1e-6])}


@r2.family(8)
def useless(draw: Draws) -> Inputs:
    """The predictions are constant, or backwards, or far off."""
    y = draw.bell(draw.integer(3, 8))
    return {"y_true": y, "y_pred": draw.in_turn([0, -1, 1, 30]) * y + draw.number(-20, 20)}


def _constant(draw: Draws, rows: int, value: float) -> Inputs:
    y = np.full(rows, float(value))
    return {"y_true": y, "y_pred": y + draw.in_turn([0, 1]) * draw.bell(rows)}


@r2.family(8)
def constant(draw: Draws) -> Inputs:
    return _constant(draw, draw.choice([2, 4, 8]), draw.integer(-3, 5))


@r2.family(4)
def constant_where_weighted(draw: Draws) -> Inputs:
    inputs = _constant(draw, 4, 0)
    inputs["y_true"][-1] = 3
    return {**inputs, "sample_weight": [1, 2, 1, 0]}


@r2.ladder("rows", top=4096)
def long(draw: Draws, size: int) -> Inputs:
    """The targets drift, so that no part of them has the mean of the whole."""
    return _predicted(draw, draw.bell(size) + 4 * np.arange(size) / size)


@r2.family(8, "robust")
def inexact_constant(draw: Draws) -> Inputs:
    return _constant(draw, draw.choice([3, 6, 7, 10]), draw.choice([0.1, 0.7, 1 / 3, 98.6]))


@r2.stress(OFFSETS, 2)
def offset(draw: Draws, size: float) -> Inputs:
    return {name: column + size for name, column in _predicted(draw, draw.bell(draw.integer(4, 10))).items()}


@r2.stress(SCALES, 2)
def scale(draw: Draws, size: float) -> Inputs:
    return {name: column * size for name, column in _predicted(draw, draw.bell(draw.integer(4, 10))).items()}


def _error_removed(trial: Trial) -> tuple[float, float]:
    """Return the exact value, and the scale of its budget."""
    y, predicted, weights = _counted(trial.inputs)
    expected, variance = formula.r2(y, predicted, weights), _variance(y, weights)
    ratio = np.abs(y).max() / math.sqrt(variance)
    if trial.level == "robust":
        return expected, 1 + ratio * (1 - expected)
    expanded = np.average((np.abs(y) + np.abs(predicted)) ** 2, weights=weights)
    return expected, 1 + expanded / variance + ratio**2 * (1 - expected)


def _squared_correlation(trial: Trial) -> tuple[float, float]:
    *columns, weights = _counted(trial.inputs)
    y, predicted = (column - np.average(column, weights=weights) for column in columns)
    variances = [_variance(column, weights) for column in columns]
    ratios = [np.abs(column).max() ** 2 / variance for column, variance in zip(columns, variances)]
    return float(np.average(y * predicted, weights=weights) ** 2 / math.prod(variances)), 2 * sum(ratios)


def _is_plain(inputs: Inputs) -> bool:
    return is_unweighted(inputs) and not _is_constant(inputs)


def _mean_is_better(inputs: Inputs) -> bool:
    return bool(np.mean((inputs["y_true"] - inputs["y_pred"]) ** 2) > inputs["y_true"].var())


@r2.check("value", when=lambda inputs: _is_plain(inputs) and not _mean_is_better(inputs), exports="output")
@r2.check("negative", when=lambda inputs: _is_plain(inputs) and _mean_is_better(inputs), exports="output")
@r2.check(
    "row_weights", when=lambda inputs: is_weighted(inputs) and not _is_constant(inputs), exports="output"
)
@r2.check("constant_targets", when=_is_constant)
@r2.check("inexact_constant", families=["inexact_constant"])
@r2.check("offset", families=["offset"], exports="output")
@r2.check("scales", families=["scale"], exports="output")
def value(trial: Trial) -> Finding | None:
    correlates = trial.conventions["r2_definition"] == "squared_correlation"
    if _is_constant(trial.inputs):
        # A guard turns the quotient into a number that depends on the guard alone.
        if correlates or trial.conventions["guard"] == "yes":
            return None
        outcome = trial.conventions["constant_hit" if _is_perfect(trial.inputs) else "constant_missed"]
        return within(trial.output, _OUTCOMES[outcome], trial.precision.rounding(1.0))
    if correlates and not np.ptp(_counted(trial.inputs)[1]):
        return None
    expected, size = _squared_correlation(trial) if correlates else _error_removed(trial)
    budget, unit = trial.precision.rounding(size, len(trial["y_true"])), max(1, abs(expected))
    if budget - trial.precision.tiny > VACUOUS * unit:
        return None
    return within(trial.output, expected, allowed(trial, budget, metric_limit, unit))
