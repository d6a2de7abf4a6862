"""The inputs on which the bootstrap, votes, averages and stacking are checked."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlconform.chapters.common import MOST_ROWS, SCALES, features, row_weights
from mlconform.numerics.arrays import Floats, condition_number
from mlconform.vocabulary.draws import Draws, combine
from mlconform.vocabulary.operation import Inputs, operation

bootstrap, majority_vote, average_predictions, stacking = map(
    operation, ["bootstrap", "majority_vote", "average_predictions", "stacking"]
)


def any_seed(draw: Draws) -> int:
    return draw.integer(1, 10**6)


bootstrap.is_random = True
bootstrap.preconditions(lambda i: i["n_samples"] >= 1 and len(np.unique(i["values"])) == len(i["values"]))


def _resampling(draw: Draws, rows: int, samples: int) -> Inputs:
    return {"values": draw.permutation(rows) * 1.5 + 0.25, "n_samples": samples, "seed": any_seed(draw)}


@bootstrap.family(6)
def few_samples(draw: Draws) -> Inputs:
    return _resampling(draw, draw.integer(1, 40), draw.integer(1, 5))


@bootstrap.family(8)
def many_samples(draw: Draws) -> Inputs:
    return _resampling(draw, draw.choice([2, 3, 5, 10, 40]), 1500)


@bootstrap.ladder("rows", top=MOST_ROWS)
def many_rows(draw: Draws, size: int) -> Inputs:
    return _resampling(draw, size, 8)


@bootstrap.family(2, "robust")
def seeded(draw: Draws) -> Inputs:
    return _resampling(draw, 20, 3)


def _valid_weights(inputs: Inputs) -> bool:
    return "weights" not in inputs or (inputs["weights"].min() >= 0 and inputs["weights"].any())


majority_vote.preconditions(lambda inputs: inputs["votes"].min() >= 0 and _valid_weights(inputs))
average_predictions.preconditions(_valid_weights)
average_predictions.core_domain(lambda inputs: np.abs(inputs["predictions"]).max() <= 1e4)


@majority_vote.exhaustive
def every_ballot() -> Iterator[Inputs]:
    for members in range(1, 5):
        yield {"votes": np.transpose(list(itertools.product(range(3), repeat=members)))}


@majority_vote.family(30)
def ballots(draw: Draws) -> Inputs:
    labels = draw.choice([[0, 1], [0, 1, 2], [1, 4, 7], list(range(12)), [0, 255, 256, 300]])
    return {"votes": draw.choices(labels, (draw.integer(1, 12), draw.integer(1, 6)))}


@majority_vote.family(30)
def weighted_ballots(draw: Draws) -> Inputs:
    inputs = ballots(draw)
    return {**inputs, "weights": row_weights(draw, len(inputs["votes"]))}


@majority_vote.ladder("members", top=1024)
def close_elections(draw: Draws, size: int) -> Inputs:
    """In each column, the last member breaks a tie between two classes."""
    pairs = (size - 1) // 2
    tied = np.column_stack([draw.permutation(2 * pairs) % 2 for _ in range(4)])
    return {"votes": np.vstack([tied, [0, 1, 1, 0]])}


@majority_vote.exhaustive
def landslide() -> Iterator[Inputs]:
    """The winner has more votes than a byte can count."""
    yield {"votes": np.transpose([np.arange(330) < 280, np.arange(330) >= 280])}


@majority_vote.family(6)
def close_weights(draw: Draws) -> Inputs:
    lead = draw.in_turn([1e-4, 1e-7, 1e-10])
    return {"votes": [[0, 1], [1, 0]], "weights": draw.number(0.1, 3) + lead * draw.permutation(2)}


@average_predictions.family(30)
def forecasts(draw: Draws) -> Inputs:
    size = draw.choice([1e-3, 1, 1, 1e3])
    return {"predictions": features(draw, draw.integer(1, 9), draw.integer(1, 6)) * size}


@average_predictions.family(30)
def weighted_forecasts(draw: Draws) -> Inputs:
    inputs = forecasts(draw)
    return {**inputs, "weights": row_weights(draw, len(inputs["predictions"]))}


@average_predictions.family(6)
def unequal_weights(draw: Draws) -> Inputs:
    return {"predictions": features(draw, 6, 2), "weights": draw.magnitudes(-7, 1, 6)}


@average_predictions.ladder("members", top=1024)
def many_forecasts(draw: Draws, size: int) -> Inputs:
    return {"predictions": draw.uniform(0, 1, (size, 2))}


@average_predictions.stress(SCALES, 1)
def weight_scale(draw: Draws, size: float) -> Inputs:
    return {"predictions": features(draw, 4, 3), "weights": draw.uniform(0.1, 1, 4) * size}


stacking.preconditions(lambda inputs: 2 <= inputs["n_folds"] <= len(inputs["y"]))
stacking.agreement = 1e-7


@stacking.core_domain
def _is_ordinary(inputs: Inputs) -> bool:
    X, y = inputs["X"], inputs["y"]
    rows, columns = X.shape
    return bool(
        min(rows - math.ceil(rows / inputs["n_folds"]), rows - columns) >= 3
        and np.diff(np.sort(np.column_stack([X, y]), axis=0), axis=0).all()
        and condition_number(np.column_stack([np.ones(rows), X])) <= 100
    )


@stacking.reader
def _read_stack(output: Any, inputs: Inputs) -> Any:
    return {"predictions": output} if isinstance(output, list) else output


def _stack(draw: Draws, rows: int, columns: int, folds: int) -> Inputs:
    X: Floats = draw.bell((rows, columns)) + draw.uniform(-1, 1, columns)
    y = combine(X, draw.uniform(1, 3, columns) * draw.signs(columns)) + draw.number(-2, 2) + draw.bell(rows)
    return {"X": X, "y": y, "n_folds": folds, "queries": draw.bell((3, columns))}


@stacking.family(14)
def leave_one_out(draw: Draws) -> Inputs:
    rows = draw.integer(5, 10)
    return _stack(draw, rows, draw.integer(1, 3), rows)


@stacking.family(8)
def six_rows(draw: Draws) -> Inputs:
    return _stack(draw, 6, draw.integer(1, 2), draw.integer(2, 3))


@stacking.family(14)
def uneven_folds(draw: Draws) -> Inputs:
    return _stack(draw, draw.integer(11, 30), draw.integer(1, 5), draw.integer(2, 7))


@stacking.ladder("rows", top=MOST_ROWS)
def tall(draw: Draws, size: int) -> Inputs:
    return _stack(draw, max(size, 8), 2, 5)


@stacking.ladder("members", top=64)
def many_members(draw: Draws, size: int) -> Inputs:
    return _stack(draw, 4 * size, size, 2)


@stacking.ladder("folds", top=256)
def many_folds(draw: Draws, size: int) -> Inputs:
    return _stack(draw, size + 4, 2, size)
