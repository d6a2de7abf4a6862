"""Puts a case of the target's to a pitfall or to the reference."""

from collections.abc import Callable
from functools import cache
from typing import Any

from mlconform.document.examples import reference_functions
from mlconform.engine.call import Call
from mlconform.engine.cases import deliver, request_for
from mlconform.targets.in_process import InProcess
from mlconform.vocabulary.inputs import solve_once
from mlconform.vocabulary.operation import Conventions
from mlconform.vocabulary.shapes import suffices

_started = cache(InProcess.of)


def imitation_of(call: Call, function: Callable[..., Any], conventions: Conventions) -> Call | None:
    """Return the function's call on the same case, with no more fields than the target shows."""
    operation, implementation = call.operation, _started(function, call.operation.name)
    takes = implementation.handshake.takes(operation.name)
    checks = [check for check in call.checks if not check.also]
    case = deliver(operation, call.case, takes, conventions)
    if not (checks and case):
        return None
    [reply] = implementation.stream(operation.name, [request_for(operation, case.inputs, takes, conventions)])
    imitation = Call(operation, case, checks, reply)
    if isinstance(call.output, dict) and isinstance(imitation.output, dict):
        shared = {name: value for name, value in imitation.output.items() if name in call.output}
        return imitation.recast(case, shared) if suffices(operation.signature, shared) else imitation
    return imitation


def right_answer(call: Call, conventions: Conventions) -> Any:
    """Return the reference's answer, if the checks accept it. Under a variant they may not."""

    def ask() -> Any:
        right = imitation_of(call, reference_functions()[call.operation.name], conventions)
        return right.output if right and not right.problem and right.passes(conventions) else None

    # The target's fields decide which are kept, and its hints which answer is due.
    shown = tuple(call.output) if isinstance(call.output, dict) else ()
    key = ("right answer", shown, tuple(call.case.inputs), tuple(conventions.values()))
    return None if call.case.large else solve_once(call.case.inputs, key, ask)
