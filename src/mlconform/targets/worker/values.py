"""Converts between the protocol's JSON values and what Python code takes and returns."""

from __future__ import annotations

import copy
import dataclasses
import functools
import importlib
import importlib.util
import itertools
import numbers
from collections.abc import Iterable, Mapping
from typing import Any

from .errors import Unreadable

_MOST_ITEMS = 4_000_000
_SIMPLE = (float, int, bool, str, type(None))


@functools.lru_cache(maxsize=None)
def numpy() -> Any:
    return importlib.import_module("numpy") if importlib.util.find_spec("numpy") else None


def to_argument(value: Any, element: str | None) -> Any:
    """Return a fresh copy: an array where the signature has one and NumPy is installed."""
    if element and numpy():
        array = numpy().array(value)
        # A declared variant may send shares in the place of counts.
        if element == "int" and array.dtype.kind == "f":
            return array
        return array.astype({"float": "float64", "int": "int64"}.get(element, element), copy=False)
    return copy.deepcopy(value)


def fingerprint(argument: Any) -> Any:
    return (argument.shape, argument.tobytes()) if hasattr(argument, "tobytes") else repr(argument)


def to_json(value: Any) -> Any:
    """Accept arrays, tensors, data frames, records and iterators."""
    if type(value) in _SIMPLE:
        return value
    if hasattr(value, "toarray"):
        value = value.toarray()
    if not hasattr(value, "tolist") and hasattr(value, "__array__"):
        value = value.__array__()
    if hasattr(value, "tolist"):
        kind = getattr(getattr(value, "dtype", None), "char", "O")
        if kind in "gG":
            value = value.astype(kind.replace("g", "d").replace("G", "D"))
        return value.tolist() if kind in "?bhilqBHILQefdg" else to_json(value.tolist())
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {str(key): to_json(item) for key, item in value.items()}
    if isinstance(value, numbers.Complex) and not isinstance(value, numbers.Real):
        raise Unreadable(f"the result holds the complex number {value}")
    if hasattr(value, "__float__"):
        return float(value)
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Iterable):
        items = [to_json(item) for item in itertools.islice(value, _MOST_ITEMS)]
        if len(items) == _MOST_ITEMS:
            raise Unreadable(f"the result is past the size limit of {_MOST_ITEMS:,} items")
        return items
    if dataclasses.is_dataclass(value):
        return {field.name: to_json(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if type(value).__name__ == "SimpleNamespace":
        return to_json(vars(value))
    if value is ...:
        raise Unreadable("the result holds `...`, which stands for code that is still to be written")
    raise Unreadable(f"the result holds a {type(value).__name__}, which is no number, list or record")
