"""Leaves each setting alone, and judges the answer by the value that the target states for it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from mlconform.engine.call import Call
from mlconform.engine.cases import deliver
from mlconform.engine.pairs import OF_THE_SOLVER
from mlconform.engine.probes import members_of
from mlconform.engine.retelling.asking import alone_fails, finding_on, outcome, put, put_each
from mlconform.engine.retelling.samples import Samples, varied, with_each_setting
from mlconform.engine.run import Run
from mlconform.engine.telling import DEFAULTS, INDEPENDENT, Retold, Telling
from mlconform.targets.protocol import Returned, is_timeout
from mlconform.vocabulary.case import admits
from mlconform.vocabulary.operation import Inputs
from mlconform.vocabulary.shapes import read_inputs

_CASES, _CHEAP_CASES, _TRIES = 3, 12, 4
# These multiply the work, and their defaults are in the hundreds.
_COSTLY = ("n_estimators", "rounds")


def stated(run: Run, inputs: Inputs) -> dict[str, list[Any]]:
    """Return what the target's own settings may stand for on these inputs, if the worker knows."""
    if run.operation.name not in run.target.handshake.proposals:
        return {}
    [reply] = run.target.stream(run.operation.name, [inputs], ask="stated")
    own = reply.output if isinstance(reply, Returned) else {}
    return {name: values for name, values in own.items() if _is_in_the_spec(run, name, values[0])}


def _is_in_the_spec(run: Run, name: str, value: Any) -> bool:
    slot = run.operation.signature.inputs.get(name)
    if not slot or slot.dimensions or name in OF_THE_SOLVER:
        return False
    if slot.element == "str":
        return any(case.inputs.get(name) == value for case in run.cases)
    return not isinstance(value, str)


def _left_alone(run: Run, call: Call, name: str) -> list[Telling]:
    """Return one telling for each value that the default may stand for."""
    tellings, operation = [], run.operation
    for value in stated(run, call.case.inputs).get(name, ()):
        try:
            inputs = read_inputs(operation.signature, dict(call.case.inputs) | {name: value})
        except ValueError:
            return []
        case = deliver(operation, replace(call.case, inputs=inputs), run.takes, run.conventions)
        # A pace that suited one problem may not suit another.
        is_other_pace = call.doubt and value != call.case.inputs.get(name)
        if not case or is_other_pace or not admits(operation, case.inputs, "core"):
            return []
        tellings.append(Telling(case, left_alone=[name], doubt=call.doubt))
    return tellings


def _most_telling(run: Run, calls: Sequence[Call], name: str) -> list[Telling]:
    """Prefer a case whose answer the default makes wrong, since the setting surely matters there."""
    # Only under another amount is an answer sure to keep its shape.
    if len(calls) == 1 or run.operation.signature.inputs[name].element != "float":
        return next(filter(None, (_left_alone(run, call, name) for call in calls[:_TRIES])), [])
    first: list[Telling] = []
    for call in calls[:_TRIES]:
        tellings = _left_alone(run, call, name)
        if tellings and not call.recast(tellings[0].case).passes(run.conventions):
            return tellings
        first = first or tellings
    return first


def _candidates(calls: Sequence[Call], name: str) -> list[Sequence[Call]]:
    """Return lists, of which one case each is put. The default meets each other setting, as in a branch.

    A family with a check of its own may be the only one to show it, and does so best with most members.
    """
    setting = [call for call in calls if name in call.case.inputs] or calls
    if name in _COSTLY:
        return [varied(setting, 1)]
    beside = with_each_setting(calls) | with_each_setting(setting)
    special = {
        check: call
        for call in sorted(setting, key=lambda call: members_of(call.case))
        for check in call.checks
        if check.families and not check.also
    }
    single = dict.fromkeys(
        [
            *varied(setting, _CASES if "X" in calls[0].case.inputs else _CHEAP_CASES),
            *list(special.values())[-_CASES:],
        ]
    )
    return [*([call] for call in single), *beside.values()]


def with_defaults(samples: Samples) -> Iterator[Retold]:
    run, calls = samples.run, samples.core
    for name in stated(run, varied(calls, 1)[0].case.inputs) if calls else ():
        chosen = (_most_telling(run, candidates, name) for candidates in _candidates(calls, name))
        meanings = list({own[0].case.id: own for own in chosen if own}.values())
        answers = put_each(run, [tellings[0] for tellings in meanings])
        for number, (tellings, call) in enumerate(zip(meanings, answers)):
            if call and is_timeout(call.reply):
                return
            first = tellings[0]
            if not (call and (finding := finding_on(run, first, call))):
                continue
            family = f"default_{name}/{number}"
            if not finding.passed and all(alone_fails(run, one) for one in tellings):
                yield Retold.of(DEFAULTS, family, call, finding, first, in_words(first))
            elif not finding.passed and _is_wrong_when_given_too(samples, call, tellings):
                yield Retold.of(DEFAULTS, family, call, finding, first, f"when {name} has its default value")
            elif finding.passed:
                yield Retold.of(DEFAULTS, family, call, finding, first)
                yield from _on_a_second_fit(run, first, family) if not number and name not in _COSTLY else ()


def _is_wrong_when_given_too(samples: Samples, call: Call, tellings: Sequence[Telling]) -> bool:
    """A value such as 0 may be taken for none. Beside another bug, that would be no news."""
    if samples.share_wrong or call.problem or call.doubt:
        return False
    findings = (outcome(samples.run, each) for one in tellings for each in (one, one.plainly()))
    return all(finding and not finding.passed for finding in findings)


def _on_a_second_fit(run: Run, plain: Telling, family: str) -> Iterator[Retold]:
    """A default that is worked out from the data must be worked out again."""
    telling = replace(plain, manner="refit_after_more")
    call = put(run, telling) if run.conventions["second_fit"] == "afresh" else None
    finding = finding_on(run, telling, call)
    if call and finding and not (finding.passed or call.problem) and alone_fails(run, telling):
        cause = f"on a second fit, when {plain.left_alone[0]} is left at its default"
        yield Retold.of(INDEPENDENT, f"refit_{family}", call, finding, telling, cause)


def in_words(telling: Telling) -> str:
    return f"when {telling.left_alone[0]} is left at its default, in the place of the value shown"
