"""The attributes and labels on which the gain and the ranking are checked."""

import itertools
from collections.abc import Iterator

import numpy as np

from mlconform.chapters.common import MOST_COLUMNS, MOST_ROWS
from mlconform.numerics.arrays import Ints
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs, operation

information_gain, rank_attributes = map(operation, ["information_gain", "rank_attributes"])

CORE_CODES = 2000

for _target in (information_gain, rank_attributes):
    _target.preconditions(lambda inputs: all(codes.min() >= 0 for codes in inputs.values()))
    _target.core_domain(lambda inputs: all(codes.max() < CORE_CODES for codes in inputs.values()))


def _renumbered(codes: Ints) -> Ints:
    return np.unique(codes, return_inverse=True)[1]


def table_of(values: Ints, labels: Ints) -> Ints:
    """Count the rows by value and class, leaving out the values and classes that no row has."""
    values, labels = _renumbered(values), _renumbered(labels)
    classes = labels.max() + 1
    return np.bincount(values * classes + labels, minlength=(values.max() + 1) * classes).reshape(-1, classes)


def _rows_of(table: Ints) -> tuple[Ints, Ints]:
    return np.divmod(np.repeat(np.arange(table.size), table.ravel()), table.shape[1])


def _labels(draw: Draws, rows: int, most_classes: int = 4) -> Ints:
    return _renumbered(draw.integers(0, draw.integer(1, most_classes - 1), rows))


def _attribute(draw: Draws, labels: Ints, most_values: int = 5) -> Ints:
    """Return noise that follows the label in some of the rows."""
    values = draw.integer(2, most_values)
    follows = draw.integers(0, 9, len(labels)) < draw.integer(0, 7)
    return _renumbered(np.where(follows, labels % values, draw.integers(0, values - 1, len(labels))))


def _shuffled(draw: Draws, values: Ints, labels: Ints) -> Inputs:
    order = draw.permutation(len(labels))
    return {"values": values[order], "labels": labels[order]}


@information_gain.exhaustive
def tiny() -> Iterator[Inputs]:
    for cells in itertools.product(range(3), repeat=4):
        if 0 < sum(cells) <= 4:
            yield dict(zip(["values", "labels"], _rows_of(np.reshape(cells, (2, 2)))))


@information_gain.family(50)
def ordinary(draw: Draws) -> Inputs:
    labels = _labels(draw, draw.integer(3, 30))
    return {"values": _attribute(draw, labels), "labels": labels}


@information_gain.family(12)
def independent(draw: Draws) -> Inputs:
    sizes, shares = (draw.integers(1, 3, draw.integer(1, 3)) for _ in range(2))
    return _shuffled(draw, *_rows_of(np.outer(sizes, shares)))


@information_gain.family(6)
def nearly_independent(draw: Draws) -> Inputs:
    # Neighbouring counts k - 1, k, k, k + 1 give a gain of the order of 1 / k^4.
    return _shuffled(draw, *_rows_of(draw.choice([5, 20, 60, 250]) + np.array([[-1, 0], [0, 1]])))


@information_gain.family(8)
def row_numbers(draw: Draws) -> Inputs:
    rows = draw.integer(3, 40)
    return {"values": draw.permutation(rows), "labels": _labels(draw, rows)}


@information_gain.family(16)
def unused_codes(draw: Draws) -> Inputs:
    inputs = ordinary(draw)
    values = draw.choice([inputs["values"] + 1, inputs["values"] * 2, inputs["values"] * 256])
    return {"values": values, "labels": inputs["labels"] * draw.integer(1, 2) + draw.integer(0, 1)}


@information_gain.ladder("rows", top=MOST_ROWS)
def long(draw: Draws, size: int) -> Inputs:
    labels = _labels(draw, size)
    return {"values": _attribute(draw, labels), "labels": labels}


@information_gain.ladder("values", top=1024)
def many_codes(draw: Draws, size: int) -> Inputs:
    return _shuffled(draw, np.arange(3 * size) % size, _labels(draw, 3 * size, 3))


@information_gain.ladder("classes", top=300)
def many_classes(draw: Draws, size: int) -> Inputs:
    return _shuffled(draw, _labels(draw, 3 * size, 4), np.arange(3 * size) % size)


def _attributes(draw: Draws, rows: int, columns: int, most_values: int = 5, most_classes: int = 4) -> Inputs:
    labels = _labels(draw, rows, most_classes)
    found = [_attribute(draw, labels, most_values) for _ in range(columns)]
    return {"rows": np.column_stack(found), "labels": labels}


@rank_attributes.family(50)
def few_columns(draw: Draws) -> Inputs:
    return _attributes(draw, draw.integer(2, 24), draw.integer(1, 5))


@rank_attributes.family(12)
def tied_columns(draw: Draws) -> Inputs:
    """Renaming the values keeps the gain and reorders its sum, so that rounding may split the tie."""
    inputs = _attributes(draw, draw.integer(6, 24), 2)
    rows = inputs["rows"]
    columns = np.column_stack([rows, rows.max(axis=0) - rows, np.zeros_like(rows)])
    return {**inputs, "rows": columns[:, draw.permutation(6)]}


@rank_attributes.family(8)
def many_values(draw: Draws) -> Inputs:
    inputs = _attributes(draw, draw.integer(12, 40), 3, most_values=14, most_classes=12)
    columns = np.column_stack(
        [draw.choice([2, 128]) * inputs["rows"] + 1, draw.permutation(len(inputs["labels"]))]
    )
    return {**inputs, "rows": columns[:, draw.permutation(4)]}


@rank_attributes.family(4)
def close_gains(draw: Draws) -> Inputs:
    """Each column is one row away from independence, with branches of another size."""
    half = draw.choice([30, 120, 520])
    position = np.tile(np.arange(half), 2)
    labels = np.repeat([0, 1], half)
    cuts = half // 2 - draw.permutation(6)
    return {"rows": position[:, None] < cuts - labels[:, None], "labels": labels}


@rank_attributes.ladder("columns", top=MOST_COLUMNS)
def many_columns(draw: Draws, size: int) -> Inputs:
    return _attributes(draw, draw.integer(15, 30), size, most_values=3)


@rank_attributes.ladder("rows", top=MOST_ROWS)
def many_rows(draw: Draws, size: int) -> Inputs:
    """The rows are in the order of one column, so that no part of them speaks for the whole."""
    inputs = _attributes(draw, size, 4)
    order = np.argsort(inputs["rows"][:, 0], kind="stable")
    return {name: values[order] for name, values in inputs.items()}
