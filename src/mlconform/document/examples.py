"""Evaluates the expressions behind the spec's printed numbers, with the reference and the formulas."""

import ast
import importlib
import math
import pkgutil
import re
from decimal import Decimal
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from mlconform.document.blocks import DataBlock, ExampleBlock
from mlconform.document.exact import formula
from mlconform.document.formulas import parse
from mlconform.document.spec import spec
from mlconform.text import plain

# `0.731 := sigmoid(1)` prints as 0.731, and a test compares it with the expression.
CHECKED_NUMBER = re.compile(r"`((?:[-\d\[]|inf|nan|True|False)[^`\n]*?) := ([^`]+)`")


@cache
def data_sets() -> dict[str, SimpleNamespace]:
    """Return each data block with its columns as arrays. Words are coded in order of appearance."""

    def coded(column: tuple[Any, ...]) -> Any:
        words = list(dict.fromkeys(column))
        return np.array([words.index(value) if isinstance(value, str) else value for value in column])

    return {
        block.name: SimpleNamespace(**dict(zip(block.columns, map(coded, zip(*block.rows)))))
        for chapter in spec().chapters.values()
        for block in chapter.blocks(DataBlock)
    }


@cache
def reference_functions() -> dict[str, Any]:
    import mlconform_reference

    found = pkgutil.iter_modules(mlconform_reference.__path__, "mlconform_reference.")
    modules = [importlib.import_module(module.name) for module in found]
    return {
        name: value
        for module in modules
        for name, value in vars(module).items()
        if getattr(value, "__module__", None) == module.__name__ and not name.startswith("_")
    }


def evaluate(expression: str, **names: Any) -> Any:
    known = {"np": np, "formula": formula, **data_sets(), **reference_functions(), **names}
    with np.errstate(all="ignore"):
        return eval(f"({expression})", known)


def example_call(example: ExampleBlock) -> tuple[str, dict[str, Any]]:
    """Return the operation that an example calls, and its inputs by name."""
    match parse(example.call):
        case ast.Call(ast.Name(operation), positional, keywords):
            nodes = dict(zip(spec().signatures[operation].arguments, positional))
            nodes |= {str(keyword.arg): keyword.value for keyword in keywords}
            return operation, {name: _literal(node) for name, node in nodes.items()}
    raise ValueError(f"an example is one call of an operation: {example.call}")


def _literal(node: ast.expr) -> Any:
    source = ast.unparse(node)
    if any(isinstance(part, ast.Name) for part in ast.walk(node)):
        return eval(source, {"np": np, **data_sets()})
    return eval(source, {})


def agrees(printed: str, computed: Any) -> bool:
    """Say whether the printed text is the computed value, correctly rounded to the digits shown.

    An integer or a ratio claims to be exact. A printed record may leave fields out.
    """
    printed = printed.strip()

    def same(node: ast.expr, value: Any) -> bool:
        match node:
            case ast.List(items) | ast.Tuple(items):
                return isinstance(value, list) and len(items) == len(value) and all(map(same, items, value))
            case ast.Dict(keys, items):
                return all(key and same(item, value[ast.unparse(key)]) for key, item in zip(keys, items))
        text = ast.get_source_segment(printed, node) or ""
        shown = eval(text, {"inf": math.inf, "nan": math.nan})
        if isinstance(shown, bool | str | None) or not math.isfinite(shown):
            return str(shown) == str(value)
        rounded = re.fullmatch(r"-?\d+(\.\d+(e-?\d+)?|e-?\d+)", text)
        last_digit = 10.0 ** int(Decimal(text).as_tuple().exponent) if rounded else 2e-9
        return not isinstance(value, list) and abs(value - shown) <= last_digit / 2 * (1 + 1e-9)

    return same(parse(printed), plain(computed))
