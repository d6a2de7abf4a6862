"""Recognises wrong answers as those of a known pitfall."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlconform.chapters import load_pitfalls
from mlconform.engine.call import Call
from mlconform.engine.cases import deliver, request_for
from mlconform.engine.conventions import assignments, first_that_explains, undeclared
from mlconform.engine.run import Run
from mlconform.targets.in_process import InProcess
from mlconform.targets.protocol import Returned
from mlconform.vocabulary.operation import Conventions, Pitfall
from mlconform.vocabulary.shapes import has_nan

# Scalar code raises these where array code gives NaN or an infinity.
_ARITHMETIC_ERRORS = ("ZeroDivisionError", "OverflowError", "FloatingPointError", "ValueError")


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
