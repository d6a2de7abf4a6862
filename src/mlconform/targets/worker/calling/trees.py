"""Sends a row down a tree that comes with no predictor of its own."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Mapping
from typing import Any

from ..errors import Unreadable
from ..names import NODE_PARTS, is_called

# In place of a predictor, for a tree that is returned as {attribute: {value: subtree or label}}.
NESTED = "nested dicts"
# The same for dicts or objects that have a feature, and a threshold with two sides or a table of children.
NODES = "nodes"
QUESTIONS = {"<=": operator.le, "<": operator.lt, ">": operator.gt, ">=": operator.ge, "==": operator.eq}


def follow_branches(tree: Any, row: Any) -> Any:
    while isinstance(tree, Mapping):
        [(attribute, branches)] = tree.items()
        tree = branches[row[attribute]]
    return tree


def follow_nodes(tree: Any, row: Any, left_if: str) -> Any:
    """`left_if` compares the row's value with the threshold."""
    while parts := _parts(tree):
        if isinstance(parts.get("children"), Mapping) and parts["children"] and "feature" in parts:
            tree = parts["children"][_entry(row, parts["feature"])]
        elif parts.keys() >= {"left", "right", "feature", "threshold"}:
            asked = QUESTIONS[left_if](_entry(row, parts["feature"]), parts["threshold"])
            tree = parts["left" if asked else "right"]
        elif "leaf" in parts and not parts.keys() & {"left", "right"}:
            return parts["leaf"]
        else:
            raise Unreadable(
                f"its tree has a node that is neither a split nor a leaf, with {', '.join(parts)}"
            )
    return tree


def _parts(node: Any) -> dict[str, Any]:
    own = (
        node
        if isinstance(node, Mapping)
        else getattr(node, "_asdict", lambda: getattr(node, "__dict__", {}))()
    )
    filled = {str(name): value for name, value in own.items() if not isinstance(value, (type(None), bool))}
    return {
        part: filled[name]
        for part, patterns in NODE_PARTS.items()
        for pattern in patterns[::-1]
        for name in filled
        if is_called(name, pattern)
    }


def _entry(row: Any, feature: Any) -> Any:
    return getattr(row, "iloc", row)[feature] if isinstance(feature, numbers.Integral) else row[feature]


READERS: dict[str, Any] = {NESTED: follow_branches, NODES: follow_nodes}
