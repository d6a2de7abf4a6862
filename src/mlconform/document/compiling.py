"""Compiles the spec's formulas for any arithmetic: exact numbers, or SymPy's symbols."""

import ast
import copy
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, cast

from mlconform.document.formulas import Formula, formula_sources


def call_of(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def lambda_of(names: list[str], body: ast.expr) -> ast.Lambda:
    parameters = [ast.arg(name) for name in names]
    return ast.Lambda(ast.arguments([], parameters, None, [], [], None, []), body)


class Portable(ast.NodeTransformer):
    """Replaces the syntax whose meaning depends on the arithmetic by calls that each one supplies."""

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if not isinstance(node.value, int):
            raise ValueError(f"write {node.value!r} as a ratio of integers, which is exact")
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        name = {ast.Div: "_divide", ast.Pow: "_power"}.get(type(node.op))
        return call_of(name, node.left, node.right) if name else node

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        self.generic_visit(node)
        return call_of("_choose", node.test, lambda_of([], node.body), lambda_of([], node.orelse))

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if len(node.ops) > 1:
            raise ValueError("write a chain of comparisons as nested conditions")
        name = {ast.Eq: "_equal", ast.NotEq: "_unequal"}.get(type(node.ops[0]))
        return call_of(name, node.left, node.comparators[0]) if name else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("sum"), [ast.GeneratorExp(term, loops)]):
                for loop in reversed(loops):
                    if loop.ifs:
                        raise ValueError("write a condition in the term of a sum, not after `for`")
                    term = call_of("_sum", lambda_of([ast.unparse(loop.target)], term), loop.iter)
                return term
        return node


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


class _Hoisted(ast.NodeTransformer):
    """Lifts out of a loop each call that does not depend on it, so that a mean inside a sum stays linear."""

    def __init__(self, body: ast.expr) -> None:
        loops = [node for node in ast.walk(body) if isinstance(node, ast.comprehension)]
        self._indices = {name for loop in loops for name in _names(loop.target)}
        self._depth = 0
        self.calls: list[ast.expr] = []

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Call) and self._depth and ast.unparse(node.func) not in ("range", "len"):
            bound = {
                name
                for loop in ast.walk(node)
                if isinstance(loop, ast.comprehension)
                for name in _names(loop.target)
            }
            if not (_names(node) - bound) & self._indices:
                self.calls.append(node)
                return call_of(f"_once_{len(self.calls) - 1}")
        loops = isinstance(node, ast.GeneratorExp | ast.ListComp)
        self._depth += loops
        self.generic_visit(node)
        self._depth -= loops
        return node


def _with_calls_hoisted(body: ast.expr) -> ast.expr:
    hoisted = _Hoisted(body)
    body = cast(ast.expr, hoisted.visit(body))
    if not hoisted.calls:
        return body
    lazy: list[ast.expr] = [
        call_of("_lazy", lambda_of([], _with_calls_hoisted(call))) for call in hoisted.calls
    ]
    return ast.Call(lambda_of([f"_once_{index}" for index in range(len(lazy))], body), lazy, [])


class Formulas(dict[str, Any]):
    """A namespace of primitives in which each of the spec's formulas compiles on first use."""

    rewriter = Portable

    def __init__(self, primitives: Mapping[str, Any], sources: Mapping[str, str] | None = None) -> None:
        super().__init__(primitives, __builtins__={}, _lazy=cache)
        self._sources = formula_sources() if sources is None else sources

    def __missing__(self, name: str) -> Callable[..., Any]:
        if name not in self._sources:
            raise NameError(f"{name!r} is neither a declared symbol nor a formula of the spec")
        formula = Formula.parse(self._sources[name])
        self[name] = self.function([ast.unparse(argument) for argument in formula.head.args], formula.body)
        return self[name]

    def function(self, names: list[str], body: ast.expr) -> Callable[..., Any]:
        tree = ast.Expression(
            lambda_of(names, self.rewriter().visit(_with_calls_hoisted(copy.deepcopy(body))))
        )
        return eval(compile(ast.fix_missing_locations(tree), "<spec>", "eval"), self)

    def evaluate(self, expression: ast.expr, values: Mapping[str, Any]) -> Any:
        return self.function(list(values), expression)(*values.values())
