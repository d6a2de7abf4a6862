"""Recognises wrong answers as those of an undeclared variant, or of a known pitfall."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlconform.chapters import load_pitfalls
from mlconform.engine.call import Call
from mlconform.engine.cases import deliver, request_for
from mlconform.engine.conventions import assignments, first_that_explains, undeclared
from mlconform.engine.examiner import Examiner
from mlconform.targets.in_process import InProcess
from mlconform.targets.protocol import Fault, Raised
from mlconform.vocabulary.operation import Conventions, Pitfall
from mlconform.vocabulary.shapes import has_nan

_MOST_VARIANTS = 3
_PROBES = 4
_ARITHMETIC_ERROR = re.compile(
    "domain|divi|overflow|range error|expected a (positive|nonnegative)", re.IGNORECASE
)


def matching_variants(
    examiner: Examiner,
    observations: Sequence[Call],
    conventions: Conventions,
    declared: Mapping[str, str],
) -> dict[str, str]:
    """Return the fewest undeclared variants under which every core case passes, if there are any."""
    operation = examiner.operation
    core = [seen for seen in observations if seen.case.level == "core"]
    core.sort(key=lambda seen: seen.passes(conventions))
    if (
        not core
        or core[0].passes(conventions)
        or any(isinstance(seen.outcome, Fault) for seen in core[:_PROBES])
    ):
        return {}
    variants = undeclared(operation.name, declared, "variant")
    choices = undeclared(operation.name, declared, "open")
    encoded = {name for name, use in operation.convention_uses.items() if use.encode}
    resent = {name: values for name, values in variants.items() if name == "dtype" or name in encoded}
    rejudged = {name: values for name, values in variants.items() if name not in resent}

    def explanation(seen: Sequence[Call], start: Conventions) -> Conventions | None:
        varied = assignments(start, rejudged, _MOST_VARIANTS)
        found = first_that_explains(seen, (full for part in varied for full in assignments(part, choices)))
        # Passing because nothing could be judged explains nothing.
        return found if found and any(one.checks and one.findings(found) for one in seen) else None

    for start in assignments(conventions, resent):
        if start == conventions:
            found = explanation(core, start)
        else:
            cases = [seen.case for seen in core]
            promising = explanation(list(examiner.observe(cases[:_PROBES], start)), start)
            found = promising and explanation(list(examiner.observe(cases, start)), start)
        if found:
            return {name: found[name] for name in variants if found[name] != conventions[name]}
    return {}


def gives_float32(observations: Sequence[Call]) -> bool:
    """Say whether some field of the answers always holds float32 numbers, and not just round ones."""
    fields: dict[str, list[Any]] = defaultdict(list)
    for seen in observations:
        record = seen.output if isinstance(seen.output, dict) else {"": seen.output}
        for name, value in record.items() if seen.case.level == "core" else ():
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

    def __init__(self, examiner: Examiner, observations: Sequence[Call], conventions: Conventions) -> None:
        self._operation = examiner.operation
        self._observations = observations
        self._conventions = conventions
        pitfalls = [] if self._operation.is_random else load_pitfalls(self._operation.name)
        self._targets = [
            (pitfall, InProcess.of(pitfall.function, self._operation.name)) for pitfall in pitfalls
        ]
        self._agreement: dict[tuple[str, str], bool | None] = {}
        self._imitations: dict[tuple[str, str], Call] = {}

    def match(self, failing: Sequence[Call]) -> Match | None:
        """Return the pitfall that is wrong in the same way on the failing cases, and closest elsewhere."""
        level = failing[0].case.level
        compared = [seen for seen in self._observations if seen.case.level in ("core", level)]
        matches = []
        for pitfall, target in self._targets:
            verdicts = (self._agrees(pitfall, target, seen) for seen in failing)
            if any(verdict is False for verdict in verdicts):
                continue
            imitations = (self._imitations.get((pitfall.name, seen.case.id)) for seen in failing)
            # A pitfall that is right under some other open choice has not shown its mistake on these cases.
            choices = assignments(self._conventions, undeclared(self._operation.name, {}, "open"))
            if not first_that_explains(list(filter(None, imitations)), choices):
                known = [v for seen in compared if (v := self._agrees(pitfall, target, seen)) is not None]
                matches.append(Match(pitfall, sum(known), len(known)))
        return max(matches, key=lambda match: match.agreeing / match.compared, default=None)

    def _agrees(self, pitfall: Pitfall, target: InProcess, seen: Call) -> bool | None:
        """None means that the pitfall cannot be given this case."""
        key = (pitfall.name, seen.case.id)
        if key not in self._agreement:
            self._agreement[key] = None
            takes = target.handshake.takes(self._operation.name)
            if seen.checks and deliver(self._operation, seen.case, takes, self._conventions):
                request = request_for(self._operation, seen.case.inputs, takes, self._conventions)
                [outcome] = target.stream(self._operation.name, [request])
                checks = [check for check in seen.checks if not check.also]
                self._imitations[key] = Call(self._operation, seen.case, checks, outcome)
                self._agreement[key] = _same_answer(seen, self._imitations[key], self._conventions)
        return self._agreement[key]


def _same_answer(seen: Call, imitation: Call, conventions: Conventions) -> bool:
    if isinstance(seen.outcome, Raised):
        if isinstance(imitation.outcome, Raised):
            return seen.problem.partition(":")[0] == imitation.problem.partition(":")[0]
        # Scalar code raises where array code gives NaN or an infinity.
        return bool(_ARITHMETIC_ERROR.search(seen.problem)) and has_nan(imitation.output)
    if seen.problem or imitation.problem:
        return seen.problem.partition(":")[0] == imitation.problem.partition(":")[0]
    tolerance = max(seen.operation.agreement, 1e-5 if conventions["dtype"] == "float32" else 0)
    return _close(seen.output, imitation.output, tolerance)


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
