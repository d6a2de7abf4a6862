"""Checks declared conventions against the spec, and sorts them by operation."""

import math
from collections.abc import Mapping

from mlconform import UsageError
from mlconform.document.blocks import ConventionBlock
from mlconform.document.spec import spec
from mlconform.spelling import suggestion

Declared = dict[str, dict[str, str]]


def read_declarations(*layers: Mapping[str, object]) -> Declared:
    """A later layer wins, and within a layer `operation.name` wins over `name`."""
    conventions = spec().conventions_of
    declared: Declared = {operation: {} for operation in conventions}
    for layer in layers:
        for key, given in sorted(layer.items(), key=lambda item: "." in item[0]):
            scope, _, name = key.rpartition(".")
            blocks = {op: own[name] for op, own in conventions.items() if name in own and scope in ("", op)}
            if not blocks:
                known = [f"{op}.{n}" if scope else n for op, own in conventions.items() for n in own]
                raise UsageError(f"The spec has no convention {key}.{suggestion(key, known)}")
            values = {op: value for op, block in blocks.items() if (value := _listed(block, given))}
            if not values:
                listed = dict.fromkeys(value for block in blocks.values() for value in block.values)
                hint = suggestion(str(given), listed)
                raise UsageError(f"{key} cannot be {given}. Its values are {', '.join(listed)}.{hint}")
            for operation, value in values.items():
                declared[operation][name] = value
    return declared


def _listed(block: ConventionBlock, given: object) -> str | None:
    """Return the spec's spelling of a value: 2.0 is "2", and true is "yes"."""
    text = str(given).strip().lower()
    text = {"true": "yes", "false": "no"}.get(text, text)
    number = _number(text)
    for value in block.values:
        if value.lower() == text or _number(value) == number:
            return value
    return text if block.any_number and 0 < number < math.inf else None


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
