"""Named columns: matches them to a model's, and says where one is not made of finite numbers."""

from __future__ import annotations

import importlib
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ....spelling import suggestion
from ..errors import Unusable

# What pandas, R and spreadsheets call a column of row numbers.
_INDEX = re.compile(r"|unnamed_\d+|index|id|x|_index_level_\d+_")
_ROWS_AT_ONCE = 1 << 14


class Table:
    """Columns of any types, which index like a matrix. Nothing is copied until rows are asked for."""

    def __init__(self, names: Sequence[Any], columns: Sequence[Any]) -> None:
        self.names, self.columns = list(names), list(columns)
        self.shape = (len(self.columns[0]) if self.columns else 0, len(self.columns))

    @classmethod
    def of(cls, frame: Any) -> Table:
        names = list(getattr(frame, "column_names", None) or frame.columns)
        return cls(names, [np.asarray(frame[name]) for name in names])

    @property
    def dtype(self) -> Any:
        return np.result_type(*{column.dtype for column in self.columns})

    def __getitem__(self, rows: Any) -> Any:
        if isinstance(rows, tuple):
            return self.columns[rows[1]][rows[0]]
        return np.array([column[rows] for column in self.columns]).T

    def only(self, positions: Sequence[int]) -> Table:
        return Table([self.names[at] for at in positions], [self.columns[at] for at in positions])

    def as_frame(self) -> Any:
        return importlib.import_module("pandas").DataFrame(dict(zip(self.names, self.columns)))


def is_frame(X: Any) -> bool:
    return hasattr(X, "columns") and not isinstance(X, Table)


def is_sparse(X: Any) -> bool:
    return hasattr(X, "tocsr")


def _loosely(name: Any) -> str:
    return re.sub(r"[\W_]+", "_", str(name).strip().casefold())


def position(name: Any, names: Sequence[Any]) -> int | None:
    """Find a column by its name, or else by the one name that differs only in case, spaces or punctuation."""
    for spelling in (str, lambda each: str(each).strip(), _loosely):
        found = [at for at, each in enumerate(names) if spelling(each) == spelling(name)]
        if len(found) > 1:
            raise Unusable(f"The data has {len(found)} columns called `{name}`. Rename all but one.")
        if found:
            return found[0]
    return None


def listed(names: Sequence[Any], most: int = 12) -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(f"`{name}`" for name in names[:most]) + rest


def positions(wanted: Sequence[Any], names: Sequence[Any]) -> list[int]:
    if list(wanted) == list(names):
        return list(range(len(names)))
    found = [position(name, names) for name in wanted]
    absent = [name for name, at in zip(wanted, found) if at is None]
    if absent:
        spare = [str(name) for at, name in enumerate(names) if at not in found]
        raise Unusable(
            f"The model needs the column{'s' * (len(absent) > 1)} {listed(absent)}."
            f"{suggestion(str(absent[0]), spare)} Beside the label, the data has {listed(names)}."
        )
    return [at for at in found if at is not None]


def matched(X: Any, names: Sequence[Any] | None, width: int | None) -> Any:
    """Return the columns that a model was fitted on: by name if both sides have names, else in order."""
    X = Table.of(X) if is_frame(X) else X
    if isinstance(X, Table) and names is not None:
        return Table(names, X.only(positions(names, X.names)).columns)
    if not isinstance(X, Table):
        X = X.tocsr() if is_sparse(X) else _matrix(X, width)
    elif X.shape[1] - 1 == width:
        X = X.only([at for at, name in enumerate(X.names) if not _is_index(name, X.columns[at])])
    if width is not None and X.shape[1] != width:
        advice = ""
        if isinstance(X, Table):
            advice = (
                f": {listed(X.names)}. The model does not know their names, so give just its own, in order"
            )
        raise Unusable(f"The model was fitted on {width} columns, and the data has {X.shape[1]}{advice}.")
    return X


def _is_index(name: Any, values: Any) -> bool:
    return bool(_INDEX.fullmatch(_loosely(name))) and len(set(values.tolist())) == len(values)


def _matrix(X: Any, width: int | None) -> Any:
    try:
        matrix = np.asarray(X)
    except ValueError:
        raise Unusable("The rows of X are not equally long.") from None
    if matrix.ndim == 1 and width in (1, None):
        return matrix[:, None]
    if matrix.ndim != 2:
        raise Unusable(f"X should have one row for each example, and has the shape {matrix.shape}.")
    return matrix


def is_missing(value: Any) -> bool:
    return value is None or str(value).strip().casefold() in ("", "nan", "<na>", "nat")


def numbers(values: Any, what: str, first_row: int) -> Any:
    """Return one column as finite numbers, or name the first row that is none."""
    if values.dtype.kind not in "biuf":
        entries = values.tolist() if values.dtype.kind in "OUS" else values.astype(str).tolist()
        values = np.array([_number(value, what, row) for row, value in enumerate(entries, first_row)])
    if values.dtype.kind == "f" and not _all_finite(values):
        row = int(np.isfinite(values).argmin())
        problem = "a missing value" if np.isnan(values[row]) else "an infinite value"
        raise Unusable(f"{what} has {problem} in row {row + first_row}. {_AS_FITTED}")
    return values


_AS_FITTED = "Give the data as the model saw it, or audit the whole Pipeline that prepares it."


def _number(value: Any, what: str, row: int) -> float:
    try:
        return np.nan if is_missing(value) else float(value)
    except (TypeError, ValueError):
        raise Unusable(
            f"{what} holds text, not a number, in row {row}: {value!r:.60}. {_AS_FITTED}"
        ) from None


@np.errstate(all="ignore")
def _all_finite(values: Any) -> bool:
    """A sum of squares is the quickest look at every entry. It may overflow, so only its yes is final."""
    for start in range(0, len(values), _ROWS_AT_ONCE):
        block = values[start : start + _ROWS_AT_ONCE].ravel("K")
        if not np.isfinite(block @ block) and not np.isfinite(block).all():
            return False
    return True


def numeric(X: Any, names: Sequence[Any] | None, first_row: int) -> Any:
    """Return the features if all are finite numbers, and else name the column and the row."""
    if is_sparse(X):
        if _all_finite(X.data.astype(float, copy=False)):
            return X
        at = X.indices[np.isfinite(X.data).argmin()]
        numbers(X[:, [at]].toarray()[:, 0], f"Column {f'`{names[at]}`' if names else at}", first_row)
    if not isinstance(X, Table) and (X.dtype.kind in "biu" or (X.dtype.kind == "f" and _all_finite(X))):
        return X
    titles = [f"`{name}`" for name in names] if names else range(X.shape[1])
    columns = [numbers(X[:, at], f"Column {title}", first_row) for at, title in enumerate(titles)]
    return Table(names or titles, columns)
