"""Converts inputs to arrays, and refuses bad ones with a message that says why."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]
Record = dict[str, Any]


def numbers(name: str, values: ArrayLike, dimensions: int | None = None) -> Floats:
    """Return finite floats, with the given number of dimensions if there is one."""
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must hold numbers, in rows of equal length"
        ) from error
    _require_shape(name, array, dimensions)
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds NaN or an infinity")
    return array


def _require_shape(name: str, array: NDArray[Any], dimensions: int | None) -> None:
    if array.size == 0:
        raise ValueError(f"{name} is empty")
    if dimensions is not None and array.ndim != dimensions:
        wanted = ("one number", "a vector", "a matrix")[dimensions]
        raise ValueError(f"{name} must be {wanted}, and has shape {array.shape}")


def vector(name: str, values: ArrayLike, length: int | None = None) -> Floats:
    return _of_length(name, numbers(name, values, 1), length)


def _of_length(name: str, array: NDArray[Any], length: int | None) -> NDArray[Any]:
    if length is not None and len(array) != length:
        raise ValueError(
            f"{name} must have length {length} to match the other inputs, "
            f"and has length {len(array)}"
        )
    return array


def matrix(name: str, values: ArrayLike, columns: int | None = None) -> Floats:
    array = numbers(name, values, 2)
    if columns is not None and array.shape[1] != columns:
        raise ValueError(
            f"{name} must have {columns} columns to match the other inputs, "
            f"and has {array.shape[1]}"
        )
    return array


def query_rows(queries: ArrayLike | None, X: Floats) -> Floats:
    """Return the rows to predict: the training rows, if no others are given."""
    return X if queries is None else matrix("queries", queries, X.shape[1])


def probabilities(name: str, values: ArrayLike) -> Floats:
    array = numbers(name, values)
    if array.min() < 0 or array.max() > 1:
        raise ValueError(f"{name} must lie between 0 and 1")
    return array


def class_labels(
    name: str, values: ArrayLike, length: int | None = None, classes: int | None = None
) -> Ints:
    """Return labels from 0 up, and below `classes` if that is given."""
    array = np.asarray(values)
    if array.dtype.kind not in "biu":
        array = numbers(name, values)
        if (array % 1).any():
            raise ValueError(f"{name} must hold whole numbers as labels")
    _require_shape(name, array, 1)
    if array.min() < 0 or (classes is not None and array.max() >= classes):
        allowed = "0 or more" if classes is None else f"from 0 to {classes - 1}"
        raise ValueError(
            f"{name} must hold labels {allowed}, "
            f"and holds {array.min()} to {array.max()}"
        )
    return _of_length(name, array.astype(np.int64, copy=False), length)


def shares(name: str, values: ArrayLike, length: int | None = None) -> Floats:
    """Return counts or weights: non-negative, and not all zero."""
    array = vector(name, values, length)
    if array.min() < 0 or not array.any():
        raise ValueError(f"{name} must be non-negative, and not all zero")
    return array


def row_weights(sample_weight: ArrayLike | None, length: int) -> Floats:
    return (
        np.ones(length)
        if sample_weight is None
        else shares("sample_weight", sample_weight, length)
    )


def positive(name: str, value: float, *, or_zero: bool = False) -> float:
    if not (np.isfinite(value) and (value > 0 or (or_zero and value == 0))):
        raise ValueError(
            f"{name} must be finite and {'at least' if or_zero else 'above'} 0, "
            f"and is {value}"
        )
    return float(value)


def whole(name: str, value: int, least: int = 1) -> int:
    if not (np.isfinite(value) and value == int(value) and value >= least):
        raise ValueError(
            f"{name} must be a whole number of at least {least}, and is {value}"
        )
    return int(value)
