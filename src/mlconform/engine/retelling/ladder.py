"""Climbs through sizes that grow fourfold, until the top, a failure, or the end of its time."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mlconform.engine.call import Call
from mlconform.engine.cases import deliver
from mlconform.engine.copies import Copies, pointwise_dimensions
from mlconform.engine.retelling import defaults
from mlconform.engine.retelling.asking import alone_fails, finding_on, outcome, put
from mlconform.engine.retelling.manners import in_float32
from mlconform.engine.retelling.samples import passed, varied
from mlconform.engine.run import TIMING_MARGIN, WORST_GROWTH, Run
from mlconform.engine.telling import DEFAULTS, LADDER, LARGE, NARROW_STORAGE, Retold, Telling
from mlconform.targets.protocol import Fault, Raised
from mlconform.vocabulary.case import Case, admits
from mlconform.vocabulary.draws import SeededDraws
from mlconform.vocabulary.findings import PASSED, Finding
from mlconform.vocabulary.inputs import remembering, weights_of
from mlconform.vocabulary.operation import Ladder
from mlconform.vocabulary.shapes import read_inputs

MOST_ROWS, MOST_QUERIES = 50_000, 5_000
_FACTOR, _LEAST_SIZE, _LEAST_RUNG, _MOST_RUNGS = 4, 4, 16, 5
# Past this, the budget for a sum in float32 is too wide to show much.
_MOST_IN_FLOAT32 = 4_096
_DRAWS_FOR_A_RUNG, _CANDIDATES = 8, 10
_NOISE_SECONDS, _SELDOM = 0.01, 0.1
# These say that the case is too large for this code on this machine, and not that the code is wrong.
_OUT_OF_ROOM = ("MemoryError", "_ArrayMemoryError", "RecursionError")


def rungs(top: int, seed: int) -> list[int]:
    """Powers of four and odd sizes alternate: code that works in blocks can go wrong at either."""
    draws = SeededDraws(f"rungs/{seed}")
    powers = [_FACTOR**power for power in range(12) if _LEAST_RUNG <= _FACTOR**power <= top // 2]
    sizes = [*powers, top][-_MOST_RUNGS:]
    return [
        size if (len(sizes) - place) % 2 == 0 else size + draws.integer(1, max(size // 16, 1)) | 1
        for place, size in enumerate(sizes)
    ]


@dataclass(frozen=True)
class _Climb:
    """`at(size, rung)` gives the telling of any size, in the style of that rung."""

    name: str
    unit: str
    top: int
    at: Callable[[int, int], Telling | None]
    requirement: str = LARGE
    rungs: int = _MOST_RUNGS
    is_the_same_problem: bool = False


@dataclass(frozen=True)
class _Step:
    size: int
    telling: Telling
    call: Call
    finding: Finding


def _drawn(run: Run, ladder: Ladder, seed: int, size: int, rung: int) -> Telling | None:
    operation, draws = run.operation, SeededDraws(f"{run.operation.name}/{ladder.name}/{seed}/{rung}", rung)
    for _ in range(_DRAWS_FOR_A_RUNG):
        inputs = read_inputs(operation.signature, ladder.draw(draws, size))
        case = deliver(operation, Case(ladder.name, ladder.name, "core", inputs), run.takes, run.conventions)
        if case and admits(operation, case.inputs, "core"):
            # With no data, only the defaults that do not depend on it are stated.
            own = defaults.stated(run, {})
            return Telling(case, left_alone=[name for name in own if own[name] == [case.inputs.get(name)]])
    return None


def _copied(
    run: Run, tellings: Sequence[Telling], dimension: str, as_weights: bool, size: int, rung: int
) -> Telling | None:
    """The top rung, which is the 0th from the top, gets the first of the tellings."""
    telling, copies = tellings[rung % len(tellings)], Copies(dimension, size, as_weights)
    # Every entry needs a copy, though the counts of the rows differ twofold.
    is_large_enough = size >= (1 + as_weights) * copies.length(run.operation, telling.case.inputs)
    return replace(telling, copies=copies) if is_large_enough else None


def _climbs(run: Run, seed: int) -> Iterator[_Climb]:
    operation, calls = run.operation, passed(run)
    if not calls:
        return
    for dimension in pointwise_dimensions(operation):
        is_query = "queries" in operation.signature.inputs
        asked = [call for call in calls if "queries" in call.case.inputs or not is_query]
        several = varied(asked, 2, prefer=partial(_shows_a_difference, dimension))
        if tellings := [Telling(call.case, doubt=call.doubt) for call in several]:
            unit, top = ("queries", MOST_QUERIES) if is_query else ("rows", MOST_ROWS)
            at = partial(_copied, run, tellings, dimension, False)
            yield _Climb(f"copies_of_{dimension}", unit, top, at, is_the_same_problem=True)
    # The suite sets the pace of such a solver, at a cost of many calls.
    if run.descent and any(
        call.doubt for call in calls if call.case.family not in operation.descent_families
    ):
        return
    if not all(run.suits(ladder.name) for ladder in operation.ladders):
        return
    unpaced = [call for call in calls if not call.doubt and _counts_only_by_weight(call)]
    if operation.copies_are_weights and unpaced:
        candidates = varied(unpaced, _CANDIDATES)
        telling_most = sorted(candidates, key=partial(_ignores_weights, run))[:3]
        tellings = [Telling(call.case) for call in telling_most]
        yield _Climb("copies_of_rows", "rows", MOST_ROWS, partial(_copied, run, tellings, "n", True))
        for telling in _hardest_in_float32(run, unpaced):
            at = partial(_copied, run, [telling], "n", True)
            yield _Climb(f"float32_{telling.case.family}", "rows", _MOST_IN_FLOAT32, at, NARROW_STORAGE, 2)
    for ladder in operation.ladders:
        yield _Climb(ladder.name, ladder.unit, ladder.top, partial(_drawn, run, ladder, seed))


def _shows_a_difference(dimension: str, call: Call) -> bool:
    """An answer that is the same for each entry would hide any mix-up among them."""
    signature, output = call.operation.signature, call.output
    if signature.returns:
        return len({str(entry) for entry in output}) > 2
    along = [name for name in output if signature.fields[name].dimensions[:1] == (dimension,)]
    return bool(along) and all(len({str(entry) for entry in output[name]}) > 1 for name in along)


def _ignores_weights(run: Run, call: Call) -> bool:
    """Say whether the answer would stay right if the later rows counted for more, and so hide lost ones."""
    inputs, rows = call.case.inputs, call.case.rows
    skewed = remembering(inputs | {"sample_weight": weights_of(inputs, rows) * np.linspace(0.5, 1.5, rows)})
    return call.recast(replace(call.case, inputs=skewed)).passes(run.conventions)


def _counts_only_by_weight(call: Call) -> bool:
    return not any("samples" in name for name, _ in call.settings)


def _hardest_in_float32(run: Run, ordinary: Sequence[Call]) -> list[Telling]:
    """Return each stress's furthest step that passed in float32, where a growing tolerance shows first."""
    furthest = {
        told.telling.case.family: told.telling
        for told in run.retold
        if told.telling.manner == "float32" and told.finding.passed and told.telling.case.stress
    }
    return [*furthest.values()] or list(in_float32(run, varied(ordinary, 1)))


def _next_time(times: Sequence[float]) -> float:
    """Expect the growth from the last rung to go on. Very short times show only noise."""
    growth = times[-1] / max(times[-2], _NOISE_SECONDS) if len(times) > 1 else _FACTOR
    return times[-1] * max(growth, _FACTOR)


class _Climber:
    def __init__(self, run: Run, climb: _Climb, seconds: float) -> None:
        self._run, self._climb, self._seconds = run, climb, seconds
        self.passed: _Step | None = None

    def step(self, size: int, rung: int) -> _Step | None:
        telling = self._climb.at(size, rung)
        call = put(self._run, telling, patient=True) if telling else None
        finding = finding_on(self._run, telling, call) if telling else None
        if not (telling and call and finding):
            return None
        return _Step(size, telling, call, finding)

    def first_failure(self, seed: int) -> tuple[_Step, int] | None:
        sizes, times = rungs(self._climb.top, seed)[-self._climb.rungs :], list[float]()
        for rung, size in zip(reversed(range(len(sizes))), sizes):
            if self.passed and sum(times) + _next_time(times) > self._seconds:
                return None
            started = time.monotonic()
            step = self.step(size, rung)
            times.append(time.monotonic() - started)
            if step and not step.finding.passed:
                return None if self._is_out_of_room(step) else (step, rung)
            self.passed = step or self.passed
        return None

    def _is_out_of_room(self, step: _Step) -> bool:
        reply = step.call.reply
        if isinstance(reply, Raised):
            return reply.type in _OUT_OF_ROOM or (reply.deliberate and reply.refusal)
        if isinstance(reply, Fault) and reply.kind == "timeout" and self.passed:
            # The first of these starts the new process, and warms it up.
            usual = min(self._time_of(self.passed.telling) for _ in range(3))
            longest = usual * (step.size / self.passed.size) ** WORST_GROWTH
            return longest * TIMING_MARGIN > reply.waited
        return isinstance(reply, Fault) and reply.kind != "crash"

    def _time_of(self, telling: Telling) -> float:
        started = time.monotonic()
        put(self._run, telling)
        return time.monotonic() - started

    def least_failure(self, step: _Step, rung: int) -> tuple[_Step, int]:
        """Bisect, and return the smallest failure with the largest size that passed below it.

        The rung before may have been of another kind, so it is no bound.
        """
        copies = step.telling.copies
        below = copies.length(self._run.operation, step.telling.case.inputs) if copies else 0
        deadline = time.monotonic() + 4 * self._seconds
        low = below or _LEAST_SIZE - 1
        while step.size - low > 1 and time.monotonic() < deadline and not isinstance(step.call.reply, Fault):
            middle = self.step((low + step.size) // 2, rung)
            if middle is None:
                low = (low + step.size) // 2
            elif middle.finding.passed:
                below = low = middle.size
            else:
                step = middle
        return step, below


def climb(run: Run, seconds: float, seed: int) -> Iterator[Retold]:
    """Yield one outcome for each ladder, and note the reach. `seconds` is the time for each."""
    core = [call.passes(run.conventions) for call in run.calls if call.case.level == "core"]
    is_broken, is_often_wrong = not all(core), core.count(False) > _SELDOM * len(core)
    for one in sorted(_climbs(run, seed), key=lambda one: one.requirement != LARGE):
        if f"{run.operation.name}.{one.requirement}" not in run.selected:
            continue
        # A bug that many small cases show would show on a rung too, and be blamed on its size.
        if is_often_wrong and not one.is_the_same_problem:
            continue
        climber, family = _Climber(run, one, seconds), f"{LADDER}{one.name}/0"
        failure = climber.first_failure(seed)
        if climber.passed and one.requirement == LARGE:
            run.reach[one.unit] = max(run.reach.get(one.unit, 0), climber.passed.size)
        # Where small cases fail too, only a rung that passed shows that size matters.
        if failure and (climber.passed or not is_broken) and _is_new(run, failure[0]):
            step, below = climber.least_failure(*failure)
            name, cause = _blame(run, one, step, below)
            yield Retold.of(name, family, step.call, step.finding, step.telling, cause)
            # Later ladders grow in other ways too, and would blame the same bug on their own unit.
            return
        if climber.passed:
            yield Retold.of(one.requirement, family, climber.passed.call, PASSED, climber.passed.telling)


def _is_new(run: Run, step: _Step) -> bool:
    """A rule that small cases break too says nothing of size, unless only queries were added.

    A hang is too slow to repeat."""
    broken = {rule for rule, finding in step.call.findings(run.conventions).items() if not finding.passed}
    if isinstance(step.call.reply, Fault):
        return True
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


def _blame(run: Run, climb: _Climb, step: _Step, below: int) -> tuple[str, str]:
    size = f"at {step.size:,} {climb.unit}" + f", and not at {below:,}" * bool(below)
    size = f"past {below:,} {climb.unit}" if below == step.size - 1 else size
    telling, reply = step.telling, step.call.reply
    if isinstance(reply, Fault) and reply.kind == "timeout":
        return (
            climb.requirement,
            f"{size}, where it hangs: smaller cases are too quick for this to be slowness",
        )
    for name in () if isinstance(reply, Fault) else telling.left_alone:
        given = replace(telling, left_alone=[other for other in telling.left_alone if other != name])
        if (finding := outcome(run, given)) and finding.passed:
            return DEFAULTS, f"{size}, {defaults.in_words(replace(telling, left_alone=[name]))}"
    return climb.requirement, f"in float32 {size}" if telling.manner else size
