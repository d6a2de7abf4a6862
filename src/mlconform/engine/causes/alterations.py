"""Asks whether a wrong answer is the right one to a slightly different question."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import combinations
from typing import Any

import numpy as np

from mlconform.engine.call import Call
from mlconform.engine.causes.hypothesis import Fit, Hypothesis
from mlconform.engine.causes.imitations import right_answer
from mlconform.engine.pairs import OF_THE_SOLVER
from mlconform.text import show
from mlconform.vocabulary.case import admits
from mlconform.vocabulary.inputs import weights_of
from mlconform.vocabulary.operation import Conventions, Inputs, Operation
from mlconform.vocabulary.shapes import read_inputs, sizes_of, taking

Alteration = tuple[str, Callable[[Inputs], Inputs]]
Change = Callable[[Any, Inputs], Any]

# For a penalty that must be positive, this is as good as none.
_NEARLY_ZERO = 1e-12


def _rows(inputs: Inputs) -> int:
    return next(len(value) for value in inputs.values() if isinstance(value, np.ndarray))


def _total_weight(inputs: Inputs) -> float:
    return float(weights_of(inputs, _rows(inputs)).sum())


def _classes(inputs: Inputs) -> int:
    return len(np.bincount(inputs["y"]))


_OF_A_COUNT: dict[str, Change] = {
    "{} + 1": lambda value, _: value + 1,
    "{} - 1": lambda value, _: value - 1,
    "twice {}": lambda value, _: 2 * value,
    "half of {}": lambda value, _: value // 2,
    "{} + 2": lambda value, _: value + 2,
    "{} rounded up to an odd number": lambda value, _: value | 1,
}
_OF_AN_AMOUNT: dict[str, Change] = {
    "twice the {}": lambda value, _: 2 * value,
    "half the {}": lambda value, _: value / 2,
    "the {} times the number of rows": lambda value, inputs: value * _rows(inputs),
    "the {} divided by the number of rows": lambda value, inputs: value / _rows(inputs),
    "the {} times the total row weight": lambda value, inputs: value * _total_weight(inputs),
    "the {} divided by the total row weight": lambda value, inputs: value / _total_weight(inputs),
    "the {} times the number of columns": lambda value, inputs: value * inputs["X"].shape[1],
    "the {} divided by the number of columns": lambda value, inputs: value / inputs["X"].shape[1],
    "the {} times the mean row weight": lambda value, inputs: value * _total_weight(inputs) / _rows(inputs),
    "the {} divided by the mean row weight": lambda value, inputs: (
        value * _rows(inputs) / _total_weight(inputs)
    ),
    "the {} times the number of classes": lambda value, inputs: value * _classes(inputs),
    "the {} divided by the number of classes": lambda value, inputs: value / _classes(inputs),
    "the {} divided by one less than the number of classes": lambda value, i: value / (_classes(i) - 1),
    "1 minus the {}": lambda value, _: 1 - value,
    "the square of the {}": lambda value, _: value**2,
    "the square root of the {}": lambda value, _: value**0.5,
    "one over the {}": lambda value, _: 1 / value,
    "the {} with the other sign": lambda value, _: -value,
    "the {} cut to a whole number": lambda value, _: float(int(value)),
    **{
        f"{factor:g} times the {{}}": partial(lambda factor, value, _: factor * value, factor)
        for factor in (4, 0.25, 10, 0.1, 100, 0.01)
    },
}
_OF_WEIGHTS: dict[str, Change] = {
    "the squares of the row weights": lambda weights, _: weights**2,
    "the square roots of the row weights": lambda weights, _: weights**0.5,
    "row weights that are scaled to a mean of 1": lambda weights, _: weights / weights.mean(),
    "row weights that are scaled to a sum of 1": lambda weights, _: weights / weights.sum(),
    "row weights that are scaled to a largest of 1": lambda weights, _: weights / weights.max(),
    "row weights that are cut to whole numbers": lambda weights, _: np.floor(weights),
    "row weights that are rounded": lambda weights, _: np.round(weights),
    "row weights of 1 wherever they are not 0": lambda weights, _: np.sign(weights),
    "row weights of 1 in the place of 0": lambda weights, _: np.where(weights, weights, 1),
    "the row weights in reverse order": lambda weights, _: weights[::-1],
}
_OF_AN_ARRAY: dict[str, Change] = {
    "{} with the other sign": lambda values, _: -values,
    "{} without its signs": lambda values, _: np.abs(values),
    "{} cut to whole numbers": lambda values, _: np.trunc(values),
    "{} in sorted order": lambda values, _: np.sort(values, axis=0),
    **{
        f"{{}} rounded to {decimals} decimals": partial(lambda d, values, _: np.round(values, d), decimals)
        for decimals in range(7)
    },
}


def _changing(name: str, change: Change, inputs: Inputs) -> Inputs:
    return {**inputs, name: change(inputs[name], inputs)} if name in inputs else inputs


def _changes(name: str, table: dict[str, Change]) -> Iterator[Alteration]:
    return ((words.format(name), partial(_changing, name, change)) for words, change in table.items())


def _fixed(name: str, value: Any, words: str = "") -> Alteration:
    return words or f"{name}={value!r}, whatever is asked for", partial(_changing, name, lambda *_: value)


def _of_settings(
    operation: Operation, seen: dict[str, list[Any]], passed: dict[str, list[Any]]
) -> Iterator[Alteration]:
    slots = {
        name: slot
        for name, slot in operation.signature.inputs.items()
        if seen[name] and name not in OF_THE_SOLVER
    }
    for name, slot in slots.items():
        if name in operation.signature.settings and slot.element != "bool":
            words = "no row weights" if name == "sample_weight" else f"no {name}, as if it were ignored"
            yield _fixed(name, None, words)
    for name, slot in slots.items():
        if name == "sample_weight":
            yield from _changes(name, _OF_WEIGHTS)
        elif slot.dimensions:
            continue
        elif slot.element in ("str", "bool"):
            values = dict.fromkeys([*seen[name], *([True, False] if slot.element == "bool" else [])])
            yield from (_fixed(name, value) for value in values)
        else:
            yield from [_fixed(name, _NEARLY_ZERO, f"no {name}")] * (slot.element == "float")
            yield _fixed(name, 1)
            yield from _changes(name, _OF_A_COUNT if slot.element == "int" else _OF_AN_AMOUNT)
            for words, bound in (("at most", max), ("at least", min)) if passed[name] else ():
                limit, other = bound(passed[name]), min if bound is max else max
                change = partial(lambda other, limit, value, _: other(value, limit), other, limit)
                yield f"a {name} of {words} {show(limit, 4)}", partial(_changing, name, change)


def _without_row(operation: Operation, row: int, inputs: Inputs) -> Inputs:
    rows = sizes_of(operation.signature, inputs)["n"]
    return taking(operation.signature, inputs, "n", np.delete(np.arange(rows), row))


def _without_duplicates(operation: Operation, inputs: Inputs) -> Inputs:
    slots = operation.signature.arguments
    table = np.column_stack([inputs[name] for name in slots if slots[name].dimensions[:1] == ("n",)])
    return taking(operation.signature, inputs, "n", np.sort(np.unique(table, axis=0, return_index=True)[1]))


def _with_features(change: Callable[[Any, Any], Any], inputs: Inputs) -> Inputs:
    return inputs | {
        name: change(inputs[name], inputs["X"]) for name in inputs.keys() & {"X", "Z", "queries"}
    }


def _swapped(first: str, second: str, inputs: Inputs) -> Inputs:
    return {**inputs, first: inputs[second], second: inputs[first]}


def _of_data(operation: Operation) -> Iterator[Alteration]:
    slots = operation.signature.arguments
    for first, second in combinations(slots, 2):
        if slots[first].type == slots[second].type:
            yield f"{first} and {second} swapped", partial(_swapped, first, second)
    labels = [name for name in ("y", "y_true", "y_pred") if name in slots and slots[name].element == "int"]
    if labels:
        yield "the two classes swapped", lambda inputs: inputs | {name: 1 - inputs[name] for name in labels}
    if any(slot.dimensions[:1] == ("n",) for slot in slots.values()):
        yield "the data without its last row", partial(_without_row, operation, -1)
        yield "the data without its first row", partial(_without_row, operation, 0)
        yield "the data without its duplicate rows", partial(_without_duplicates, operation)
    if "X" in slots and slots["X"].element == "float":
        of_columns = {
            "the data without its last column": lambda rows, X: (
                rows * (np.arange(X.shape[1]) < X.shape[1] - 1)
            ),
            "the data without its first column": lambda rows, X: rows * (np.arange(X.shape[1]) > 0),
            "centred columns": lambda rows, X: rows - X.mean(axis=0),
            "standardised columns": lambda rows, X: (rows - X.mean(axis=0)) / np.where(X.std(0), X.std(0), 1),
        }
        yield from ((words, partial(_with_features, change)) for words, change in of_columns.items())
    for name, slot in slots.items():
        if slot.dimensions and slot.element == "float":
            yield from _changes(name, _OF_AN_ARRAY)


def _fit(alter: Callable[[Inputs], Inputs], conventions: Conventions, call: Call) -> Fit:
    operation, own = call.operation, call.case.inputs
    # A check is only promised to work inside its domain, and an alteration may leave that.
    with suppress(Exception):
        inputs = read_inputs(operation.signature, dict(alter(own)))
        if inputs.keys() == own.keys() and all(np.array_equal(inputs[name], own[name]) for name in own):
            return Fit.SILENT
        if call.problem or not admits(operation, inputs, "robust"):
            return Fit.UNKNOWN
        other = call.recast(replace(call.case, inputs=inputs), _still_meant(call, inputs, call.output))
        if not other.passes(conventions):
            return Fit.DIFFERS
        # Passing because less could be judged explains nothing.
        if len(other.findings(conventions)) < len(call.recast(call.case).findings(conventions)):
            return Fit.UNKNOWN
        # Nor does passing a question so lax that the right answer to the real one passes it too.
        right = right_answer(call, conventions)
        if right is None or not call.recast(other.case, _still_meant(call, inputs, right)).passes(
            conventions
        ):
            return Fit.GIVES
    return Fit.UNKNOWN


def _still_meant(call: Call, inputs: Inputs, output: Any) -> Any:
    """With fewer rows, the fields that have an entry for each row can no longer be read."""
    fields = call.operation.signature.fields
    if _rows(inputs) == call.case.rows:
        return output
    if not fields and "n" not in call.operation.signature.returns.dimensions:  # type: ignore[union-attr]
        return output
    return {name: value for name, value in output.items() if "n" not in fields[name].dimensions}


def other_questions(
    operation: Operation, conventions: Conventions, failing: Sequence[Call], passing: Sequence[Call]
) -> Iterator[Hypothesis]:
    def values(calls: Sequence[Call]) -> dict[str, list[Any]]:
        names = operation.signature.inputs
        return {
            name: [call.case.inputs[name] for call in calls if name in call.case.inputs] for name in names
        }

    answer = "fit" if "y" in operation.signature.arguments else "answer"
    of_settings = _of_settings(operation, values([*failing, *passing]), values(passing))
    for words, alter in (*of_settings, *_of_data(operation)):
        yield Hypothesis(f"this is the right {answer} for {words}.", cache(partial(_fit, alter, conventions)))
