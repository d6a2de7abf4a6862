"""The source of the reference and the pitfalls, as top-level definitions and those that each one uses."""

import ast
import importlib
import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

PACKAGE = "mlconform_reference"
INPUT_CHECKS = f"{PACKAGE}._inputs"
_OWN_PACKAGES = (f"{PACKAGE}.", "mlconform.chapters.")


@dataclass(frozen=True)
class Definition:
    """A function, class, constant or type."""

    module: str
    name: str
    source: str

    @classmethod
    def of(cls, function: Callable[..., Any]) -> "Definition":
        """Return a function without its decorators and its docstring."""
        source = textwrap.dedent(inspect.getsource(function))
        node = ast.parse(source).body[0]
        assert isinstance(node, ast.FunctionDef)
        lines, docstring = source.splitlines(), node.body[0]
        kept = lines[node.lineno - 1 : docstring.lineno - 1] + lines[docstring.end_lineno :]
        return cls(function.__module__, node.name, "\n".join(kept))

    @property
    def is_code(self) -> bool:
        """Whether it is a function or a class."""
        return isinstance(ast.parse(self.source).body[0], ast.FunctionDef | ast.ClassDef)

    @property
    def names_used(self) -> list[str]:
        """The names that it reads, less those that it binds itself."""
        parts = list(ast.walk(ast.parse(self.source)))
        names = sorted((n for n in parts if isinstance(n, ast.Name)), key=lambda n: (n.lineno, n.col_offset))
        bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        bound |= {part.arg for part in parts if isinstance(part, ast.arg)}
        return list(dict.fromkeys(name.id for name in names if name.id not in {*bound, self.name}))

    @property
    def uses(self) -> list["Definition"]:
        """The other definitions that it names, in the order of its text."""
        known = namespace(self.module)
        return [known[name] for name in self.names_used if name in known]


@cache
def _parsed(module: str) -> tuple[str, list[ast.stmt]]:
    source = inspect.getsource(importlib.import_module(module))
    return source, ast.parse(source).body


@cache
def namespace(module: str) -> dict[str, Definition]:
    """Return what a module defines or imports from its own kind, by the name that it has there."""
    source, statements = _parsed(module)
    found: dict[str, Definition] = {}
    for node in statements:
        match node:
            case ast.ImportFrom(str(origin), aliases) if origin.startswith(_OWN_PACKAGES):
                there = namespace(origin)
                found |= {one.asname or one.name: there[one.name] for one in aliases if one.name in there}
            case (
                ast.FunctionDef(name)
                | ast.ClassDef(name)
                | ast.Assign([ast.Name(name)])
                | ast.AnnAssign(ast.Name(name))
            ):
                found[name] = Definition(module, name, _text(node, source))
    return found


@cache
def imports(module: str) -> dict[str, tuple[str, str]]:
    """Return the two halves of the statement that imports each name: ("from a import", "b as c")."""
    return {
        alias.asname or alias.name: (
            f"from {node.module} import" if isinstance(node, ast.ImportFrom) else "import",
            ast.unparse(alias),
        )
        for node in _parsed(module)[1]
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }


def _text(node: ast.stmt, source: str) -> str:
    """Return a statement with the decorators and comments above it."""
    lines = source.splitlines()
    start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
    while lines[start - 1].startswith("#"):
        start -= 1
    return "\n".join(lines[start : node.end_lineno])
