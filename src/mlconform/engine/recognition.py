"""Recognises wrong answers as those of an undeclared variant, or of a known pitfall."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlconform.chapters import load_pitfalls
from mlconform.engine.call import Call
from mlconform.engine.cases import deliver, request_for
from mlconform.engine.conventions import assignments, first_that_explains, undeclared
from mlconform.engine.run import Run
from mlconform.targets.in_process import InProcess
from mlconform.targets.protocol import Fault, Returned
from mlconform.vocabulary.operation import Conventions, Pitfall
from mlconform.vocabulary.shapes import has_nan

_MOST_VARIANTS = 3
_PROBES = 4
# Scalar code raises these where array code gives NaN or an infinity.
_ARITHMETIC_ERRORS = ("ZeroDivisionError", "OverflowError", "FloatingPointError", "ValueError")


def matching_variants(run: Run) -> dict[str, str]:
    """Return the fewest undeclared variants under which every core case passes, if there are any."""
    operation, conventions, declared = run.operation, run.conventions, run.declared
    core = [call for call in run.calls if call.case.level == "core"]
    core.sort(key=lambda call: call.passes(conventions))
    if (
        not core
        or core[0].passes(conventions)
        or any(isinstance(call.reply, Fault) for call in core[:_PROBES])
    ):
        return {}
    variants = undeclared(operation.name, declared, "variant")
    choices = undeclared(operation.name, declared, "open")
    encoded = {name for name, use in operation.convention_uses.items() if use.encode}
    resent = {name: values for name, values in variants.items() if name == "dtype" or name in encoded}
    rejudged = {name: values for name, values in variants.items() if name not in resent}

    def explanation(asked: Sequence[Call], start: Conventions) -> Conventions | None:
        varied = assignments(start, rejudged, _MOST_VARIANTS)
        candidates = (full for part in varied for full in assignments(part, choices))
        found = _best_explanation(asked, candidates)
        # Passing because nothing could be judged explains nothing.
        return found if found and any(one.checks and one.findings(found) for one in asked) else None

    for start in assignments(conventions, resent):
        if start == conventions:
            found = explanation(core, start)
        else:
            cases = [call.case for call in core]
            promising = explanation(list(run.ask(cases[:_PROBES], start)), start)
            found = promising and explanation(list(run.ask(cases, start)), start)
        if found:
            return {name: found[name] for name in variants if found[name] != conventions[name]}
    return {}


def _best_explanation(calls: Sequence[Call], candidates: Iterator[Conventions]) -> Conventions | None:
    """A near variant can leave a noisy solver's answers undecided, so prefer the one that decides most."""
    best, fewest = None, len(calls) + 1
    while fewest and (found := first_that_explains(calls, candidates)):
        undecided = sum(bool(call.undecided(found)) for call in calls)
        if undecided < fewest:
            best, fewest = found, undecided
    return best


def gives_float32(calls: Sequence[Call]) -> bool:
    """Say whether some field of the answers always holds float32 numbers, and not just round ones."""
    fields: dict[str, list[Any]] = defaultdict(list)
    for call in calls:
        record = call.output if isinstance(call.output, dict) else {"": call.output}
        for name, value in record.items() if call.case.level == "core" else ():
            if isinstance(value, float | np.ndarray):
                fields[name].append(np.ravel(value))
    for parts in fields.values():
        values = np.concatenate(parts).astype(float)
        if np.array_equal(values, values.astype(np.float32), equal_nan=True) and np.any(
            values * 4096 % 1 > 0
        ):
            return True
    return False


@dataclass(frozen=True)
class Match:
    pitfall: Pitfall
    agreeing: int
    compared: int


class PitfallMatcher:
    """Runs each pitfall on the target's cases and compares the answers."""

    def __init__(self, run: Run) -> None:
        self._operation = run.operation
        self._calls = run.calls
        self._conventions = run.conventions
        pitfalls = [] if self._operation.is_random else load_pitfalls(self._operation.name)
        self._targets = [
            (pitfall, InProcess.of(pitfall.function, self._operation.name)) for pitfall in pitfalls
        ]
        self._agreement: dict[tuple[str, str], bool | None] = {}
        self._imitations: dict[tuple[str, str], Call] = {}

    def match(self, failing: Sequence[Call]) -> Match | None:
        """Return the pitfall that is wrong in the same way on the failing cases, and closest elsewhere."""
        level = failing[0].case.level
        compared = [call for call in self._calls if call.case.level in ("core", level)]
        matches = []
        for pitfall, target in self._targets:
            verdicts = (self._agrees(pitfall, target, call) for call in failing)
            if any(verdict is False for verdict in verdicts):
                continue
            imitations = (self._imitations.get((pitfall.name, call.case.id)) for call in failing)
            # A pitfall that is right under some other open choice has not shown its mistake on these cases.
            choices = assignments(self._conventions, undeclared(self._operation.name, {}, "open"))
            if not first_that_explains(list(filter(None, imitations)), choices):
                known = [v for call in compared if (v := self._agrees(pitfall, target, call)) is not None]
                matches.append(Match(pitfall, sum(known), len(known)))
        return max(matches, key=lambda match: match.agreeing / match.compared, default=None)

    def _agrees(self, pitfall: Pitfall, target: InProcess, call: Call) -> bool | None:
        """None means that the pitfall cannot be given this case."""
        key = (pitfall.name, call.case.id)
        if key not in self._agreement:
            self._agreement[key] = None
            takes = target.handshake.takes(self._operation.name)
            if call.checks and deliver(self._operation, call.case, takes, self._conventions):
                request = request_for(self._operation, call.case.inputs, takes, self._conventions)
                [reply] = target.stream(self._operation.name, [request])
                checks = [check for check in call.checks if not check.also]
                self._imitations[key] = Call(self._operation, call.case, checks, reply)
                self._agreement[key] = _same_answer(call, self._imitations[key], self._conventions)
        return self._agreement[key]


def _same_answer(call: Call, imitation: Call, conventions: Conventions) -> bool:
    if call.kind_of_problem in _ARITHMETIC_ERRORS and not imitation.problem:
        return has_nan(imitation.output)
    if isinstance(call.reply, Returned) and call.problem:
        return call.problem == imitation.problem
    if call.problem or imitation.problem:
        return call.kind_of_problem == imitation.kind_of_problem
    tolerance = max(call.operation.agreement, 1e-5 if conventions["dtype"] == "float32" else 0)
    if call.doubt and call.doubt.passes_within > tolerance:
        return _close_for_a_descent(call.output, imitation.output, call.doubt.passes_within)
    return _close(call.output, imitation.output, tolerance)


def _close_for_a_descent(first: dict[str, Any], second: dict[str, Any], slack: float) -> bool:
    """Its error is relative to the largest number, and may flip a few labels."""
    shared = [
        name for name in first.keys() & second.keys() if np.shape(first[name]) == np.shape(second[name])
    ]
    gaps = {name: np.abs(np.subtract(first[name], second[name], dtype=float)) for name in shared}
    largest = max((np.abs(second[name]).max() for name in shared), default=0)
    return bool(gaps) and all(
        gap.mean() <= slack if name == "labels" else gap.max() <= slack * largest
        for name, gap in gaps.items()
    )


def _close(first: Any, second: Any, tolerance: float) -> bool:
    if isinstance(first, dict) and isinstance(second, dict):
        shared = [name for name in first.keys() & second.keys() if not isinstance(first[name], list | dict)]
        return bool(shared) and all(_close(first[name], second[name], tolerance) for name in shared)
    if not isinstance(first, float | np.ndarray):
        return bool(first == second)
    if np.shape(first) != np.shape(second):
        return False
    largest = np.abs(first, where=np.isfinite(first), out=np.zeros(np.shape(first))).max(initial=0)
    noise = min(tolerance, 1e3 * tolerance**2) * max(largest, 1) + 1e-15
    return bool(np.allclose(first, second, rtol=tolerance, atol=noise, equal_nan=True))
