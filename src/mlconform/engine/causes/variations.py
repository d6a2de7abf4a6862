"""Changes one thing about some inputs, to learn which things a failure needs."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from mlconform.engine.pairs import OF_THE_SOLVER, settings_in
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.inputs import remembering
from mlconform.vocabulary.operation import Inputs, Operation
from mlconform.vocabulary.shapes import read_inputs, sizes_of, taking

Change = Callable[[Draws, Any], Any]
Move = Callable[[Draws, Operation, Inputs], Inputs]

_FACTORS = (0.01, 0.1, 0.3, 0.5, 0.75, 0.9, 1.1, 1.25, 2, 3, 10)


def _jittered(draws: Draws, values: Any) -> Any:
    noise = draws.uniform(0.01, 0.2, values.shape) * (np.ptp(values) or np.abs(values).max() or 1)
    # Towards the middle, so that a probability stays one.
    return values + noise * np.where(values > (values.min() + values.max()) / 2, -1, 1)


def _in_part(change: Change, draws: Draws, values: Any) -> Any:
    """Change some of the entries, or of a table some of the rows or columns."""
    axis = draws.integer(0, values.ndim - 1)
    shape = tuple(size if along == axis else 1 for along, size in enumerate(values.shape))
    return np.where(draws.integers(0, 2, shape), values, change(draws, values))


def _redrawn(draws: Draws, values: Any) -> Any:
    return draws.integers(values.min(), max(values.max(), values.min() + 1), values.shape)


_OF_NUMBERS: tuple[Change, ...] = (
    _jittered,
    partial(_in_part, _jittered),
    lambda draws, values: values * draws.choice(_FACTORS),
    lambda draws, values: values + draws.choice((-1, 1)) * draws.choice(_FACTORS),
    lambda _, values: np.abs(values),
    lambda _, values: np.ceil(values) + 0.0,
)
_OF_WEIGHTS: tuple[Change, ...] = (
    *_OF_NUMBERS,
    lambda _, weights: np.where(weights, weights, 1),
    lambda draws, weights: np.full(len(weights), draws.choice(_FACTORS)),
)
_OF_CODES: tuple[Change, ...] = (
    partial(_in_part, _redrawn),
    lambda draws, codes: np.minimum(codes, draws.integer(1, max(codes.max(), 1))),
    lambda _, codes: np.minimum(codes, max(codes.max() - 1, 1)),
    lambda _, codes: np.unique(codes, return_inverse=True)[1].reshape(codes.shape),
    lambda _, codes: codes.max() + codes.min() - codes,
    lambda _, codes: codes + 1,
)
_OF_AN_AMOUNT: tuple[Change, ...] = (lambda draws, value: value * draws.choice(_FACTORS),)
_OF_A_COUNT: tuple[Change, ...] = (
    lambda draws, value: value + draws.choice((-1, 1)),
    lambda draws, value: int(value * draws.choice((0.1, 0.3, 0.5, 0.75, 0.9, 1.5))),
)


def _changes_of(name: str, value: Any) -> Sequence[Change]:
    if not isinstance(value, np.ndarray):
        return {int: _OF_A_COUNT, float: _OF_AN_AMOUNT}.get(type(value), ())
    if name == "sample_weight":
        return _OF_WEIGHTS
    return {"f": _OF_NUMBERS, "i": _OF_CODES}.get(value.dtype.kind, ())


def _lengths(operation: Operation, inputs: Inputs) -> dict[str, int]:
    return {name: size for name, size in sizes_of(operation.signature, inputs).items() if name not in inputs}


def _other_values(draws: Draws, operation: Operation, inputs: Inputs) -> Inputs:
    name = draws.choice([name for name in inputs if name == "queries" or name not in OF_THE_SOLVER])
    changes = _changes_of(name, inputs[name])
    return {**inputs, name: draws.choice(changes)(draws, inputs[name])} if changes else inputs


def _other_labels(draws: Draws, operation: Operation, inputs: Inputs) -> Inputs:
    """True and predicted labels name the same classes, so they change together."""
    if "y_pred" not in inputs or inputs["y_pred"].dtype.kind != "i":
        return _other_values(draws, operation, inputs)
    y_true, y_pred = draws.choice(_OF_CODES)(draws, np.stack([inputs["y_true"], inputs["y_pred"]]))
    return {**inputs, "y_true": y_true, "y_pred": y_pred}


def _shorter(draws: Draws, operation: Operation, inputs: Inputs) -> Inputs:
    dimension, size = draws.choice(list(_lengths(operation, inputs).items()))
    kept = draws.choice([size - 1, size - 1, size * 7 // 8, size * 3 // 4, size // 2])
    return taking(operation.signature, inputs, dimension, np.sort(draws.permutation(size)[:kept]))


def _longer(draws: Draws, operation: Operation, inputs: Inputs) -> Inputs:
    """What is added is near what is there, and does not repeat it."""
    dimension, size = draws.choice(list(_lengths(operation, inputs).items()))
    added = draws.integers(0, size - 1, draws.choice([1, size // 2 + 1, size + 2]))
    longer = taking(operation.signature, inputs, dimension, np.append(np.arange(size), added))
    for name, values in longer.items():
        if name != "sample_weight" and isinstance(values, np.ndarray) and values.dtype.kind == "f":
            longer[name] = _jittered(draws, values)
            longer[name][tuple(map(slice, inputs[name].shape))] = inputs[name]
    return longer


def _other_setting(donors: Sequence[Inputs], draws: Draws, operation: Operation, inputs: Inputs) -> Inputs:
    """Drop a setting, or take it from another case."""
    donor = draws.choice(donors)
    names = [name for each in (inputs, donor) for name, _ in settings_in(operation, each)]
    if not names:
        return inputs
    name = draws.choice(names)
    value = donor.get(name) if draws.integer(0, 1) else None
    if name == "sample_weight" and value is not None:
        value = draws.choices(value, sizes_of(operation.signature, inputs)["n"])
    return {**inputs, name: value}


def _shuffled(draws: Draws, operation: Operation, inputs: Inputs) -> Inputs:
    for dimension, size in _lengths(operation, inputs).items():
        inputs = taking(operation.signature, inputs, dimension, draws.permutation(size))
    return inputs


def _recounted(inputs: Inputs) -> Inputs:
    """This setting only repeats what the labels show."""
    if "class_count" not in inputs:
        return inputs
    count = np.max(inputs["y"], initial=0) + 1
    return {**inputs, "class_count": count if count > 2 else None}


def variations(
    draws: Draws, operation: Operation, bases: Sequence[Inputs], donors: Sequence[Inputs], tries: int
) -> Iterator[Inputs]:
    """Yield inputs that are each one change from a base. They may leave the operation's domain."""
    moves: list[Move] = [_other_values, _other_values, _other_labels, _shorter, _shorter, _longer]
    moves.append(partial(_other_setting, donors))
    for number in range(tries):
        varied = _recounted(moves[number % len(moves)](draws, operation, draws.choice(bases)))
        try:
            typed = read_inputs(operation.signature, dict(varied))
        except ValueError:
            continue
        # A coincidence mostly hangs on the order, and so does not survive a shuffle.
        yield remembering(_shuffled(draws, operation, typed)) if number % 3 else typed
