"""Guesses the operation of each definition in one file, from its name, signature, docstring and body."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from mlconform.document.spec import spec
from mlconform.targets.discovery import lexicon, words
from mlconform.targets.discovery.outline import Outline
from mlconform.targets.discovery.second_looks import corrected, further_meanings
from mlconform.targets.discovery.words import Certainty, Meaning
from mlconform.targets.worker.definitions.reading import Cell
from mlconform.targets.worker.introspection import parts_returned
from mlconform.targets.worker.names import (
    COUNTS,
    FIT,
    INTERCEPT,
    NEIGHBOURS,
    PREDICT,
    STRONG,
    WEAK,
    WEIGHTS,
    is_called,
)

_MOST_STATEMENTS, _MOST_OPERATIONS = 20, 3
_COMMONEST = ("least_squares", "logistic_regression", "knn")
_DESCENDS = (
    "logistic_regression",
    "linear_svm",
    "least_squares",
    "softmax_regression",
    "lasso",
    "perceptron",
)
# A class with `fit` and `transform` may be one of these, though they are no fits.
_FITTED_FORMULAS = (
    "standardize",
    "min_max_scale",
    "polynomial_features",
    "majority_vote",
    "average_predictions",
)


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


class Guesser:
    def __init__(self, file: Path, cells: list[Cell]) -> None:
        self._stem, self._outline = file.stem, Outline(cells)
        self._context = words.fits_named_in(file.stem) or words.fits_named_in(file.resolve().parent.name)

    def guesses(self) -> Iterator[Guess]:
        for name, (cell, node, _) in self._outline.definitions.items():
            blank = Guess(name, cell.number, node.lineno or 0)
            if name.startswith(("test_", "Test")) and "split" not in name:
                continue
            if isinstance(node, SyntaxError):
                yield from map(blank.meaning, filter(None, [words.meaning_of(name, name[0].isupper())]))
            elif isinstance(node, ast.ClassDef):
                yield from self._of_class(blank, node)
                yield from self._of_methods(blank, node)
            else:
                yield from self._of_function(blank, node.value if isinstance(node, ast.Assign) else node)

    def _looked_at_again(self, blank: Guess, meaning: Meaning | None, node: ast.AST) -> list[Guess]:
        source = self._outline.source(blank.name) if meaning else ""
        meaning = meaning and corrected(meaning, blank.name, source, isinstance(node, ast.ClassDef))
        if not meaning:
            return []
        if words.is_fit(meaning.operations[0]) and meaning.certainty < Certainty.LIKELY:
            # Many a wrong model would pass as one of these.
            others = [
                one for one in words.fits_shown_by(source) if one not in ("perceptron", "least_squares")
            ]
            shown = words.in_spec([*meaning.operations[:2], *others, *meaning.operations])
            meaning = meaning._replace(operations=tuple(shown[:_MOST_OPERATIONS]))
        further = list(further_meanings(meaning, node, source))
        own = [one for one in meaning.operations if (one,) not in (other.operations for other in further)]
        parts = [replace(blank.meaning(other), is_part=True) for other in further]
        return [blank.meaning(meaning._replace(operations=tuple(own))), *parts]

    def _of_class(self, blank: Guess, node: ast.ClassDef) -> Iterator[Guess]:
        methods = self._outline.method_names(node)
        fits = any(is_called(name, FIT) for name in methods)
        predicts = any(is_called(name, PREDICT) and name not in ("__call__", "forward") for name in methods)
        known = ("object", "ABC", *self._outline.definitions)
        inherits = any(getattr(base, "id", "") not in known for base in node.bases)
        meaning = words.meaning_of(node.name, fits or predicts or inherits or len(methods) > 2)
        first = meaning.operations[0] if meaning else ""
        learns = fits and (predicts or _takes_targets(node))
        if meaning and learns and not (words.is_fit(first) or first in _FITTED_FORMULAS):
            meaning = None
        if not meaning and (certainty := words.certainty_by_body(node.name)) is not None:
            meaning = self._class_by_body(node, fits, predicts)
            meaning = meaning and _no_surer(meaning, certainty)
        unclear = bool(meaning and words.is_fit(meaning.operations[0]) and not (fits or predicts))
        blank = replace(
            blank, is_model=fits and predicts, is_part=node.name in self._outline.bases or unclear
        )
        if found := self._looked_at_again(blank, meaning, node):
            yield from found
        elif (blank.is_model and not blank.is_part) or (
            (fits or predicts) and words.is_other_model(node.name)
        ):
            yield blank

    def _class_by_body(self, node: ast.ClassDef, fits: bool, predicts: bool) -> Meaning | None:
        source = self._outline.source(node.name)
        if fits and predicts and not _takes_targets(node):
            scalers = [
                one for one, sign in (("standardize", "std"), ("min_max_scale", "min")) if sign in source
            ]
            if scalers := words.in_spec(scalers):
                return Meaning(tuple(scalers), Certainty.POSSIBLE)
        if fits and predicts:
            return self._by_surroundings(node.name, node) or Meaning(_COMMONEST, Certainty.POSSIBLE)
        if (fits or predicts) and _takes_targets(node):
            return self._by_surroundings(node.name, node)
        compares = any(isinstance(part, ast.FunctionDef) and len(part.args.args) == 3 for part in node.body)
        is_formula = compares and _is_short(node) and not (fits or predicts)
        shown = words.formulas_shown_by(source, 2) if is_formula else ()
        return Meaning(shown[:_MOST_OPERATIONS], Certainty.POSSIBLE) if shown else None

    def _of_methods(self, blank: Guess, node: ast.ClassDef) -> Iterator[Guess]:
        """A method that reads no state is a function in all but place. So is one of an object that scores."""
        methods = {part.name: part for part in node.body if isinstance(part, ast.FunctionDef)}
        scores = "__init__" in methods and _takes_predictions(methods["__init__"])
        if scores:
            yield from (replace(blank.meaning(one), is_part=True) for one in _metrics_in(methods["__init__"]))
        for method in methods.values():
            meaning = None if method.name.startswith("__") else words.meaning_of(method.name, False)
            if not meaning or meaning.certainty < Certainty.LIKELY or words.is_fit(meaning.operations[0]):
                continue
            parts = (part for part in ast.walk(method) if isinstance(part, ast.Attribute))
            state = {part.attr for part in parts if getattr(part.value, "id", "") in ("self", "cls")} - {
                *methods
            }
            source = self._outline.source(node.name) if scores or not state else ""
            if source and (meaning := corrected(meaning, method.name, source, True)):
                part = replace(blank, name=f"{node.name}.{method.name}", line=method.lineno, is_part=True)
                yield part.meaning(meaning._replace(certainty=min(meaning.certainty, Certainty.LIKELY)))

    def _of_function(self, blank: Guess, function: ast.AST) -> list[Guess]:
        assert isinstance(function, ast.FunctionDef | ast.Lambda)
        name = blank.name
        parameters = [argument.arg for argument in (*function.args.posonlyargs, *function.args.args)]
        meaning = words.meaning_of(name, len(parameters) != 1)
        metrics = _metrics_in(function) if _takes_predictions(function) else []
        returned = {
            one
            for part in (parts_returned(function).values() if metrics else ())
            for one in _metric_named(part)
        }
        # A variable that is neither returned nor shown is only a step on the way to something else.
        prints = not meaning and "print" in self._outline.text(name)
        metrics = [one for one in metrics if prints or one.operations[0] in (*returned, "confusion_matrix")]
        if metrics and (len(returned) > 1 or not meaning):
            return [replace(blank.meaning(one), is_part=one.operations[0] not in returned) for one in metrics]
        required = parameters[: len(parameters) - len(function.args.defaults)]
        if _applies_weights(required) and _is_half_a_model(name, function, meaning, len(required)):
            meaning = Meaning(("linear_predict", "linear_score"), Certainty.REMOTE)
        if meaning and not words.is_fit(meaning.operations[0]) and _is_a_trainer(name, parameters):
            return self._looked_at_again(blank, self._by_surroundings(name, function), function)
        if meaning and meaning.operations[0] == "gradient_descent" and not {"A", "c"} <= set(parameters):
            meaning = None
        if not meaning and (certainty := words.certainty_by_body(name)) is not None:
            trains = is_called(name, lexicon.TRAINER) or self._trains(name, parameters)
            meaning = (
                self._by_surroundings(name, function) if trains else self._by_body(name, function, parameters)
            )
            meaning = meaning and _no_surer(meaning, certainty)
        if not meaning or not (parameters or words.is_fit(meaning.operations[0])):
            return []
        only_predicts = words.is_fit(meaning.operations[0]) and is_called(name, PREDICT)
        is_lazy = any(one.startswith("knn") for one in meaning.operations) or _takes_both_sets(parameters)
        return [] if only_predicts and not is_lazy else self._looked_at_again(blank, meaning, function)

    def _trains(self, name: str, parameters: list[str]) -> bool:
        text = self._outline.text(name)
        grows = text.count(f"{name}(") > 1 and "decision_tree" in words.fits_shown_by(
            self._outline.source(name)
        )
        votes = 3 <= len(parameters) <= 7 and any(is_called(one, NEIGHBOURS) for one in parameters)
        predicts = _takes_both_sets(parameters) and "fit(" not in text
        predicts = predicts and bool(words.fits_shown_by(self._outline.source(name)) or self._context)
        return bool(grows or votes or predicts or words.shows_training(parameters, text))

    def _by_body(
        self, name: str, function: ast.FunctionDef | ast.Lambda, parameters: list[str]
    ) -> Meaning | None:
        """A formula under a name that we do not know may be told by its docstring or its shape."""
        required = len(parameters) - len(function.args.defaults)
        shown = words.formulas_shown_by(self._outline.text(name), required)
        named = words.formula_named_in(_docstring(function))
        operations = tuple(words.in_spec([named or "", *shown])[:_MOST_OPERATIONS])
        certainty = Certainty.LIKELY if named in shown else Certainty.POSSIBLE
        return Meaning(operations, certainty) if operations and _is_short(function) else None

    def _by_surroundings(self, name: str, node: ast.AST) -> Meaning | None:
        """A model with a name that says nothing is known by its docstring, its file and its body."""
        shown = words.fits_shown_by(self._outline.source(name))
        named = words.fits_named_in(_docstring(node)) or self._context
        descends = is_called(name, r"\w*(?:scent|gd|newton|irls|regres)\w*")
        if descends or (isinstance(node, ast.FunctionDef) and not shown):
            shown = [operation for operation in (*shown, "least_squares") if operation in _DESCENDS]
        agreed = [one for one in named if one in shown or (one == "ridge" and "least_squares" in shown)]
        operations = words.with_next([*agreed, *shown[:2], *named[:1]])[:_MOST_OPERATIONS]
        is_backed = agreed or (descends and not words.is_other_model(self._stem))
        likely = is_backed and words.is_meaningless(name)
        return Meaning(operations, Certainty.LIKELY if likely else Certainty.POSSIBLE) if operations else None


def _no_surer(meaning: Meaning, by_name: Certainty) -> Meaning:
    return meaning._replace(certainty=by_name) if by_name == Certainty.REMOTE else meaning


def _takes_both_sets(parameters: list[str]) -> bool:
    """It is given the rows to learn from and those to predict."""
    return all(any(is_called(one, STRONG[role]) for one in parameters) for role in ("X", "y", "queries"))


def _is_a_trainer(name: str, parameters: list[str]) -> bool:
    """As in `train_softmax(X, y, rate)`, where the formula names the model."""
    takes_data = all(any(is_called(one, WEAK[role]) for one in parameters) for role in ("X", "y"))
    return takes_data and is_called(name, r"(?:fit|train)_(?!test|val|and)\w+|\w+_(?:fit|train)")


def _is_short(function: ast.AST, most: int = _MOST_STATEMENTS) -> bool:
    statements = [function]
    for statement in statements:
        blocks = (getattr(statement, block, None) for block in ("body", "orelse"))
        statements += [inner for block in blocks if isinstance(block, list) for inner in block]
    return len(statements) <= most


def _applies_weights(parameters: list[str]) -> bool:
    kinds = [
        [name for name in parameters if is_called(name, kind)]
        for kind in (WEIGHTS, WEAK["queries"], INTERCEPT)
    ]
    return len(kinds[0]) == len(kinds[1]) == 1 and sum(map(len, kinds)) == len(parameters)


def _is_half_a_model(name: str, function: ast.AST, meaning: Meaning | None, required: int) -> bool:
    """Code that applies weights only predicts, whatever model or smaller formula its name speaks of."""
    if meaning:
        first = meaning.operations[0]
        return words.is_fit(first) or len(spec().signatures[first].arguments) < required
    is_brief = _is_short(function, most=4) and words.certainty_by_body(name) is not None
    return is_brief or is_called(name, PREDICT)


def _takes_predictions(function: ast.FunctionDef | ast.Lambda) -> bool:
    names = [one.arg for one in function.args.args if one.arg != "self"]
    needed = len(names) - len(function.args.defaults)
    return 2 <= needed <= 4 and any(is_called(name, STRONG["y_pred"] + "|tp") for name in names)


def _metric_named(name: str) -> list[str]:
    meaning = words.meaning_of(name, False)
    return (
        [one for one in meaning.operations[:1] if words.is_metric(one)]
        if meaning and meaning.certainty > 0
        else []
    )


def _metrics_in(function: ast.AST) -> list[Meaning]:
    """One function may compute several metrics of the truth and the predictions."""
    stored = (part for part in ast.walk(function) if isinstance(getattr(part, "ctx", None), ast.Store))
    names = [
        *parts_returned(function).values(),
        *(getattr(one, "id", getattr(one, "attr", "")) for one in stored),
    ]
    metrics = {metric for name in names if name for metric in _metric_named(name)}
    if not metrics and all(
        any(is_called(name, count) for name in names if name) for count in COUNTS.values()
    ):
        metrics = {"confusion_matrix"}
    source = ast.unparse(function) if metrics else ""
    found = (corrected(Meaning((metric,), Certainty.LIKELY), "", source, False) for metric in sorted(metrics))
    return list(filter(None, found))


def _takes_targets(node: ast.ClassDef) -> bool:
    fits = [
        part.args
        for part in node.body
        if isinstance(part, ast.FunctionDef) and is_called(part.name, f"{FIT}|__init__")
    ]
    return any(len(fit.args) - len(fit.defaults) > 2 for fit in fits)


def _docstring(node: ast.AST) -> str:
    return (ast.get_docstring(node) if isinstance(node, ast.ClassDef | ast.FunctionDef) else None) or ""
