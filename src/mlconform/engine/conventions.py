"""Reads declarations, and finds the conventions that explain a target's answers."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from mlconform.document.spec import spec
from mlconform.engine.call import Call
from mlconform.vocabulary.operation import Conventions


def default_conventions(operation: str) -> dict[str, str]:
    return {name: block.default for name, block in spec().conventions_of[operation].items()}


def undeclared(operation: str, declared: Mapping[str, str], kind: str) -> dict[str, list[str]]:
    """Return the values of each open choice, or of each variant, that is not declared."""
    blocks = spec().conventions_of[operation].values()
    return {
        block.name: list(block.values)
        for block in blocks
        if block.kind == kind and block.name not in declared
    }


def assignments(
    start: Conventions, options: Mapping[str, Sequence[str]], most_changes: float = math.inf
) -> Iterator[dict[str, str]]:
    """Yield the ways to set the options, those closest to `start` first."""
    for changes in range(int(min(most_changes, len(options))) + 1):
        for names in itertools.combinations(options, changes):
            others = ([value for value in options[name] if value != start[name]] for name in names)
            for values in itertools.product(*others):
                yield {**start, **dict(zip(names, values))}


def first_that_explains(calls: Sequence[Call], candidates: Iterable[Conventions]) -> Conventions | None:
    """Return the first candidate under which every call passes."""
    queue = list(calls)
    for candidate in candidates:
        witness = next((index for index, call in enumerate(queue) if not call.passes(candidate)), None)
        if witness is None:
            return candidate
        # What refutes one candidate mostly refutes the next.
        queue.insert(0, queue.pop(witness))
    return None


def settle_choices(
    calls: Sequence[Call], start: Conventions, choices: Mapping[str, Sequence[str]]
) -> Conventions:
    """Return the open choices that explain every case, or else every core case, or else fail least."""
    affected = [call for call in calls if any(map(call.depends_on, choices))]
    core = [call for call in affected if call.case.level == "core"]
    for wanted in (affected, core):
        if found := first_that_explains(wanted, assignments(start, choices)):
            return found
    best = start
    # One choice may show its worth only once a later one is right, so each is visited twice.
    for name, values in [*choices.items()] * min(len(choices), 2):
        candidates = [best, *({**best, name: value} for value in values)]
        best = min(candidates, key=lambda candidate: _failures(core, candidate))
    return best


def _failures(calls: Sequence[Call], conventions: Conventions) -> int:
    return sum(not finding.passed for call in calls for finding in call.findings(conventions).values())


def evident_choices(
    calls: Sequence[Call], settled: Conventions, choices: Mapping[str, Sequence[str]]
) -> dict[str, str]:
    """Keep the choices that the answers really show: those for which another value would fail."""
    return {
        name: settled[name]
        for name, values in choices.items()
        if any(
            call.depends_on(name) and call.passes(settled) and not call.passes({**settled, name: value})
            for call in calls
            for value in values
        )
    }
