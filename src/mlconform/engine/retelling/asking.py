"""Puts tellings to the target, and judges the replies."""

from collections.abc import Sequence
from contextlib import closing

from mlconform.engine.call import Call
from mlconform.engine.cases import request_for
from mlconform.engine.conventions import assignments, first_that_explains
from mlconform.engine.run import Run
from mlconform.engine.telling import Telling
from mlconform.targets.protocol import is_timeout
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.findings import PASSED, Finding
from mlconform.vocabulary.operation import Conventions


def _conventions(run: Run, telling: Telling) -> Conventions:
    return {**run.conventions, "dtype": "float32"} if telling.manner == "float32" else run.conventions


def shown(run: Run, telling: Telling) -> Case:
    """Return the case as the target gets it, before any copies are made."""
    return telling.copies.rescaled(telling.case, run.conventions) if telling.copies else telling.case


def put_each(run: Run, tellings: Sequence[Telling], patient: bool = False) -> list[Call | None]:
    """They share one manner, and the target runs ahead. A timeout ends the list."""
    if not tellings:
        return []
    operation, cases = run.operation, [shown(run, telling) for telling in tellings]
    sent = [one.copies.grown(operation, case) if one.copies else case for one, case in zip(tellings, cases)]
    conventions = _conventions(run, tellings[0])
    requests = [request_for(operation, case.inputs, run.takes, conventions) for case in sent]
    how = {"manner": tellings[0].manner, "left_alone": list(tellings[0].left_alone)}
    replies = run.target.stream(operation.name, requests, patient, **{k: v for k, v in how.items() if v})
    found: list[Call | None] = []
    with closing(replies):
        for reply, telling, case, as_sent in zip(replies, tellings, cases, sent):
            call = Call(operation, as_sent, [], reply, doubt=telling.doubt)
            calls = telling.copies.folded(call, case) if telling.copies else [call.recast(case)]
            found.append(min(calls, key=lambda one: one.passes(conventions), default=None))
            if is_timeout(reply):
                break
    return found


def put(run: Run, telling: Telling, patient: bool = False) -> Call | None:
    return put_each(run, [telling], patient)[0]


def finding_on(run: Run, telling: Telling, call: Call | None) -> Finding | None:
    """Return the first finding that fails, or one that passes, or None if nothing was judged."""
    if call is None:
        return None
    # It may compute in the type that it is given, or in its own.
    starts = [_conventions(run, telling), run.conventions][: 1 + (telling.manner == "float32")]
    findings = [call.finding(check.requirement.id, starts[0]) for check in call.checks]
    wrong = next((finding for finding in findings if not finding.passed), None)
    if wrong is None:
        return PASSED if call.is_judged(starts[0]) else None
    # The plain cases may have left a choice open that matters here.
    choices = {name: values for name, values in run.choices.items() if call.depends_on(name)}
    others = (each for start in starts for each in assignments(start, choices, most_changes=2))
    return PASSED if first_that_explains([call], others) else wrong


def outcome(run: Run, telling: Telling) -> Finding | None:
    return finding_on(run, telling, put(run, telling))


def alone_fails(run: Run, telling: Telling) -> bool:
    """Say whether it fails once more, while the plain case passes, so that the manner is to blame."""
    plain, again = outcome(run, telling.plainly()), outcome(run, telling)
    return bool(plain and plain.passed and again and not again.passed)
