"""Reads what a target says that each setting is, if it is left alone."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from ..binding import Binding
from ..introspection import REQUIRED, Parameters

# For a limit, None means that there is none. For anything else it may mean whatever its author chose.
_NO_LIMIT = {"max_depth": 1000, "min_gain": 0.0, "min_samples_leaf": 1, "min_samples_split": 2}


def stated_values(
    binding: Binding, parameters: Parameters, params: Mapping[str, Any], inputs: Mapping[str, Any]
) -> dict[str, list[Any]]:
    """Return what each may stand for on these inputs, in the spec's terms. `params` are the user's own."""
    passed = {**binding.call_arguments, **binding.fit_arguments, **binding.arguments}
    found = {
        source[2:] if source.startswith("1/") else source: _meanings(
            source, params.get(theirs, parameters[theirs].default), inputs.get("X")
        )
        for theirs, source in passed.items()
        if theirs in parameters and parameters[theirs].default is not REQUIRED
    }
    return {name: values for name, values in found.items() if values}


def _meanings(source: str, value: Any, X: Any) -> list[Any]:
    if source in _NO_LIMIT and (value is None or (source == "max_depth" and value == math.inf)):
        return [_NO_LIMIT[source]]
    if type(value) not in (int, float, bool, str):
        return []
    if source.startswith("1/"):
        return [1 / value] if value and not isinstance(value, str) else []
    if source == "gamma" and value in ("scale", "auto"):
        spread = 0 if X is None else float(X.var()) if value == "scale" else 1
        return [1 / (X.shape[1] * spread)] if spread else []
    if source == "max_features" and not isinstance(value, int):
        return [] if X is None else _column_counts(value, X.shape[1])
    return [value]


def _column_counts(value: float | str, columns: int) -> list[int]:
    """Nothing says which way a fraction is rounded."""
    by_name = {"sqrt": math.sqrt(columns), "log2": math.log2(columns)}
    count = by_name.get(value) if isinstance(value, str) else value * columns
    return sorted({max(math.floor(count), 1), max(math.ceil(count), 1)}) if count is not None else []
