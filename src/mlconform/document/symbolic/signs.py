"""Decides the sign of an expression, given facts about the signs of others. When in doubt it says no."""

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any

import sympy
from sympy.core.relational import Relational

from mlconform.document.symbolic.domains import Bit, Sign, symbol_of
from mlconform.document.symbolic.sums import (
    Index,
    Total,
    as_one_sum,
    is_within,
    normal,
    open_logarithms,
    outside_sums,
    stand_ins,
    substituted,
)

Signs = frozenset[int]
NEGATIVE, ZERO, POSITIVE = (frozenset([sign]) for sign in (-1, 0, 1))
NONNEGATIVE, NONPOSITIVE, NONZERO = ZERO | POSITIVE, ZERO | NEGATIVE, NEGATIVE | POSITIVE
ANY = NONZERO | ZERO
OF_RELATION = {"==": ZERO, "!=": NONZERO, ">": POSITIVE, ">=": NONNEGATIVE, "<": NEGATIVE, "<=": NONPOSITIVE}
KINKED = (sympy.Abs, sympy.Max, sympy.Min, sympy.Piecewise)
_MOST_NESTED_SUMS = 3
_PROBES = 4
_MOST_TERMS = 1500


@dataclass(frozen=True)
class Fact:
    """An expression has one of these signs. A general fact holds at every value of its indices."""

    expression: Any
    signs: Signs
    general: bool = False

    def of(self, expression: Any) -> "Fact":
        return Fact(expression, self.signs, self.general)


def times(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


def _plus(left: Signs, right: Signs) -> Signs:
    return frozenset(sign for a in left for b in right for sign in (ANY if a * b < 0 else [a or b]))


def plain_signs(expression: Any) -> Signs:
    """Return the signs that SymPy's assumptions leave open."""
    if not expression.is_extended_real:
        return ANY
    possible = {
        -1: expression.is_extended_negative,
        0: expression.is_zero,
        1: expression.is_extended_positive,
    }
    return frozenset(sign for sign, answer in possible.items() if answer is not False)


def holds(claim: Fact, facts: Sequence[Fact], depth: int = 0) -> bool:
    expression, wanted = claim.expression, claim.signs
    if expression.has(sympy.nan, sympy.zoo):
        return False
    if plain_signs(expression) <= wanted:
        return True
    known = [instance for fact in facts for instance in _instances(fact, expression)]
    if any(fact.expression == expression and fact.signs <= wanted for fact in known):
        return True
    if cases := _cases(expression, known):
        general = [fact for fact in facts if fact.general]
        return all(holds(claim.of(case), [*general, *given], depth) for case, given in cases)
    if not expression.has(Total):
        return _by_algebra(claim, known, thorough=True)
    if _by_algebra(claim, known, thorough=False):
        return True
    rearranged = normal(expression)
    if _by_algebra(claim.of(rearranged), [f.of(normal(f.expression)) for f in known], thorough=False):
        return True
    shorter = None if wanted == ZERO else _without_a_term(expression)
    if shorter is not None and holds(claim.of(shorter), facts, depth):
        return True
    # Terms that are not 0 may still cancel.
    if wanted == NONZERO or depth == _MOST_NESTED_SUMS:
        return False
    forms = dict.fromkeys([expression, rearranged][: 1 if depth else 2])
    return any(holds(claim.of(term), facts, depth + 1) for form in forms for term in as_one_sum(form))


def _instances(fact: Fact, expression: Any) -> Iterator[Fact]:
    """Yield the fact at each position that the expression mentions."""
    indices = list(fact.expression.atoms(Index)) if fact.general else []
    positions = {position for entry in expression.atoms(sympy.Indexed) for position in entry.indices}
    positions |= expression.atoms(Index)
    choices = [[p for p in sympy.ordered(positions) if is_within(p, index.stop)] for index in indices]
    for choice in itertools.product(*choices):
        yield Fact(fact.expression.xreplace(dict(zip(indices, choice))), fact.signs)


def _without_a_term(expression: Any) -> Any:
    """Write a sum of non-negative terms as one that the expression mentions, plus a non-negative rest."""
    parts = list(outside_sums(expression))
    for total, entry in itertools.product(parts, parts):
        if isinstance(total, Total) and isinstance(entry, sympy.Indexed) and total.args[0].is_nonnegative:
            for position in entry.indices:
                if is_within(position, total.stop) and total.term(position) == entry:
                    return substituted(expression, {total: entry + sympy.Dummy(nonnegative=True)})
    return None


def switches(part: Any) -> list[Any]:
    """Return the expressions at whose zeros a kinked function changes its formula."""
    if isinstance(part, sympy.Piecewise):
        return [test.lhs - test.rhs for test in _tests(part)]
    if isinstance(part, sympy.Abs):
        return [part.args[0]]
    return [first - second for first, second in itertools.combinations(part.args, 2)]


def _tests(part: Any) -> list[Any]:
    return [test for piece in part.args for test in outside_sums(piece.cond) if isinstance(test, Relational)]


def _branch(part: Any, sign: int) -> Any:
    """Simplify a kinked function whose first switch has this sign."""
    if isinstance(part, sympy.Piecewise):
        test = _tests(part)[0]
        return part.xreplace({test: test.func(sign, 0)})
    if isinstance(part, sympy.Abs):
        return sign * part.args[0]
    first, second, *others = part.args
    return part.func(first if (sign > 0) == isinstance(part, sympy.Max) else second, *others)


def _solved(expression: Any, value: Any) -> Iterator[dict[Any, Any]]:
    """Yield each way to give an expression this value by choosing a symbol in which it is linear."""
    for term in sympy.Add.make_args(expression):
        factor, part = term.as_coeff_Mul()
        if part.is_symbol and not part.is_integer and not (expression - term).has(part):
            yield {part: (value - expression + term) / factor}


def _cases(expression: Any, facts: list[Fact]) -> list[tuple[Any, list[Fact]]]:
    """Split on the first label or kink. Each case is the expression there, with what is known there."""

    def under(rule: dict[Any, Any], value: Any, given: list[Fact]) -> tuple[Any, list[Fact]]:
        return substituted(value, rule), [fact.of(substituted(fact.expression, rule)) for fact in given]

    for part in outside_sums(expression):
        if isinstance(symbol_of(part), Bit | Sign):
            return [under({part: sympy.Integer(v)}, expression, facts) for v in symbol_of(part).values]
        if isinstance(part, KINKED):
            switch, slack, cases = switches(part)[0], sympy.Dummy(positive=True), []
            for sign in plain_signs(switch):
                value, given = under({part: _branch(part, sign)}, expression, facts)
                free = (rule for rule in _solved(switch, sign * slack) if plain_signs(*rule) == ANY)
                cases.append(under(next(free, {}), value, [*given, Fact(switch, frozenset([sign]))]))
            return cases
    return []


def _by_algebra(claim: Fact, facts: list[Fact], thorough: bool) -> bool:
    if any(not plain_signs(fact.expression) & fact.signs for fact in facts):
        return True
    symbols = stand_ins(claim.expression, *(fact.expression for fact in facts))
    expression = claim.expression.xreplace(symbols)
    facts = [fact.of(fact.expression.xreplace(symbols)) for fact in facts]
    facts = [fact for fact in facts if fact.expression.free_symbols & expression.free_symbols]
    if _is_refuted(claim.of(expression), facts):
        return False
    equations = [fact.expression for fact in facts if fact.signs == ZERO]
    rewritten = [expression.xreplace(rule) for each in equations for rule in _solved(each, 0)]
    for count, form in enumerate(_forms(expression, thorough)):
        if plain_signs(form) <= claim.signs:
            return True
        if count == 2 and facts:
            if _signs(expression, facts) <= claim.signs or _signs(form, facts) <= claim.signs:
                return True
            if any(plain_signs(_factored(each)) <= claim.signs for each in rewritten):
                return True
    return False


def _is_refuted(claim: Fact, facts: list[Fact]) -> bool:
    """Look for numbers that fit the facts and break the claim. Algebra is slowest on what it cannot prove."""
    symbols = list(sympy.ordered(sympy.Tuple(*(each.expression for each in (claim, *facts))).free_symbols))
    draw = random.Random(0)

    def number(symbol: Any) -> Any:
        size = draw.randint(1, 3) if symbol.is_integer else sympy.Float(draw.expovariate(1), 50)
        return sympy.sympify(size) * draw.choice(sorted(plain_signs(symbol) - ZERO or ZERO))

    def sign(expression: Any, point: dict[Any, Any]) -> int | None:
        value = expression.xreplace(point).evalf(50)
        return (
            (0 if abs(value) < 1e-20 else int(sympy.sign(value)))
            if value.is_Number and value.is_finite
            else None
        )

    for _ in range(_PROBES):
        point = {symbol: number(symbol) for symbol in symbols if symbol.is_real}
        broken = sign(claim.expression, point) in NONZERO - claim.signs
        if broken and all(sign(fact.expression, point) in fact.signs for fact in facts):
            return True
    return False


@lru_cache(maxsize=4096)
def _factored(expression: Any) -> Any:
    """Factor, unless the fraction is so large that doing so would take minutes."""
    return sympy.factor(expression) if _most_terms(sympy.together(expression)) <= _MOST_TERMS else expression


def _most_terms(expression: Any) -> int:
    """Bound the number of terms in the largest factor, once it is multiplied out."""

    def count(part: Any) -> int:
        if part.is_Pow and part.exp.is_Integer:
            return math.comb(count(part.base) + abs(int(part.exp)) - 1, abs(int(part.exp)))
        return (
            sum(map(count, part.args))
            if part.is_Add
            else math.prod(map(count, part.args))
            if part.is_Mul
            else 1
        )

    return max(count(factor.as_base_exp()[0]) for factor in sympy.Mul.make_args(expression))


def _forms(expression: Any, thorough: bool) -> Iterator[Any]:
    """Yield equal expressions, cheapest first, until one shows its sign."""
    yield expression
    yield sympy.factor_terms(sympy.expand(expression))
    yield _factored(expression)
    opened = open_logarithms(expression)
    yield _factored(sympy.expand(opened))
    if thorough:
        # exp is a bijection onto the positive numbers, so a real exponent may be written as a logarithm.
        exponents = {s for power in expression.atoms(sympy.exp) for s in power.free_symbols}
        free = [s for s in exponents if s.is_real and not s.is_nonnegative]
        logarithms = {s: sympy.log(sympy.Dummy(positive=True)) for s in free}
        yield sympy.factor(open_logarithms(expression.rewrite(sympy.exp).subs(logarithms)))
        yield sympy.simplify(opened.doit())


def _signs(expression: Any, facts: list[Fact]) -> Signs:
    """Narrow the signs of an expression by those of its parts, and by each fact that it resembles."""
    found = plain_signs(expression)
    if len(found) == 1:
        return found
    if expression.is_Mul:
        return found & reduce(times, (_signs(factor, facts) for factor in expression.args))
    if expression.is_Pow and expression.exp.is_Integer:
        base = _signs(expression.base, facts)
        return found & frozenset(sign ** abs(int(expression.exp)) for sign in base)
    if expression.is_Pow and _signs(expression.base, facts) == POSITIVE:
        return POSITIVE
    if expression.is_Add and len(expression.args) <= 3:
        found &= reduce(_plus, (_signs(term, facts) for term in expression.args))
    for fact in facts:
        if fact.expression.free_symbols & expression.free_symbols:
            found &= _signs_from(fact, expression)
    return found


@lru_cache(maxsize=4096)
def _signs_from(fact: Fact, expression: Any) -> Signs:
    """Read the expression as a multiple of the fact's, or as the fact's plus a rest."""
    expression, known = open_logarithms(expression), open_logarithms(fact.expression)
    found = ANY
    if _factored(known) == 0:
        return found
    ratio = _factored(_factored(expression) / _factored(known))
    if not ratio.has(sympy.nan, sympy.zoo) and 0 not in plain_signs(sympy.denom(ratio)):
        found &= times(plain_signs(ratio), fact.signs)
    for sign in (1, -1):
        rest = plain_signs(sympy.factor_terms(sympy.expand(expression - sign * known)))
        found &= _plus(times(frozenset([sign]), fact.signs), rest)
    return found
