"""What a symbol may stand for: a number of some kind, or a vector or matrix of any size."""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import sympy

from mlconform.document.symbolic.sums import Index, is_within


class Unit(sympy.Symbol):  # type: ignore[misc]
    """Strictly between 0 and 1."""


class Bit(sympy.Symbol):  # type: ignore[misc]
    values = (0, 1)


class Sign(sympy.Symbol):  # type: ignore[misc]
    values = (-1, 1)


class Curve(sympy.Function):  # type: ignore[misc]
    """A derivative of any smooth function, with the arguments (name, order, point)."""

    is_real = True

    def _eval_derivative(self, variable: Any) -> Any:
        name, order, point = self.args
        return Curve(name, order + 1, point) * point.diff(variable)


_SYMBOLS: dict[str, Callable[[str], Any]] = {
    "real": lambda name: sympy.Symbol(name, real=True),
    "positive": lambda name: sympy.Symbol(name, positive=True),
    "nonnegative": lambda name: sympy.Symbol(name, nonnegative=True),
    "count": lambda name: sympy.Symbol(name, integer=True, positive=True),
    "unit": lambda name: Unit(name, positive=True),
    "bit": lambda name: Bit(name, integer=True, nonnegative=True),
    "sign": lambda name: Sign(name, integer=True, nonzero=True),
}


def symbol_of(part: Any) -> Any:
    """Return the symbol that carries the domain of a number or of a vector's entry."""
    return part.base.label if isinstance(part, sympy.Indexed) else part


@dataclass(frozen=True)
class Vector:
    """A vector of symbolic length, given by its general entry. A matrix is a vector of rows."""

    index: Index
    entry: Any

    def __getitem__(self, position: Any) -> Any:
        if not is_within(position, self.index.stop):
            raise IndexError(f"an index may lie outside a vector of length {self.index.stop}")
        return entrywise(lambda entry: entry.xreplace({self.index: sympy.sympify(position)}), self.entry)

    def __iter__(self) -> Iterator[Any]:
        raise TypeError("a vector of any length has no list of entries: loop over range(len(...))")


def is_vector(value: Any) -> bool:
    return isinstance(value, list | Vector)


def length(vector: Any) -> Any:
    return vector.index.stop if isinstance(vector, Vector) else len(vector)


def vector_of(entry: Callable[[Any], Any], size: Any) -> Any:
    if sympy.sympify(size).is_Integer:
        return [entry(position) for position in range(size)]
    index = Index.below(size)
    return Vector(index, entry(index))


def common_length(*vectors: Any) -> Any:
    sizes = set(map(length, vectors))
    if len(sizes) > 1:
        raise IndexError(f"vectors of the lengths {sizes} do not fit together")
    return sizes.pop()


def entrywise(function: Callable[..., Any], *values: Any) -> Any:
    """Apply a function of numbers to vectors of one length. A number goes with every entry."""
    vectors = list(filter(is_vector, values))
    if not vectors:
        return function(*(sympy.sympify(value) for value in values))
    return vector_of(
        lambda i: entrywise(function, *(value[i] if is_vector(value) else value for value in values)),
        common_length(*vectors),
    )


def entries(value: Any) -> list[Any]:
    if isinstance(value, Vector):
        return entries(value.entry)
    return [entry for item in value for entry in entries(item)] if isinstance(value, list) else [value]


def read_domain(domain: str) -> tuple[str, list[str]]:
    match = re.fullmatch(r"(\w+)(?:\[([\w, ]+)\])?", domain)
    if not match or match[1] not in (*_SYMBOLS, "index", "matrix", "function"):
        raise ValueError(f"unknown domain {domain!r}")
    return match[1], re.findall(r"\w+", match[2] or "")


def declare(name: str, domain: str, known: Mapping[str, Any]) -> Any:
    kind, sizes = read_domain(domain)
    shape = [int(size) if size.isdigit() else {"oo": sympy.oo, **known}[size] for size in sizes]
    if kind == "index":
        return Index.below(shape[0] if shape else sympy.oo)
    if kind == "function":
        return lambda point, order=0: entrywise(lambda x: Curve(sympy.Symbol(name), order, x), point)
    if kind == "matrix":
        return sympy.MatrixSymbol(name, *shape)
    symbol, fixed = _SYMBOLS[kind], all(isinstance(size, int) for size in shape)

    def part(*position: Any) -> Any:
        if len(position) < len(shape):
            return vector_of(lambda index: part(*position, index), shape[len(position)])
        if fixed:
            return symbol("_".join([name, *map(str, position)]))
        return sympy.IndexedBase(symbol(name))[position]

    return part()


def in_positive_symbols(expression: Any) -> Any:
    """Write each number between 0 and 1 as t / (1 + t), from which SymPy can read both bounds."""

    def from_odds(part: Any) -> Any:
        odds = part.xreplace({symbol_of(part): sympy.Symbol(f"odds of {symbol_of(part)}", positive=True)})
        return odds / (1 + odds)

    parts = expression.atoms(Unit, sympy.Indexed)
    return expression.xreplace({part: from_odds(part) for part in parts if isinstance(symbol_of(part), Unit)})


def pieces(points: list[int]) -> list[Any]:
    """Cover the real line: below, at, between and above the points, each through a positive slack."""
    slack = sympy.Dummy(positive=True)
    points = sorted(points)
    between = [low + (high - low) * slack / (1 + slack) for low, high in itertools.pairwise(points)]
    return [points[0] - slack, *map(sympy.Integer, points), *between, points[-1] + slack]
