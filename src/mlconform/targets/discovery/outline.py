"""The definitions of one file, and the text of each with that of its helpers."""

import ast
import re

from mlconform.targets.worker.definitions.reading import Cell, Statement, statements_of, with_nested

# A textbook model is far shorter. The rest of a library's is checks and documentation.
_MOST_CHARACTERS = 12_000
_BARE_NAME = re.compile(r"(?<![\w.])\w+")


class Outline:
    def __init__(self, cells: list[Cell]) -> None:
        self._lines = {cell.number: cell.text.split("\n") for cell in cells}
        self._used: dict[str, set[str]] = {}
        statements = [found for cell in cells for top in statements_of(cell) for found, _ in with_nested(top)]
        # Of two definitions of a name, the later one stands.
        self.definitions = {name: one for one in statements if (name := _defined_by(one))}
        classes = [one.node for one in self.definitions.values() if isinstance(one.node, ast.ClassDef)]
        self.bases = {getattr(base, "id", "") for node in classes for base in node.bases}

    def source(self, name: str) -> str:
        """Return the text of a definition, and of those that it uses."""
        names = [name]
        for each in names:
            names += sorted(self._uses(each) - set(names))
        return "\n".join(map(self.text, names))[:_MOST_CHARACTERS]

    def _uses(self, name: str) -> set[str]:
        if name not in self._used:
            self._used[name] = self.definitions.keys() & _BARE_NAME.findall(self.text(name))
        return self._used[name]

    def text(self, name: str) -> str:
        cell, node, _ = self.definitions[name]
        if isinstance(node, SyntaxError):
            return ""
        return "\n".join(self._lines[cell.number][node.lineno - 1 : node.end_lineno])

    def method_names(self, node: ast.ClassDef) -> list[str]:
        names = [part.name for part in node.body if isinstance(part, ast.FunctionDef)]
        for base in filter(None, (self.definitions.get(getattr(base, "id", "")) for base in node.bases)):
            earlier = (base.cell.number, base.node.lineno) < (
                self.definitions[node.name].cell.number,
                node.lineno,
            )
            names += self.method_names(base.node) if isinstance(base.node, ast.ClassDef) and earlier else []
        return names


def _defined_by(statement: Statement) -> str:
    node = statement.node
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return node.name
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
        return getattr(node.targets[0], "id", "")
    return statement.name
