"""Reads the laws from their test files, without running them, and shows each with its source."""

import ast
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mlconform.site.markup import boxed, code

FOLDER = Path(__file__).parents[3] / "tests" / "laws"
_CAPITALISED = {word.lower(): word for word in ("AUC", "ROC", "RBF", "ID3", "F1", "Gini", "Newton")}


@dataclass(frozen=True)
class Law:
    chapter: str
    name: str
    theorem: str | None
    rejects: str
    source: str

    @property
    def sentence(self) -> str:
        words = " ".join(_CAPITALISED.get(word, word) for word in self.name.split("_")[1:])
        return words[0].upper() + words[1:]

    def box(self, *remarks: str) -> str:
        operation, _, mistake = self.rejects.partition(".")
        evidence = f"It fails on the wrong `{operation}` called `{mistake}`."
        return boxed(
            "law", f"Law: {self.sentence}", code(self.source), " ".join([evidence, *remarks]), folded=True
        )


def law_boxes(theorem: str) -> list[str]:
    how = "[How laws are run](../guide/laws.md)."
    return [law.box(how) for law in all_laws() if law.theorem == theorem]


@cache
def all_laws() -> list[Law]:
    return [law for file in sorted(FOLDER.glob("test_*.py")) for law in _laws_in(file)]


def _laws_in(file: Path) -> list[Law]:
    text = file.read_text("utf-8")
    lines, module, laws = text.splitlines(), ast.parse(text), []
    for test in (node for node in module.body if isinstance(node, ast.FunctionDef)):
        calls = {ast.unparse(each.func): each for each in test.decorator_list if isinstance(each, ast.Call)}
        if mark := calls.get("law"):
            given = calls["given"]
            setup = [
                line
                for node in _definitions(module, given)
                for line in lines[node.lineno - 1 : node.end_lineno]
            ]
            source = "\n".join([*setup, "", *lines[given.lineno - 1 : test.end_lineno]]).strip()
            theorem = ast.literal_eval(mark.args[0]) if mark.args else None
            rejects = next(ast.literal_eval(each.value) for each in mark.keywords if each.arg == "rejects")
            laws.append(Law(file.stem.removeprefix("test_"), test.name, theorem, rejects, source))
    return laws


def _definitions(module: ast.Module, user: ast.AST) -> list[ast.Assign]:
    """Return the module's assignments that `user` needs, such as a shared size, in their order."""
    needed, found = _names(user), []
    for node in reversed(module.body):
        if isinstance(node, ast.Assign) and needed & _names(node.targets[0]):
            needed |= _names(node.value)
            found.append(node)
    return found[::-1]


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
