"""Climbs through sizes that grow fourfold, until the top, a failure, or the end of its time."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mlconform.engine.call import Call
from mlconform.engine.retelling import defaults
from mlconform.engine.retelling.asking import alone_fails, finding_on, outcome, put
from mlconform.engine.retelling.climbs import MOST_RUNGS, Climb, climbs_of
from mlconform.engine.retelling.samples import Samples
from mlconform.engine.run import Run, is_hang
from mlconform.engine.telling import DEFAULTS, LADDER, LARGE, Retold, Telling
from mlconform.targets.protocol import Fault, Raised, is_timeout
from mlconform.vocabulary.draws import SeededDraws
from mlconform.vocabulary.findings import PASSED, Finding

_FACTOR, _LEAST_SIZE, _LEAST_RUNG = 4, 4, 16
_NOISE_SECONDS, _SELDOM = 0.01, 0.1
# The shares of a ladder's time for each of its variations, and for them all.
_ONE_VARIATION, _ALL_VARIATIONS = 1 / 20, 1 / 2
# These say that the case is too large for this code on this machine, and not that the code is wrong.
_OUT_OF_ROOM = ("MemoryError", "_ArrayMemoryError", "RecursionError")


def rungs(top: int, seed: int) -> list[int]:
    """Powers of four and odd sizes alternate: code that works in blocks can go wrong at either."""
    draws = SeededDraws(f"rungs/{seed}")
    powers = [_FACTOR**power for power in range(12) if _LEAST_RUNG <= _FACTOR**power <= top // 2]
    sizes = [*powers, top][-MOST_RUNGS:]
    return [
        size if (len(sizes) - place) % 2 == 0 else size + draws.integer(1, max(size // 16, 1)) | 1
        for place, size in enumerate(sizes)
    ]


@dataclass(frozen=True)
class _Step:
    size: int
    rung: int
    seconds: float
    telling: Telling
    call: Call
    finding: Finding


def _next_time(times: Sequence[float]) -> float:
    """Expect the growth from the last rung to go on. Very short times show only noise."""
    growth = times[-1] / max(times[-2], _NOISE_SECONDS) if len(times) > 1 else _FACTOR
    return times[-1] * max(growth, _FACTOR)


class _Climber:
    def __init__(self, run: Run, climb: Climb, seconds: float) -> None:
        self._run, self.climb, self._seconds = run, climb, seconds
        self.passed: list[_Step] = []
        self.failed: _Step | None = None

    def _step(self, size: int, rung: int) -> _Step | None:
        started = time.monotonic()
        telling = self.climb.at(size, rung)
        call = put(self._run, telling, patient=True) if telling else None
        finding = finding_on(self._run, telling, call) if telling else None
        if not (telling and call and finding):
            return None
        return _Step(size, rung, time.monotonic() - started, telling, call, finding)

    def _goes_on_after(self, step: _Step | None) -> bool:
        if step and not step.finding.passed:
            self.failed = None if self._is_out_of_room(step) else step
            return False
        self.passed += [step] if step else []
        return True

    def go_up(self, seed: int) -> None:
        sizes, times = rungs(self.climb.top, seed)[-self.climb.rungs :], list[float]()
        for rung, size in zip(reversed(range(len(sizes))), sizes):
            if self.passed and sum(times) + _next_time(times) > self._seconds:
                return
            started = time.monotonic()
            if not self._goes_on_after(self._step(size, rung)):
                return
            times.append(time.monotonic() - started)

    def with_other_settings(self) -> Iterator["_Climber"]:
        """Put each variation once, on the highest rung that was quick."""
        quick = [step for step in self.passed if step.seconds <= _ONE_VARIATION * self._seconds]
        deadline = time.monotonic() + _ALL_VARIATIONS * self._seconds
        for variation in self.climb.variations if quick else ():
            if time.monotonic() < deadline:
                other = _Climber(self._run, variation, self._seconds)
                other._goes_on_after(other._step(quick[-1].size, quick[-1].rung))
                yield other

    def _is_out_of_room(self, step: _Step) -> bool:
        reply = step.call.reply
        if isinstance(reply, Raised):
            return reply.type in _OUT_OF_ROOM or (reply.deliberate and reply.refusal)
        if is_timeout(reply) and self.passed:
            below = self.passed[-1]
            return not is_hang(reply, step.size / below.size, lambda: put(self._run, below.telling))
        return isinstance(reply, Fault) and reply.kind != "crash"

    def least_failure(self, step: _Step) -> tuple[_Step, int]:
        """Bisect, and return the smallest failure with the largest size that passed below it.

        The rung before may have been of another kind, so it is no bound.
        """
        copies = step.telling.copies
        below = copies.length(self._run.operation, step.telling.case.inputs) if copies else 0
        deadline = time.monotonic() + 4 * self._seconds
        low = below or _LEAST_SIZE - 1
        while step.size - low > 1 and time.monotonic() < deadline and not isinstance(step.call.reply, Fault):
            middle = self._step((low + step.size) // 2, step.rung)
            if middle is None:
                low = (low + step.size) // 2
            elif middle.finding.passed:
                below = low = middle.size
            else:
                step = middle
        return step, below


def _climbers(samples: Samples, seconds: float, seed: int) -> Iterator[_Climber]:
    """Yield each when it has finished."""
    run = samples.run
    for one in sorted(climbs_of(samples, seed), key=lambda one: one.requirement != LARGE):
        # A bug that many small cases show would show on a rung too, and be blamed on its size.
        is_hidden = samples.share_wrong > _SELDOM and not one.is_the_same_problem
        if f"{run.operation.name}.{one.requirement}" in run.selected and not is_hidden:
            climber = _Climber(run, one, seconds)
            climber.go_up(seed)
            yield climber
            yield from () if samples.share_wrong else climber.with_other_settings()


def climb(samples: Samples, seconds: float, seed: int) -> Iterator[Retold]:
    """Yield one outcome for each ladder, and note the reach. `seconds` is the time for each."""
    run = samples.run
    for climber in _climbers(samples, seconds, seed):
        one, highest = climber.climb, climber.passed[-1] if climber.passed else None
        family = f"{LADDER}{one.name}/0"
        if highest and one.requirement == LARGE:
            run.reach[one.unit] = max(run.reach.get(one.unit, 0), highest.size)
        # Where small cases fail too, only a rung that passed shows that size matters.
        if climber.failed and (highest or not samples.share_wrong) and _is_new(run, climber.failed):
            step, below = climber.least_failure(climber.failed)
            name, cause = _blame(run, one, step, below)
            yield Retold.of(name, family, step.call, step.finding, step.telling, cause)
            # Later ladders grow in other ways too, and would blame the same bug on their own unit.
            return
        if highest:
            yield Retold.of(one.requirement, family, highest.call, PASSED, highest.telling)


def _is_new(run: Run, step: _Step) -> bool:
    """A rule that small cases break too says nothing of size, unless only queries were added.

    A hang or a crash is too slow to repeat.
    """
    if isinstance(step.call.reply, Fault):
        return True
    broken = {rule for rule, finding in step.call.findings(run.conventions).items() if not finding.passed}
    copies = step.telling.copies
    if (
        step.telling.case.level == "core"
        and not broken.isdisjoint(run.failing())
        and not (copies and not copies.as_weights)
    ):
        return False
    if copies:
        return alone_fails(run, step.telling)
    again = outcome(run, step.telling)
    return bool(again and not again.passed)


def _blame(run: Run, climb: Climb, step: _Step, below: int) -> tuple[str, str]:
    size = f"at {step.size:,} {climb.unit}" + f", and not at {below:,}" * bool(below)
    size = f"past {below:,} {climb.unit}" if below == step.size - 1 else size
    size = f"{climb.condition} {size}".strip()
    telling, reply = step.telling, step.call.reply
    if is_timeout(reply):
        return (
            climb.requirement,
            f"{size}, where it hangs: smaller cases are too quick for this to be slowness",
        )
    for name in () if isinstance(reply, Fault) else telling.left_alone:
        given = replace(telling, left_alone=[other for other in telling.left_alone if other != name])
        if (finding := outcome(run, given)) and finding.passed:
            # Few cases leave it alone, so nothing shows that a smaller one could not fail too.
            seen = f"as seen at {step.size:,} {climb.unit}"
            return DEFAULTS, f"{defaults.in_words(replace(telling, left_alone=[name]))}, {seen}"
    return climb.requirement, size
