"""Puts further cases to the target, to confirm or refute a cause. No verdict rests on them."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice

from mlconform.engine import pairs
from mlconform.engine.call import Call
from mlconform.engine.cases import family_cases
from mlconform.engine.causes.variations import variations
from mlconform.engine.run import Run
from mlconform.engine.shrinking import identity
from mlconform.targets.protocol import Fault
from mlconform.vocabulary.case import Case, admits
from mlconform.vocabulary.draws import SeededDraws
from mlconform.vocabulary.operation import Conventions

VARIED = "varied"
_SEEDS = range(1000, 1008)
_MOST_BASES, _TRIES_FOR_A_CASE, _BATCH = 12, 60, 8
# For each experiment, and for all those on one operation.
_SECONDS, _MOST_SECONDS = 5, 20


class Experiments:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._draws = SeededDraws(f"{run.operation.name}/{VARIED}")
        self._tried = {identity(call.case.inputs) for call in run.calls}
        self._seconds_left = min(_MOST_SECONDS, run.target.timeout)

    def like(self, failing: Sequence[Call], conventions: Conventions, count: int) -> list[Call]:
        """Draw from the same families, with the settings that the failing cases share."""
        operation = self._run.operation
        families = {(call.case.family, call.case.stress) for call in failing}
        shared = frozenset.intersection(*(call.settings for call in failing))
        drawn = [
            case for case in self._run.cases if case.level == "core" and case.family not in pairs.FAMILIES
        ]

        def cases() -> Iterator[Case]:
            for seed in _SEEDS:
                for family in (one for one in operation.families if (one.name, one.stress) in families):
                    yield from family_cases(operation, family, seed)
                if any(name in pairs.FAMILIES for name, _ in families):
                    yield from pairs.paired_cases(operation, drawn, seed, shared)

        alike = (case for case in cases() if shared.issubset(pairs.settings_in(operation, case.inputs)))
        small = (case for case in alike if not case.large)
        return self._ask(small, conventions, count) if all(map(_is_repeatable, failing)) else []

    def varied(
        self,
        failing: Sequence[Call],
        conventions: Conventions,
        count: int,
        wanted: Callable[[Case], bool] = lambda _: True,
    ) -> list[Call]:
        """Change one thing about each of the smaller failing cases."""
        bases = sorted((call for call in failing if _can_vary(call, conventions)), key=lambda c: c.case.size)
        if not bases:
            return []
        operation, smaller = self._run.operation, bases[: max(len(bases) // 2, _MOST_BASES)]
        donors = [call.case.inputs for call in self._run.calls if call.case.level == "core"]
        drawn = variations(
            self._draws, operation, [call.case.inputs for call in smaller], donors, _TRIES_FOR_A_CASE * count
        )
        cases = (Case(f"{operation.name}/{VARIED}", VARIED, "core", inputs) for inputs in drawn)
        valid = (case for case in cases if operation.is_valid(case.inputs) and wanted(case))
        return self._ask(
            (case for case in valid if admits(operation, case.inputs, "core")), conventions, count
        )

    def _ask(self, cases: Iterable[Case], conventions: Conventions, count: int) -> list[Call]:
        """A slow target gives less evidence, and not a longer wait."""
        run, started = self._run.narrowed(self._run.selected), time.monotonic()
        run.conventions = conventions
        deadline = started + min(_SECONDS, self._seconds_left, run.target.timeout / 4)
        new = islice(filter(self._is_new, cases), count)
        calls: list[Call] = []
        try:
            while time.monotonic() < deadline and (batch := list(islice(new, _BATCH))):
                with closing(run.ask(batch)) as replies:
                    for call in replies:
                        if isinstance(call.reply, Fault):
                            self._seconds_left = 0
                            return calls
                        calls += [call] * self._is_clear(call, conventions)
                        if time.monotonic() > deadline:
                            break
            return calls
        finally:
            self._seconds_left -= time.monotonic() - started

    def _is_new(self, case: Case) -> bool:
        before = len(self._tried)
        self._tried.add(identity(case.inputs))
        return len(self._tried) > before

    def _is_clear(self, call: Call, conventions: Conventions) -> bool:
        if call.passes(conventions):
            return call.is_judged(conventions)
        return not is_excused(self._run, call, conventions)


def is_excused(run: Run, call: Call, conventions: Conventions) -> bool:
    """Say whether a further call passes under an open choice that the run's own calls do not rule out."""
    for name in filter(call.depends_on, run.choices):
        for other in ({**conventions, name: value} for value in run.choices[name]):
            right = (one for one in run.calls if one.depends_on(name) and one.passes(conventions))
            if call.passes(other) and all(one.passes(other) for one in right):
                return True
    return False


def _is_repeatable(call: Call) -> bool:
    """A hang costs a timeout, and an iterative solver takes many calls for one case."""
    return not (isinstance(call.reply, Fault) or call.doubt)


def _can_vary(call: Call, conventions: Conventions) -> bool:
    """A check that names its families relies on how they are built, so it cannot judge a variation."""
    general = (check.requirement.id for check in call.checks if not check.families)
    is_ordinary = call.case.level == "core" and _is_repeatable(call)
    return is_ordinary and not all(call.finding(rule, conventions).passed for rule in general)
