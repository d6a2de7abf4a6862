"""Reads the spec's formulas.

A formula is one line of Python, `name(arguments) = expression`. The same syntax tree is printed as
LaTeX, evaluated exactly for expected values, and handed to SymPy for proofs.
"""

import ast
from dataclasses import dataclass
from functools import cache

from mlconform.document.spec import spec


@dataclass(frozen=True)
class Formula:
    head: ast.Call
    body: ast.expr

    @classmethod
    def parse(cls, line: str) -> "Formula":
        head, body = (parse(side) for side in line.split(" = ", 1))
        if not isinstance(head, ast.Call):
            raise ValueError(f"a formula starts with name(arguments): {line}")
        return cls(head, body)


def parse(expression: str) -> ast.expr:
    return ast.parse(" ".join(expression.split()), mode="eval").body


def formula_lines(body: str) -> list[str]:
    """Split a block into formulas. An indented line continues the one above."""
    return body.replace("\n ", " ").splitlines()


@cache
def formula_sources() -> dict[str, str]:
    sources: dict[str, str] = {}
    for chapter in spec().chapters.values():
        for line in (line for body in chapter.bodies("formula") for line in formula_lines(body)):
            name = line.partition("(")[0]
            if name in sources:
                raise ValueError(f"the formula {name} is defined twice")
            sources[name] = line
    return sources
