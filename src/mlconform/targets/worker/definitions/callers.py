"""Reads, without running them, the arguments that a file's own calls give to a function or method."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence

from .namespace import Definitions


def sources_given(definitions: Definitions, callee: str, parameters: Sequence[str]) -> dict[str, str]:
    """Return each constant or function that the first such call passes, as a source of a binding."""
    found: dict[str, str] = {}
    for call in _calls(definitions, callee):
        passed = [*zip(parameters, call.args), *((str(word.arg), word.value) for word in call.keywords)]
        for name, value in passed:
            if source := _source(definitions, value):
                found.setdefault(name, source)
    return found


def _calls(definitions: Definitions, callee: str) -> Iterable[ast.Call]:
    for _, statement, _ in definitions.statements:
        for node in ast.walk(statement) if isinstance(statement, ast.stmt) else ():
            if (
                isinstance(node, ast.Call)
                and getattr(node.func, "id", getattr(node.func, "attr", "")) == callee
            ):
                yield node


def _source(definitions: Definitions, node: ast.expr) -> str:
    if isinstance(node, ast.Name):
        if callable(definitions.helper(node.id)):
            return f"module.{node.id}"
        value = definitions.literal(node.id)
        return "" if value is None or isinstance(value, (list, dict)) else f"={value!r}"
    try:
        value = ast.literal_eval(node)
    except (ValueError, TypeError):
        return ""
    # A long list is the author's data.
    return f"={value!r}" if not isinstance(value, (list, dict)) or not value else ""
