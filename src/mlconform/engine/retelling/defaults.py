"""Leaves each setting alone, and judges the answer by the value that the target states for it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from mlconform.engine.call import Call
from mlconform.engine.pairs import OF_THE_SOLVER
from mlconform.engine.retelling.asking import alone_fails, finding_on, put
from mlconform.engine.retelling.samples import passed, varied
from mlconform.engine.run import Run
from mlconform.engine.telling import DEFAULTS, Retold, Telling
from mlconform.targets.protocol import Fault, Returned
from mlconform.text import show
from mlconform.vocabulary.case import Case, admits
from mlconform.vocabulary.shapes import read_inputs

_CASES = 4
# These multiply the work, and their defaults are in the hundreds.
_COSTLY = ("n_estimators", "rounds")


def stated(run: Run, case: Case) -> dict[str, Any]:
    """Return the target's own values of the inputs that decide the problem, if the worker knows them."""
    if run.operation.name not in run.target.handshake.proposals:
        return {}
    [reply] = run.target.stream(run.operation.name, [case.inputs], ask="stated")
    slots = run.operation.signature.inputs
    return {
        name: value
        for name, value in (reply.output if isinstance(reply, Returned) else {}).items()
        if name in slots and name not in OF_THE_SOLVER and not slots[name].dimensions
        if isinstance(value, str) == (slots[name].element == "str")
        if not isinstance(value, str) or any(case.inputs.get(name) == value for case in run.cases)
    }


def _left_alone(run: Run, call: Call, name: str) -> Telling | None:
    value, operation = stated(run, call.case).get(name), run.operation
    # A pace that suited one problem may not suit another.
    if value is None or (call.doubt and value != call.case.inputs.get(name)):
        return None
    with suppress(ValueError):
        inputs = read_inputs(operation.signature, dict(call.case.inputs) | {name: value})
        if admits(operation, inputs, "core"):
            return Telling(replace(call.case, inputs=inputs), left_alone=[name], doubt=call.doubt)
    return None


def with_defaults(run: Run) -> Iterator[Retold]:
    calls = passed(run)
    for name in stated(run, calls[0].case) if calls else ():
        # Where a case sets it, it matters.
        setting = [call for call in calls if name in call.case.inputs] or calls
        tellings = filter(None, (_left_alone(run, call, name) for call in varied(setting, 4 * _CASES)))
        for number, telling in zip(range(1 if name in _COSTLY else _CASES), tellings):
            call = put(run, telling)
            if call and isinstance(call.reply, Fault) and call.reply.kind == "timeout":
                return
            finding = finding_on(run, telling, call)
            if call and finding and (finding.passed or alone_fails(run, telling)):
                yield Retold.of(
                    DEFAULTS, f"default_{name}/{number}", call, finding, telling, in_words(telling)
                )


def in_words(telling: Telling) -> str:
    names = " and ".join(telling.left_alone)
    values = " and ".join(show(telling.case.inputs[name], 6) for name in telling.left_alone)
    return f"when {names} is left at its default, which stands for {values} here"
