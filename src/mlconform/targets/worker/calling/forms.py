"""Puts data into the form that a binding asks for, and the answers back into ours."""

from __future__ import annotations

import importlib
from collections.abc import Mapping
from typing import Any

from ..binding import Binding
from ..errors import Untaken
from ..values import numpy, to_json
from .sources import ABSENT, TABLES, value_of

_FEATURES = ("X", "Z", "queries")
_CLASSES = ("y", "y_true", "y_pred")
_VECTORS = (*_CLASSES, "p", "scores", "counts", "labels", "left", "right", "signs", "signed_scores", "x")


class Forms:
    def __init__(self, binding: Binding) -> None:
        self._binding = binding
        form = (binding.containers, binding.y, binding.labels, binding.transposed, binding.columns)
        self._as_ours = form == ("arrays", "flat", "zero_one", False, 0)

    def argument(self, source: str, values: Mapping[str, Any]) -> Any:
        if source in TABLES:
            return self._table(source, values)
        value = value_of(source, values)
        if self._as_ours or source.startswith("result"):
            return value
        if source == "groups":
            return [self._contained(group) for group in value]
        if self._binding.y == "one_hot" and source in ("y_true", "y_pred") and "y_pred" in values:
            return numpy().eye(max(value_of("n_classes", values), 2), dtype=int)[value]
        return self._contained(self._shaped(source, value)) if hasattr(value, "ndim") else value

    def _shaped(self, source: str, value: Any) -> Any:
        binding = self._binding
        if source in _FEATURES:
            return self._features(value)
        if source in _CLASSES and binding.labels == "signs" and value.dtype.kind == "i":
            value = _as_signs(value)
        if source in ("zeros", "zeros+1"):
            if binding.columns == 1 and len(value) == 1:
                return 0.0
            return value[:, None] if binding.y != "flat" else value
        return self._vector(source, value) if source in _VECTORS and value.ndim == 1 else value

    def _features(self, rows: Any) -> Any:
        binding = self._binding
        if binding.columns and rows.shape[-1] != binding.columns:
            raise Untaken(f"it takes only data with {binding.columns} column{'s' * (binding.columns > 1)}")
        if binding.columns == 1 and binding.y == "flat":
            return rows[..., 0]
        return rows.T if binding.transposed else rows

    def _vector(self, source: str, vector: Any) -> Any:
        np, form = numpy(), self._binding.y
        if form == "one_hot":
            if source == "p":
                return np.column_stack([1 - vector, vector])
            return (
                np.eye(max(vector.max() + 1, 2), dtype=int)[vector] if source in ("y", "y_true") else vector
            )
        if form == "last_column":
            return np.column_stack([np.zeros_like(vector), vector])
        return {"flat": vector, "column": vector[:, None], "row": vector[None, :]}[form]

    def _contained(self, value: Any, labelled: bool = False) -> Any:
        containers = self._binding.containers
        if containers == "arrays" or not hasattr(value, "ndim"):
            return value
        if containers == "lists" or not value.ndim:
            return value.tolist()
        if containers == "matrices":
            return numpy().asmatrix(value)
        pandas = importlib.import_module("pandas")
        if value.ndim == 1:
            return pandas.Series(value, name=self._binding.label_column)
        labelled = labelled or self._binding.y == "last_column"
        return pandas.DataFrame(
            value, columns=_names(value.shape[1] - labelled) + [self._binding.label_column] * labelled
        )

    def _table(self, source: str, values: Mapping[str, Any]) -> Any:
        np, framed = numpy(), self._binding.containers == "frames"
        rows = values["values"][:, None] if "values" in values else values.get("X")
        if source == "label_name":
            return self._binding.label_column if framed else -1
        if source == "column_name":
            return _names(1)[0] if framed else 0
        if rows is None:
            return ABSENT
        if source == "column_names":
            return _names(rows.shape[1]) if framed else list(range(rows.shape[1]))
        if source == "values_as_table":
            return self._contained(rows)
        if source == "queries_with_blank":
            queries = values["queries"]
            blank = np.zeros((*queries.shape[:-1], 1), dtype=queries.dtype)
            return self._contained(np.concatenate([queries, blank], axis=-1), labelled=True)
        labels = values["labels" if "values" in values else "y"]
        labels = _as_signs(labels) if self._binding.labels == "signs" else labels
        if source == "pairs":
            return list(zip(self._contained(rows), labels.tolist()))
        if self._binding.containers == "lists":
            return [[*row, label] for row, label in zip(rows.tolist(), labels.tolist())]
        table = self._contained(np.column_stack([rows, labels]), labelled=True)
        return table.astype({self._binding.label_column: labels.dtype}) if framed else table

    def named_row(self, row: Any) -> Any:
        """One row of a data frame has the columns' names for its index."""
        return importlib.import_module("pandas").Series(row.to_numpy(), index=_names(len(row)))

    def answer(self, result: Any) -> Any:
        """Turn a table that came back on its side, and labels of -1 into class 0."""
        if self._as_ours:
            return result
        np = numpy()
        try:
            numbers = np.asarray(to_json(result), dtype=float)
        except (TypeError, ValueError):
            return result
        if self._binding.labels == "signs" and np.isin(numbers, (-1, 0, 1)).all():
            numbers = np.maximum(numbers, 0)
        if numbers.ndim == 2 and (
            self._binding.transposed or (len(numbers) == 1 and self._binding.y == "row")
        ):
            return numbers.T
        return numbers


def _as_signs(labels: Any) -> Any:
    if labels.max() > 1:
        raise Untaken("it takes two classes, as -1 and 1")
    return 2 * labels - 1


def _names(count: int) -> list[str]:
    return [f"x{column}" for column in range(count)]
