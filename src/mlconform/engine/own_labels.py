"""Lets `judge` take the caller's own labels, of any type and any number of classes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mlconform.document.spec import spec
from mlconform.engine.audit.data import class_numbers

_ORDER_IS_FREE = ("accuracy", "confusion_matrix", "macro_f1", "weighted_f1")
# These read a gap in the labels as a class without rows.
_TAKE_GAPS = ("knn", "id3_tree", "decision_tree", "prune_tree")
_OF_MACHINES = {"weights": "machine_weights", "intercept": "machine_intercepts", "scores": "machine_scores"}


def _is_text(values: Any) -> bool:
    array = np.asarray(values)
    return array.dtype.kind in "US" or (
        array.dtype.kind == "O" and any(isinstance(each, str) for each in array.flat)
    )


def _classifies(name: str, given: Mapping[str, Any]) -> bool:
    slot = spec().signatures[name].inputs.get("y")
    if (
        slot is None
        or "X" not in given
        or given.get("y") is None
        or name == "poisson_regression"
        or given.get("regression")
    ):
        return False
    return slot.element == "int" or given.get("loss") == "logistic"


def _numbered(values: Any, classes: list[Any]) -> Any:
    return class_numbers(np.ravel(values), classes).astype(np.int64).reshape(np.shape(values))


def with_class_numbers(
    name: str, given: Mapping[str, Any], output: Any
) -> tuple[str, Mapping[str, Any], Any]:
    """Number the classes in rising order, and use the spec's names for a fit of several classes."""
    if name in _ORDER_IS_FREE and all(_is_text(given.get(side, 0)) for side in ("y_true", "y_pred")):
        both = {side: np.asarray(given[side], dtype=str) for side in ("y_true", "y_pred")}
        classes = np.union1d(*both.values()).tolist()
        return name, {**given, **{side: _numbered(labels, classes) for side, labels in both.items()}}, output
    if not _classifies(name, given) or np.ndim(given["y"]) != 1:
        return name, given, output
    y = np.asarray(given["y"])
    if not _is_text(y) and (y.dtype.kind not in "biuf" or (y % 1 != 0).any()):
        return name, given, output
    classes = np.unique(y.astype(str) if _is_text(y) else y).tolist()
    shares: Any = output.get("probabilities", ()) if isinstance(output, Mapping) else ()
    keeps_gaps = (
        name in _TAKE_GAPS and not _is_text(y) and y.min() >= 0 and np.shape(shares)[1:] != (len(classes),)
    )
    if classes != list(range(len(classes))) and len(classes) > 1 - _is_text(y) and not keeps_gaps:
        given = {**given, "y": _numbered(y, classes)}
        if isinstance(output, Mapping):
            labels = [field for field in ("labels", "predictions") if output.get(field) is not None]
            output = {**output, **{field: _numbered(output[field], classes) for field in labels}}
        elif _is_text(output) or name in _TAKE_GAPS:
            output = {"predictions": _numbered(output, classes)}
    if len(classes) > 2:
        name = "softmax_regression" if name == "logistic_regression" else name
        signature = spec().signatures[name]
        given = {"class_count": len(classes), **given} if "class_count" in signature.inputs else given
        if "machine_scores" in signature.fields and isinstance(output, Mapping):
            output = {_OF_MACHINES.get(field, field): value for field, value in output.items()}
    return name, given, output
