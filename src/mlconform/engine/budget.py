"""Spends a limited time on a slow target. What is left out is never a failure, and never earns a pass."""

from collections.abc import Iterator, Sequence

from mlconform.engine.call import Call
from mlconform.engine.probes import members_of
from mlconform.engine.run import Run
from mlconform.targets.bound import COMPUTING, TOO_SLOW, Bound
from mlconform.targets.protocol import Declined, Fault
from mlconform.vocabulary.case import Case

NO_TIME = Declined(TOO_SLOW.message)
_PACE_CASES = 6
# A call that takes this many times as long as its size suggests has hung.
_HUNG = 200


def _work(case: Case) -> float:
    return (case.size + 20) * members_of(case)


def ask_within(run: Run, cases: Sequence[Case], seconds: float) -> Iterator[Call]:
    """Leave out the cases that the pace of a few small ones shows to be slow, and stop when time is up."""
    target = run.target
    assert isinstance(target, Bound)
    with target.within(seconds):
        suitable = list(run.would_put(cases))
        light = sorted((case for case in suitable if case.level == "core"), key=_work)[
            : len(suitable) // 4 + 1
        ]
        pace = _pace(run, target, light[:: len(light) // _PACE_CASES + 1])
        # A large case only repeats at length what the small ones show, so it may take less of the time.
        affordable = [
            case
            for case in suitable
            if pace * _work(case) <= seconds / (32 if case.large else 2) or _work(case) <= _work(light[-1])
        ]
        # If they will not all fit, each family gets its turn early.
        if pace * sum(map(_work, affordable)) > seconds:
            affordable.sort(key=lambda case: (case.large, case.level, _place_in_family(case) // 2))
        left = {case.id: case for case in suitable}
        for call in run.ask(affordable):
            timed_out = isinstance(call.reply, Fault) and call.reply.kind in ("timeout", "hang")
            hung = 0 < pace * _work(call.case) * _HUNG < COMPUTING * target.timeout and not call.case.large
            was_cut = TOO_SLOW in (
                call.reply,
                *(other.reply for own in call.related.values() for other in own),
            )
            if (hung or not timed_out) and not was_cut:
                del left[call.case.id]
                yield call
    for case, checks, _ in run.plan(list(left.values())):
        yield Call(run.operation, case, checks, TOO_SLOW if case.large else NO_TIME)


def _pace(run: Run, target: Bound, samples: Sequence[Case]) -> float:
    """Return the seconds for a unit of work, or 0 if that is unknown. The first call may load something."""
    if run.descent:
        return 0.0
    list(run.ask(samples[:1]))
    started = target.clock(run.operation.name)
    answered = [call for call in run.ask(samples) if not isinstance(call.reply, Fault)]
    seconds = target.clock(run.operation.name) - started
    return max(seconds, 0) / sum(map(_work, samples)) if len(answered) == len(samples) > 0 else 0.0


def _place_in_family(case: Case) -> int:
    return int(case.id.split("/")[2])
