"""Tells what a parameter is from what the code does with it, whatever it is called and in any language."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Tuple

from ..introspection import key_of, name_of, own_trees, parameters_of
from ..names import DEPTH, STRONG, is_called
from ..reach import constants_read, reached_functions, reached_nodes, reached_trees, remembered

# A variable is known by its function and its name. An attribute has no function.
Variable = Tuple[Any, str]
_TAKE_COLUMNS = ("drop", "groupby", "pop", "remove", "sort_values")
_TAKE_SHAPES = ("zeros", "ones", "eye", "rand", "randn", "random", "empty")
_BATCH_PLACES = {"choice": 1, "sample": 1, "randint": 2, "range": 2}
_KEEP_THE_VALUE = ("int", "float", "array", "asarray", "copy", "deepcopy")


@remembered
def uses_of(subject: Any) -> dict[str, set[str]]:
    """Return the uses of each of the subject's parameters, followed through attributes and into helpers."""
    trees = [tree for tree in map(_function_in, reached_trees(subject)) if tree]
    uses: dict[Variable, set[str]] = defaultdict(set)
    flows: dict[Variable, set[Variable]] = defaultdict(set)
    for tree in trees:
        for node in ast.walk(tree):
            for part, use in _uses_in(node):
                uses[_variable(tree, part)].add(use)
            for source, target in _flows_in(tree, node, trees):
                flows[source].add(target)
    found: dict[str, set[str]] = defaultdict(set)
    for tree in filter(None, map(_function_in, own_trees(subject))):
        for argument in (*tree.args.args, *tree.args.kwonlyargs):
            holders = [(tree, argument.arg)]
            for holder in holders:
                holders += flows[holder].difference(holders)
            found[argument.arg].update(*(uses[holder] for holder in holders))
    return dict(found)


def _function_in(tree: ast.AST) -> Any:
    return next((node for node in ast.walk(tree) if isinstance(node, (ast.FunctionDef, ast.Lambda))), None)


def _variable(tree: ast.AST, node: Any) -> Variable:
    if isinstance(node, ast.Call) and node.args and name_of(node.func) in _KEEP_THE_VALUE:
        return _variable(tree, node.args[0])
    return (None, node.attr) if isinstance(node, ast.Attribute) else (tree, getattr(node, "id", ""))


def _flows_in(tree: ast.AST, node: ast.AST, trees: list[Any]) -> Iterator[tuple[Variable, Variable]]:
    if isinstance(node, ast.Assign):
        sides = (getattr(side, "elts", [side]) for side in (node.value, node.targets[0]))
        yield from ((_variable(tree, old), _variable(tree, new)) for old, new in zip(*sides) if name_of(new))
    if isinstance(node, ast.Call):
        for helper in (one for one in trees if getattr(one, "name", None) == name_of(node.func)):
            names = [argument.arg for argument in helper.args.args if argument.arg not in ("self", "cls")]
            passed = [*zip(names, node.args), *((word.arg, word.value) for word in node.keywords)]
            yield from ((_variable(tree, value), (helper, str(name))) for name, value in passed)


def _uses_in(node: ast.AST) -> Iterator[tuple[Any, str]]:
    if isinstance(getattr(node, "ctx", None), ast.Load) and name_of(node):
        yield node, "read"
    if isinstance(node, (ast.For, ast.While)) and (bound := bound_of(node)):
        yield getattr(bound, "left", bound), "count"
    if isinstance(node, (ast.For, ast.comprehension)):
        yield node.iter, "iterated"
    if isinstance(node, ast.Slice) and node.upper and not getattr(node.lower, "value", node.lower):
        yield node.upper, "head"
    if isinstance(node, ast.Subscript):
        yield getattr(key_of(node), "elts", [key_of(node)])[-1], "key"
    if isinstance(node, ast.Attribute) and is_called(node.attr, STRONG["X"]) and node.attr != "data":
        yield node.value, "dataset"
    if isinstance(node, ast.Call):
        yield from [(node.func, "called")] * isinstance(node.func, ast.Name)
        yield from ((part, "key") for part in node.args[:1] if name_of(node.func) in _TAKE_COLUMNS)
        yield from ((word.value, "passed") for word in node.keywords)
        yield from ((part, "batch") for part in _batch_sizes_in(node))
        shape = getattr(node.args[0], "elts", node.args) if node.args else ()
        yield from ((part, "dimension") for part in shape if name_of(node.func) in _TAKE_SHAPES)
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq)):
        sides = node.left, node.comparators[0]
        yield from ((one, limit_on(other, node.ops[0])) for one, other in (sides, sides[::-1]))
    if isinstance(node, (ast.If, ast.IfExp)):
        yield from ((part, "switch") for part in _truths_in(node.test))
    if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Mult, ast.Div)):
        yield from ((side, "factor") for side in _factors(node))
    if isinstance(node, ast.AugAssign) and isinstance(node.op, ast.Mult):
        yield node.value, "factor"
    if isinstance(node, ast.Assign) and not {"ones", "ones_like", "asarray"} & {
        *map(name_of, ast.walk(node))
    }:
        yield node.targets[0], "replaced"
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
        yield node.targets[0], "rebound"
    if factors := factors_of_an_update(node):
        yield from [(getattr(node, "target", None) or node.targets[0], "updated")]  # type: ignore[attr-defined]
        yield from ((factor, "rate") for factor in factors[:1] + factors[-1:] if len(factors) > 1)


def _truths_in(test: Any) -> list[ast.AST]:
    """Return what a condition takes as true or false."""
    if isinstance(test, ast.Compare):
        return [test.left] * isinstance(getattr(test.comparators[0], "value", None), bool)
    parts = [test.operand] if isinstance(test, ast.UnaryOp) else getattr(test, "values", ())
    return [truth for part in parts for truth in _truths_in(part)] or [test]


def _batch_sizes_in(call: ast.Call) -> list[ast.expr]:
    """Return how many rows it draws, or by how many it steps."""
    place = _BATCH_PLACES.get(name_of(call.func))
    named = [word.value for word in call.keywords if word.arg in ("size", "k")]
    return [*call.args[place : place + 1], *named] if place else []


def limit_on(other: Any, comparison: ast.AST) -> str:
    names = [name_of(part) for part in ast.walk(other)]
    if any(is_called(name, DEPTH) for name in names if name):
        return "depth"
    if isinstance(comparison, ast.Eq) or isinstance(other, ast.Constant):
        return "compared"
    return "size" if {"len", "shape", "size"} & {*names} else "floor"


def bound_of(loop: ast.For | ast.While) -> Any:
    """Return n of `for _ in range(n)` or of `while count < n`, also under a progress bar."""
    if isinstance(loop, ast.While):
        tests = (test for test in getattr(loop.test, "values", [loop.test]) if isinstance(test, ast.Compare))
        counters = {name_of(one.target) for one in ast.walk(loop) if _adds_one(one)}  # type: ignore[attr-defined]
        counters |= {name_of(one.targets[0]) for one in ast.walk(loop) if _is_one_more(one)}  # type: ignore[attr-defined]
        return next((test.comparators[0] for test in tests if name_of(test.left) in counters), None)
    calls = (call for call in ast.walk(loop.iter) if isinstance(call, ast.Call) and call.args)
    return next((call.args[:2][-1] for call in calls if name_of(call.func).endswith("range")), None)


def _adds_one(node: ast.AST) -> bool:
    return isinstance(node, ast.AugAssign) and getattr(node.value, "value", None) == 1


def _is_one_more(node: ast.AST) -> bool:
    return isinstance(node, ast.Assign) and getattr(getattr(node.value, "right", None), "value", None) == 1


def factors_of_an_update(node: ast.AST) -> list[ast.AST]:
    """Return the factors of the change in `w -= change` or `w = w - change`."""
    if isinstance(node, ast.AugAssign) and isinstance(node.op, (ast.Add, ast.Sub)):
        return _factors(node.value) if not isinstance(node.value, ast.Constant) else []
    if isinstance(node, ast.Assign) and isinstance(getattr(node.value, "op", None), (ast.Add, ast.Sub)):
        change: Any = node.value
        old, new = (ast.dump(side).replace("Store", "Load") for side in (change.left, node.targets[0]))
        return _factors(change.right) if old == new else []
    return []


def _factors(node: ast.AST) -> list[ast.AST]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Mult, ast.MatMult)):
        return [*_factors(node.left), *_factors(node.right)]
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
        return _factors(node.left)
    return _factors(node.operand) if isinstance(node, ast.UnaryOp) else [node]


@remembered
def column_names_read(subject: Any) -> list[str]:
    """Return the names by which the code may look up a column, as in `table["class"]`, commonest first."""
    tables = {node.arg for node in reached_nodes(subject) if isinstance(node, ast.arg)} - {"self", "kwargs"}
    named = {**constants_read(subject)}
    for function in reached_functions(subject):
        named.update({name: parameter.default for name, parameter in parameters_of(function).items()})
    keys = []
    for node in reached_nodes(subject):
        if (
            isinstance(node, ast.Subscript)
            and isinstance(node.ctx, ast.Load)
            and name_of(node.value) in tables
        ):
            key = getattr(key_of(node), "elts", [key_of(node)])[-1]
            keys.append(key.value if isinstance(key, ast.Constant) else named.get(name_of(key)))
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in tables:
            keys += [node.attr] * (
                (node.attr[0].isupper() and len(node.attr) > 1) or is_called(node.attr, STRONG["y"])
            )
    return sorted(
        dict.fromkeys(key for key in keys if isinstance(key, str)), key=lambda key: -keys.count(key)
    )


@remembered
def assigned_names(function: Any) -> list[str]:
    """Return the variables that a function sets, as paths from its locals, the last one first."""
    nodes = [node for tree in own_trees(function) for node in ast.walk(tree)]
    stored: list[Any] = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
    stored.sort(key=lambda node: -node.lineno)
    own = (
        node for node in stored if isinstance(node, ast.Name) or name_of(getattr(node, "value", 0)) == "self"
    )
    paths = ("self." * isinstance(node, ast.Attribute) + name_of(node) for node in own if name_of(node))
    return list(dict.fromkeys(paths))


@remembered
def returns_nothing(function: Any) -> bool:
    trees = list(filter(None, map(_function_in, own_trees(function))))
    nodes = [node for tree in trees for node in ast.walk(tree)]
    gives = (ast.Return, ast.Yield, ast.YieldFrom)
    values = [node.value for node in nodes if isinstance(node, gives) and node.value]
    silent = all(isinstance(value, ast.Call) and name_of(value.func) == "print" for value in values)
    return silent and any(isinstance(tree, ast.FunctionDef) for tree in trees)
