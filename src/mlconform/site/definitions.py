"""The reference's source, as top-level definitions and the definitions that each one uses."""

import ast
import importlib
import inspect
from dataclasses import dataclass
from functools import cache

PACKAGE = "mlconform_reference"


@dataclass(frozen=True)
class Definition:
    """A function, class, constant or type."""

    module: str
    name: str
    source: str
    names_used: tuple[str, ...]

    @property
    def uses(self) -> list["Definition"]:
        """The other definitions of the reference that it names, in the order of its text."""
        known = namespace(self.module)
        return [known[name] for name in self.names_used if name in known and name != self.name]


@cache
def namespace(module: str) -> dict[str, Definition]:
    """Return what a module defines or imports from the reference, by the name that it has there."""
    source = inspect.getsource(importlib.import_module(module))
    found: dict[str, Definition] = {}
    for node in ast.parse(source).body:
        match node:
            case ast.ImportFrom(str(origin), aliases) if origin.startswith(PACKAGE):
                found |= {alias.asname or alias.name: namespace(origin)[alias.name] for alias in aliases}
            case (
                ast.FunctionDef(name)
                | ast.ClassDef(name)
                | ast.Assign([ast.Name(name)])
                | ast.AnnAssign(ast.Name(name))
            ):
                found[name] = Definition(module, name, _text(node, source), _names_used(node))
    return found


def _text(node: ast.stmt, source: str) -> str:
    """Return a statement with the decorators and comments above it."""
    lines = source.splitlines()
    start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
    while lines[start - 1].startswith("#"):
        start -= 1
    return "\n".join(lines[start : node.end_lineno])


def _names_used(node: ast.stmt) -> tuple[str, ...]:
    """Return the names that a statement reads, less those that it binds itself."""
    parts = list(ast.walk(node))
    names = sorted((n for n in parts if isinstance(n, ast.Name)), key=lambda n: (n.lineno, n.col_offset))
    bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    bound |= {part.arg for part in parts if isinstance(part, ast.arg)}
    return tuple(dict.fromkeys(name.id for name in names if name.id not in bound))
