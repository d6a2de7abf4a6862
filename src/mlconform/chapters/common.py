"""Stress steps, draws and readers that many chapters share."""

from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs

# The tops of the ladders that most operations have.
MOST_ROWS, MOST_COLUMNS, MOST_CLASSES = 50_000, 256, 50

CORE_MARGIN = 10
CORE_PROBABILITY = 1e-6
CORE_CONDITION = 1e3

MARGINS = (20, 40, 100, 700, 800)
OFFSETS = (1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9)
SCALES = (1e2, 1e-2, 1e4, 1e-4, 1e6, 1e-6, 1e7, 1e-7, 1e8, 1e-8)

# What the checks of a linear fit export.
COEFFICIENTS = "the intercept, if there is one, then the weights"


def features(draw: Draws, rows: int, columns: int) -> Floats:
    """Return small integers, which tie often, or decimals, which are inexact in binary."""
    if draw.integer(0, 2) == 0:
        return draw.integers(-3, 3, (rows, columns)).astype(float)
    return draw.bell((rows, columns)) * draw.uniform(0.5, 2, columns) + draw.uniform(-1, 1, columns)


def row_weights(draw: Draws, rows: int) -> Floats:
    """Return whole weights with some zeros, or fractional ones. They are never all zero."""
    weights = draw.integers(0, 4, rows).astype(float) if draw.integer(0, 1) else draw.uniform(0.1, 3, rows)
    weights[0] = weights[0] or 1
    return weights


def valid_weights(inputs: Inputs) -> bool:
    return "sample_weight" not in inputs or (
        inputs["sample_weight"].min() >= 0 and inputs["sample_weight"].any()
    )


def is_weighted(inputs: Inputs) -> bool:
    return "sample_weight" in inputs


def is_unweighted(inputs: Inputs) -> bool:
    return "sample_weight" not in inputs


def with_ones_column(inputs: Inputs, intercept: str) -> Inputs:
    if intercept == "own" or not inputs.get("fit_intercept", True):
        return inputs
    return inputs | {
        name: np.insert(inputs[name], 0, 1.0, axis=1) for name in ("X", "queries") if name in inputs
    }


def _length(value: Any) -> int:
    return len(value) if isinstance(value, list) else 0


def linear_record(output: Any, columns: int, has_intercept: bool = True) -> Any:
    """Read a bare vector, intercept first, or a pair of weights and intercept in either order."""
    if isinstance(output, float | int) and not has_intercept:
        output = [output]
    if (
        isinstance(output, dict)
        and not output.get("intercept")
        and _length(output.get("weights")) == columns + 1
    ):
        return {**output, **linear_record(output["weights"], columns)}
    if not isinstance(output, list):
        return output
    if len(output) == 2 and isinstance(output[0], list) != isinstance(output[1], list):
        intercept, weights = sorted(output, key=lambda part: isinstance(part, list))
        return {"intercept": intercept, "weights": weights}
    if len(output) == columns + 1:
        return {"intercept": output[0], "weights": output[1:]}
    return {"weights": output} if len(output) == columns else output
