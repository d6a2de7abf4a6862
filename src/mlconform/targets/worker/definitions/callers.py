"""Reads, without running it, what a file's script part passes to a function or keeps in a variable."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..introspection import key_of, name_of
from ..names import STRONG, is_called
from .namespace import Definitions

_STARTS = ("zeros", "ones", "rand", "randn", "random", "normal", "uniform", "full")
_CONVERSIONS = ("array", "asarray", "matrix", "mat", "list", "tolist", "sorted", "float", "int", "copy")
_DATA = {"X": rf"xs?|{STRONG['X']}", "y": STRONG["y"]}
_OF_A_TABLE = {"shape": "shape", "columns": "column_names"}
_SIZES = {"0": "n_rows", "1": "n_columns", "-1": "n_columns"}
_MAKES_A_FRAME = r"read_\w+|data_frame|get_dummies|load_dataset|drop\w*|fillna|i?loc"
_MAKES_AN_ARRAY = r"values|to_numpy|as_matrix|(?:as)?array|reshape|\w*transform|\w*stack|c"
_MOST_STEPS = 8


class Expression(NamedTuple):
    """An expression of the script. `steps` counts those that were followed to reach it."""

    definitions: Definitions
    node: Any
    steps: int = 0

    @property
    def name(self) -> str:
        return getattr(self.node, "id", "")

    def _then(self, node: Any) -> Expression:
        return Expression(self.definitions, node if self.steps < _MOST_STEPS else None, self.steps + 1)

    def source(self) -> str:
        """Return the source of a binding that it is, or the empty string."""
        node = self.node
        if isinstance(node, ast.Name):
            if callable(self.definitions.helper(node.id)):
                return f"module.{node.id}"
            role = next((role for role, usual in _DATA.items() if is_called(node.id, usual)), "")
            return role or self._then(self.definitions.expression(node.id)).source()
        if isinstance(node, ast.Attribute):
            return (
                self._then(node.value).source() if node.attr == "values" else _OF_A_TABLE.get(node.attr, "")
            )
        if isinstance(node, ast.Subscript):
            whole = self._then(node.value).source()
            size = _SIZES.get(repr(_literal(key_of(node))), "")
            return {"shape": size, "column_names": whole}.get(whole, "")
        if isinstance(node, ast.Call):
            first = node.args[0] if node.args else getattr(node.func, "value", None)
            return _source_of_a_call(node, self._then(first).source())
        value = _literal(node)
        # A list is the author's data.
        return "" if value is Ellipsis or (isinstance(value, (list, dict, set)) and value) else f"={value!r}"

    def kind_of_data(self) -> str:
        """Return "frame", "column" for a single one, or the empty string for anything else."""
        node = self.node
        if isinstance(node, ast.Name):
            return self._then(self.definitions.expression(node.id)).kind_of_data()
        if isinstance(node, ast.Subscript):
            return "column" if _picks_one_column(key_of(node)) else self._then(node.value).kind_of_data()
        if not isinstance(node, (ast.Call, ast.Attribute)):
            return ""
        callee = getattr(node, "func", node)
        if is_called(name_of(callee), _MAKES_A_FRAME):
            return "frame"
        # A method keeps the kind of its object, and a function such as a split that of its first argument.
        parts = (getattr(callee, "value", None), *getattr(node, "args", ())[:1])
        kind = next(filter(None, (self._then(part).kind_of_data() for part in parts)), "")
        is_converted = is_called(name_of(callee), _MAKES_AN_ARRAY)
        return "" if name_of(callee) == "reshape" or (is_converted and kind == "frame") else kind


def arguments_given(
    definitions: Definitions, callee: str, parameters: Sequence[str]
) -> Iterator[tuple[str, Expression]]:
    for _, statement, _ in definitions.statements:
        for call in ast.walk(statement) if isinstance(statement, ast.stmt) else ():
            if isinstance(call, ast.Call) and name_of(call.func) == callee:
                passed = [*zip(parameters, call.args), *((str(one.arg), one.value) for one in call.keywords)]
                yield from ((name, Expression(definitions, node)) for name, node in passed)


def variable(definitions: Definitions, name: str) -> Expression:
    return Expression(definitions, ast.Name(name, ast.Load()))


def _source_of_a_call(call: ast.Call, argument: str) -> str:
    function = name_of(call.func)
    if function == "len" and call.args:
        of_a_row = isinstance(call.args[0], ast.Subscript) and _literal(key_of(call.args[0])) == 0
        counted = {"classes": "n_classes", "column_names": "n_columns"}
        return "n_columns" if of_a_row else counted.get(argument, "n_rows")
    if function in _CONVERSIONS or (function == "drop" and argument == "column_names"):
        return argument
    if function in ("unique", "set"):
        return "classes" if argument in ("y", "") else ""
    return "zeros" if function in _STARTS else "shape" * (function == "shape")


def _picks_one_column(key: Any) -> bool:
    """As in `table["age"]`, `table[:, 0]` and `table[:, j]`."""
    if isinstance(key, ast.Tuple) and key.elts:
        return isinstance(_literal(key.elts[-1]), (int, str)) or len(name_of(key.elts[-1])) == 1
    return isinstance(_literal(key), str) or is_called(name_of(key), r"col(?:umn)?(?:_name)?|feature")


def _literal(node: Any) -> Any:
    """Return Ellipsis if it is none."""
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return Ellipsis
