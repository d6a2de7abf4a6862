"""All of the user's code that a function or class can reach: its own, and that of its helpers."""

from __future__ import annotations

import ast
import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from .introspection import codes_of, globals_read_by, own_functions, own_trees

_MOST_FUNCTIONS = 120
T = TypeVar("T")


def remembered(find: Callable[[Any], T]) -> Callable[[Any], T]:
    """Keep the answer for the last subject, which need not be hashable."""
    last: list[Any] = []

    @functools.wraps(find)
    def recall(subject: Any) -> T:
        if not last or last[0] is not subject:
            last[:] = subject, find(subject)
        return last[1]

    return recall


@remembered
def reached_functions(subject: Any) -> list[Any]:
    """The subject's own come first."""
    functions = own_functions(subject)
    for function in functions:
        for name in dict.fromkeys(name for code in codes_of(function) for name in globals_read_by(code)):
            helper = _helper(function.__globals__, name)
            if (inspect.isfunction(helper) or inspect.isclass(helper)) and len(functions) < _MOST_FUNCTIONS:
                functions += [one for one in own_functions(helper) if one not in functions]
    return functions


def _helper(scope: dict[str, Any], name: str) -> Any:
    return scope["__definitions__"].helper(name) if "__definitions__" in scope else scope.get(name)


def reached_trees(subject: Any) -> list[ast.AST]:
    return [tree for function in reached_functions(subject) for tree in own_trees(function)]


@remembered
def reached_nodes(subject: Any) -> list[ast.AST]:
    return [node for tree in reached_trees(subject) for node in ast.walk(tree)]


@remembered
def reached_names(subject: Any) -> set[str]:
    """Return the globals and attributes that any of it mentions."""
    return {name for one in reached_functions(subject) for code in codes_of(one) for name in code.co_names}


@remembered
def constants_read(subject: Any) -> dict[str, Any]:
    """Return the module's numbers and words that any of it reads."""
    found = {}
    for function in reached_functions(subject):
        scope = function.__globals__
        for name in (name for code in codes_of(function) for name in globals_read_by(code)):
            value = scope["__definitions__"].literal(name) if "__definitions__" in scope else scope.get(name)
            if type(value) in (int, float, str):
                found[name] = value
    return found
