"""What can be said of some inputs, in words: the traits that they have, and their amounts."""

from itertools import combinations
from typing import Any

import numpy as np

from mlconform.engine.pairs import OF_THE_SOLVER, settings_in
from mlconform.vocabulary.inputs import solve_once
from mlconform.vocabulary.operation import Inputs, Operation

_LABELS = ("y", "y_true", "y_pred", "labels", "votes")
_PLAINER = {
    "sample_weight": ("with row weights", "without row weights"),
    "class_count": ("with three or more classes", "with fewer than three classes"),
}


def _has_repeats(values: Any) -> bool:
    return len(np.unique(values, axis=0)) < len(values)


def _of_a_table(X: Any, y: Any) -> dict[str, Any]:
    return {
        "with rows that are equal but for their targets": y is not None
        and len(np.unique(np.column_stack([X, y]), axis=0)) > len(np.unique(X, axis=0)),
        "with duplicate rows": _has_repeats(X),
        "with a column of zeros": not X.any(axis=0).all(),
        "with a constant column": len(X) > 1 and not np.ptp(X, axis=0).all(),
        "with duplicate columns": _has_repeats(X.T),
        "with ties in a column": any(map(_has_repeats, X.T)),
        "with more columns than rows": X.shape[1] > len(X),
        "with as many columns as rows": X.shape[1] == len(X),
        "with one column": X.shape[1] == 1,
        "with several columns": X.shape[1] > 1,
    }


def _holds_classes(operation: Operation, name: str) -> bool:
    slot = operation.signature.inputs[name]
    return name in _LABELS and slot.element == "int" and "count" not in slot.meaning.lower()


def _of_labels(y: Any) -> dict[str, Any]:
    counts = np.bincount(y - min(y.min(), 0)) if y.max() < 10**6 else np.ones(1)
    present = counts[counts > 0]
    return {
        "with one class": len(present) == 1,
        "with two classes": len(present) == 2,
        "with three or more classes": len(present) > 2,
        "with a gap among the labels": not counts.all(),
        "with a class of one row": present.min() == 1,
        "with classes of equal size": len(present) > 1 and np.sort(present)[-2] == present.max(),
        "with classes of unequal size": present.min() < present.max(),
    }


def _of_weights(weights: Any) -> dict[str, Any]:
    return {
        "with a row weight of 0": not weights.all(),
        "with fractional row weights": (weights % 1).any(),
        "with unequal row weights": np.ptp(weights) > 0,
    }


def _in_words(name: str, value: Any, is_given: bool) -> str:
    if name in _PLAINER:
        return _PLAINER[name][not is_given]
    return f"when {name} is {repr(value) if value is not None else 'set' if is_given else 'not set'}"


def settings_of(operation: Operation, inputs: Inputs) -> list[str]:
    """Return the words for each setting that is given, and then for each that is not."""
    given, slots = dict(settings_in(operation, inputs)), operation.signature.settings
    others = [name for name in slots if name not in given and name not in OF_THE_SOLVER]
    return [
        *(_in_words(name, value, True) for name, value in given.items()),
        *(_in_words(name, slots[name].default, False) for name in others),
    ]


def _lengths(operation: Operation, inputs: Inputs) -> dict[str, int]:
    """Return the length of each dimension of the arguments, under the words for its first use."""
    found: dict[str, tuple[str, int]] = {}
    for name, slot in operation.signature.arguments.items():
        for axis, dimension in enumerate(slot.dimensions if slot.element != "json" else ()):
            words = f"len({name})" if axis == 0 else f"{name}.shape[{axis}]"
            found.setdefault(dimension, (words, inputs[name].shape[axis]))
    return dict(found.values())


def traits_of(operation: Operation, inputs: Inputs) -> list[str]:
    """Return the words for each trait of these inputs, the likeliest to matter first."""
    return solve_once(inputs, ("traits", *inputs), lambda: _traits(operation, inputs))


def _traits(operation: Operation, inputs: Inputs) -> list[str]:
    found: dict[str, Any] = dict.fromkeys(settings_of(operation, inputs), True)
    arrays = {name: inputs[name] for name in operation.signature.arguments if np.ndim(inputs[name])}
    first = next(iter(arrays.values()))
    found["with one row"] = len(first) == 1
    if first.ndim == 2:
        found |= _of_a_table(first, inputs.get("y"))
    for name, values in arrays.items():
        if _holds_classes(operation, name):
            found |= _of_labels(values.ravel()) if name != "y_pred" else {}
        elif values.ndim == 1:
            found[f"with ties in {name}"] = _has_repeats(values)
            found[f"when {name} is constant"] = len(values) > 1 and not np.ptp(values)
            found[f"when {name} holds a 0"] = not values.all()
        found[f"when {name} holds a negative number"] = values.min() < 0
    found |= _of_weights(inputs["sample_weight"]) if "sample_weight" in inputs else {}
    for (one, size), (other, other_size) in combinations(_lengths(operation, inputs).items(), 2):
        found[f"when {one} {'equals' if size == other_size else 'differs from'} {other}"] = True
    found["when it is asked about new rows"] = "queries" in inputs
    if "queries" in inputs:
        found["with as many queries as rows"] = len(inputs["queries"]) == len(first)
    found["with one query"] = len(inputs.get("queries", ())) == 1
    for name in inputs.keys() & {"k", "n_folds", "degree"}:
        found[f"when {name} is {'odd' if inputs[name] % 2 else 'even'}"] = True
    found[f"with an {'odd' if len(first) % 2 else 'even'} number of rows"] = True
    return [words for words, holds in found.items() if holds]


def amounts_of(operation: Operation, inputs: Inputs) -> dict[str, float]:
    """Return the numbers that a bound could be about, under their words. A count is an int."""
    return solve_once(inputs, ("amounts", *inputs), lambda: _amounts(operation, inputs))


def _amounts(operation: Operation, inputs: Inputs) -> dict[str, float]:
    plainer = {"len(X)": "the number of rows", "X.shape[1]": "the number of columns"}
    found: dict[str, float] = {plainer.get(k, k): size for k, size in _lengths(operation, inputs).items()}
    for name, value in inputs.items():
        element = operation.signature.inputs[name].element
        if name == "queries":
            found["the number of queries"] = len(value)
        if element == "float" and np.ndim(value):
            found[f"the largest size in {name}"] = np.abs(value).max()
            if value.ndim == 1:
                found |= {
                    f"the least entry of {name}": value.min(),
                    f"the largest entry of {name}": value.max(),
                }
        elif element in ("float", "int") and not np.ndim(value) and name not in OF_THE_SOLVER:
            found[name] = value
    if labels := [inputs[name].ravel() for name in inputs if _holds_classes(operation, name)]:
        classes = np.unique(np.concatenate(labels))
        found |= {"the number of classes": len(classes), "the largest label": int(classes[-1])}
    return found
