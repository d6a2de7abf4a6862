"""Finds the definitions that may implement an operation, in any number of files."""

import gc
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mlconform.targets.discovery import lexicon, words
from mlconform.targets.discovery.files import source_files
from mlconform.targets.discovery.guesses import Guess, Guesser
from mlconform.targets.worker.definitions.reading import DEFINITION, Cell, read_cells
from mlconform.targets.worker.errors import Unusable
from mlconform.targets.worker.names import WEIGHTS, is_called
from mlconform.text import printable

_MOST_MEGABYTES = 200
_DOCSTRING = re.compile(r'"""[^"]*(?:"(?!"")[^"]*)*"""')
_GROWS = re.compile(r"split|gini|entrop|gain")
_LAMBDA = re.compile(r"^(\w+) *= *lambda\b", re.MULTILINE)
_FUNCTION = re.compile(r"^def (\w+)\(([^)]*)\).*\n((?:(?:[ \t].*)?\n){1,40})", re.MULTILINE)


@dataclass(frozen=True)
class Candidate:
    """`file` is where it is, and `path` the name to show."""

    file: str
    path: str
    guess: Guess

    def place(self) -> dict[str, Any]:
        guess = self.guess
        return {"path": printable(self.path), "cell": guess.cell, "line": guess.line, "name": guess.name}

    def among(self, wanted: Collection[str]) -> "Candidate | None":
        operations = tuple(operation for operation in self.guess.operations if operation in wanted)
        # Under an operation that is only the second guess, it takes more to accuse the code.
        first = operations[:1] == self.guess.operations[:1]
        certainty = self.guess.certainty if first else min(self.guess.certainty, words.Certainty.POSSIBLE)
        return (
            replace(self, guess=replace(self.guess, operations=operations, certainty=certainty))
            if operations
            else None
        )


@dataclass
class Found:
    files: int
    candidates: list[Candidate] = field(default_factory=list)
    outside: list[Candidate] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Syntax trees have no cycles, and the collector would go over each of them again and again."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


@_collector_paused()
def find_candidates(paths: Sequence[Path]) -> Found:
    files = source_files(paths)
    found = Found(len(files))
    for file, shown in files.items():
        try:
            if file.stat().st_size > _MOST_MEGABYTES * 2**20:
                raise Unusable(f"it is larger than the limit of {_MOST_MEGABYTES} MB")
            cells = read_cells(file)
            # Parsing is the slow part, and most files have nothing of interest.
            guesses = list(Guesser(file, cells).guesses()) if any(map(_is_of_interest, cells)) else []
        except (Unusable, OSError, RecursionError) as error:
            found.unreadable[printable(shown)] = printable(str(error), 200)
            continue
        for guess in guesses:
            (found.candidates if guess.operations else found.outside).append(
                Candidate(str(file), shown, guess)
            )
    return found


def _is_of_interest(cell: Cell) -> bool:
    for name in (*DEFINITION.findall(cell.text), *_LAMBDA.findall(cell.text)):
        if not name.startswith(("test_", "__")) and (
            words.meaning_of(name, False) or is_called(name, f"{lexicon.TRAINER}|predict")
        ):
            return True
    functions = _FUNCTION.findall(_DOCSTRING.sub("", cell.text) + "\n")
    return any(_looks_like_one(*function) for function in functions if not function[0].startswith("test_"))


def _looks_like_one(name: str, parameters: str, body: str) -> bool:
    if words.certainty_by_body(name) is None:
        return False
    needed = sum("=" not in parameter for parameter in parameters.split(","))
    return bool(
        "pred" in parameters
        or (needed <= 3 and any(is_called(one.strip(), WEIGHTS) for one in parameters.split(",")))
        or ("train" in parameters and "test" in parameters)
        or (f"{name}(" in body and _GROWS.search(body))
        or ("sort" in body and re.search(r"[kK]\b|neighbo", parameters))
        or words.formulas_shown_by(body, needed)
        or words.shows_training(re.findall(r"\w+", parameters), body)
    )
