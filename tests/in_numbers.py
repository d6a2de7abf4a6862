"""Tries the spec's claims on random numbers, at random sizes. It shares no arithmetic with the prover."""

import ast
import itertools
import math
import operator
import random
import re
from functools import cache

import numpy as np
from mpmath import MPContext

from mlconform.document import formulas
from mlconform.document.claims import with_condition
from mlconform.document.formulas import Formula, formula_sources

mp = MPContext()
mp.dps = 120
NUDGE, TOLERANCE = mp.mpf("1e-25"), mp.mpf("1e-14")
SEQUENCE = 6
parse, parse_formula = cache(formulas.parse), cache(Formula.parse)
_STRICT = (ast.Lt, ast.Gt, ast.NotEq)
UNDEFINED = (ArithmeticError, IndexError, TypeError, ValueError, NameError)


def _real(function):
    def checked(*values):
        result = function(*map(mp.mpf, values))
        if isinstance(result, mp.mpc) or mp.isinf(result):
            raise ArithmeticError(f"{function} is undefined at {values}")
        return result

    return lambda *values: np.frompyfunc(checked, len(values), 1)(*values)


_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.MatMult: operator.matmul,
    ast.Mod: operator.mod,
    ast.FloorDiv: operator.floordiv,
    ast.Div: _real(operator.truediv),
    ast.Pow: _real(operator.pow),
}
_TESTS = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FUNCTIONS = {
    **{name: _real(getattr(mp, name)) for name in ("exp", "log", "sqrt", "tanh", "binomial", "factorial")},
    **{function.__name__: function for function in (sum, math.prod, max, min, abs, len, range)},
    "log2": _real(lambda x: mp.log(x, 2)),
    "matrix": lambda rows: rows,
    "det": lambda rows: mp.det(mp.matrix(rows.tolist())),
    "inv": lambda rows: np.array(mp.inverse(mp.matrix(rows.tolist())).tolist(), dtype=object),
}


def _curve(coefficients, x, order=0):
    """A smooth function whose curvature is extreme at 0 and far away."""
    a, b, c, d = coefficients
    value = [
        lambda t: a + b * t + c * t**2 / 2 + d * mp.log(mp.cosh(t)),
        lambda t: b + c * t + d * mp.tanh(t),
        lambda t: c + d / mp.cosh(t) ** 2,
    ]
    return _real(value[order])(x)


class Point:
    """Values for a theorem's symbols. Its `where` names follow them, so a derivative is a difference."""

    def __init__(self, values, where=None, sources=None):
        self.values, self.where, self.sources = values, where or {}, sources or formula_sources()
        self._defined = {}

    def moved(self, name, position, value):
        if position:
            whole = self.values[name].copy()
            whole[position] = value
            value = whole
        return Point({**self.values, name: value}, self.where, self.sources)

    def __call__(self, node, local):
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if name in self.where and name not in local:
                if name not in self._defined:
                    self._defined[name] = self(parse(self.where[name]), {})
                return self._defined[name]
            case ast.Name(name):
                return local[name] if name in local else mp.inf if name == "oo" else self._symbol(name)
            case ast.UnaryOp(ast.USub(), operand):
                return -self(operand, local)
            case ast.BinOp(left, operation, right):
                return _OPERATORS[type(operation)](self(left, local), self(right, local))
            case ast.Compare(left, [test], [right]):
                return _TESTS[type(test)](self(left, local), self(right, local))
            case ast.IfExp(test, then, otherwise):
                return self(then if self(test, local) else otherwise, local)
            case ast.Subscript(value, position):
                return self(value, local)[self(position, local)]
            case ast.Attribute(value, "T"):
                return self(value, local).T
            case ast.List(items):
                return np.array([self(item, local) for item in items], dtype=object)
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
                scopes = [local]
                for loop in loops:
                    scopes = [{**s, loop.target.id: each} for s in scopes for each in self(loop.iter, s)]
                return np.array([self(item, scope) for scope in scopes], dtype=object)
            case ast.Call(ast.Name("diff" | "at" | "limit" as name), [enclosed, variable, *rest]):
                place = self._place(variable, local)
                return getattr(self, f"_{name}")(enclosed, local, *place, *(self(r, local) for r in rest))
            case ast.Call(ast.Name(name), arguments):
                return self.call(name, [self(argument, local) for argument in arguments])
        raise NotImplementedError(ast.unparse(node))

    def _symbol(self, name):
        if name not in self.values:
            raise NameError(name)
        return self.values[name]

    def call(self, name, arguments):
        if name == "derivative":
            return _curve(*arguments, *[1][len(arguments) - 2 :])
        if name in self.values:
            return _curve(self.values[name], *arguments)
        if name in _FUNCTIONS:
            return _FUNCTIONS[name](*arguments)
        formula = parse_formula(self.sources[name])
        names = [argument.id for argument in formula.head.args]
        return Point(dict(zip(names, arguments, strict=True)), {}, self.sources)(formula.body, {})

    def _place(self, variable, local):
        if isinstance(variable, ast.Name):
            return variable.id, ()
        name, position = self._place(variable.value, local)
        return name, (*position, self(variable.slice, local))

    def _at(self, enclosed, local, name, position, value):
        return self.moved(name, position, value)(enclosed, local)

    def _diff(self, enclosed, local, name, position, order=1):
        here = self.values[name][position] if position else self.values[name]
        if np.ndim(here):
            slopes = [self._diff(enclosed, local, name, (*position, j), order) for j in range(len(here))]
            return np.array(slopes, dtype=object)
        return (
            sum(
                (-1) ** k
                * math.comb(order, k)
                * self._at(enclosed, local, name, position, here + shift * NUDGE)
                for k, shift in enumerate(range(order, -order - 1, -2))
            )
            / (2 * NUDGE) ** order
        )

    def _limit(self, enclosed, local, name, position, point):
        """Come near from the side on which the symbol lies. Exponentials settle long before fractions do."""
        side = mp.sign(point if mp.isinf(point) else self.values[name] - point) or 1
        for pair in [(60, 120), (10**20, 10**40)]:
            places = [side * far if mp.isinf(point) else point + side / mp.mpf(far) for far in pair]
            near, nearer = (self._at(enclosed, local, name, position, place) for place in places)
            if abs(near - nearer) < TOLERANCE:
                return nearer
        return mp.sign(nearer - near) * mp.inf

    def links(self, text):
        """Yield (test, left - right, tolerance) for each link and entry of a comparison."""
        chain = parse(text)
        sides = [np.asarray(self(side, {}), dtype=object) for side in (chain.left, *chain.comparators)]
        for left, test, right in zip(sides, chain.ops, sides[1:]):
            if left.ndim and right.ndim and left.shape != right.shape:
                raise IndexError(f"the sides of {text} differ in size")
            for a, b in np.broadcast(left, right):
                size = min(abs(a), abs(b), 1 / TOLERANCE)
                # A strict inequality may hold by very little, as between 0 and a far tail.
                tolerance = size * NUDGE * TOLERANCE if isinstance(test, _STRICT) else TOLERANCE * (1 + size)
                yield type(test), mp.mpf(0 if a == b else a - b), tolerance


def _met(test, difference, tolerance):
    return _TESTS[test](0 if abs(difference) <= tolerance else difference, 0)


_INSIDE = {
    "real": lambda x: True,
    "matrix": lambda x: True,
    "function": lambda x: True,
    "positive": lambda x: x > 1e-6,
    "nonnegative": lambda x: x >= 0,
    "unit": lambda x: 1e-6 < x < 1 - 1e-6,
}


def number(kind, draw):
    """Round numbers find the edges of a claim, and the others its slopes."""
    if kind in ("bit", "sign", "count"):
        return draw.choice({"bit": [0, 1], "sign": [-1, 1], "count": [1, 2, 2, 3, 3, 4]}[kind])
    while True:
        value = (
            draw.choice([-1, 0, 0.5, 1, 2]) if draw.random() < 0.3 else draw.gauss(0, draw.choice([0.3, 2]))
        )
        if _INSIDE[kind](value):
            return mp.mpf(value)


def array(kind, shape, draw):
    entries = [number(kind, draw) for _ in range(math.prod(shape))]
    return np.array(entries, dtype=object).reshape(shape) if shape else entries[0]


class Trials:
    """Draws points at which a theorem's assumptions hold."""

    def __init__(self, theorem, seed=0):
        self._theorem, self._draw = theorem, random.Random(seed)
        self._domains = {name: re.findall(r"\w+", domain) for name, domain in theorem.let.items()}

    def _shape(self, name, values):
        kind, *sizes = self._domains[name]
        known = {"oo": SEQUENCE, **values}
        return [4] if kind == "function" else [int(known.get(size, size)) for size in sizes]

    def _positions(self, name, values):
        return range((self._shape(name, values) or [SEQUENCE - 1])[0])

    def _any_point(self):
        values = {}
        for name, (kind, *_) in self._domains.items():
            if kind == "index":
                values[name] = self._draw.choice(self._positions(name, values))
            else:
                values[name] = array(kind, self._shape(name, values), self._draw)
        return Point(values, self._theorem.where)

    def _demands(self, point, condition):
        """An assumption holds at every index, and one about a function at every point."""
        found = list(point.links(condition)) if condition else []
        for text in self._theorem.assumptions:
            words, curves = re.findall(r"\w+", text), re.findall(r"derivative\(\w+, ([a-z]+)", text)
            spans = {name: [0, 60, point.values[name]] for name in curves}
            for name in (name for name, domain in self._domains.items() if domain[0] == "index"):
                spans[name] = self._positions(name, point.values) if name in words else [point.values[name]]
            for choice in itertools.product(*spans.values()):
                found += Point(point.values | dict(zip(spans, choice)), point.where).links(text)
        return found

    def _repaired(self, point, condition):
        """Move to the edge of each demand that is not met, by Newton's method. Give None on failure."""
        places = [
            (name, position)
            for name, (kind, *_) in self._domains.items()
            if kind in _INSIDE
            for position in np.ndindex(np.shape(point.values[name]))
        ]

        def shifted(start, place, by):
            return start.moved(*place, np.asarray(start.values[place[0]])[place[1]] + by)

        active, slopes = set(), []
        for _ in range(25):
            demands = self._demands(point, condition)
            active |= {row for row, demand in enumerate(demands) if not _met(*demand[:2], NUDGE**2)}
            if any(demands[row][0] in _STRICT for row in active):
                return None
            rows = sorted(active)
            if not all(_INSIDE[self._domains[n][0]](np.asarray(point.values[n])[p]) for n, p in places):
                return None
            worst = max((abs(demands[row][1]) for row in rows), default=0)
            if worst < NUDGE**2:
                return point
            # Close to the answer, the last slopes are good enough.
            if worst > 1e-6 or len(slopes) != len(rows):
                nudged = [self._demands(shifted(point, place, NUDGE), condition) for place in places]
                slopes = [[float((each[r][1] - demands[r][1]) / NUDGE) for each in nudged] for r in rows]
            moves = np.linalg.lstsq(slopes, [-float(demands[row][1]) for row in rows], rcond=None)[0]
            for place, move in zip(places, moves):
                point = shifted(point, place, mp.mpf(move))
        return None

    def points(self, condition, count):
        found = 0
        for _ in range(30 * count):
            try:
                point = self._repaired(self._any_point(), condition)
            except UNDEFINED:
                continue
            if point:
                yield point
                if (found := found + 1) == count or not self._theorem.let:
                    return


def everything_claimed(theorem):
    steps = [
        f"{claim} when {chain.condition}" if chain.condition else claim
        for chain in theorem.chains
        for claim, _ in chain.links
    ]
    return [*theorem.all_claims, *steps]


def verdict(theorem, claims, count):
    """Return "true", "false", or "meaningless" if some claim has a value at no point, with that claim."""
    by_condition = {}
    for claim, condition in map(with_condition, claims):
        by_condition.setdefault(condition, []).append(claim)
    for condition, group in by_condition.items():
        defined, undefined = set(), set()
        for point in Trials(theorem).points(condition, count):
            for claim in group:
                try:
                    if not all(_met(*link) for link in point.links(claim)):
                        return "false", claim
                    defined.add(claim)
                except UNDEFINED:
                    undefined.add(claim)
        for claim in group:
            if claim in undefined or claim not in defined:
                return "false" if claim in defined else "meaningless", claim
    return "true", None
