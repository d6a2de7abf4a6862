"""Sums up a run: a result for each requirement, and the real reason for each that went unjudged."""

from collections import Counter

import numpy as np

from mlconform.document.spec import Requirement, spec
from mlconform.engine.call import Call
from mlconform.engine.cases import deliver, untaken_settings
from mlconform.engine.conventions import evident_choices
from mlconform.engine.descent import PACE_HINTS, UNSUITED
from mlconform.engine.plan import applies
from mlconform.engine.report import NOT_APPLICABLE, NOT_OFFERED, OperationReport, Result
from mlconform.engine.run import Run
from mlconform.engine.telling import is_retold
from mlconform.spelling import suggestion
from mlconform.targets.protocol import Declined, Raised, Reply, Untaken
from mlconform.text import counted, printable
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.findings import Finding
from mlconform.vocabulary.operation import Check

_MOST_NOTES = 10
_UNDECIDED = Declined("the solver did not settle closely enough to be judged, in the steps that it was given")
# For each case that is judged, so many may be left undecided.
_MOST_UNDECIDED = 3


@np.errstate(all="ignore")
def report_on(run: Run, diagnose: bool = True) -> OperationReport:
    judged, failing = run.judged(), run.failing()
    failures = []
    if failing and diagnose:
        from mlconform.engine.diagnosis import diagnose_failures

        failures = diagnose_failures(run)
    rules = [rule for rule in spec().requirements_of[run.operation.name] if rule.id in run.selected]
    results = [_result(run, rule, judged.get(rule.id, [])) for rule in rules]
    choices = evident_choices(run.calls, run.conventions, run.choices)
    return OperationReport(
        operation=run.operation.name,
        cases=len({call for own in judged.values() for call, _ in own}),
        declined=len({case for result in results for case in result.declined_cases}),
        results=results,
        failures=failures,
        choices=choices,
        declared={
            name: value for name, value in run.declared.items() if (name, value) != ("intercept", "own")
        },
        notes=_notes(run, choices, bool(failing)),
        reach=run.reach,
    )


def _result(run: Run, rule: Requirement, judged: list[tuple[Call, Finding]]) -> Result:
    check = run.operation.checks.get(rule.id)
    asked = [(call, call.replies_for(check)) for call in run.calls if check and check in call.checks]
    declined = {
        call.case.id: reply for call, replies in asked for reply in replies if isinstance(reply, Declined)
    }
    well_scaled = (call for call, _ in asked if call.case.family in run.operation.descent_families)
    undecided = [call for call in well_scaled if rule.id in call.undecided(run.conventions)]
    if len(undecided) > _MOST_UNDECIDED * len(judged):
        declined |= {call.case.id: _UNDECIDED for call in undecided}
    if not judged and is_retold(rule.id) and run.operation.name in run.target.handshake.operations:
        return Result.unsupported(rule, NOT_APPLICABLE)
    if not judged and not declined:
        replies = [reply for _, own in asked for reply in own] if check else [c.reply for c in run.calls]
        return Result.unsupported(rule, printable(_why_unjudged(run, check, replies), 300))
    wrong = [(call, finding) for call, finding in judged if not finding.passed]
    stresses = {call.case.stress for call, _ in wrong}
    ratio = max((finding.ratio for _, finding in judged), default=np.inf)
    reasons = [finding.error for _, finding in wrong] or [reply.message for reply in declined.values()]
    no_values = all(finding.error for _, finding in wrong)
    return Result(
        requirement=rule.id,
        operation=rule.operation,
        level=rule.level,
        status=("error" if no_values else "fail") if wrong else "incomplete" if declined else "pass",
        cases=len(judged),
        failing_cases=[call.case.id for call, _ in wrong],
        declined_cases=list(declined),
        error_over_budget=float(f"{ratio:.3g}") if np.isfinite(ratio) else None,
        breaking_point=next((f.stress for f in run.operation.families if f.stress in stresses - {""}), ""),
        message=printable(next(filter(None, reasons), "")),
    )


def _why_unjudged(run: Run, check: Check | None, replies: list[Reply]) -> str:
    if replies and all(isinstance(reply, Untaken | Declined) for reply in replies):
        return next(reply.message for reply in replies if isinstance(reply, Untaken | Declined))
    if check is None and run.conventions["inputs"] != "kept":
        return "it is declared to work in place"
    if check is None:
        return "no answer showed it"
    signature = run.operation.signature
    hints = [name for name in signature.hints if name not in run.takes and name not in PACE_HINTS]
    if replies:
        shown = {name for call in run.calls if isinstance(call.output, dict) for name in call.output}
        if hidden := [name for name in signature.fields if name not in shown]:
            return f"the target does not show {', '.join(hidden)}"
        lacking = hints
    else:
        meant = [case for case in run.cases if applies(check, case)]
        if meant and not any(run.suits(case.family) for case in meant):
            return UNSUITED if run.descent else "the target takes neither step_size nor steps"
        meant = [case for case in meant if run.suits(case.family)]
        blocked = [untaken_settings(run.operation, case, run.takes) for case in meant]
        lacking = min(blocked, key=len, default=[]) or [
            name for name in hints if any(_needs(run, check, case, name) for case in meant[:1])
        ]
    return f"the target does not take {', '.join(lacking)}" if lacking else "no case could be judged"


def _needs(run: Run, check: Check, case: Case, hint: str) -> bool:
    others = run.operation.signature.inputs.keys() - {hint}
    without = deliver(run.operation, case, others, run.conventions)
    return not (without and applies(check, without))


def _notes(run: Run, choices: dict[str, str], failed: bool) -> list[str]:
    left = Counter(call.reply for call in run.calls if isinstance(call.reply, Declined | Untaken))
    notes = [
        f"{counted(count, 'case')}{' declined' * isinstance(why, Declined)}: {printable(why.message, 300)}"
        for why, count in left.items()
        if why.message != NOT_OFFERED
    ]
    if undecided := sum(bool(call.undecided(run.conventions)) for call in run.calls):
        notes.append(f"{counted(undecided, 'case')}: {_UNDECIDED.message}")
    proposal = run.target.handshake.proposals.get(run.operation.name)
    notes += map(printable, proposal.notes if proposal else ())
    for name in (name for name, value in {**choices, **run.declared}.items() if value == "raise"):
        replies = (call.reply for call in run.calls if call.depends_on(name))
        refusals = {reply.type: reply for reply in replies if isinstance(reply, Raised) and reply.refusal}
        notes += [
            f"{name}=raise rests on {printable(reply.message.splitlines()[0], 200)}"
            for reply in refusals.values()
        ]
    fields = run.operation.signature.fields
    notes += [
        f"the field {printable(name, 40)} is unknown, so it was ignored.{suggestion(name, fields)}"
        for name in sorted({name for call in run.calls for name in call.unknown_fields})
        if failed or suggestion(name, fields)
    ]
    return notes[:_MOST_NOTES]
