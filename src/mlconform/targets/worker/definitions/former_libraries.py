"""Lets pandas, SciPy and scikit-learn take the calls that they once took."""

from __future__ import annotations

import sys
from typing import Any

_CRITERIA = {"mse": "squared_error", "mae": "absolute_error"}


def restore_former_calls() -> None:
    """Each library is changed once, after something has imported it."""
    for name in [name for name in _WAITING if name in sys.modules]:
        _WAITING.pop(name)(sys.modules[name])


def _of_pandas(pandas: Any) -> None:
    frame, series = pandas.DataFrame, pandas.Series
    drop, entry = frame.drop, series.__getitem__

    def append(self: Any, other: Any, **options: Any) -> Any:
        is_row = self.ndim == 2 and not isinstance(other, frame)
        return pandas.concat([self, frame([other]) if is_row else other], **options)

    def with_axis_by_position(self: Any, labels: Any = None, axis: Any = 0, **options: Any) -> Any:
        return drop(self, labels, axis=0 if labels is None else axis, **options)

    def by_name_or_position(self: Any, key: Any) -> Any:
        is_position = pandas.api.types.is_integer(key) and self.index.inferred_type == "string"
        return self.iloc[key] if is_position else entry(self, key)

    def by_column(reduce: Any) -> Any:
        """`np.mean(table)`, which passes `out`, used to give one value for each column."""

        def former(self: Any, axis: Any = 0, *arguments: Any, **options: Any) -> Any:
            return reduce(self, *arguments, axis=0 if axis is None and "out" in options else axis, **options)

        return former

    def writable(values: Any) -> property:
        def former(self: Any) -> Any:
            array = values.__get__(self)
            return array if getattr(getattr(array, "flags", None), "writeable", True) else array.copy()

        return property(former)

    frame.values, series.values = writable(frame.values), writable(series.values)
    for name in ("mean", "std", "var", "sum"):
        setattr(frame, name, by_column(getattr(frame, name)))
    frame.drop, series.__getitem__ = with_axis_by_position, by_name_or_position
    shared = {"as_matrix": "to_numpy", "iteritems": "items"}
    for kind, own in ((frame, {"applymap": "map"}), (series, {"ravel": "to_numpy"})):
        methods = {old: getattr(kind, new, None) for old, new in {**shared, **own}.items()}
        for name, method in {**methods, "append": append}.items():
            if not hasattr(kind, name):
                setattr(kind, name, method)


def _of_scipy(stats: Any) -> None:
    """The mode of a vector used to be an array of one element, as in `mode(labels)[0][0]`."""
    mode = stats.mode

    def indexable(value: Any) -> Any:
        kind = type(value)
        return type(kind.__name__, (kind,), {"__getitem__": lambda *_: value})(value)

    def former_mode(*arguments: Any, **options: Any) -> Any:
        found = mode(*arguments, **options)
        is_number = not found.mode.ndim and found.mode.dtype.kind in "if"
        return type(found)(*map(indexable, found)) if is_number else found

    stats.mode = former_mode


def _of_scikit_learn(base: Any) -> None:
    validate = getattr(base.BaseEstimator, "_validate_params", None)

    def under_new_names(self: Any) -> None:
        if vars(self).get("criterion") in [*_CRITERIA]:
            self.criterion = _CRITERIA[self.criterion]
        validate(self)  # type: ignore[misc]

    # The releases that do not validate still take the former names.
    if validate:
        base.BaseEstimator._validate_params = under_new_names


_WAITING = {"pandas": _of_pandas, "scipy.stats": _of_scipy, "sklearn.base": _of_scikit_learn}
