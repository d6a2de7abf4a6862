"""Sums of any length, and a normal form in which the usual ways to rearrange one all look alike."""

import itertools
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import sympy


class Index(sympy.Dummy):  # type: ignore[misc]
    """Any one of 0, 1, ..., stop - 1."""

    stop: Any

    @classmethod
    def below(cls, stop: Any) -> "Index":
        index = cls("i", integer=True, nonnegative=True)
        index.stop = sympy.sympify(stop)
        return index


class _Bound(sympy.Symbol):  # type: ignore[misc]
    """The index inside a sum. It is named for the depth of the sums within, so equal sums look equal."""


class Total(sympy.Expr):  # type: ignore[misc]
    """A sum, with the arguments (term, index, stop). SymPy's own Sum tries to evaluate itself."""

    is_commutative = True

    @classmethod
    def over(cls, index: Index, term: Any) -> Any:
        term = sympy.sympify(term)
        bound = _Bound(f"i{_depth(term)}", integer=True, nonnegative=True)
        return cls(term.xreplace({index: bound}), bound, index.stop)

    @property
    def stop(self) -> Any:
        return self.args[2]

    def term(self, position: Any) -> Any:
        return self.args[0].xreplace({self.args[1]: position})

    def _eval_derivative(self, variable: Any) -> Any:
        index = Index.below(self.stop)
        slope = self.term(index).diff(variable)
        return slope if slope == 0 else Total.over(index, slope)

    def _eval_is_real(self) -> bool | None:
        return self.args[0].is_real or None

    def _eval_is_extended_positive(self) -> bool | None:
        return (self.args[0].is_positive and self.stop.is_positive) or None

    def _eval_is_extended_nonnegative(self) -> bool | None:
        return self.args[0].is_nonnegative or None

    def _eval_is_extended_nonpositive(self) -> bool | None:
        return self.args[0].is_nonpositive or None


def _depth(expression: Any) -> int:
    return isinstance(expression, Total) + max(map(_depth, expression.args), default=0)


def outside_sums(expression: Any) -> Iterator[Any]:
    """Yield the parts of an expression, innermost first. A sum and a vector's entry count as one part."""
    if not isinstance(expression, Total | sympy.Indexed):
        for argument in expression.args:
            yield from outside_sums(argument)
    yield expression


def substituted(expression: Any, rule: dict[Any, Any]) -> Any:
    """Replace parts by values that may hold sums themselves."""
    if expression in rule:
        return rule[expression]
    if not expression.has(Total):
        return expression.xreplace(rule)
    if isinstance(expression, Total):
        index = Index.below(expression.stop.xreplace(rule))
        return Total.over(index, substituted(expression.term(index), rule))
    return expression.func(*(substituted(argument, rule) for argument in expression.args))


def is_within(position: Any, stop: Any) -> bool:
    """Say whether a position surely is one of 0, ..., stop - 1. A linear one is extreme at its ends."""
    position, stop = sympy.sympify(position), sympy.sympify(stop)
    if not position.is_integer or position.has(_Bound):
        return False
    if position.is_nonnegative and (stop == sympy.oo or (stop - 1 - position).is_nonnegative):
        return True
    return any(
        position.diff(index).is_Integer
        and all(is_within(position.xreplace({index: end}), stop) for end in (sympy.S.Zero, index.stop - 1))
        for index in position.atoms(Index)
    )


def stand_ins(*expressions: Any) -> dict[Any, Any]:
    """Give each sum and each entry a plain symbol of the same sign, for SymPy's algebra to work on."""
    parts = {p for each in expressions for p in outside_sums(each) if isinstance(p, Total | sympy.Indexed)}
    known = ("real", "positive", "nonnegative", "nonpositive", "nonzero", "integer")
    return {
        part: sympy.Symbol(f"part {number}", **{name: True for name in known if getattr(part, f"is_{name}")})
        for number, part in enumerate(sympy.ordered(parts))
    }


def _on_stand_ins(function: Callable[[Any], Any], expression: Any) -> Any:
    symbols = stand_ins(expression)
    return function(expression.xreplace(symbols)).xreplace({new: old for old, new in symbols.items()})


def open_logarithms(expression: Any) -> Any:
    factored = expression.replace(sympy.log, lambda argument: sympy.log(sympy.factor(argument)))
    return sympy.expand_log(factored, factor=True)


def terms(expression: Any) -> list[Any]:
    """Multiply out, but leave denominators and the arguments of functions as they are."""
    if expression.is_Add:
        return [term for argument in expression.args for term in terms(argument)]
    if expression.is_Mul:
        factors = expression.args
    elif expression.is_Pow and expression.base.is_Add and expression.exp.is_Integer and expression.exp > 0:
        factors = [expression.base] * expression.exp
    else:
        return [expression]
    return [sympy.Mul(*choice) for choice in itertools.product(*map(terms, factors))]


@lru_cache(maxsize=4096)
def normal(expression: Any) -> Any:
    """Split each sum into sums of single products, with constants outside and indices in one order."""
    if isinstance(expression, Total):
        extra, rest = expression.stop.as_coeff_Add()
        if extra > 0 and rest.is_nonnegative:
            shorter = Total(*expression.args[:2], expression.stop - 1)
            return normal(expression.term(expression.stop - 1)) + normal(shorter)
        index = Index.below(expression.stop)
        return sympy.Add(*(_summed(term, index) for term in terms(normal(expression.term(index)))))
    if not expression.args or isinstance(expression, sympy.Indexed):
        return expression
    parts = [normal(argument) for argument in expression.args]
    if isinstance(expression, sympy.exp):
        return sympy.Mul(*map(sympy.exp, terms(parts[0])))
    if isinstance(expression, sympy.log):
        return _on_stand_ins(open_logarithms, sympy.log(parts[0]))
    if expression.is_Pow and not (expression.exp.is_Integer and expression.exp > 0):
        parts[0] = _on_stand_ins(sympy.factor, parts[0])
    rebuilt = expression.func(*parts)
    return sympy.Add(*terms(rebuilt)) if isinstance(rebuilt, sympy.Expr) else rebuilt


def _summed(product: Any, index: Index) -> Any:
    factors = sympy.Mul.make_args(product)
    for factor in factors:
        if isinstance(factor, sympy.KroneckerDelta) and index in factor.args:
            other = sympy.Add(*factor.args) - index
            if not other.has(index) and is_within(other, index.stop):
                return normal(product.xreplace({index: other}))
    constant = sympy.Mul(*(factor for factor in factors if not factor.has(index)))
    varying = [factor for factor in factors if factor.has(index)]
    if not varying:
        return constant * index.stop
    indices, inside = [index], []
    while varying:
        factor = varying.pop()
        base, power = factor.as_base_exp()
        if isinstance(base, Total) and power.is_Integer and power > 0 and not base.stop.has(Index):
            for _ in range(power):
                indices.append(Index.below(base.stop))
                varying += sympy.Mul.make_args(base.term(indices[-1]))
        else:
            inside.append(factor)
    orders = (_nested(sympy.Mul(*inside), order) for order in itertools.permutations(indices))
    return constant * min(orders, key=sympy.default_sort_key)


def _nested(term: Any, indices: tuple[Index, ...]) -> Any:
    for index in indices:
        term = Total.over(index, term)
    return term


def as_one_sum(expression: Any) -> Iterator[Any]:
    """Yield the general term, for each length over which the whole can be written as a single sum."""
    products = [sympy.Mul.make_args(term) for term in terms(expression)]
    stops = {factor.stop for factors in products for factor in factors if isinstance(factor, Total)}
    for stop in sympy.ordered(stops):
        index, shares = Index.below(stop), []
        for factors in products:
            sums = [factor for factor in factors if isinstance(factor, Total) and factor.stop == stop]
            chosen = max(sums, key=_depth, default=None)
            others = sympy.Mul(*(factor for factor in factors if factor is not chosen))
            shares.append(others / stop if chosen is None else others * chosen.term(index))
        if stop.is_positive:
            yield sympy.Add(*shares)
