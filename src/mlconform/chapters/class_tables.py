"""What the classifiers of several classes share: labels to learn, queries, and readers of their tables."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.inputs import queries_of, weights_of
from mlconform.vocabulary.operation import Inputs
from mlconform.vocabulary.shapes import read_numbers

_STOPS = 128


def count_classes(inputs: Inputs) -> int:
    return int(inputs["y"].max()) + 1


def has_every_class(inputs: Inputs, *, weighed: bool = True) -> bool:
    """Say whether the labels run from 0 up to at least 1, with none left out or, if `weighed`, weightless."""
    y = inputs["y"]
    counted = y[weights_of(inputs, len(y)) > 0] if weighed else y
    return bool(y.min() == 0 and len(np.unique(counted)) == y.max() + 1 > 1)


def uneven_labels(draw: Draws, classes: int, least: int, most: int) -> Ints:
    """Give each class from `least` to `most` rows, in any order."""
    y = np.repeat(np.arange(classes), draw.integers(least, most, classes))
    return y[draw.permutation(len(y))]


def one_hot(labels: Ints, classes: int) -> Floats:
    return np.eye(classes)[labels]


def beside_boundaries(draw: Draws, X: Floats, scores_of: Callable[[Floats], Floats]) -> Floats:
    """Walk from row to row, and return the stops just before and after the best class changes.

    Labels alone show a small error only there.
    """
    ends = X[draw.integers(0, len(X) - 1, (2, 8))]
    stops = np.arange(_STOPS + 1)[:, None, None] / _STOPS
    walks = np.round(ends[0] + stops * (ends[1] - ends[0]), 4)
    # Rounding makes the oracle's answer the same on every machine.
    best = np.round(scores_of(walks.reshape(-1, X.shape[1])), 6).argmax(axis=1).reshape(walks.shape[:2])
    stop, walk = np.nonzero(best[1:] != best[:-1])
    return np.concatenate([ends[0, :1], walks[stop, walk], walks[stop + 1, walk]])


def with_class_columns(output: Any, inputs: Inputs) -> Any:
    """Read bare labels or probabilities as a record. Of two classes, one column stands for class 1."""
    rows = len(queries_of(inputs))
    if isinstance(output, list) and len(output) == rows:
        table = read_numbers("the result", output)
        output = {"probabilities" if table.size > rows or (table % 1).any() else "labels": table}
    if not isinstance(output, dict):
        return output
    record = dict(output)
    for name in ("probabilities", "scores"):
        if record.get(name) is not None:
            record[name] = table = read_numbers(f"the field {name}", record[name])
            if count_classes(inputs) == 2 and table.size == rows:
                ones = table.ravel()
                record[name] = np.column_stack(
                    [1 - ones if name == "probabilities" else np.zeros(rows), ones]
                )
    return record
