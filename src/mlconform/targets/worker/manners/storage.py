"""Stores the same numbers in another layout or type."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
from collections.abc import Callable, Mapping
from typing import Any

from ..errors import Untaken, is_installed
from ..introspection import names_in, own_parameters
from ..values import numpy

# What people keep as whole numbers: pixels, counts, ratings and labels. A score or a margin never is.
DATA = ("X", "Z", "x", "queries", "y", "y_true", "y_pred", "values", "labels", "sample_weight")
_TABLES = ("X", "Z", "queries")
_SPARSE_WORDS = {"issparse", "isspmatrix", "toarray", "todense", "tocsr", "tocsc", "sparse", "indptr"}


def _strided(array: Any) -> Any:
    """Return a view of every other entry. Those between are valid too, so reading them goes unnoticed."""
    np = numpy()
    whole = np.resize(np.flip(array), [2 * length for length in array.shape])
    view = whole[(slice(1, None, 2),) * array.ndim]
    view[...] = array
    return view


def _read_only(array: Any) -> Any:
    array.flags.writeable = False
    return array


LAYOUTS: dict[str, Callable[[Any], Any]] = {
    "fortran_order": lambda array: numpy().asfortranarray(array),
    "strided": _strided,
    "backwards": lambda array: numpy().flip(numpy().flip(array).copy()),
    "read_only": _read_only,
}
_SPARSE = {"sparse": "csr_matrix", "sparse_columns": "csc_matrix"}


def _knows_sparse(subject: Any) -> bool:
    """Code that was not written for sparse matrices may still run on them, with another meaning of `*`."""
    if "missing" in own_parameters(subject)[0]:
        # To XGBoost an entry that is not stored is unknown, and not zero.
        return False
    bases = [base for base in getattr(subject, "__mro__", ()) if "fit" in vars(base)]
    files = (getattr(inspect.getmodule(base), "__file__", "") or "" for base in bases)
    return any(map(is_installed, files)) or not _SPARSE_WORDS.isdisjoint(names_in(subject))


def stored_as(manner: str, arguments: Mapping[str, Any], subject: Any) -> dict[str, Any]:
    """`manner` is a layout, a sparse form, or the name of a type. An array that it would change is left."""
    arrays = {name: value for name, value in arguments.items() if hasattr(value, "ndim")}
    if manner in LAYOUTS:
        stored = {name: LAYOUTS[manner](array) for name, array in arrays.items()}
    elif manner in _SPARSE:
        if not (_knows_sparse(subject) and importlib.util.find_spec("scipy")):
            raise Untaken("it is not written for sparse matrices")
        matrix = getattr(importlib.import_module("scipy.sparse"), _SPARSE[manner])
        stored = {name: matrix(arrays[name]) for name in _TABLES if name in arrays and arrays[name].ndim == 2}
    else:
        is_whole = numpy().dtype(manner).kind != "f"
        meant = [name for name in arrays if (name in DATA if is_whole else arrays[name].dtype.kind == "f")]
        cast = {name: arrays[name].astype(manner) for name in meant}
        stored = {name: array for name, array in cast.items() if numpy().array_equal(array, arrays[name])}
    if not stored:
        raise Untaken("it has no argument that could be stored so")
    return {**arguments, **stored}
