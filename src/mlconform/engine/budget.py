"""Spends a limited time on a slow target. What is left out is counted, and is never a failure."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing

from mlconform.engine.call import Call
from mlconform.engine.probes import members_of
from mlconform.engine.run import Run
from mlconform.targets.bound import TOO_SLOW
from mlconform.targets.protocol import Fault
from mlconform.vocabulary.case import Case

_PACE_CASES = 6
# A call that takes this many times as long as its size suggests has hung.
_HUNG = 200


def _work(case: Case) -> float:
    return (case.size + 20) * members_of(case)


def ask_within(run: Run, cases: Sequence[Case], seconds: float) -> Iterator[Call]:
    """Leave out the cases that the pace of a few small ones shows to be slow, and stop when time is up."""
    suitable = list(run.would_put(cases))
    light = sorted((case for case in suitable if case.level == "core"), key=_work)[: len(suitable) // 4 + 1]
    samples = light[:: len(light) // _PACE_CASES + 1]
    list(run.ask(samples[:1]))
    started = time.monotonic()
    answered = [call for call in run.ask(samples) if not isinstance(call.reply, Fault)]
    pace = (time.monotonic() - started) / sum(map(_work, samples)) if len(answered) == len(samples) > 0 else 0
    affordable = [
        case for case in suitable if pace * _work(case) <= seconds / 8 or _work(case) <= _work(light[-1])
    ]
    # If they will not all fit, each family gets its turn early.
    if pace * sum(map(_work, affordable)) > seconds:
        affordable.sort(key=lambda case: (case.large, _place_in_family(case) // 2, case.level))
    left = {case.id: case for case in suitable}
    with closing(run.ask(affordable)) as calls:
        for call in calls:
            timed_out = isinstance(call.reply, Fault) and call.reply.kind == "timeout"
            if not timed_out or (
                pace * _work(call.case) * _HUNG < run.target.timeout and not call.case.large
            ):
                del left[call.case.id]
                yield call
            if time.monotonic() - started > seconds:
                break
    yield from (
        Call(run.operation, case, checks, TOO_SLOW) for case, checks, _ in run.plan(list(left.values()))
    )


def _place_in_family(case: Case) -> int:
    return int(case.id.split("/")[2])
