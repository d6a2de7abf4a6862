"""What a function or class shows of itself: parameters, methods, and the names in its code."""

from __future__ import annotations

import ast
import functools
import inspect
import keyword
import textwrap
import tokenize
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any, Dict

from .errors import is_installed, is_stub
from .names import SETTINGS, is_called

Parameters = Dict[str, inspect.Parameter]
REQUIRED = inspect.Parameter.empty


def parameters_of(function: Callable[..., Any]) -> Parameters:
    """Return the parameters that a callable names. Compiled ones may name none."""
    try:
        parameters = inspect.signature(function).parameters
    except (TypeError, ValueError):
        return {}
    named = {name: p for name, p in parameters.items() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
    for rest in (name for name, p in parameters.items() if p.kind == p.VAR_KEYWORD):
        named = {**named, **{p.name: p for p in _keywords_read(function, rest) if p.name not in named}}
    return named


def _keywords_read(function: Any, rest: str) -> Iterator[inspect.Parameter]:
    """Yield the parameters that code takes out of its **kwargs, as in `kwargs.get("rate", 0.1)`."""
    for tree in own_trees(function.__init__ if inspect.isclass(function) else function):
        for node in ast.walk(tree):
            if isinstance(node, ast.Subscript):
                holder, given = node.value, _constants_in(node)
            elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("get", "pop"):
                holder, given = node.func.value, list(node.args)  # type: ignore[attr-defined]
            else:
                continue
            key, *default = [getattr(part, "value", None) for part in given] or [None]
            if getattr(holder, "id", "") == rest and isinstance(key, str) and _is_a_name(key):
                # With no default it reads as None, which suits some parameters and crashes on others.
                absent = REQUIRED if isinstance(node, ast.Subscript) or _is_needed(key) else None
                yield inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=(*default, absent)[0])


def _constants_in(subscript: ast.Subscript) -> list[Any]:
    # Before Python 3.9 the key is wrapped once more.
    return [part for part in ast.walk(subscript.slice) if isinstance(part, ast.Constant)]


def keys_read(subject: Any) -> list[str]:
    """Return the strings by which the code looks up a parameter, as in `table["class"]`."""
    keys = [
        constant.value
        for tree in own_trees(subject)
        for node in ast.walk(tree)
        if isinstance(node, ast.Subscript) and getattr(node.value, "id", "") in _parameters_in(tree)
        for constant in _constants_in(node)
    ]
    return list(dict.fromkeys(key for key in keys if isinstance(key, str)))


@functools.lru_cache(maxsize=256)
def _parameters_in(tree: ast.AST) -> set[str]:
    return {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}


def _is_a_name(text: str) -> bool:
    return text.isidentifier() and not keyword.iskeyword(text)


def _is_needed(name: str) -> bool:
    return any(
        is_called(name, usual) for usual, own in SETTINGS if {"steps", "step_size", "hairline"} & {*own}
    )


def takes_any_positions(function: Callable[..., Any]) -> bool:
    try:
        return any(p.kind == p.VAR_POSITIONAL for p in inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return True


def method_parameters(cls: Any, name: str) -> Parameters:
    parameters = list(parameters_of(getattr(cls, name)).items())
    unbound = inspect.isfunction(getattr(cls, name)) and not isinstance(
        inspect.getattr_static(cls, name), staticmethod
    )
    return dict(parameters[unbound:])


def constructor_parameters(cls: Any) -> tuple[Parameters, bool]:
    """Follow **kwargs into the base classes. Also say whether any keyword at all is accepted."""
    found = parameters_of(cls)
    constructors = [
        vars(base)["__init__"] for base in cls.__mro__ if inspect.isfunction(vars(base).get("__init__"))
    ]
    for depth, constructor in enumerate(constructors):
        inherited = list(parameters_of(constructor).items())[1:] if depth else []
        later = {name: p.replace(kind=p.KEYWORD_ONLY) for name, p in inherited if p.default is not REQUIRED}
        found = {**found, **{name: p for name, p in later.items() if name not in found}}
        if not inspect.getfullargspec(inspect.unwrap(constructor)).varkw:
            return found, False
    return found, bool(constructors)


def own_parameters(subject: Any) -> tuple[Parameters, bool]:
    """Return those of a function, or what `constructor_parameters` says of a class."""
    return constructor_parameters(subject) if inspect.isclass(subject) else (parameters_of(subject), False)


def has_method(cls: Any, name: str) -> bool:
    """An abstract stub is an absent method."""
    method = getattr(cls, name, None)
    if name == "__call__" and not any(name in vars(base) for base in cls.__mro__):
        return False
    return callable(method) and not (hasattr(method, "__code__") and is_stub(method.__code__))


def methods_of(cls: Any) -> list[str]:
    """Return the methods in the order in which they are written, the class's own first."""
    names = dict.fromkeys(name for base in cls.__mro__[:-1] for name in vars(base))
    return [name for name in names if has_method(cls, name) and not inspect.isclass(getattr(cls, name))]


def own_functions(subject: Any) -> list[Any]:
    """Return the function, or the methods of the class, as far as they are the user's own Python."""
    found = (
        [getattr(subject, name) for name in methods_of(subject)] if inspect.isclass(subject) else [subject]
    )
    return [one for one in found if hasattr(one, "__code__") and not is_installed(one.__code__.co_filename)]


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def codes_of(subject: Any) -> list[CodeType]:
    return [code for function in own_functions(subject) for code in _with_nested(function.__code__)]


def names_in(subject: Any) -> set[str]:
    """Return the globals and attributes that the code mentions."""
    return {name for code in codes_of(subject) for name in code.co_names}


@functools.lru_cache(maxsize=256)
def _tree_of(function: Any) -> ast.AST | None:
    try:
        return ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, TypeError, SyntaxError, tokenize.TokenError):
        return None


def own_trees(subject: Any) -> list[ast.AST]:
    return list(filter(None, map(_tree_of, own_functions(subject))))


def parts_returned(tree: ast.AST | None) -> dict[str, str]:
    """Map each place in the tuple or dict that is returned last to its name, or to "" if it has none."""
    returns = [node for node in ast.walk(tree) if isinstance(node, ast.Return)] if tree else []
    value = max(returns, key=lambda node: node.lineno).value if returns else None
    if isinstance(value, ast.Dict):
        keys = [getattr(key, "value", None) for key in value.keys]
        return {key: key for key in keys if isinstance(key, str)}
    parts = value.elts if isinstance(value, (ast.Tuple, ast.List)) else []
    return {str(place): getattr(part, "id", getattr(part, "attr", "")) for place, part in enumerate(parts)}


def returned_parts(function: Any) -> dict[str, str]:
    return parts_returned(_tree_of(function) if hasattr(function, "__code__") else None)


def returned_names(function: Any) -> list[str]:
    """Name the parts of a tuple."""
    return [name for place, name in returned_parts(function).items() if place.isdigit()]


def compared_words(subject: Any) -> dict[str, list[str]]:
    """Return the strings that each name is compared with, as in `if loss == "mse"`."""
    found: dict[str, list[str]] = {}
    for tree in own_trees(subject):
        for node in ast.walk(tree):
            if isinstance(node, ast.Compare):
                name = getattr(node.left, "id", getattr(node.left, "attr", ""))
                for part in getattr(node.comparators[0], "elts", node.comparators[:1]):
                    if isinstance(part, ast.Constant) and isinstance(part.value, str):
                        found.setdefault(name, []).append(part.value)
    return found


def constant_attributes(cls: Any) -> dict[str, Any]:
    """Return the numbers that the class's body or constructor assigns, as in `self.rate = 0.1`."""
    found = {name: value for name, value in vars(cls).items() if type(value) in (int, float)}
    tree = _tree_of(cls.__init__)
    for node in ast.walk(tree) if tree else ():
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Attribute):
            value = getattr(node.value, "value", None)
            if type(value) in (int, float):
                found[node.targets[0].attr] = value
    return found
