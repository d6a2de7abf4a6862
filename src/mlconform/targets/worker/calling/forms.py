"""Puts data into the form that a binding asks for, and the answers back into ours."""

from __future__ import annotations

import importlib
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

from ..binding import Binding
from ..errors import Untaken
from ..literals import read_literal
from ..values import numpy, to_json
from .sources import ABSENT, TABLES, value_of

_FEATURES = ("X", "Z", "queries", "other_X")
_CLASSES = ("y", "y_true", "y_pred", "labels_of_queries", "other_y")
_VECTORS = (*_CLASSES, "p", "scores", "counts", "labels", "left", "right", "signs", "signed_scores", "x")
# Where the classes have names, these hold labels too.
_NAMED = (*_CLASSES, "counts", "labels", "left", "right", "classes")


class Forms:
    def __init__(self, binding: Binding) -> None:
        self._binding = binding
        self._names = [read_literal(name) for name in binding.class_names]
        form = (binding.containers, binding.y, binding.labels, binding.transposed, binding.columns)
        self._as_ours = form == ("arrays", "flat", "zero_one", False, 0) and not self._names

    def argument(self, source: str, values: Mapping[str, Any]) -> Any:
        if self._binding.queries_as_arrays and source.startswith("queries"):
            return Forms(self._binding.but(containers="arrays", queries_as_arrays=False)).argument(
                source, values
            )
        if source in TABLES:
            return self._table(source, values)
        value = value_of(source, values)
        if self._as_ours or source.startswith(("result", "model")):
            return value
        if source == "groups":
            return [self._contained(self._labels(group)) for group in value]
        if source == "classes":
            return self._labels(numpy().array(value)).tolist()
        if self._binding.y == "one_hot" and source in _CLASSES and value.dtype.kind == "i":
            classes = value_of("n_classes", values) if "p" not in values else 2
            return self._contained(numpy().eye(max(classes, 2), dtype=int)[value])
        return self._contained(self._shaped(source, value)) if hasattr(value, "ndim") else value

    def _shaped(self, source: str, value: Any) -> Any:
        binding = self._binding
        if source in _FEATURES:
            return self._features(value[:, : binding.columns or None] if source == "other_X" else value)
        if source in _CLASSES or (source in _NAMED and binding.labels != "signs"):
            value = self._labels(value)
        if source in ("zeros", "zeros+1"):
            if binding.columns == 1 and len(value) == 1:
                return 0.0
            return value[:, None] if binding.y != "flat" else value
        return self._vector(source, value) if source in _VECTORS and value.ndim == 1 else value

    def _labels(self, labels: Any) -> Any:
        names = [-1, 1] if self._binding.labels == "signs" else self._names
        if labels.dtype.kind != "i" or not names:
            return self._categories(labels)
        if labels.max(initial=0) >= len(names):
            raise Untaken(f"it takes two classes, as {' and '.join(map(str, names))}")
        return numpy().array(names, dtype=object if isinstance(names[0], str) else int)[labels]

    def _categories(self, codes: Any) -> Any:
        if self._binding.labels != "words" or codes.dtype.kind != "i":
            return codes
        return numpy().char.add("c", codes.astype(str)).astype(object)

    def _features(self, rows: Any) -> Any:
        binding = self._binding
        has_ones = rows.shape[-1] == binding.columns + 1 and (rows[..., 0] == 1).all()
        if binding.columns and rows.shape[-1] != binding.columns and not has_ones:
            raise Untaken(f"it takes only data with {binding.columns} column{'s' * (binding.columns > 1)}")
        if binding.columns == 1 and binding.y == "flat" and not has_ones:
            return rows[..., 0]
        return self._categories(rows.T if binding.transposed else rows)

    def _vector(self, source: str, vector: Any) -> Any:
        np, form = numpy(), self._binding.y
        if form == "one_hot":
            return np.column_stack([1 - vector, vector]) if source == "p" else vector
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
        rows = values["values"][:, None] if "values" in values else value_of("X", values)
        if source == "label_name":
            return self._binding.label_column if framed else -1
        if source == "column_name":
            return _names(1)[0] if framed else 0
        if rows is ABSENT:
            return ABSENT
        if source == "other_X_with_y":
            return self._table("X_with_y", {"X": 1 - rows[::-1], "y": value_of("other_y", values)})
        if source == "dataset":
            return self._dataset({"queries": rows, **values})
        rows = self._categories(rows)
        columns = _names(rows.shape[1]) if framed else list(range(rows.shape[1]))
        if source == "column_names":
            return columns
        if source == "values_of_columns":
            return {name: sorted({*column}) for name, column in zip(columns, rows.T.tolist())}
        if source == "values_as_table":
            return self._contained(rows)
        if source == "queries_with_blank":
            queries = self._categories(values["queries"]) if "queries" in values else rows
            blank = np.zeros((*queries.shape[:-1], 1), dtype=queries.dtype)
            return self._contained(np.concatenate([queries, blank], axis=-1), labelled=True)
        return self._labelled(source, rows, self._labels(values["labels" if "values" in values else "y"]))

    def _labelled(self, source: str, rows: Any, labels: Any) -> Any:
        if source == "pairs":
            return list(zip(self._contained(rows), labels.tolist()))
        if source == "rows_by_class":
            return {label: self._contained(rows[labels == label]) for label in sorted({*labels.tolist()})}
        if self._binding.containers == "lists":
            return [[*row, label] for row, label in zip(rows.tolist(), labels.tolist())]
        if self._binding.containers == "frames":
            table = importlib.import_module("pandas").DataFrame(rows, columns=_names(rows.shape[1]))
            table[self._binding.label_column] = labels
            return table
        return self._contained(numpy().column_stack([rows, labels]))

    def _dataset(self, values: Mapping[str, Any]) -> Any:
        X, y, queries, blank = (
            self.argument(one, values) for one in ("X", "y", "queries", "labels_of_queries")
        )
        return SimpleNamespace(
            X=X, y=y, X_train=X, x_train=X, y_train=y, X_test=queries, x_test=queries, y_test=blank
        )

    def named_row(self, row: Any) -> Any:
        """One row of a data frame has the columns' names for its index."""
        return importlib.import_module("pandas").Series(row.to_numpy(), index=_names(len(row)))

    def answer(self, result: Any) -> Any:
        """Turn a table that came back on its side, and the code's own labels into ours."""
        if self._as_ours:
            return result
        np = numpy()
        try:
            numbers = np.asarray(self._unnamed(to_json(result)), dtype=float)
        except (TypeError, ValueError):
            return result
        if self._binding.labels == "signs" and np.isin(numbers, (-1, 0, 1)).all():
            numbers = np.maximum(numbers, 0)
        if numbers.ndim == 2 and (
            self._binding.transposed or (len(numbers) == 1 and self._binding.y == "row")
        ):
            return numbers.T
        return numbers

    def _unnamed(self, answer: Any) -> Any:
        if isinstance(answer, list) and (self._names or self._binding.labels == "words"):
            return [self._unnamed(item) for item in answer]
        if not isinstance(answer, str):
            return answer
        return self._names.index(answer) if answer in self._names else answer.lstrip("c")


def _names(count: int) -> list[str]:
    return [f"x{column}" for column in range(count)]
