"""What a function or class shows of itself: parameters, methods, and the names in its code."""

from __future__ import annotations

import ast
import dis
import functools
import inspect
import keyword
import tokenize
from collections.abc import Callable, Iterable, Iterator
from types import CodeType
from typing import Any, Dict

from .errors import is_installed, is_stub
from .names import SETTINGS, is_called

Parameters = Dict[str, inspect.Parameter]
REQUIRED = inspect.Parameter.empty
_CONVERSIONS = ("array", "asarray", "float", "int", "list", "round")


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
                holder, given = node.value, [key_of(node)]
            elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("get", "pop"):
                holder, given = node.func.value, list(node.args)  # type: ignore[attr-defined]
            else:
                continue
            key, *default = [getattr(part, "value", None) for part in given] or [None]
            if getattr(holder, "id", "") == rest and isinstance(key, str) and _is_a_name(key):
                # With no default it reads as None, which suits some parameters and crashes on others.
                absent = REQUIRED if isinstance(node, ast.Subscript) or _is_needed(key) else None
                yield inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=(*default, absent)[0])


def name_of(node: Any) -> str:
    return getattr(node, "id", getattr(node, "attr", ""))


def key_of(subscript: ast.Subscript) -> Any:
    # Before Python 3.9 the key is wrapped once more.
    return subscript.slice.value if type(subscript.slice).__name__ == "Index" else subscript.slice  # type: ignore[attr-defined]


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
    method = getattr(cls, name)
    is_function = inspect.isfunction(inspect.unwrap(method)) and not inspect.ismethod(method)
    unbound = is_function and not isinstance(inspect.getattr_static(cls, name), staticmethod)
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
    functions = (inspect.unwrap(getattr(one, "__func__", one)) for one in found)
    return [
        one for one in functions if inspect.isfunction(one) and not is_installed(one.__code__.co_filename)
    ]


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def codes_of(subject: Any) -> list[CodeType]:
    return [code for function in own_functions(subject) for code in _with_nested(function.__code__)]


@functools.lru_cache(maxsize=1024)
def globals_read_by(code: CodeType) -> list[str]:
    return [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]


def names_in(subject: Any) -> set[str]:
    """Return the globals and attributes that the code mentions."""
    return {name for code in codes_of(subject) for name in code.co_names}


@functools.lru_cache(maxsize=256)
def _tree_of(function: Any) -> ast.AST | None:
    try:
        # A method may hold a comment or a string that is indented less than itself.
        source = inspect.getsource(function)
        tree = ast.parse("if 1:\n" + source if source[0] in " \t" else source)
        return ast.increment_lineno(tree, -(source[0] in " \t"))
    except (OSError, TypeError, SyntaxError, tokenize.TokenError):
        return None


def own_trees(subject: Any) -> list[ast.AST]:
    return list(filter(None, map(_tree_of, own_functions(subject))))


def parts_returned(tree: ast.AST | None) -> dict[str, str]:
    """Map each place in the tuple or dict that is returned last to its name, or to "" if it has none."""
    returns = [node for node in ast.walk(tree) if isinstance(node, ast.Return)] if tree else []
    value = max(returns, key=lambda node: node.lineno).value if returns else None
    if tree and isinstance(value, ast.Name):
        steps = (node for node in ast.walk(tree) if isinstance(node, ast.Assign))
        values = [step.value for step in steps if name_of(step.targets[0]) == value.id]
        # A list of numbers is a start that the code goes on to change.
        is_built = len(values) == 1 and all(map(_name_within, getattr(values[0], "elts", ())))
        value = values[0] if is_built else value
    if isinstance(value, ast.Dict):
        keys = [getattr(key, "value", None) for key in value.keys]
        return {key: key for key in keys if isinstance(key, str)}
    parts = value.elts if isinstance(value, (ast.Tuple, ast.List)) else []
    return {str(place): _name_within(part) for place, part in enumerate(parts)}


def _name_within(node: Any) -> str:
    """Look through what only converts or rounds, as in `np.array(rows)`, `w.ravel()` and `100 * share`."""
    if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in (
        "ravel",
        "flatten",
        "tolist",
        "item",
    ):
        return _name_within(node.func.value)  # type: ignore[attr-defined]
    if isinstance(node, ast.Call) and name_of(node.func) in _CONVERSIONS:
        return _name_within(node.args[0]) if node.args else ""
    if isinstance(node, ast.BinOp) and 100 in (getattr(side, "value", 0) for side in (node.left, node.right)):
        return _name_within(node.left) or _name_within(node.right)
    return name_of(node)


def returned_parts(function: Any) -> dict[str, str]:
    return parts_returned(_tree_of(function) if hasattr(function, "__code__") else None)


def returned_names(function: Any) -> list[str]:
    """Name the parts of a tuple."""
    return [name for place, name in returned_parts(function).items() if place.isdigit()]


def compared_words(subject: Any) -> dict[str, list[str]]:
    """Return the strings that each name is compared with, as in `if loss == "mse"`."""
    return words_compared_in(node for tree in own_trees(subject) for node in ast.walk(tree))


def words_compared_in(nodes: Iterable[ast.AST]) -> dict[str, list[str]]:
    """An entry of a table has the empty name."""
    found: dict[str, list[str]] = {}
    for node in (node for node in nodes if isinstance(node, ast.Compare)):
        left: Any = node.left
        left = left.func.value if getattr(getattr(left, "func", 0), "attr", "") == "lower" else left
        for part in getattr(node.comparators[0], "elts", node.comparators[:1]):
            if isinstance(part, ast.Constant) and isinstance(part.value, str):
                found.setdefault(name_of(left), []).append(part.value)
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
