"""The data of an audit, with its labels as class numbers and its class weights multiplied in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlconform import UsageError
from mlconform.numerics.arrays import Floats
from mlconform.numerics.rows import Rows, Some, spans
from mlconform.targets.worker.fitted.columns import Table, is_frame, is_missing, listed, numbers
from mlconform.targets.worker.fitted.reading import Reading

_LABELS_AT_ONCE = 1 << 16
_FEW_CLASSES = 8
_TRUTHS = {"true": 1.0, "false": 0.0}


@dataclass(frozen=True)
class Wording:
    """How messages name the labels, the weights and the offset, and from where they count the rows."""

    label: str = "y"
    weight: str = "sample_weight"
    first_row: int = 0
    offset: str = "offset"


@dataclass(frozen=True)
class Given:
    """What the user says that the fit was given beside its rows and labels. `strict` adds: and no more."""

    sample_weight: Any = None
    offset: Any = None
    strict: bool = False


@dataclass(frozen=True, eq=False)
class Data:
    """`y` has class numbers, or a column of responses for each output. `offset` has one for each score."""

    rows: Rows
    y: Any
    classes: list[Any] | None
    row_weights: Floats | None
    class_weights: Floats | None
    names: list[str] | None
    wording: Wording
    offset: Floats | None = None

    def weights(self, some: Some = slice(None)) -> Floats | None:
        own = None if self.row_weights is None else np.asarray(self.row_weights[some], dtype=float)
        if self.class_weights is None:
            return own
        return self.class_weights[self.y[some]] * (1.0 if own is None else own)

    def all_weights(self) -> Floats:
        weights = self.weights()
        return np.ones(self.rows.count) if weights is None else weights

    @cached_property
    def total(self) -> float:
        if self.class_weights is not None:
            return float(self.class_weights @ self.class_totals(by_weight=True))
        return float(self.rows.count if self.row_weights is None else self.row_weights.sum(dtype=float))

    def class_totals(self, by_weight: bool) -> Floats:
        weights, totals = self.row_weights if by_weight else None, np.zeros(len(self.classes or ()))
        for some in spans(self.rows.count, _LABELS_AT_ONCE):
            totals += np.bincount(self.y[some], None if weights is None else weights[some], len(totals))
        return totals

    def lesser(self) -> Iterator[tuple[str, "Data"]]:
        """Yield this data without an input that a fit may have missed, and the name of that."""
        if self.row_weights is not None:
            yield "row weights", replace(self, row_weights=None)
        if self.class_weights is not None:
            yield "class weights", replace(self, class_weights=None)
        if self.offset is not None:
            yield "offset", replace(self, offset=None)

    def column(self, at: int) -> str:
        return f"`{self.names[at]}`" if self.names else str(at)

    def row(self, at: int) -> int:
        return int(at) + self.wording.first_row


def _key(label: Any) -> Any:
    """A file does not keep types, so 1, 1.0, "1" and True are one label."""
    text = (label.decode() if isinstance(label, bytes) else str(label)).strip()
    try:
        return _TRUTHS.get(text.casefold()) if text.casefold() in _TRUTHS else float(text)
    except ValueError:
        return text


def class_numbers(labels: Any, classes: Sequence[Any]) -> Any:
    """Return the place of each label among the classes, or -1."""
    by_key = {_key(each): at for at, each in enumerate(classes)}
    exact = {each: at for at, each in enumerate(classes)}
    found: Any = np.full(len(labels), -1, dtype=np.int8 if len(classes) < 128 else np.int32)
    is_plain = labels.dtype.kind in "biuf" and len(classes) <= _FEW_CLASSES
    for some in spans(len(labels), _LABELS_AT_ONCE):
        if is_plain:
            for key, at in by_key.items():
                if isinstance(key, float):
                    found[some] += (labels[some] == key) * np.int8(at + 1)
            continue
        block = labels[some].tolist()
        places = {each: exact.get(each, by_key.get(_key(each), -1)) for each in set(block)}
        found[some] = [places.get(each, -1) for each in block]
    return found


def _as_array(values: Any, what: str, count: int) -> Any:
    array = Table.of(values)[:] if is_frame(values) else np.asarray(values)
    if array.ndim not in (1, 2) or len(array) != count:
        raise UsageError(
            f"{what} should have one entry for each of the {count:,} rows, and has the shape {array.shape}."
        )
    return array.reshape(count, -1)


def _own_classes(labels: Any, expected: int, wording: Wording) -> list[Any]:
    """A model that does not name its classes has them in rising order."""
    distinct = [each for each in set(labels.tolist()) if not is_missing(each)]
    keys = {_key(each) for each in distinct}
    if expected and keys <= set(range(expected)) and len(keys) > 1:
        return list(range(expected))
    if expected and len(distinct) != expected:
        raise UsageError(
            f"The model has {expected} classes, and {wording.label} has {len(distinct):,} different values: "
            f"{listed(sorted(map(str, distinct)), 6)}. Is it the right label column?"
        )
    if len(distinct) > max(len(labels) / 2, _FEW_CLASSES):
        raise UsageError(
            f"{wording.label} has {len(distinct):,} different values. Is it the right label column?"
        )
    return sorted(distinct, key=_key if all(isinstance(key, float) for key in keys) else str)


def _classes_of_rows(labels: Any, classes: list[Any], wording: Wording) -> Any:
    found = class_numbers(labels, classes)
    if found.min() >= 0:
        return found
    at = int(found.argmin())
    label, row = labels[at : at + 1].tolist()[0], at + wording.first_row
    if is_missing(label):
        raise UsageError(f"{wording.label} has a missing value in row {row}.")
    raise UsageError(
        f"{wording.label} has {label!r:.60} in row {row}, and the model's classes are {listed(classes)}. "
        "Is it the right label column, coded as it was for the fit?"
    )


def _for_each_row(given: Any, what: str, count: int) -> Any:
    return _as_array(np.full(count, given) if np.ndim(given) == 0 else given, what, count)


def _row_weights(given: Any, count: int, wording: Wording) -> Floats:
    weights = numbers(_for_each_row(given, wording.weight, count)[:, 0], wording.weight, wording.first_row)
    if weights.min() < 0:
        raise UsageError(f"{wording.weight} is negative in row {weights.argmin() + wording.first_row}.")
    if not weights.any():
        raise UsageError(f"{wording.weight} is 0 in every row.")
    return weights


def _offset(given: Any, count: int, wording: Wording) -> Floats:
    columns = _for_each_row(given, wording.offset, count).T
    return np.column_stack([numbers(each, wording.offset, wording.first_row) for each in columns]).astype(
        float
    )


def data_for(reading: Reading, given: Given, wording: Wording) -> Data:
    fit, rows, sample_weight, offset = reading.fit, Rows(reading.X), given.sample_weight, given.offset
    y, classes = _as_array(reading.y, wording.label, rows.count), None
    if fit.problem.get("classifies"):
        if y.shape[1] > 1:
            raise UsageError(
                f"{wording.label} has several columns. A classifier is audited on one label a row."
            )
        expected = fit.problem.get("class_count", 0)
        classes = fit.classes or _own_classes(y[:, 0], expected, wording)
        y = _classes_of_rows(y[:, 0], classes, wording)
    else:
        columns = [numbers(column, wording.label, wording.first_row) for column in y.T]
        y = y if y.dtype.kind in "biuf" else np.column_stack(columns)
    if sample_weight is None and fit.row_weights is not None:
        sample_weight, wording = fit.row_weights, replace(wording, weight="The model's own weights")
    weights = None if sample_weight is None else _row_weights(sample_weight, rows.count, wording)
    if offset is None and fit.offset is not None:
        offset, wording = fit.offset, replace(wording, offset="The model's own offset")
    offset = None if offset is None else _offset(offset, rows.count, wording)
    data = Data(rows, y, classes, weights, None, reading.names, wording, offset)
    if isinstance(fit.class_weight, str):
        totals = data.class_totals(by_weight=fit.class_weight == "balanced_by_weight")
        return replace(data, class_weights=totals.sum() / len(totals) / np.where(totals > 0, totals, np.inf))
    return (
        data if fit.class_weight is None else replace(data, class_weights=np.array(fit.class_weight, float))
    )
