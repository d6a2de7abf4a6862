"""Tells definitions, imports and constants from the script part."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Container, Iterator

from ..introspection import name_of
from ..names import SETTINGS, is_called

# Calls that a constant may hold. They read no file and change nothing, and are quick.
_HARMLESS_CALLS = {
    *("float", "int", "dict", "list", "set", "tuple", "frozenset", "object"),
    *("range", "len", "min", "max", "abs"),
    *("array", "asarray", "finfo", "iinfo", "log", "log2", "log10", "exp", "sqrt", "float32", "float64"),
    *("namedtuple", "NamedTuple", "TypeVar", "NewType", "Enum", "defaultdict", "partial", "vectorize"),
    *("getLogger", "default_rng", "RandomState", "Random", "staticmethod"),
}
_SHOWS = r"plt|ax|sns|(?:print|plot|show|visuali[sz]|display)\w*"
_TUNABLE = {"step_size", "steps", "k", "C", "penalty", "sigma", "max_depth", "rounds"}

# These describe or convert an input, and compute nothing from it.
_DESCRIBING_CALLS = {"len", "shape", "size", "ndim", "set", "unique", "array", "asarray", "list", "type"}

AS_FLOAT, OWN_CHECK, TAKING_ONE = "__float__", "__failed_own_check__", "__taking_one__"
OF_A_MESSAGE = "__errors_of_a_message__"
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef, ast.Import, ast.ImportFrom)


def names_bound_by(node: ast.AST) -> list[str]:
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        return [node.name]
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return [alias.asname or alias.name.split(".")[0] for alias in node.names]
    return [
        part.id
        for part in _outside_lambdas(node)
        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)
    ]


def names_read_by(node: ast.AST) -> set[str]:
    """Return what a statement reads as it runs, which leaves out the bodies of its functions."""
    return {
        part.id
        for part in _outside_lambdas(node)
        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load)
    }


def _outside_lambdas(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, (ast.Lambda, *FUNCTIONS)):
        for child in ast.iter_child_nodes(node):
            yield from _outside_lambdas(child)


def is_constant(node: ast.AST, inert: Container[str] = ()) -> bool:
    """Say whether an assignment runs none of the script's work. Calls into `inert` modules do nothing."""
    if not isinstance(node, (ast.Assign, ast.AnnAssign)) or node.value is None:
        return False
    calls = [part.func for part in _outside_lambdas(node) if isinstance(part, ast.Call)]
    calls = [function for function in calls if not any(name in inert for name in names_read_by(function))]
    loops = any(isinstance(part, ast.comprehension) for part in _outside_lambdas(node))
    return not loops and all(name_of(f) in _HARMLESS_CALLS for f in calls)


def patched_name(node: ast.AST) -> str:
    """Return the first name in `Model.predict = predict` or `SETTINGS["base"] = 2`."""
    target = node.targets[0] if isinstance(node, ast.Assign) else None
    if isinstance(target, (ast.Attribute, ast.Subscript)) and is_constant(node):
        return getattr(target.value, "id", "")
    return ""


def allow_former_floats(definition: ast.AST) -> None:
    """An array of one element used to pass for a number: in `float`, and as an entry."""
    for node in list(ast.walk(definition)):
        # The name itself must stay the type.
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "float":
            node.func.id = AS_FLOAT
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            wrapped = ast.Call(ast.Name(TAKING_ONE, ast.Load()), [node.value], [])
            node.value = ast.fix_missing_locations(ast.copy_location(wrapped, node.value))


def excuse_messages(definition: ast.AST) -> None:
    """A line that prints or plots may be written for its author's data, and is no part of the answer."""
    for block, index, line in [found for node in ast.walk(definition) for found in _lines_under(node)]:
        function = getattr(line.value, "func", None) if isinstance(line, ast.Expr) else None
        if any(is_called(name_of(part), _SHOWS) for part in (function, getattr(function, "value", None))):
            handler = ast.ExceptHandler(ast.Name(OF_A_MESSAGE, ast.Load()), None, [ast.Pass()])
            excused = ast.Try([line], [handler], [], [])
            block[index] = ast.fix_missing_locations(ast.copy_location(excused, line))


def _lines_under(node: ast.AST) -> Iterator[tuple[list[ast.stmt], int, ast.stmt]]:
    for block in (getattr(node, name, None) for name in ("body", "orelse")):
        if isinstance(block, list):
            yield from ((block, index, line) for index, line in enumerate(block))


def tell_checks_from_limits(definition: ast.AST) -> None:
    """An `assert` about the inputs states a limit. Let one about a computed value raise another error."""
    for function in (node for node in ast.walk(definition) if isinstance(node, ast.FunctionDef)):
        steps = [node for node in ast.walk(function) if isinstance(node, (ast.Assign, ast.AugAssign))]
        computing = [step for step in steps if isinstance(step, ast.AugAssign) or _computes(step.value)]
        for block, index, line in [found for node in ast.walk(function) for found in _lines_under(node)]:
            earlier = (step for step in computing if step.lineno < line.lineno)
            if isinstance(line, ast.Assert) and _values_read_by(line.test, function) & {
                name for step in earlier for name in names_bound_by(step)
            }:
                block[index] = _as_own_check(line)


def _computes(value: ast.AST) -> bool:
    calls = (part.func for part in ast.walk(value) if isinstance(part, ast.Call))
    others = {name_of(one) for one in calls} - _DESCRIBING_CALLS
    return bool(others) or any(isinstance(part, ast.BinOp) for part in ast.walk(value))


def _values_read_by(test: ast.AST, function: ast.FunctionDef) -> set[str]:
    """A test of a shape or a type says which data the code was written for, unless it is the result's."""
    result = {name_of(line.value) for line in function.body if isinstance(line, ast.Return)}
    names = {name_of(part) for part in ast.walk(test)}
    describes = names & {*_DESCRIBING_CALLS, "isinstance", "dtype", "det"}
    return result & names if describes else names_read_by(test)


def _as_own_check(line: ast.Assert) -> ast.stmt:
    error = ast.Call(ast.Name(OWN_CHECK, ast.Load()), [line.msg] if line.msg else [], [])
    check = ast.If(ast.UnaryOp(ast.Not(), line.test), [ast.Raise(error, None)], [])
    return ast.fix_missing_locations(ast.copy_location(check, line))


def expose_settings(definition: ast.AST) -> None:
    """Turn a line such as `alpha = 0.01` in a function into a parameter with that default."""
    for function in ast.walk(definition):
        if not isinstance(function, ast.FunctionDef):
            continue
        stores = [
            part.id
            for part in ast.walk(function)
            if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)
        ]
        assigned = Counter([*stores, *(part.arg for part in ast.walk(function) if isinstance(part, ast.arg))])
        for index, line in enumerate(function.body):
            if not (
                isinstance(line, ast.Assign)
                and len(line.targets) == 1
                and isinstance(line.value, ast.Constant)
            ):
                continue
            name = getattr(line.targets[0], "id", "")
            tunable = any(_TUNABLE.intersection(own) and is_called(name, usual) for usual, own in SETTINGS)
            if tunable and assigned[name] == 1 and type(line.value.value) in (int, float):
                function.args.kwonlyargs.append(ast.copy_location(ast.arg(name), line))
                function.args.kw_defaults.append(line.value)
                function.body[index] = ast.copy_location(ast.Pass(), line)
