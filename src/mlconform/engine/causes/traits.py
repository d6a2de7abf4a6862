"""Finds what the failing inputs have, and most of the passing ones lack."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from mlconform.engine.call import Call
from mlconform.engine.pairs import settings_in
from mlconform.text import show
from mlconform.vocabulary.operation import Inputs, Operation

# The chance that all failures share a trait by luck.
_LUCK = 1e-4
# The share of the cases with a trait that must fail, strictly and loosely.
_LEAST_PRECISION = (0.25, 0.1)
# The cases of one family are alike, so more than this many add no evidence.
_MOST_WITNESSES = 12
_RARE = 0.25
_LABELS = ("y", "y_true", "labels")


@dataclass(frozen=True)
class Trait:
    words: str
    holds: Callable[[Call], bool]
    # Whether its bound was read off the failures themselves.
    is_fitted: bool = False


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


def _of_labels(y: Any) -> dict[str, Any]:
    counts = np.bincount(y - min(y.min(), 0)) if y.max() < 10**6 else np.ones(1)
    present = counts[counts > 0]
    return {
        "with one class": len(present) == 1,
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


def _in_words(name: str, value: Any) -> str:
    if name == "sample_weight":
        return "with row weights"
    return f"when {name} is {'set' if value is None else repr(value)}"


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
    found: dict[str, Any] = {_in_words(*setting): True for setting in settings_in(operation, inputs)}
    arrays = {name: inputs[name] for name in operation.signature.arguments if np.ndim(inputs[name])}
    first = next(iter(arrays.values()))
    found["with one row"] = len(first) == 1
    if first.ndim == 2:
        found |= _of_a_table(first, inputs.get("y"))
    for name, values in arrays.items():
        if name in _LABELS and values.dtype.kind == "i":
            is_count = "count" in operation.signature.arguments[name].meaning.lower()
            found |= {f"when {name} holds a 0": not values.all()} if is_count else _of_labels(values)
        elif values.ndim == 1 and (name != "y_pred" or values.dtype.kind == "f"):
            found[f"with ties in {name}"] = _has_repeats(values)
            found[f"when {name} is constant"] = len(values) > 1 and not np.ptp(values)
            found[f"when {name} holds a 0"] = not values.all()
        found[f"when {name} holds a negative number"] = values.min() < 0
    found |= _of_weights(inputs["sample_weight"]) if "sample_weight" in inputs else {}
    for (one, size), (other, other_size) in combinations(_lengths(operation, inputs).items(), 2):
        found[f"when {one} {'equals' if size == other_size else 'differs from'} {other}"] = True
    found["when it is asked about new rows"] = "queries" in inputs
    found["with one query"] = len(inputs.get("queries", ())) == 1
    for name in inputs.keys() & {"k", "n_folds", "degree"}:
        found[f"when {name} is {'odd' if inputs[name] % 2 else 'even'}"] = True
    found[f"with an {'odd' if len(first) % 2 else 'even'} number of rows"] = True
    return [words for words, holds in found.items() if holds]


def _amounts(call: Call) -> dict[str, float]:
    """Return the numbers that a threshold could be about, under their words."""
    inputs, slots = call.case.inputs, call.operation.signature.inputs
    found = {"the number of rows": float(call.case.rows)}
    for name, value in inputs.items():
        if slots[name].element in ("float", "int") and name not in ("seed", "tolerance", "max_iterations"):
            if np.ndim(value) == 0:
                found[name] = value
            elif slots[name].element == "float":
                found[f"the largest size in {name}"] = np.abs(value).max()
    if np.ndim(inputs.get("X", 0)) == 2:
        found["the number of columns"] = inputs["X"].shape[1]
    if "queries" in inputs:
        found["the number of queries"] = len(inputs["queries"])
    for name in inputs.keys() & set(_LABELS):
        found |= (
            {"the number of classes": len(np.unique(inputs[name]))} if slots[name].element == "int" else {}
        )
    return found


def _within(words: str, low: float, high: float, call: Call) -> bool:
    return low <= _amounts(call).get(words, np.nan) <= high


def _thresholds(failing: Sequence[Call]) -> Iterator[Trait]:
    amounts = list(map(_amounts, failing))
    for words in (words for words in amounts[0] if all(words in own for own in amounts)):
        low, high = min(own[words] for own in amounts), max(own[words] for own in amounts)
        if low == high:
            yield Trait(
                f"when {words} is {show(float(low), 4).removesuffix('.0')}",
                partial(_within, words, low, high),
                True,
            )
        yield Trait(f"when {words} is {low:.4g} or more", partial(_within, words, low, np.inf), True)
        yield Trait(f"when {words} is {high:.4g} or less", partial(_within, words, -np.inf, high), True)


class Traits:
    """It remembers the traits of each call."""

    def __init__(self) -> None:
        self._known: dict[Call, list[str]] = {}

    def of(self, call: Call) -> list[str]:
        if call not in self._known:
            self._known[call] = traits_of(call.operation, call.case.inputs)
        return self._known[call]

    def _shared(self, failing: Sequence[Call]) -> list[Trait]:
        everywhere = [words for words in self.of(failing[0]) if all(words in self.of(c) for c in failing)]
        return [Trait(words, partial(lambda w, call: w in self.of(call), words)) for words in everywhere]

    def condition(
        self, failing: Sequence[Call], passing: Sequence[Call], loosely: bool = False
    ) -> Trait | None:
        """Return the one or two traits that best tell these apart, if luck cannot explain that."""
        shared, thresholds = self._shared(failing), list(_thresholds(failing))
        spared = {trait: {call for call in passing if trait.holds(call)} for trait in (*shared, *thresholds)}
        # A threshold is fitted to the failures, and a pair is picked from many, so each must do much better.
        handicaps = dict.fromkeys(shared, 1) | dict.fromkeys(thresholds, 4)
        settings = {_in_words(*one) for one in failing[0].settings}
        for first, second in (pair for pair in combinations(shared, 2) if pair[0].words in settings):
            both = Trait(f"{first.words} and {second.words}", partial(_both, first, second))
            spared[both], handicaps[both] = (
                spared[first] & spared[second],
                2 if second.words in settings else 5,
            )

        def is_telling(trait: Trait) -> bool:
            having, witnesses = len(failing) + len(spared[trait]), min(len(failing), _MOST_WITNESSES)
            luck = (having / (len(failing) + len(passing))) ** witnesses * handicaps[trait]
            is_exact = not spared[trait] and min(witnesses, len(passing)) == _MOST_WITNESSES
            return len(failing) >= _LEAST_PRECISION[loosely] * having and (luck < _LUCK or is_exact)

        telling = filter(is_telling, handicaps)
        return min(telling, key=lambda trait: (len(spared[trait]) + 1) * handicaps[trait], default=None)

    def special(self, call: Call, passing: Sequence[Call]) -> str:
        """Return what few of the passing cases have in common with this one."""
        rare = [w for w in self.of(call) if sum(w in self.of(c) for c in passing) < _RARE * len(passing)]
        return ", ".join(rare[:3])


def _both(first: Trait, second: Trait, call: Call) -> bool:
    return first.holds(call) and second.holds(call)
