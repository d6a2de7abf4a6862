"""Reads a name, or a stretch of text, for the operations that it may mean."""

import enum
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from mlconform.document.spec import spec
from mlconform.targets.discovery import lexicon
from mlconform.targets.worker import names
from mlconform.targets.worker.names import WEAK, is_called, snake_case


class Certainty(enum.IntEnum):
    """How much behaviour it takes to accuse the code: much, some or none. What is remote is never accused."""

    REMOTE = -1
    POSSIBLE = 0
    LIKELY = 1
    SURE = 2


class Meaning(NamedTuple):
    operations: tuple[str, ...]
    certainty: Certainty


_AMBIGUOUS, _VAGUE, _FILLER, _SOMETHING_ELSE, _NOT_ONE, _OTHER_MODELS = map(
    re.compile,
    (
        lexicon.AMBIGUOUS,
        lexicon.VAGUE,
        lexicon.FILLER,
        lexicon.SOMETHING_ELSE,
        lexicon.NOT_ONE,
        lexicon.OTHER_MODELS,
    ),
)
_START = "(?<![a-z])"
_MAY_TRAIN = re.compile(r"for |while |inv\(|lstsq|solve|\.I|mean|bar|avg|minimize|fmin")


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    found = []
    for name, signature in spec().signatures.items():
        spellings = [*filter(None, [lexicon.SPELLINGS.get(name)]), name, *signature.block.aliases]
        for spelling in spellings:
            loose = re.sub(r"_(?!\?)", "_?", spelling).replace(r"\w", "[a-z]")
            found.append((name, re.compile(rf"{_START}(?:{loose})(?![a-z])")))
    return found


@cache
def _any_operation() -> re.Pattern[str]:
    return re.compile(f"{_START}(?:{'|'.join(one.pattern.removeprefix(_START) for _, one in _patterns())})")


@cache
def words_of(name: str) -> str:
    return re.sub(r"[\W_]+", "_", snake_case(name)).strip("_")


@cache
def is_fit(operation: str) -> bool:
    signature = spec().signatures[operation]
    return names.is_fit(signature.inputs, signature.arguments)


def is_metric(operation: str) -> bool:
    return "y_pred" in spec().signatures[operation].arguments


@cache
def meaning_of(name: str, is_model: bool) -> Meaning | None:
    """`is_model` says which kind of operation to prefer, for a word such as `logistic`."""
    words = words_of(name)
    if not _any_operation().search(words):
        return None
    matches = [(operation, match) for operation, pattern in _patterns() for match in pattern.finditer(words)]
    matches = [
        (op, match) for op, match in matches if op != "gradient_descent" or match[0] == words
    ] or matches
    longest = max(len(match[0]) for _, match in matches)
    # A model's name says more than that of a formula or a solver beside it.
    best = [(op, match) for op, match in matches if len(match[0]) == longest or (is_model and is_fit(op))]
    best.sort(key=lambda one: (is_fit(one[0]) != is_model, "ridge" not in one[0], -len(one[1][0])))
    operation, match = best[0]
    rest = [word for word in (words[: match.start()] + "_" + words[match.end() :]).split("_") if word]
    said = {word for op, other in best if is_fit(op) == is_fit(operation) for word in other[0].split("_")}
    rest = [word for word in rest if word not in said or operation not in ("ridge", "id3_tree")]
    rest = [word for word in rest if word != "weighted" or not operation.startswith("knn")]
    is_a_part = "node" in rest and is_fit(operation)
    if (
        is_a_part
        or any(map(_NOT_ONE.fullmatch, rest))
        or is_other_model(name)
        or (rest == ["d"] and not is_model)
    ):
        return None
    certainty = Certainty.LIKELY if _AMBIGUOUS.fullmatch(match[0]) else Certainty.SURE
    if _VAGUE.fullmatch(match[0]) or not all(map(_FILLER.fullmatch, rest)):
        certainty = Certainty.POSSIBLE
    if any(map(_SOMETHING_ELSE.fullmatch, rest)) or _changes_meaning(operation, rest):
        certainty = Certainty.REMOTE
    return Meaning(with_next([op for op, other in best if other[0] == match[0]])[:3], certainty)


def _changes_meaning(operation: str, rest: list[str]) -> bool:
    """Beside a formula these words name another formula, and beside a model a part of it."""
    if is_fit(operation):
        parts = {"loss", "cost", "grad", "gradient", "score", "kernel" * ("svm" not in operation)}
        return bool(parts.intersection(rest)) and "scent" not in " ".join(rest)
    return bool({"grad", "gradient", "descent"}.intersection(rest))


def is_meaningless(name: str) -> bool:
    return all(_FILLER.fullmatch(word) or word.startswith("regress") for word in words_of(name).split("_"))


def certainty_by_body(name: str) -> Certainty | None:
    """Say how far a name that means no operation lets the body speak. None is not at all."""
    own = [word for word in words_of(name).split("_") if not word.startswith("regress")]
    if is_other_model(name) or any(map(_NOT_ONE.fullmatch, own)):
        return None
    return Certainty.REMOTE if any(map(_SOMETHING_ELSE.fullmatch, own)) else Certainty.POSSIBLE


def is_other_model(name: str) -> bool:
    return bool(_OTHER_MODELS.search(words_of(name)))


@cache
def fits_named_in(text: str) -> list[str]:
    """Return the models that a file's name or a docstring speaks of."""
    words = words_of(text[:300])
    if _OTHER_MODELS.search(words) or not _any_operation().search(words):
        return []
    matches = [
        (len(match[0]), op) for op, pattern in _patterns() if is_fit(op) and (match := pattern.search(words))
    ]
    return list(dict.fromkeys(operation for _, operation in sorted(matches, reverse=True)))


def fits_shown_by(source: str) -> list[str]:
    source = source.lower()
    return in_spec(operation for operation, sign in lexicon.MODEL_SIGNS.items() if re.search(sign, source))


def shows_training(parameters: list[str], source: str) -> bool:
    takes_data = all(any(is_called(name, WEAK[role]) for name in parameters) for role in ("y", "X"))
    if not _MAY_TRAIN.search(source):
        return False
    signs = [*lexicon.CLEAR_TRAINING_SIGNS, *lexicon.TRAINING_SIGNS * takes_data]
    return any(re.search(sign, source) for sign in signs)


def formulas_shown_by(source: str, parameters: int) -> tuple[str, ...]:
    shown = (
        operation
        for operation, (counts, signs) in lexicon.FORMULA_SIGNS.items()
        if parameters in counts and all(re.search(sign, source) for sign in signs)
    )
    return tuple(in_spec(shown))


def formula_named_in(docstring: str) -> str | None:
    """Return the formula that the first line of a docstring speaks of, unless it qualifies it."""
    line = words_of(docstring.strip().partition("\n")[0][:200])
    if not _any_operation().search(line):
        return None
    matches = [
        (len(m[0]), op, m) for op, pattern in _patterns() if not is_fit(op) and (m := pattern.search(line))
    ]
    if not matches:
        return None
    _, operation, match = max(matches, key=lambda one: one[0])
    rest = (line[: match.start()] + "_" + line[match.end() :]).split("_")
    changed = any(
        _SOMETHING_ELSE.fullmatch(word) or _NOT_ONE.fullmatch(word) for word in rest
    ) or _changes_meaning(operation, rest)
    return None if changed or _VAGUE.fullmatch(match[0]) else operation


def in_spec(operations: Iterable[str]) -> list[str]:
    return [operation for operation in dict.fromkeys(operations) if operation in spec().signatures]


def with_next(operations: Sequence[str]) -> tuple[str, ...]:
    return tuple(
        in_spec([*operations, *(one for first in operations for one in lexicon.NEXT.get(first, ()))])
    )
