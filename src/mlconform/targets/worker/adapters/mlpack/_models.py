"""Reads a fitted model from the JSON that mlpack serialises it to."""

from __future__ import annotations

import json
from typing import Any

import numpy as np

from ...drivers._nested import flattened


def _unwrapped(pairs: list[tuple[str, Any]]) -> Any:
    fields = dict(pairs)
    if "n_rows" in fields:
        # A matrix repeats the key for each element, column after column.
        return np.array([value for key, value in pairs if key == "elem"])
    return fields["smartPointer"]["ptr_wrapper"]["data"] if "smartPointer" in fields else fields


def contents(result: dict[str, Any]) -> Any:
    """Return the fields of the model in a binding's result."""
    (model,) = json.loads(result["output_model"]._get_cpp_params(), object_pairs_hook=_unwrapped).values()
    return model


def tree_from(root: Any, labels: Any = None) -> dict[str, Any]:
    """The leaves hold class shares, or with `labels` the one that their class stands for."""

    def read(node: Any) -> Any:
        # A split keeps its threshold where a leaf keeps its shares, and a leaf its class in dimensionType.
        children, numbers = node["value0"], node["classProbabilities"]
        if children["vecSize"]:
            return node["splitDimension"], numbers[0], children["value0"], children["value1"]
        return numbers if labels is None else labels[node["dimensionType"]]

    return flattened(root, read)


def seed_from(seed: int) -> int:
    """A seed of 0 would ask for the clock."""
    return seed % (2**31 - 1) + 1
