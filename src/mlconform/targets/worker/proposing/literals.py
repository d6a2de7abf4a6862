"""Finds the numbers that are written into the code: the pace of a descent, and the guards against 0."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterator
from typing import Any

from ..introspection import name_of
from ..names import RESCALES, is_called
from ..reach import constants_read, reached_names, reached_nodes, reached_trees, remembered
from .proposal import Proposal
from .usage import bound_of, factors_of_an_update, limit_on
from .wanted import Wanted

_FEWEST_STEPS = 20
# A half is more often part of a formula, and a tiny number a guard against 0.
_GUARD, _LARGEST_STEP = 1e-7, 0.4
_HAIRLINE, _LOOSEST = 1e-12, 0.01
_LARGEST_GUARD, _NO_GUARD = 1e-3, 1e-30
_USUAL_GUARD = "=1e-15"
# A smaller number is as likely to be part of a formula, and a larger one a cap that nobody meant to reach.
_LIMITS_OF_A_TREE = {"depth": (range(3, 8), "=1000000"), "size": (range(3, 21), "=1")}
_DRAWS = ("choice", "choices", "sample")
_APPROXIMATES = r"a?round|finfo|spacing|minimi[sz]e|fmin\w*|leastsq|curve_fit|qp|problem|float32|torch"


def with_literals(wanted: Wanted, subject: Any, proposal: Proposal) -> Iterator[Proposal]:
    yield proposal
    lacking = {"steps", "step_size"} - proposal.binding.all_sources()
    if "steps" not in wanted.inputs or wanted.standard_only:
        return
    table = {repr(number): "hairline" for number in _tolerances_of(subject) if wanted.scanning}
    table.update({repr(n): source for source, n in _literals_of(subject).items() if source in lacking})
    if table:
        # A check first takes the code as it stands.
        yield proposal.but(-0.3 if wanted.scanning else 0.4, literals=table)


def exact_numbers(subject: Any) -> dict[str, str]:
    """Return the literals of a binding that take out each guard against 0, and each rounded constant."""
    written = [node.value for node in reached_nodes(subject) if isinstance(node, ast.Constant)]
    numbers = [value for value in (*written, *constants_read(subject).values()) if isinstance(value, float)]
    rounded = {n: exact for n in numbers for exact in (math.e, math.pi) if abs(n - exact) < _LARGEST_GUARD}
    guards = {number: _NO_GUARD for number in numbers if 0 < number <= _LARGEST_GUARD}
    return {repr(number): f"={exact!r}" for number, exact in {**guards, **rounded}.items()}


def own_choices(wanted: Wanted) -> dict[str, str]:
    """Return the literals that shrink a formula's guards, or let a tree grow past limits in its code."""
    if not wanted.is_fit:
        return {number: _USUAL_GUARD for number in exact_numbers(wanted.subject) if float(number) < 1}
    found = {}
    for node in reached_nodes(wanted.subject) if wanted.name.endswith("tree") else ():
        if isinstance(node, ast.Compare) and (number := _value_of(node.comparators[0], wanted.subject)):
            allowed, lifted = _LIMITS_OF_A_TREE.get(limit_on(node.left, node.ops[0]), ((), ""))
            found.update({repr(number): lifted} if number in allowed else {})
    return found


def _value_of(node: ast.AST, subject: Any) -> Any:
    """Return the constant that is written here, or that is assigned to this name."""
    steps = (one for one in reached_nodes(subject) if isinstance(one, ast.Assign))
    assigned = {name_of(step.targets[0]): _number(step.value, {}) for step in steps}
    return {**constants_read(subject), **assigned}.get(name_of(node)) if name_of(node) else _number(node, {})


def approximates(subject: Any) -> bool:
    """Say whether it rounds on the way, or leaves its answer to a library's optimiser."""
    return any(is_called(name, _APPROXIMATES) for name in reached_names(subject))


def resamples(subject: Any) -> bool:
    """Say whether it draws at random by given weights."""
    draws = (one for one in reached_nodes(subject) if name_of(getattr(one, "func", 0)) in _DRAWS)
    return any(word.arg in ("p", "weights") for draw in draws for word in getattr(draw, "keywords", ()))


def rescales(subject: Any) -> bool:
    """Say whether it divides by the spread of its columns, with no parameter to turn that off."""
    parameters = (node.arg for node in reached_nodes(subject) if isinstance(node, ast.arg))
    return "std" in reached_names(subject) and not any(is_called(name, RESCALES) for name in parameters)


def takes_steps(subject: Any) -> bool:
    """Say whether some loop moves a variable by a multiple of something, and none solves a system."""
    nodes = reached_nodes(subject)
    loops = any(isinstance(node, (ast.For, ast.While)) for node in nodes)
    solves = {"inv", "pinv", "solve", "lstsq", "I"} & {name_of(node) for node in nodes}
    moves = [node for node in nodes if len(factors_of_an_update(node)) > 1]
    return loops and not solves and any(map(_scales_by_a_rate, moves))


def _scales_by_a_rate(update: ast.AST) -> bool:
    """A sum of products has an entry or a difference for each factor, and a step has a plain number."""
    return any(
        isinstance(one, (ast.Name, ast.Attribute, ast.Constant)) for one in factors_of_an_update(update)
    )


@remembered
def _literals_of(subject: Any) -> dict[str, float]:
    # The subject's own numbers count before those of its helpers.
    return {source: number for tree in reached_trees(subject)[::-1] for source, number in _literals(tree)}


@remembered
def _tolerances_of(subject: Any) -> list[float]:
    """Return the small numbers that end a loop, as in `if change < 1e-3: break`."""
    nodes = reached_nodes(subject)
    tests = [
        node.test
        for node in nodes
        if isinstance(node, ast.While)
        or (isinstance(node, ast.If) and isinstance(node.body[-1], (ast.Break, ast.Return)))
    ]
    comparisons = (part for test in tests for part in ast.walk(test) if isinstance(part, ast.Compare))
    sides = (side for one in comparisons for side in (one.left, *one.comparators))
    numbers = (_value_of(side, subject) for side in sides)
    return [number for number in numbers if isinstance(number, float) and _HAIRLINE < number <= _LOOSEST]


def _literals(function: ast.AST) -> Iterator[tuple[str, float]]:
    assignments = [node for node in ast.walk(function) if isinstance(node, ast.Assign)]
    named = {getattr(node.targets[0], "id", ""): _number(node.value, {}) for node in assignments}
    for loop in ast.walk(function):
        if not isinstance(loop, (ast.For, ast.While)):
            continue
        factors = [factor for node in ast.walk(loop) for factor in factors_of_an_update(node)]
        numbers = [_number(factor, named) for factor in factors]
        rates = [
            number for number in numbers if isinstance(number, float) and _GUARD < number < _LARGEST_STEP
        ]
        # Of two small factors, one may be the penalty.
        if len(set(rates)) == 1:
            yield "step_size", rates[0]
        count = _number(bound_of(loop), named)
        calls = any(
            isinstance(node, ast.Assign) and isinstance(node.value, ast.Call) for node in ast.walk(loop)
        )
        if (factors or calls) and isinstance(count, int) and count >= _FEWEST_STEPS:
            yield "steps", count


def _number(node: ast.AST | None, named: dict[str, Any]) -> Any:
    return node.value if isinstance(node, ast.Constant) else named.get(getattr(node, "id", "."))
