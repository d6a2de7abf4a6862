"""Proves the spec's theorems with SymPy. A claim fails if it cannot be decided, or may be undefined."""

import ast
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy

from mlconform.document.blocks import TheoremBlock
from mlconform.document.claims import SLOPE, Step, with_condition
from mlconform.document.formulas import parse
from mlconform.document.spec import spec
from mlconform.document.symbolic import domains
from mlconform.document.symbolic.evaluation import Evaluator, membership
from mlconform.document.symbolic.signs import (
    ANY,
    KINKED,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    OF_RELATION,
    POSITIVE,
    ZERO,
    Fact,
    Signs,
    holds,
    plain_signs,
    times,
)
from mlconform.document.symbolic.sums import substituted

_RELATIONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Gt: ">", ast.GtE: ">=", ast.Lt: "<", ast.LtE: "<="}
Values = Mapping[str, Any]


class _Unproved(Exception):
    """Says what stands in the way of a claim."""


@dataclass(frozen=True)
class Proof:
    theorem: TheoremBlock
    undecided: list[str]

    @property
    def proved(self) -> bool:
        return not self.undecided


def prove(theorem: TheoremBlock, sources: Mapping[str, str] | None = None) -> Proof:
    """Check each step and claim. `sources` replaces the spec's formulas, to try a theorem on other ones."""
    return Proof(theorem, list(gaps(theorem, sources)))


def gaps(theorem: TheoremBlock, sources: Mapping[str, str] | None = None) -> Iterator[str]:
    """Yield whatever is not proved, as soon as it is found."""
    if not (theorem.all_claims or theorem.chains):
        yield "it claims nothing"
        return
    try:
        yield from _Prover(theorem, Evaluator(sources)).gaps()
    except _Unproved as obstacle:
        yield str(obstacle)


def _difference(left: Any, right: Any) -> Any:
    if left.is_infinite and left == right:
        return sympy.S.Zero
    difference = left if right == 0 else left - right
    if difference.is_Matrix:
        vanishes = difference.doit().expand().doit()
        return sympy.S.Zero if isinstance(vanishes, sympy.ZeroMatrix) else sympy.nan
    return difference


class _Prover:
    def __init__(self, theorem: TheoremBlock, evaluator: Evaluator) -> None:
        self._theorem = theorem
        self._evaluator = evaluator
        self._symbols: dict[str, Any] = {}
        for name, domain in theorem.let.items():
            self._symbols[name] = domains.declare(name, domain, self._symbols)
        split = [self._symbols[name] for name in theorem.split]
        cases = itertools.product(*map(domains.pieces, theorem.split.values()))
        self._cases = [dict(zip(split, case)) for case in cases]
        self._values = self._defined(theorem, self._symbols)
        self._assumed = [fact for text in theorem.assumptions for fact in self._facts(text, self._values)]

    def gaps(self) -> Iterator[str]:
        theorem = self._theorem
        self._check_needs(self._assumed)
        self._check_possible(self._assumed, [])
        # What is known under each condition. The empty one always holds.
        known: dict[str, list[Fact]] = {"": []}
        values = self._values
        if theorem.induction:
            for claim in theorem.all_claims:
                yield from self._attempt(claim, self._shifted(sympy.S.One), known, label="at 1: ")
            plain = [claim for claim in theorem.all_claims if not with_condition(claim)[1]]
            known[""] = [fact for claim in plain for fact in self._facts(claim, values)]
            self._check_needs(self._assumed)
            values = self._shifted(self._symbols[theorem.induction] + 1)
        for chain in theorem.chains:
            when = f" when {chain.condition}" if chain.condition else ""
            for claim, step in chain.links:
                yield from self._attempt(claim + when, self._values, known, step)
            with self._evaluator.needs_apart():
                concluded = self._facts(chain.conclusion, self._values, general=not when)
            known.setdefault(chain.condition, []).extend(concluded)
        for claim in theorem.all_claims:
            yield from self._attempt(claim, values, known)

    def _attempt(
        self,
        text: str,
        values: Values,
        known: dict[str, list[Fact]],
        step: Step | None = None,
        label: str = "",
    ) -> Iterator[str]:
        claim, condition = with_condition(text)
        try:
            given = list(self._assumed)
            if condition:
                supposed = self._facts(condition, values, general=False)
                self._check_needs(given)
                self._check_possible(supposed, given)
                given += supposed
            wanted = self._facts(claim, values)
            derived = [*known[""], *(known.get(condition, []) if condition else [])]
            self._check_needs([*given, *derived])
            for fact in wanted:
                cited = self._by_rule(step, fact, given) if step and step.rule else []
                # Most steps need no earlier result, and each fact costs time.
                tries = [[*given, *cited], [*given, *cited, *derived]] if derived else [[*given, *cited]]
                restated = any(f.expression == fact.expression and f.signs <= fact.signs for f in derived)
                if not (restated or any(self._holds(fact, facts) for facts in tries)):
                    yield label + text
                    return
        except _Unproved as obstacle:
            yield f"{label}{text} ({obstacle})"

    def _defined(self, theorem: TheoremBlock, symbols: Values) -> Values:
        values = dict(symbols)
        for name, expression in theorem.where.items():
            values[name] = self._evaluate(parse(expression), values)
        return values

    def _shifted(self, count: Any) -> Values:
        """Return the values with another count for the induction."""
        theorem, name = self._theorem, self._theorem.induction
        sizes = [size for domain in theorem.let.values() for size in domains.read_domain(domain)[1]]
        in_assumption = any(fact.expression.has(self._symbols[name]) for fact in self._assumed)
        if theorem.let[name] != "count" or name in sizes or in_assumption or not theorem.all_claims:
            raise _Unproved("an induction proves claims for a count that is in no size and no assumption")
        return self._defined(theorem, {**self._symbols, name: count})

    def _evaluate(self, node: ast.expr, values: Values) -> Any:
        try:
            return self._evaluator.evaluate(node, values)
        except IndexError as error:
            raise _Unproved(str(error)) from error

    def _facts(self, text: str, values: Values, general: bool = True) -> list[Fact]:
        """Read a comparison as facts about differences: one for each link, and for each entry of a vector."""
        chain = parse(text)
        if not isinstance(chain, ast.Compare):
            raise ValueError(f"a claim is a comparison: {text}")
        sides = [self._evaluate(side, values) for side in (chain.left, *chain.comparators)]
        facts = []
        for left, relation, right in zip(sides, chain.ops, sides[1:]):
            try:
                differences = domains.entries(domains.entrywise(_difference, left, right))
            except IndexError as error:
                raise _Unproved(str(error)) from error
            facts += [Fact(each, OF_RELATION[_RELATIONS[type(relation)]], general) for each in differences]
        if not facts:
            raise _Unproved("it compares nothing")
        return facts

    def _holds(self, claim: Fact, facts: Sequence[Fact]) -> bool:
        def in_case(fact: Fact, case: dict[Any, Any]) -> Fact:
            return fact.of(domains.in_positive_symbols(fact.expression.xreplace(case)))

        return all(holds(in_case(claim, case), [in_case(f, case) for f in facts]) for case in self._cases)

    def _check_needs(self, facts: Sequence[Fact]) -> None:
        needs, self._evaluator.needs = self._evaluator.needs, []
        for need in dict.fromkeys(needs):
            if not self._holds(need.fact, [*facts, *need.conditions]):
                raise _Unproved(f"cannot show that {need.what}: {need.fact.expression}")

    def _check_possible(self, supposed: Sequence[Fact], given: Sequence[Fact]) -> None:
        """Anything follows from assumptions that contradict each other."""
        for count, fact in enumerate(supposed):
            if self._holds(Fact(fact.expression, ANY - fact.signs), [*given, *supposed[:count]]):
                raise _Unproved("an assumption can never hold")

    def _by_rule(self, step: Step, claim: Fact, given: list[Fact]) -> list[Fact]:
        chosen = {name: self._evaluate(parse(value), self._values) for name, value in step.chosen.items()}
        if step.rule == SLOPE:
            ((name, point),) = chosen.items()
            return self._by_slope(claim.expression, self._symbols[name], sympy.sympify(point), given)
        return self._by_theorem(str(step.rule), chosen, given)

    def _by_slope(self, value: Any, variable: Any, point: Any, given: list[Fact]) -> list[Fact]:
        """Compare a smooth function with its value at a point, by the sign of its slope or its curvature."""

        def holds_anywhere(fact: Fact) -> bool:
            points = {curve.args[-1] for curve in fact.expression.atoms(domains.Curve)}
            return not fact.expression.has(variable) or (fact.general and variable in points)

        anywhere = list(filter(holds_anywhere, given))
        poles = [power.base for power in value.atoms(sympy.Pow) if not power.exp.is_nonnegative]
        poles += [part.args[0] for part in value.atoms(sympy.log)]
        smooth = not value.has(*KINKED) and all(self._holds(Fact(pole, NONZERO), anywhere) for pole in poles)
        if not smooth or variable.is_integer or point.has(variable):
            raise _Unproved(f"the two sides must be smooth in {variable}")
        slope = self._evaluator["diff"](value, variable)
        if point == sympy.oo and not isinstance(variable, domains.Unit):
            there = sympy.limit(value, variable, point)
            change = times(self._signs(slope, anywhere), NEGATIVE)
        else:
            there = self._evaluator["at"](lambda: value, variable, point)
            distance = self._signs(variable - point, given)
            change = times(self._signs(slope, anywhere), distance)
            if self._holds(Fact(substituted(slope, {variable: point}), ZERO), anywhere):
                squared = frozenset(map(abs, distance))
                change &= times(self._signs(slope.diff(variable), anywhere), squared)
        self._check_needs(anywhere)
        return [Fact(value - there, change)] if there.is_finite else []

    def _signs(self, expression: Any, facts: list[Fact]) -> Signs:
        if len(plain_signs(expression)) == 1:
            return plain_signs(expression)
        candidates = (POSITIVE, NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO)
        return next((signs for signs in candidates if self._holds(Fact(expression, signs), facts)), ANY)

    def _by_theorem(self, name: str, chosen: dict[str, Any], given: list[Fact]) -> list[Fact]:
        """Return an earlier theorem's claims for these values, once they are shown to meet its terms."""
        earlier = itertools.takewhile(lambda other: other != self._theorem.id, spec().theorems)
        if name not in earlier:
            raise _Unproved(f"no earlier theorem is called {name}")
        cited = spec().theorems[name]
        values = self._defined(cited, self._arguments(cited, chosen))
        for text in cited.assumptions:
            for fact in self._facts(text, values):
                self._evaluator.need(fact, f"{name} applies, which assumes {text}")
        self._check_needs(given)
        facts = []
        # A claim about a derivative or a limit speaks of its own variable, not of a value put in its place.
        bound = re.compile(r"\b(diff|at|limit)\(")
        if any(map(bound.search, cited.where.values())):
            raise _Unproved(f"{name} defines a derivative or a limit, so it cannot be cited")
        conclusions = [
            chain.conclusion for chain in cited.chains if not (chain.condition or cited.all_claims)
        ]
        with self._evaluator.needs_apart():
            for claim, condition in map(with_condition, [*cited.all_claims, *conclusions]):
                supposed = self._facts(condition, values) if condition else []
                if not bound.search(claim) and all(self._holds(fact, given) for fact in supposed):
                    facts += self._facts(claim, values, general=all(fact.general for fact in given))
        return facts

    def _arguments(self, cited: TheoremBlock, chosen: dict[str, Any]) -> Values:
        """A size is read from its vector. Any other symbol that the step leaves out is its namesake."""
        values, sizes = {**self._values, **chosen}, {"oo": sympy.oo}
        shapes = {name: domains.read_domain(domain) for name, domain in cited.let.items()}
        for name, (kind, shape) in shapes.items():
            value: Any = values.get(name)
            for size in shape if kind != "index" else []:
                expected = int(size) if size.isdigit() else None
                if not domains.is_vector(value) or domains.length(value) != sizes.setdefault(
                    size, expected or domains.length(value)
                ):
                    raise _Unproved(f"{cited.id} needs {name} to be {cited.let[name]}")
                value = value[0]
        values |= sizes
        arguments: dict[str, Any] = {}
        for name, (kind, shape) in shapes.items():
            if kind == "index":
                arguments[name] = domains.declare(name, cited.let[name], arguments)
                continue
            if (
                name not in values
                or kind in ("matrix", "function")
                or (not shape and domains.is_vector(values[name]))
            ):
                raise _Unproved(f"{cited.id} needs {name} to be {cited.let[name]}")
            arguments[name] = values[name]
            for entry in domains.entries(values[name]):
                for fact in membership(sympy.sympify(entry), domains.declare(name, kind, {})):
                    self._evaluator.need(fact, f"{name} is {kind}, as {cited.id} needs")
        return arguments
