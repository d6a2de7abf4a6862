"""Guesses the operation of each definition in one file, from its name, signature, docstring and body."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from mlconform.targets.discovery import lexicon, words
from mlconform.targets.discovery.words import Certainty, Meaning
from mlconform.targets.worker.definitions.reading import Cell, Statement, statements_of, with_nested
from mlconform.targets.worker.introspection import parts_returned
from mlconform.targets.worker.names import FIT, PREDICT, STRENGTH, STRONG, is_called

_MOST_STATEMENTS = 12
_BARE_NAME = re.compile(r"(?<![\w.])\w+")
_COMMONEST = ("least_squares", "logistic_regression", "knn")
_DESCENDS = ("logistic_regression", "linear_svm", "least_squares")


@dataclass(frozen=True)
class Guess:
    """A model with no operations is outside the spec. A part, such as a method, is shown if judged."""

    name: str
    cell: int
    line: int
    operations: tuple[str, ...] = ()
    certainty: Certainty = Certainty.POSSIBLE
    is_model: bool = False
    is_part: bool = False

    def meaning(self, meaning: Meaning) -> "Guess":
        return replace(self, operations=meaning.operations, certainty=meaning.certainty)


class Outline:
    def __init__(self, file: Path, cells: list[Cell]) -> None:
        self._stem = file.stem
        self._lines = {cell.number: cell.text.split("\n") for cell in cells}
        self._used: dict[str, set[str]] = {}
        statements = [found for cell in cells for top in statements_of(cell) for found, _ in with_nested(top)]
        # Of two definitions of a name, the later one stands.
        self._definitions = {name: one for one in statements if (name := _defined_by(one))}
        classes = [one.node for one in self._definitions.values() if isinstance(one.node, ast.ClassDef)]
        self._bases = {getattr(base, "id", "") for node in classes for base in node.bases}
        self._context = words.fits_named_in(file.stem) or words.fits_named_in(file.resolve().parent.name)

    def guesses(self) -> Iterator[Guess]:
        for name, (cell, node, _) in self._definitions.items():
            blank = Guess(name, cell.number, node.lineno or 0)
            if name.startswith(("test_", "Test")):
                continue
            if isinstance(node, SyntaxError):
                yield from map(blank.meaning, filter(None, [words.meaning_of(name, name[0].isupper())]))
            elif isinstance(node, ast.ClassDef):
                yield from self._of_class(blank, node)
                yield from self._of_methods(blank, node)
            elif len(metrics := _metrics_returned_by(node)) > 1:
                yield from map(blank.meaning, metrics)
            elif meaning := self._of_function(name, node.value if isinstance(node, ast.Assign) else node):
                yield from self._with_penalty(blank.meaning(meaning), node)
            else:
                yield from map(blank.meaning, metrics)

    def _source(self, name: str) -> str:
        """Return the text of a definition, and of those that it uses."""
        names = [name]
        for each in names:
            names += sorted(self._uses(each) - set(names))
        return "\n".join(map(self._text, names))

    def _uses(self, name: str) -> set[str]:
        if name not in self._used:
            self._used[name] = self._definitions.keys() & _BARE_NAME.findall(self._text(name))
        return self._used[name]

    def _text(self, name: str) -> str:
        cell, node, _ = self._definitions[name]
        if isinstance(node, SyntaxError):
            return ""
        return "\n".join(self._lines[cell.number][node.lineno - 1 : node.end_lineno])

    def _method_names(self, node: ast.ClassDef) -> list[str]:
        names = [part.name for part in node.body if isinstance(part, ast.FunctionDef)]
        for base in filter(None, (self._definitions.get(getattr(base, "id", "")) for base in node.bases)):
            earlier = (base.cell.number, base.node.lineno) < (
                self._definitions[node.name].cell.number,
                node.lineno,
            )
            names += self._method_names(base.node) if isinstance(base.node, ast.ClassDef) and earlier else []
        return names

    def _of_class(self, blank: Guess, node: ast.ClassDef) -> Iterator[Guess]:
        methods = self._method_names(node)
        fits = any(is_called(name, FIT) for name in methods)
        predicts = any(is_called(name, PREDICT) and name not in ("__call__", "forward") for name in methods)
        inherits = any(
            getattr(base, "id", "") not in ("object", "ABC", *self._definitions) for base in node.bases
        )
        meaning = words.meaning_of(node.name, fits or predicts or inherits)
        if meaning and words.is_fit(meaning.operations[0]) and not (fits or predicts or inherits):
            meaning = None
        if not meaning and fits and predicts and not words.means_something_else(node.name):
            scales = not _takes_targets(node) and "std" in self._source(node.name)
            meaning = (
                Meaning(("standardize",), Certainty.POSSIBLE)
                if scales
                else self._by_surroundings(node.name, node) or Meaning(_COMMONEST, Certainty.POSSIBLE)
            )
        unclear = bool(meaning and words.is_fit(meaning.operations[0]) and not (fits or predicts))
        blank = replace(blank, is_model=fits and predicts, is_part=node.name in self._bases or unclear)
        if meaning and (meaning := self._corrected(node.name, meaning)):
            yield from self._with_penalty(blank.meaning(meaning), node)
        elif (blank.is_model and not blank.is_part) or (
            (fits or predicts) and words.is_other_model(node.name)
        ):
            yield blank

    def _of_methods(self, blank: Guess, node: ast.ClassDef) -> Iterator[Guess]:
        """A method that reads nothing of its object is a function in all but place."""
        for method in (part for part in node.body if isinstance(part, ast.FunctionDef)):
            meaning = words.meaning_of(method.name, False)
            if not meaning or not meaning.certainty or words.is_fit(meaning.operations[0]):
                continue
            alone = not any(getattr(part, "id", "") in ("self", "cls") for part in ast.walk(method))
            if alone and (meaning := self._corrected(node.name, meaning)):
                part = replace(blank, name=f"{node.name}.{method.name}", line=method.lineno, is_part=True)
                yield part.meaning(meaning._replace(certainty=min(meaning.certainty, Certainty.LIKELY)))

    def _of_function(self, name: str, function: ast.AST) -> Meaning | None:
        assert isinstance(function, ast.FunctionDef | ast.Lambda)
        parameters = [argument.arg for argument in (*function.args.posonlyargs, *function.args.args)]
        meaning = words.meaning_of(name, len(parameters) > 1)
        if meaning and meaning.operations[0] == "gradient_descent" and not {"A", "c"} <= set(parameters):
            meaning = None
        if not meaning and not words.means_something_else(name):
            text = self._text(name)
            trains = is_called(name, lexicon.TRAINER) or words.shows_training(parameters, text)
            meaning = (
                self._by_surroundings(name, function) if trains else self._by_body(name, function, parameters)
            )
        if not meaning or not (parameters or words.is_fit(meaning.operations[0])):
            return None
        only_predicts = words.is_fit(meaning.operations[0]) and is_called(name, PREDICT)
        return None if only_predicts and "knn" not in meaning.operations else self._corrected(name, meaning)

    def _by_body(
        self, name: str, function: ast.FunctionDef | ast.Lambda, parameters: list[str]
    ) -> Meaning | None:
        """A formula under a name that we do not know may be told by its docstring or its shape."""
        if len(parameters) == 4 and {"k", "K"}.intersection(parameters):
            return Meaning(("knn",), Certainty.POSSIBLE)
        required = len(parameters) - len(function.args.defaults)
        shown = words.formulas_shown_by(self._text(name), required)
        named = words.formula_named_in(_docstring(function))
        certainty = Certainty.LIKELY if named in shown else Certainty.POSSIBLE
        return (
            Meaning((named,) if named else shown, certainty)
            if (named or shown) and _is_short(function)
            else None
        )

    def _by_surroundings(self, name: str, node: ast.AST) -> Meaning | None:
        """A model with a name that says nothing is known by its docstring, its file and its body."""
        shown = words.fits_shown_by(self._source(name))
        named = words.fits_named_in(_docstring(node)) or self._context
        descends = is_called(name, r"\w*(?:scent|gd|newton|irls|regres)\w*")
        if descends or (isinstance(node, ast.FunctionDef) and not shown):
            shown = [operation for operation in (*shown, "least_squares") if operation in _DESCENDS]
        agreed = [one for one in named if one in shown or (one == "ridge" and "least_squares" in shown)]
        operations = words.with_next([*agreed, *shown[:2], *named[:1]])[:3]
        likely = (agreed or (descends and not words.is_other_model(self._stem))) and words.is_meaningless(
            name
        )
        return Meaning(operations, Certainty.LIKELY if likely else Certainty.POSSIBLE) if operations else None

    def _corrected(self, name: str, meaning: Meaning) -> Meaning | None:
        """Let the body overrule the name, where it shows a neighbouring method."""
        first, source = meaning.operations[0], self._source(name).lower()

        def shows(pattern: str) -> bool:
            return bool(re.search(pattern, source))

        if first == "information_gain" and not shows("entrop|log"):
            return None
        if first == "decision_tree" and not shows("gini|entrop|log|classif|bincount|counter"):
            return meaning._replace(operations=("regression_tree", "decision_tree"))
        if first == "gradient_boosting" and shows("hess") and shows("regulari|lambda_|reg_"):
            return Meaning(("newton_boosting", first), Certainty.POSSIBLE)
        by_ratio = first.endswith("tree") and shows("gain_?(?:ratio|rate)|split_?info|intrinsic")
        averages = first == "knn" and shows("mean") and (shows("regress") or "regress" in self._stem.lower())
        is_function = not isinstance(self._definitions[name].node, ast.ClassDef)
        rescales = is_function and first in (*_DESCENDS, "ridge") and shows(lexicon.RESCALES)
        return meaning._replace(certainty=Certainty.POSSIBLE) if by_ratio or averages or rescales else meaning

    def _with_penalty(self, guess: Guess, node: ast.AST) -> Iterator[Guess]:
        """A linear regression with an L2 penalty of its own is two implementations."""
        yield guess
        penalised = guess.operations[0] == "least_squares" and any(
            isinstance(part, ast.arg) and is_called(part.arg, STRENGTH) for part in ast.walk(node)
        )
        if penalised and not re.search(r"(?i)l1|lasso|sign\(", self._source(guess.name)):
            yield replace(
                guess, operations=("ridge",), certainty=min(guess.certainty, Certainty.LIKELY), is_part=True
            )


def _is_short(function: ast.AST) -> bool:
    return sum(isinstance(part, ast.stmt) for part in ast.walk(function)) <= _MOST_STATEMENTS


def _metrics_returned_by(node: ast.AST) -> list[Meaning]:
    """One function may return several metrics of the truth and the predictions."""
    if not isinstance(node, ast.FunctionDef) or not 2 <= len(node.args.args) - len(node.args.defaults) <= 4:
        return []
    if not any(is_called(one.arg, STRONG["y_pred"] + "|tp") for one in node.args.args):
        return []
    named = filter(None, (words.meaning_of(name, False) for name in parts_returned(node).values()))
    metrics = {one.operations[0] for one in named if words.is_metric(one.operations[0])}
    return [Meaning((metric,), Certainty.LIKELY) for metric in sorted(metrics)]


def _takes_targets(node: ast.ClassDef) -> bool:
    fits = [
        part.args
        for part in node.body
        if isinstance(part, ast.FunctionDef) and is_called(part.name, f"{FIT}|__init__")
    ]
    return any(len(fit.args) - len(fit.defaults) > 2 for fit in fits)


def _defined_by(statement: Statement) -> str:
    node = statement.node
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return node.name
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
        return getattr(node.targets[0], "id", "")
    return statement.name


def _docstring(node: ast.AST) -> str:
    return (ast.get_docstring(node) if isinstance(node, ast.ClassDef | ast.FunctionDef) else None) or ""
