"""Recognises wrong answers as those of a known pitfall."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np

from mlconform.chapters import load_pitfalls
from mlconform.engine.call import Call, Findings
from mlconform.engine.causes.group import broken_by
from mlconform.engine.causes.hypothesis import Fit, Hypothesis
from mlconform.engine.causes.imitations import imitation_of
from mlconform.engine.conventions import assignments, first_that_explains, undeclared
from mlconform.targets.protocol import Raised, Returned
from mlconform.vocabulary.operation import Conventions, Operation
from mlconform.vocabulary.shapes import has_nan, suffices

# Scalar code raises these where array code gives NaN or an infinity.
_ARITHMETIC_ERRORS = ("ZeroDivisionError", "OverflowError", "FloatingPointError", "ValueError")
_NEARER = 0.5


def known_mistakes(operation: Operation, conventions: Conventions) -> Iterator[Hypothesis]:
    # A random ensemble is costly to grow, and equals a pitfall's only by luck.
    is_forest = operation.is_random and "trees" in operation.signature.fields
    for pitfall in () if is_forest else load_pitfalls(operation.name):
        mistake = pitfall.mistake
        text = mistake[0].lower() + mistake[1:] if mistake[1].islower() or mistake[1] == " " else mistake
        yield Hypothesis(text, cache(partial(_fit, pitfall.function, conventions)), pitfall.name)


def _fit(pitfall: Callable[..., Any], conventions: Conventions, call: Call) -> Fit:
    """Run the pitfall on the target's case, and compare the answers."""
    if not (imitation := imitation_of(call, pitfall, conventions)):
        return Fit.UNKNOWN
    if imitation.passes(conventions):
        return Fit.SILENT
    if call.passes(conventions) or not _same_answer(call, imitation, conventions):
        return Fit.DIFFERS
    if not call.problem and not all(
        test(call, imitation, conventions) for test in (_breaks_alike, _is_nearer)
    ):
        return Fit.UNKNOWN
    # A pitfall that is right under some other open choice has not shown its mistake here.
    choices = {
        k: v for k, v in undeclared(call.operation.name, {}, "open").items() if imitation.depends_on(k)
    }
    excused = first_that_explains([imitation], assignments(conventions, choices, most_changes=1))
    return Fit.SILENT if excused else Fit.GIVES


def _failed(call: Call, conventions: Conventions) -> Findings:
    return {rule: call.finding(rule, conventions) for rule in broken_by(call, conventions)}


def _same_answer(call: Call, imitation: Call, conventions: Conventions) -> bool:
    if call.kind_of_problem in _ARITHMETIC_ERRORS and not imitation.problem:
        return has_nan(imitation.output)
    if isinstance(call.reply, Returned) and call.problem:
        return call.problem == imitation.problem
    # Which exception a slip raises depends on how it is spelt. The evidence is in which cases raise.
    if isinstance(call.reply, Raised) and isinstance(imitation.reply, Raised):
        return True
    if call.problem or imitation.problem:
        return call.kind_of_problem == imitation.kind_of_problem
    if call.operation.is_random:
        # The draws differ, so compare what the checks measure, such as the sizes of the parts.
        own, other = (
            {rule: repr(f.got) for rule, f in _failed(one, conventions).items()} for one in (call, imitation)
        )
        return own == other
    tolerance = max(call.operation.agreement, 1e-5 if conventions["dtype"] == "float32" else 0)
    if isinstance(call.output, dict) and not suffices(
        call.operation.signature, {*call.output} & {*imitation.output}
    ):
        return _same_findings(
            call, imitation, conventions, max(tolerance, call.doubt.passes_within if call.doubt else 0)
        )
    if call.doubt and call.doubt.passes_within > tolerance:
        return _close_for_a_descent(call.output, imitation.output, call.doubt.passes_within)
    return _close(call.output, imitation.output, tolerance)


def _breaks_alike(call: Call, imitation: Call, conventions: Conventions) -> bool:
    """Trees are not compared. If all else is right, two wrong trees must at least be wrong in one way."""
    if not isinstance(call.output, dict) or not any(isinstance(v, list | dict) for v in call.output.values()):
        return True
    own, others = (
        {(rule, re.sub(r"[-\d.]+", "", f.what)) for rule, f in _failed(one, conventions).items()}
        for one in (call, imitation)
    )
    return not own.isdisjoint(others)


def _is_nearer(call: Call, imitation: Call, conventions: Conventions) -> bool:
    """Two answers that are each a little wrong are close to each other, whatever their mistakes are."""
    others = _failed(imitation, conventions)
    for rule, own in _failed(call, conventions).items():
        sides = (own.got, own.expected, others[rule].got) if rule in others else ("",)
        if all(isinstance(one, float | np.ndarray) and np.shape(one) == np.shape(own.got) for one in sides):
            error, gap = (np.abs(np.subtract(own.got, one, dtype=float)).max(initial=0) for one in sides[1:])
            if own.what == others[rule].what and gap > _NEARER * error:
                return False
    return True


def _same_findings(call: Call, imitation: Call, conventions: Conventions, tolerance: float) -> bool:
    """One may show weights and the other predictions. A check works out the same quantity from either."""
    own, others = ({f.what: f for f in _failed(one, conventions).values()} for one in (call, imitation))
    shared = [what for what in own.keys() & others.keys() if isinstance(own[what].got, float | np.ndarray)]
    return bool(shared) and all(_close(own[what].got, others[what].got, tolerance) for what in shared)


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
