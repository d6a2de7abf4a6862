"""Reads inputs and outputs against an operation's signature."""

import reprlib
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from mlconform.document.signatures import Signature, Slot
from mlconform.spelling import suggestion
from mlconform.text import printable, show
from mlconform.vocabulary.findings import Malformed
from mlconform.vocabulary.inputs import remembering
from mlconform.vocabulary.operation import Inputs

Sizes = dict[str, int]

_BRIEFLY = reprlib.Repr()
_BRIEFLY.maxlevel = 3
_DTYPES: dict[str, Any] = {"float": np.float64, "int": np.int64, "bool": np.bool_}


def read_inputs(signature: Signature, given: Mapping[str, Any]) -> Inputs:
    """Give each input its type, fill in the defaults, and refuse what does not fit."""
    for name in given.keys() - signature.inputs.keys():
        raise ValueError(f"{signature} has no input {name}.{suggestion(name, signature.inputs)}")
    inputs: Inputs = {}
    for name, slot in signature.inputs.items():
        value = slot.default if given.get(name) is None else given[name]
        if value is not None:
            inputs[name] = value if slot.element in ("json", "str") else _typed(name, slot, value)
        elif name in signature.arguments:
            raise ValueError(f"{signature} needs the input {name}")
    sizes_of(signature, inputs)
    return remembering(inputs, same_problem=given)


def _typed(name: str, slot: Slot, value: Any) -> Any:
    try:
        numbers = np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be {slot.type}, and is {show(value)}") from None
    if numbers.ndim != len(slot.dimensions) or not numbers.size:
        raise ValueError(f"{name} must be a non-empty {slot.type}, and has shape {numbers.shape}")
    if not np.isfinite(numbers).all():
        raise ValueError(f"{name} holds NaN or an infinity")
    typed = numbers.astype(_DTYPES[slot.element], order="C")
    if slot.element != "float" and (typed != numbers).any():
        raise ValueError(f"{name} must be {slot.type}, and is {show(value)}")
    return typed if slot.dimensions else typed.item()


def sizes_of(signature: Signature, inputs: Inputs) -> Sizes:
    """Return the length of each named dimension. An integer input is one too."""
    sizes = {name: value for name, value in inputs.items() if type(value) is int}
    for name, value in inputs.items():
        for dimension, size in zip(signature.inputs[name].dimensions, getattr(value, "shape", ())):
            if sizes.setdefault(dimension, size) != size:
                slot = signature.inputs[name]
                raise ValueError(f"{name} is {slot.type} with {dimension} = {sizes[dimension]}, not {size}")
    return sizes


def taking(signature: Signature, inputs: Inputs, dimension: str, entries: Any) -> Inputs:
    """Return the inputs with these entries, by position, along a named dimension."""
    taken = dict(inputs)
    for name in inputs:
        for axis, along in enumerate(signature.inputs[name].dimensions):
            if along == dimension:
                taken[name] = np.take(taken[name], entries, axis=axis)
    return taken


def read_output(signature: Signature, inputs: Inputs, output: Any) -> Any:
    """Return a number, an array, or a record of them."""
    sizes = sizes_of(signature, inputs)
    if signature.returns:
        return _read("the result", signature.returns, output, sizes)
    enough = " or ".join(" with ".join(fields) for fields in signature.block.suffices)
    if not isinstance(output, dict):
        raise Malformed(f"the result should be a record that has {enough}, and is {_quoted(output)}")
    record = {
        name: _read(f"the field {name}", slot, output[name], sizes)
        for name, slot in signature.fields.items()
        if output.get(name) is not None
    }
    if not suffices(signature, record):
        hints = "".join(suggestion(str(name), signature.fields) for name in output.keys() - record.keys())
        raise Malformed(f"the record needs {enough}, and has {_quoted(list(output))}.{hints}")
    return record


def suffices(signature: Signature, shown: Collection[str]) -> bool:
    return any(set(fields).issubset(shown) for fields in signature.block.suffices)


def _quoted(value: Any) -> str:
    return printable(_BRIEFLY.repr(value), 200)


def read_numbers(what: str, value: Any) -> Any:
    """Read any nesting of numbers. The protocol spells NaN and the infinities as strings, or NaN as null."""
    if value is None:
        raise Malformed(f"{what} is None or null. Is a return statement missing?")
    try:
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise Malformed(
            f"{what} should be numbers in rows of equal length, and is {_quoted(value)}"
        ) from None


def _read(what: str, slot: Slot, value: Any, sizes: Sizes) -> Any:
    if slot.element in ("json", "str"):
        return value
    if type(value) is float and slot.element == "float" and not slot.dimensions:
        return value
    numbers = read_numbers(what, value)
    wanted = [sizes.get(dimension, -1) for dimension in slot.dimensions]
    if numbers.ndim != len(wanted):
        numbers = _with_dimensions(numbers, wanted)
    if numbers.ndim != len(wanted) or any(
        sizes.setdefault(dimension, size) != size for dimension, size in zip(slot.dimensions, numbers.shape)
    ):
        known = ", ".join(str(sizes.get(dimension, dimension)) for dimension in slot.dimensions)
        expected = f"have shape ({known})" if wanted else "be one number"
        found = f"has shape ({', '.join(map(str, numbers.shape))})" if numbers.ndim else "is one number"
        raise Malformed(f"{what} should {expected}, and {found}: {_quoted(value)}")
    if slot.element != "float":
        if not (np.abs(numbers) < 2**53).all() or (numbers % 1).any():
            raise Malformed(f"{what} should hold whole numbers, and is {_quoted(value)}")
        numbers = numbers.astype(_DTYPES[slot.element])
    return numbers if wanted else numbers.item()


def _with_dimensions(numbers: Any, wanted: list[int]) -> Any:
    """Add or drop axes of length one: a column for a vector, a bare number for a list of one."""
    core = np.squeeze(numbers)
    if core.ndim > len(wanted):
        return numbers
    if len(wanted) == 2 and core.ndim == 1:
        return core[:, None] if wanted[1] == 1 else core[None, :]
    return core.reshape((1,) * (len(wanted) - core.ndim) + core.shape)


def has_nan(output: Any) -> bool:
    """Say whether a parsed output holds NaN or an infinity."""
    if isinstance(output, dict):
        return any(map(has_nan, output.values()))
    return isinstance(output, float | np.ndarray) and not np.isfinite(output).all()
