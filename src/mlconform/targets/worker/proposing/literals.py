"""Finds the step size and the count of a descent that has them written into its loop."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterator
from typing import Any

from ..introspection import own_trees
from .assigning import Wanted
from .proposal import Proposal

_FEWEST_STEPS = 20
# A half is more often part of a formula, and a tiny number a guard against 0.
_GUARD, _LARGEST_STEP = 1e-7, 0.4


def with_literals(wanted: Wanted, subject: Any, proposal: Proposal) -> Iterator[Proposal]:
    yield proposal
    lacking = {"steps", "step_size"} - proposal.binding.all_sources()
    if "steps" not in wanted.inputs or wanted.standard_only or not lacking or not own_trees(subject):
        return
    table = {repr(number): source for source, number in _literals_of(subject).items() if source in lacking}
    if table:
        # A check first takes the code as it stands.
        yield proposal.but(-0.3 if wanted.scanning else 0.4, literals=table)


@functools.lru_cache(maxsize=1)
def _literals_of(subject: Any) -> dict[str, float]:
    return {source: number for tree in own_trees(subject) for source, number in _literals(tree)}


def _literals(function: ast.AST) -> Iterator[tuple[str, float]]:
    assignments = [node for node in ast.walk(function) if isinstance(node, ast.Assign)]
    named = {getattr(node.targets[0], "id", ""): _number(node.value, {}) for node in assignments}
    for loop in ast.walk(function):
        if not isinstance(loop, (ast.For, ast.While)):
            continue
        factors = [factor for node in ast.walk(loop) for factor in _factors_of_an_update(node)]
        numbers = [_number(factor, named) for factor in factors]
        rates = [
            number for number in numbers if isinstance(number, float) and _GUARD < number < _LARGEST_STEP
        ]
        # Of two small factors, one may be the penalty.
        if len(set(rates)) == 1:
            yield "step_size", rates[0]
        count = _number(_bound_of(loop), named)
        if factors and isinstance(count, int) and count >= _FEWEST_STEPS:
            yield "steps", count


def _number(node: ast.AST | None, named: dict[str, Any]) -> Any:
    return node.value if isinstance(node, ast.Constant) else named.get(getattr(node, "id", "."))


def _bound_of(loop: ast.For | ast.While) -> ast.AST | None:
    """Return n of `for _ in range(n)` or of `while count < n`."""
    if isinstance(loop, ast.While):
        is_below = isinstance(loop.test, ast.Compare) and isinstance(loop.test.ops[0], (ast.Lt, ast.LtE))
        return loop.test.comparators[0] if is_below else None  # type: ignore[attr-defined]
    is_range = isinstance(loop.iter, ast.Call) and getattr(loop.iter.func, "id", "") == "range"
    return loop.iter.args[:2][-1] if is_range else None  # type: ignore[attr-defined]


def _factors_of_an_update(node: ast.AST) -> list[ast.AST]:
    """Return the factors of the change in `w -= change`, `w = w - change` or `w = update(w)`."""
    if isinstance(node, ast.AugAssign) and isinstance(node.op, (ast.Add, ast.Sub)):
        return _factors(node.value) if not isinstance(node.value, ast.Constant) else []
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.BinOp):
        old, new = (ast.dump(side).replace("Store", "Load") for side in (node.value.left, node.targets[0]))
        return _factors(node.value.right) if old == new else []
    return [node] if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call) else []


def _factors(node: ast.AST) -> list[ast.AST]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Mult, ast.MatMult)):
        return [*_factors(node.left), *_factors(node.right)]
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
        return _factors(node.left)
    return _factors(node.operand) if isinstance(node, ast.UnaryOp) else [node]
