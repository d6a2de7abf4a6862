"""Evaluates the spec's text on symbols, and notes what must be true for the result to be defined."""

import ast
import math
import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import sympy

from mlconform.document.compiling import Formulas, Portable, call_of, lambda_of
from mlconform.document.symbolic.domains import (
    Bit,
    Sign,
    Unit,
    common_length,
    entries,
    entrywise,
    is_vector,
    length,
    symbol_of,
    vector_of,
)
from mlconform.document.symbolic.signs import (
    ANY,
    KINKED,
    NONNEGATIVE,
    NONZERO,
    OF_RELATION,
    POSITIVE,
    ZERO,
    Fact,
    Signs,
    plain_signs,
    switches,
)
from mlconform.document.symbolic.sums import Index, Total, outside_sums, substituted


@dataclass(frozen=True)
class Need:
    """A fact without which a value is undefined, and the conditions under which it is reached."""

    fact: Fact
    what: str
    conditions: tuple[Fact, ...] = ()


class _OnVectors(Portable):
    """Lets lists have any length and take part in arithmetic, and delays what `at` and `limit` enclose."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if isinstance(node.op, ast.Div | ast.Pow):
            return super().visit_BinOp(node)
        self.generic_visit(node)
        return call_of(f"_{type(node.op).__name__}", node.left, node.right)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        self.generic_visit(node)
        return call_of("_Mult", ast.Constant(-1), node.operand) if isinstance(node.op, ast.USub) else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        return call_of(f"_{node.attr}", self.visit(node.value))

    def visit_ListComp(self, node: ast.ListComp) -> ast.AST:
        self.generic_visit(node)
        (loop,) = node.generators
        if loop.ifs:
            raise ValueError("write a condition in the entry of a list, not after `for`")
        return call_of("_list", lambda_of([ast.unparse(loop.target)], node.elt), loop.iter)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name("prod"), [ast.GeneratorExp(term, loops)]):
                node.args = [ast.ListComp(term, loops)]
            case ast.Call(ast.Name("at" | "limit"), [enclosed, *_]):
                node.args[0] = lambda_of([], enclosed)
        return super().visit_Call(node)


def _sum(term: Callable[[Any], Any], over: Any) -> Any:
    values = _list(term, over)
    if isinstance(values, list):
        return entrywise(sympy.Add, *values)
    return entrywise(partial(Total.over, values.index), values.entry)


def _list(entry: Callable[[Any], Any], over: Any) -> Any:
    if isinstance(over, slice):
        return vector_of(lambda index: entry(over.start + index), over.stop - over.start)
    return [entry(item) for item in over]


def _range(*ends: Any) -> range | slice:
    start, stop = ends if len(ends) > 1 else (0, *ends)
    if all(sympy.sympify(end).is_Integer for end in ends):
        return range(start, stop)
    if not (sympy.sympify(stop - start).is_nonnegative and sympy.sympify(stop - start).is_integer):
        raise IndexError(f"range({start}, {stop}) may run backwards")
    return slice(start, stop)


def _multiply(left: Any, right: Any) -> Any:
    if is_vector(left) and is_vector(right):
        raise TypeError("multiply two vectors with @ or dot, or entry by entry in a list")
    return entrywise(operator.mul, left, right)


def _matrix_product(left: Any, right: Any) -> Any:
    if not is_vector(left):
        return left @ right
    if is_vector(left[0]):
        return vector_of(lambda i: _matrix_product(left[i], right), length(left))
    return _sum(lambda j: _multiply(left[j], right[j]), _range(common_length(left, right)))


def _transpose(matrix: Any) -> Any:
    if not is_vector(matrix):
        return matrix.T
    return vector_of(lambda j: vector_of(lambda i: matrix[i][j], length(matrix)), length(matrix[0]))


def _spread(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *items: function(*(items[0] if len(items) == 1 else items))


def _kinks(expression: Any) -> Iterator[Any]:
    for part in outside_sums(expression):
        if isinstance(part, Total):
            yield from _kinks(part.term(Index.below(part.stop)))
        elif isinstance(part, KINKED):
            yield from switches(part)


def membership(value: Any, symbol: Any) -> list[Fact]:
    """Return the facts that put a value in the domain of a symbol."""
    symbol = symbol_of(symbol)
    facts = [Fact(value, plain_signs(symbol))]
    if isinstance(symbol, Unit):
        facts.append(Fact(1 - value, POSITIVE))
    elif isinstance(symbol, Bit | Sign):
        facts.append(Fact(math.prod(value - each for each in symbol.values), ZERO))
    elif symbol.is_integer and not value.is_integer:
        raise TypeError(f"{symbol} is a whole number, and {value} may not be")
    return facts


class Evaluator(Formulas):
    rewriter = _OnVectors

    def __init__(self, sources: Mapping[str, str] | None = None) -> None:
        self.needs: list[Need] = []
        logarithm = self._defined_for(POSITIVE, "the argument of a logarithm is positive", sympy.log)
        of_numbers = {
            "_Add": operator.add,
            "_Sub": operator.sub,
            "_divide": self._divide,
            "_power": self._power,
            "abs": sympy.Abs,
            "exp": sympy.exp,
            "log": logarithm,
            "log2": lambda x: logarithm(x) / sympy.log(2),
            "sqrt": lambda x: self._power(x, sympy.S.Half),
            "tanh": sympy.tanh,
            "binomial": sympy.binomial,
            "factorial": self._defined_for(NONNEGATIVE, "a factorial is not of a negative", sympy.factorial),
        }
        primitives = {
            **{name: partial(entrywise, function) for name, function in of_numbers.items()},
            "_Mult": _multiply,
            "_MatMult": _matrix_product,
            "_Mod": operator.mod,
            "_FloorDiv": operator.floordiv,
            "_T": _transpose,
            "_choose": self._choose,
            "_equal": sympy.Eq,
            "_unequal": sympy.Ne,
            "_sum": _sum,
            "_list": _list,
            "len": length,
            "range": _range,
            "prod": self._product,
            "max": _spread(sympy.Max),
            "min": _spread(sympy.Min),
            "oo": sympy.oo,
            "diff": self._diff,
            "derivative": lambda function, point, order=1: function(point, order),
            "limit": self._limit,
            "at": self._at,
            "matrix": sympy.Matrix,
            "inv": self._inverse,
            "det": sympy.det,
        }
        super().__init__(primitives, sources)
        # A call that is hoisted out of a loop has its needs anew in each branch that reaches it.
        self["_lazy"] = lambda call: call

    def need(self, fact: Fact, what: str) -> None:
        if not plain_signs(fact.expression) <= fact.signs:
            self.needs.append(Need(fact, what))

    @contextmanager
    def needs_apart(self) -> Iterator[list[Need]]:
        outer, self.needs = self.needs, []
        try:
            yield self.needs
        finally:
            self.needs = outer

    def _defined_for(self, signs: Signs, what: str, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def guarded(value: Any) -> Any:
            self.need(Fact(value, signs), what)
            return function(value)

        return guarded

    def _divide(self, top: Any, bottom: Any) -> Any:
        self.need(Fact(bottom, NONZERO), "a denominator is not 0")
        return top / bottom

    def _power(self, base: Any, exponent: Any) -> Any:
        if not exponent.is_integer:
            self.need(Fact(base, NONNEGATIVE), "a root is not of a negative")
        if not exponent.is_nonnegative:
            self.need(Fact(base, NONZERO), "a denominator is not 0")
        return base**exponent

    def _inverse(self, matrix: Any) -> Any:
        self.need(Fact(sympy.det(matrix), NONZERO), "a matrix has an inverse")
        return matrix.inv()

    def _product(self, factors: Any) -> Any:
        if isinstance(factors, list):
            return math.prod(factors)
        return sympy.exp(Total.over(factors.index, self["log"](factors.entry)))

    def _choose(self, condition: Any, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
        if condition in (True, False):
            return then() if condition else otherwise()
        signs, values = OF_RELATION[condition.rel_op], []
        for branch, reached in ((then, signs), (otherwise, ANY - signs)):
            with self.needs_apart() as needs:
                values.append(branch())
            test = Fact(condition.lhs - condition.rhs, reached)
            self.needs += [Need(need.fact, need.what, (*need.conditions, test)) for need in needs]
        if signs == ZERO and all(isinstance(side, Index) for side in condition.args):
            # The derivative of one entry by another has this form.
            return values[1] + (values[0] - values[1]) * sympy.KroneckerDelta(*condition.args)
        return sympy.Piecewise((values[0], condition), (values[1], True))

    def _diff(self, value: Any, variable: Any, order: int = 1) -> Any:
        if is_vector(value):
            return entrywise(lambda entry: self._diff(entry, variable, order), value)
        if is_vector(variable):
            return entrywise(lambda entry: self._diff(value, entry, order), variable)
        value = sympy.sympify(value)
        if symbol_of(variable).is_integer:
            raise TypeError(f"{variable} is a whole number, so nothing has a derivative by it")
        roots = [power.base for power in value.atoms(sympy.Pow) if not power.exp.is_integer]
        for switch in [*_kinks(value), *roots]:
            if switch.has(symbol_of(variable)):
                self.need(Fact(switch, NONZERO), "a derivative is not taken at a kink or a jump")
        # SymPy would write the slope of max or abs with step functions, which `holds` does not split.
        pieces = value.replace(
            lambda part: isinstance(part, KINKED), lambda part: part.rewrite(sympy.Piecewise)
        )
        return sympy.diff(pieces, variable, order)

    def _at(self, enclosed: Callable[[], Any], variable: Any, value: Any) -> Any:
        rule = {variable: sympy.sympify(value)}
        with self.needs_apart() as needs:
            result = enclosed()
        for need in needs:
            fact, *conditions = (f.of(substituted(f.expression, rule)) for f in (need.fact, *need.conditions))
            self.needs.append(Need(fact, need.what, tuple(conditions)))
        for fact in membership(rule[variable], variable):
            self.need(fact, f"{variable} stays in its domain")
        if isinstance(variable, sympy.Indexed) and any(each.has(Total) for each in entries(result)):
            raise TypeError("`at` cannot reach an entry inside a sum")
        return entrywise(lambda entry: substituted(entry, rule), result)

    def _limit(self, enclosed: Callable[[], Any], variable: Any, point: Any) -> Any:
        """A limit is from both sides, unless the domain ends at the point. Nothing need be defined there."""
        with self.needs_apart() as needs:
            value = enclosed()
        self.needs += [need for need in needs if not need.fact.expression.has(variable)]
        point = sympy.sympify(point)
        if variable.is_nonnegative:
            self.need(Fact(point, NONNEGATIVE), f"{variable} stays in its domain")
        if point.is_infinite or (variable.is_nonnegative and point == 0):
            return sympy.limit(value, variable, point)
        below = sympy.limit(value, variable, point, "-")
        at_the_end = isinstance(variable, Unit) and point == 1
        return below if at_the_end or below == sympy.limit(value, variable, point, "+") else sympy.nan
