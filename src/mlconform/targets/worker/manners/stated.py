"""Reads what a target says that each setting is, if it is left alone."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Any

from ..binding import Binding
from ..introspection import REQUIRED, Parameters

# For a limit, None means that there is none. For anything else it may mean whatever its author chose.
_NO_LIMIT = {"max_depth": 1000, "min_gain": 0.0, "min_samples_leaf": 1, "min_samples_split": 2}


def stated_values(
    binding: Binding, parameters: Parameters, params: Mapping[str, Any], inputs: Mapping[str, Any]
) -> dict[str, Any]:
    """Return the values in the spec's terms, on these inputs. `params` are those that the user has set."""
    passed = {**binding.call_arguments, **binding.fit_arguments, **binding.arguments}
    found: dict[str, Any] = {}
    for theirs, source in passed.items():
        if theirs in parameters and parameters[theirs].default is not REQUIRED:
            found.update(_in_our_terms(source, params.get(theirs, parameters[theirs].default), inputs))
    return found


def _in_our_terms(source: str, value: Any, inputs: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    X, is_number = inputs.get("X"), type(value) in (int, float)
    if source in _NO_LIMIT and (value is None or (source == "max_depth" and value == math.inf)):
        yield source, _NO_LIMIT[source]
    elif source.startswith("1/") and is_number and value:
        yield source[2:], 1 / value
    elif source == "gamma" and value in ("scale", "auto") and X is not None and X.var():
        yield source, 1 / (X.shape[1] * (float(X.var()) if value == "scale" else 1))
    elif source == "max_features" and value in ("sqrt", "log2") and X is not None:
        count = {"sqrt": math.sqrt, "log2": math.log2}[value](X.shape[1])
        # Nothing says which way a fraction is rounded.
        yield from [(source, int(count))] * (count % 1 == 0)
    elif source == "max_features" and type(value) is float:
        yield from [(source, X.shape[1])] * (value == 1) if X is not None else ()
    elif type(value) in (int, float, bool, str):
        yield source, value
