"""Prints a formula's syntax tree as LaTeX, in the order in which the author wrote it."""

import ast
import tomllib
from collections.abc import Mapping

from mlconform.document.formulas import Formula, formula_sources, parse
from mlconform.document.spec import Chapter, spec

RELATION, SUM, BIG_OPERATOR, PRODUCT, FRACTION, POWER, ATOM = range(7)
Printed = tuple[str, int]

_RELATIONS = {ast.Eq: "=", ast.NotEq: r"\ne", ast.Lt: "<", ast.LtE: r"\le", ast.Gt: ">", ast.GtE: r"\ge"}
_NAMED = {"log": r"\ln", "log2": r"\log_2", "exp": r"\exp", "tanh": r"\tanh", "det": r"\det"}
_BIG_OPERATORS = {"sum": r"\sum", "prod": r"\prod", "max": r"\max", "min": r"\min"}


def symbols_of(chapter: Chapter) -> dict[str, list[str]]:
    """Return the chapter's own symbol table: name -> [LaTeX, meaning]."""
    return {name: entry for body in chapter.bodies("symbols") for name, entry in tomllib.loads(body).items()}


def _over_all_indices(loop: ast.comprehension) -> bool:
    match loop.iter:
        case ast.Call(ast.Name("range"), [ast.Call(ast.Name("len"))]):
            return True
    return False


def _is_tall(node: ast.expr) -> bool:
    return any(isinstance(part, ast.Div | ast.GeneratorExp) for part in ast.walk(node))


def _is_sum(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) == "sum"


class Printer:
    """A name prints as its entry in the symbol tables. A single letter needs no entry."""

    def __init__(self, symbols: Mapping[str, str]) -> None:
        self._symbols = {"oo": r"\infty", **symbols}

    @classmethod
    def for_chapter(cls, name: str) -> "Printer":
        chapters = [*spec().chapters.values(), spec().chapters[name]]
        return cls({symbol: entry[0] for c in chapters for symbol, entry in symbols_of(c).items()})

    def latex(self, node: ast.expr | str, at_least: int = RELATION) -> str:
        text, binding = self._print(parse(node) if isinstance(node, str) else node)
        return text if binding >= at_least else rf"\left({text}\right)"

    def definition(self, formula: Formula) -> str:
        return self._defining(formula.head, formula.body)

    def naming(self, name: str, value: str) -> str:
        return self._defining(parse(name), parse(value))

    def _defining(self, head: ast.expr, body: ast.expr) -> str:
        """A vector or a matrix is defined by its general entry."""
        indices: list[ast.expr] = []
        while isinstance(body, ast.ListComp) and _over_all_indices(body.generators[0]):
            indices.append(body.generators[0].target)
            body = body.elt
        entry = ast.Subscript(head, ast.Tuple(indices)) if indices else head
        return f"{self.latex(entry)} = {self.latex(body)}"

    def _list(self, nodes: list[ast.expr]) -> str:
        return ", ".join(map(self.latex, nodes))

    def _name(self, name: str) -> str:
        if name in self._symbols or len(name) == 1:
            return self._symbols.get(name, name)
        if name[1:].isdigit():
            return f"{name[0]}_{{{name[1:]}}}"
        if name in formula_sources():
            return r"\operatorname{" + name.replace("_", r"\_") + "}"
        raise NameError(f"the symbol {name!r} is in no symbol table")

    def _print(self, node: ast.expr) -> Printed:
        match node:
            case ast.Constant(value):
                return str(value), ATOM
            case ast.Name(name):
                return self._name(name), ATOM
            case ast.UnaryOp(ast.USub(), operand):
                return f"-{self.latex(operand, BIG_OPERATOR)}", SUM
            case ast.BinOp():
                return self._binary(node)
            case ast.Compare(left, relations, rights):
                links = (f"{_RELATIONS[type(r)]} {self.latex(side)}" for r, side in zip(relations, rights))
                return " ".join([self.latex(left), *links]), RELATION
            case ast.IfExp(test, ast.Constant(1), ast.Constant(0)):
                return rf"\mathbf{{1}}\!\left[{self.latex(test)}\right]", ATOM
            case ast.IfExp():
                return rf"\begin{{cases}}{self._cases(node)}\end{{cases}}", BIG_OPERATOR
            case ast.Subscript():
                return self._subscript(node), ATOM
            case ast.Attribute(value, "T"):
                return rf"{self.latex(value, ATOM)}^\top", POWER
            case ast.List(items) | ast.Tuple(items):
                return rf"\left[{self._list(items)}\right]", ATOM
            case ast.ListComp(item, [loop]):
                return rf"\left[{self.latex(item)}\right]{self._limits(loop)}", POWER
            case ast.Call(ast.Name(name), arguments):
                return self._call(name, arguments)
        raise ValueError(f"cannot print {ast.unparse(node)}")

    def _binary(self, node: ast.BinOp) -> Printed:
        left, right = node.left, node.right
        match node.op:
            case ast.Add() if isinstance(right, ast.UnaryOp):
                return f"{self.latex(left, SUM)} + {self.latex(right, PRODUCT)}", SUM
            case ast.Add():
                return f"{self.latex(left, SUM)} + {self.latex(right, SUM)}", SUM
            case ast.Sub():
                return f"{self.latex(left, SUM)} - {self.latex(right, BIG_OPERATOR)}", SUM
            case ast.Div() if (isinstance(right, ast.Constant) and _is_tall(left)) or _is_sum(left):
                binding = BIG_OPERATOR if self._print(left)[1] == BIG_OPERATOR else PRODUCT
                return rf"\frac{{1}}{{{self.latex(right)}}} {self.latex(left, BIG_OPERATOR)}", binding
            case ast.Div():
                return rf"\frac{{{self.latex(left)}}}{{{self.latex(right)}}}", FRACTION
            case ast.Pow():
                return f"{self.latex(left, ATOM)}^{{{self.latex(right)}}}", POWER
            case ast.Mult() | ast.MatMult():
                negated = isinstance(left, ast.UnaryOp)
                first, second = self.latex(left, SUM if negated else PRODUCT), self.latex(right, BIG_OPERATOR)
                ambiguous = second[0].isdigit() or (first[-1].isdigit() and second.startswith(r"\frac"))
                binding = BIG_OPERATOR if self._print(right)[1] == BIG_OPERATOR else PRODUCT
                return first + (r" \cdot " if ambiguous else r"\,") + second, SUM if negated else binding
        raise ValueError(f"cannot print {ast.unparse(node)}")

    def _cases(self, node: ast.expr) -> str:
        if isinstance(node, ast.IfExp):
            first = rf"{self.latex(node.body)} & \text{{if }} {self.latex(node.test)}"
            return rf"{first} \\ {self._cases(node.orelse)}"
        return rf"{self.latex(node)} & \text{{otherwise}}"

    def _subscript(self, node: ast.expr) -> str:
        indices: list[ast.expr] = []
        while isinstance(node, ast.Subscript):
            indices[:0] = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            node = node.value
        return f"{{{self.latex(node, ATOM)}}}_{{{','.join(map(self.latex, indices))}}}"

    def _limits(self, loop: ast.comprehension) -> str:
        index = self.latex(loop.target)
        if _over_all_indices(loop):
            return f"_{{{index}}}"
        match loop.iter:
            case ast.Call(ast.Name("range"), [*start, ast.BinOp(base, ast.Add(), ast.Constant(int(more)))]):
                last = base if more == 1 else ast.BinOp(base, ast.Add(), ast.Constant(more - 1))
                return f"_{{{index}={self._list(start) or 0}}}^{{{self.latex(last)}}}"
            case ast.Call(ast.Name("range"), [*start, ast.Constant(int(stop))]):
                return f"_{{{index}={self._list(start) or 0}}}^{{{stop - 1}}}"
            case ast.Call(ast.Name("range"), [*start, end]):
                return f"_{{{index}={self._list(start) or 0}}}^{{{self.latex(end, SUM)}-1}}"
        return rf"_{{{index} \in {self.latex(loop.iter)}}}"

    def _call(self, name: str, arguments: list[ast.expr]) -> Printed:
        match name, arguments:
            case _, [ast.GeneratorExp(term, loops) | ast.ListComp(term, loops)] if name in _BIG_OPERATORS:
                signs = "".join(_BIG_OPERATORS[name] + self._limits(loop) for loop in loops)
                return f"{signs} {self.latex(term, BIG_OPERATOR)}", BIG_OPERATOR
            case "exp", [top] if not _is_tall(top):
                return f"e^{{{self.latex(top)}}}", POWER
            case "dot", [left, right] if ast.dump(left) == ast.dump(right):
                return rf"\lVert {self.latex(left)} \rVert^2", POWER
            case "dot", [left, right]:
                return rf"{self.latex(left, POWER)} \cdot {self.latex(right, POWER)}", BIG_OPERATOR
            case "mean", [ast.Name() as vector]:
                return rf"\bar{{{self.latex(vector)}}}", ATOM
            case "sqrt", [ast.Call(ast.Name("dot"), [left, right])] if ast.dump(left) == ast.dump(right):
                return rf"\lVert {self.latex(left)} \rVert", ATOM
            case "det", [ast.Call(ast.Name("matrix")) as value]:
                return rf"\det{self.latex(value)}", POWER
            case "sqrt", [value]:
                return rf"\sqrt{{{self.latex(value)}}}", ATOM
            case "abs", [value]:
                return rf"\left|{self.latex(value)}\right|", ATOM
            case "len", [value]:
                return rf"\#{self.latex(value, ATOM)}", ATOM
            case "inv", [value]:
                return f"{self.latex(value, ATOM)}^{{-1}}", POWER
            case "factorial", [value]:
                return f"{self.latex(value, ATOM)}!", POWER
            case "binomial", [top, bottom]:
                return rf"\binom{{{self.latex(top)}}}{{{self.latex(bottom)}}}", ATOM
            case "matrix", [ast.List(rows)]:
                cells = (row.elts if isinstance(row, ast.List) else [row] for row in rows)
                lines = r" \\ ".join(" & ".join(map(self.latex, row)) for row in cells)
                return rf"\begin{{pmatrix}}{lines}\end{{pmatrix}}", ATOM
            case "matrix", [value]:
                return self._print(value)
            case "diff", [value, variable, *order]:
                power = f"^{{{self._list(order)}}}" if order else ""
                below = rf"\partial {self.latex(variable)}{power}"
                if isinstance(value, ast.Name | ast.Subscript):
                    return rf"\frac{{\partial{power} {self.latex(value)}}}{{{below}}}", FRACTION
                sign = rf"\frac{{\partial{power}}}{{{below}}}"
                return f"{sign} {self.latex(value, BIG_OPERATOR)}", BIG_OPERATOR
            case "derivative", [function, point, *order]:
                primes = "'" * (int(ast.unparse(order[0])) if order else 1)
                return rf"{self.latex(function)}{primes}\mathopen{{}}\left({self.latex(point)}\right)", ATOM
            case "limit", [value, variable, point]:
                sign = rf"\lim_{{{self.latex(variable)} \to {self.latex(point)}}}"
                return f"{sign} {self.latex(value, BIG_OPERATOR)}", BIG_OPERATOR
            case "at", [value, variable, point]:
                place = f"{self.latex(variable)} = {self.latex(point)}"
                return rf"\left.{self.latex(value)}\right|_{{{place}}}", POWER
        head = _NAMED.get(name) or _BIG_OPERATORS.get(name) or self._name(name)
        return rf"{head}\mathopen{{}}\left({self._list(arguments)}\right)", ATOM
