"""The inputs on which the weighted median is checked, and its checks."""

import itertools
from collections.abc import Iterator

import numpy as np

from mlconform.chapters.common import features, row_weights
from mlconform.numerics.arrays import Floats
from mlconform.oracles.materiality import allowed, score_limit
from mlconform.oracles.medians import median_range
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.findings import Finding, holds, within
from mlconform.vocabulary.operation import Inputs, Trial, operation

weighted_median = operation("weighted_median")

weighted_median.preconditions(lambda inputs: inputs["weights"].min() >= 0 and inputs["weights"].any())
weighted_median.core_domain(
    lambda inputs: np.abs(inputs["values"]).max() <= 1e4 and 1e-3 <= inputs["weights"].sum() <= 1e8
)


def _values(draw: Draws, count: int) -> Floats:
    return features(draw, count, 1)[:, 0]


@weighted_median.exhaustive
def three_values() -> Iterator[Inputs]:
    for weights in itertools.product([0, 1, 2], repeat=3):
        yield {"values": [10, 0, 50], "weights": weights}


@weighted_median.family(16)
def equally_weighted(draw: Draws) -> Inputs:
    count = draw.in_turn(range(1, 9))
    return {"values": _values(draw, count), "weights": np.full(count, draw.choice([1, 1, 3, 1 / count]))}


@weighted_median.family(40)
def ordinary(draw: Draws) -> Inputs:
    count = draw.integer(2, draw.choice([12, 12, 80]))
    return {
        "values": _values(draw, count),
        "weights": row_weights(draw, count) * draw.choice([1, 1, 1e-2, 1e3]),
    }


@weighted_median.family(6)
def one_heavy_value(draw: Draws) -> Inputs:
    """The least or the greatest value has just over half of the weight."""
    values, weights = draw.bell(7), draw.uniform(0.1, 3, 7)
    heavy = values.argsort()[draw.in_turn([0, -1])]
    weights[heavy] = sum(np.delete(weights, heavy).tolist()) + 0.01
    return {"values": values, "weights": weights}


@weighted_median.family(16)
def near_balance(draw: Draws) -> Inputs:
    """The two sides weigh the same, exactly or up to rounding, or one is slightly heavier."""
    half = draw.integers(1, 9, draw.integer(1, 4)) / draw.choice([1, 10])
    weights = np.concatenate([half, [0] * draw.integer(0, 2), half[::-1]])
    gap, side = draw.in_turn(list(itertools.product([0, 1e-3, 1e-6, 1e-10], [0, -1])))
    weights[side] += gap
    order = draw.permutation(len(weights))
    return {"values": np.sort(draw.bell(len(weights)))[order], "weights": weights[order]}


@weighted_median.family(4)
def outlier(draw: Draws) -> Inputs:
    inputs = ordinary(draw)
    inputs["values"][-1] = draw.number(-1e4, 1e4)
    return inputs


@weighted_median.ladder("values", top=50_000)
def long(draw: Draws, size: int) -> Inputs:
    return {"values": draw.bell(size) ** 2, "weights": row_weights(draw, size)}


@weighted_median.stress([1e-6, 1e6, 1e-9, 1e9, 1e-12, 1e12], 4)
def scale(draw: Draws, size: float) -> Inputs:
    inputs = {"values": draw.bell(7), "weights": draw.uniform(0.1, 3, 7)}
    inputs[draw.in_turn(["values", "weights"])] *= size
    return inputs


def _has_equal_weights(inputs: Inputs) -> bool:
    return not np.ptp(inputs["weights"])


@weighted_median.check("equal_weights", when=_has_equal_weights)
@weighted_median.check(
    "value", when=lambda inputs: inputs["weights"].all() and not _has_equal_weights(inputs)
)
@weighted_median.check("zero_weights", when=lambda inputs: not inputs["weights"].all())
@weighted_median.check("scales", families=["scale"])
def is_a_minimiser(trial: Trial) -> Finding:
    values, precision, got = trial["values"], trial.precision, trial.output
    least, greatest = median_range(
        values, trial["weights"], precision.rounding(1.0, len(values)) - precision.tiny
    ).tolist()
    budget = allowed(
        trial, precision.rounding(max(abs(least), abs(greatest))), score_limit, [least, greatest]
    )
    finding = within(got, min(max(least, got), greatest), budget)
    return (
        finding if finding.passed or least == greatest else holds(False, f"from {least} to {greatest}", got)
    )
