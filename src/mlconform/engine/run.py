"""Puts the cases of one operation to a target, and keeps the calls."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain, groupby

import numpy as np

from mlconform.document.spec import spec
from mlconform.engine.call import Call
from mlconform.engine.cases import deliver, request_for
from mlconform.engine.conventions import default_conventions, settle_choices, undeclared
from mlconform.engine.descent import Descent, is_iterative
from mlconform.engine.plan import Planned, plan
from mlconform.engine.report import CUT_SHORT, NOT_OFFERED
from mlconform.engine.shrinking import first_rows
from mlconform.engine.telling import Retold, is_retold
from mlconform.targets.protocol import Declined, Fault, Reply, Returned, Target, Untaken, is_timeout
from mlconform.vocabulary.case import LARGE_ROWS, Case, admits
from mlconform.vocabulary.findings import Finding
from mlconform.vocabulary.operation import Conventions, Operation

Judged = dict[str, list[tuple[Call, Finding]]]

NOT_RUN = Untaken(CUT_SHORT)
_TOO_LARGE = Untaken("too large to answer within the time limit (--timeout allows more)")
_MOST_TIMEOUTS = 3
_MOST_FAULTS = 6
# No method of the spec needs more than the cube of the rows. The margin is for a busy machine.
_WORST_GROWTH, _TIMING_MARGIN = 3, 4


class Run:
    def __init__(
        self,
        operation: Operation,
        target: Target,
        selected: Collection[str],
        declared: Mapping[str, str] | None = None,
    ) -> None:
        self.operation, self.target, self.selected = operation, target, selected
        self.declared = declared or {}
        self.takes = target.handshake.takes(operation.name)
        self.choices = undeclared(operation.name, self.declared, "open")
        self.conventions: Conventions = {**default_conventions(operation.name), **self.declared}
        # A case is retold only if it passes plainly, which takes every check to tell.
        retells = any(map(is_retold, selected))
        self.checks = [one for one in operation.checks.values() if retells or one.requirement.id in selected]
        self.descent = Descent(operation, target) if is_iterative(operation, self.takes) else None
        self.cases: list[Case] = []
        self.calls: list[Call] = []
        self.retold: list[Retold] = []
        # The largest size that passed, for each unit that a ladder counts.
        self.reach: dict[str, int] = {}
        self._timeouts: Counter[str] = Counter()
        self._faults: Counter[str] = Counter()

    def narrowed(self, requirements: Collection[str]) -> "Run":
        """Return a run with no calls yet, of fewer requirements, under the choices that were settled."""
        run = Run(self.operation, self.target, requirements, self.declared)
        run.conventions = self.conventions
        run.descent = self.descent and self.descent.afresh()
        return run

    def suits(self, family: str) -> bool:
        """Say whether this kind of solver gets a family. An iterative one is probed for that, once."""
        if self.descent:
            return self.descent.suits(family, self.conventions)
        return family not in self.operation.descent_families

    def _suits_case(self, case: Case) -> bool:
        # A count is often one of passes over all pairs of rows, and the suite asks for several counts.
        too_costly = case.large and self.descent and self.descent.paces(case, self.conventions)
        return self.suits(case.family) and not too_costly

    def would_put(self, cases: Iterable[Case]) -> Iterator[Case]:
        """Yield the cases that are not dropped. The first dozen or so cost no call."""
        suited = filter(self._suits_case, cases)
        return (case for case in suited if deliver(self.operation, case, self.takes, self.conventions))

    def put(self, cases: Sequence[Case]) -> None:
        self.cases += cases
        self.add(self.ask(cases))

    @np.errstate(all="ignore")
    def add(self, calls: Iterable[Call]) -> None:
        try:
            for call in calls:
                # Judging now overlaps with the calls that are still running.
                call.findings(self.conventions)
                self.calls.append(call)
        finally:
            self.conventions = settle_choices(self.calls, self.conventions, self.choices)

    def judged(self) -> Judged:
        judged: Judged = defaultdict(list)
        for call in self.calls:
            for requirement, finding in call.findings(self.conventions).items():
                if requirement in self.selected:
                    judged[requirement].append((call, finding))
        for told in self.retold:
            if told.requirement in self.selected:
                judged[told.requirement].append((told.call, told.finding))
        rules = spec().requirements
        # The rules that bind every operation say nothing of its mathematics, so alone they earn no pass.
        only_universal = all(
            rules[rule].universal and all(finding.passed for _, finding in own)
            for rule, own in judged.items()
        )
        return {} if only_universal and not all(rules[rule].universal for rule in self.selected) else judged

    def failing_core(self) -> list[Call]:
        return [call for calls in self.failing().values() for call in calls if call.case.level == "core"]

    def failing(self) -> dict[str, list[Call]]:
        wrong = {rule: [call for call, f in own if not f.passed] for rule, own in self.judged().items()}
        return {rule: calls for rule, calls in wrong.items() if calls}

    def plan(self, cases: Sequence[Case], conventions: Conventions | None = None) -> list[Planned]:
        suited = list(filter(self._suits_case, cases))
        # A check that repeats a call sets the count itself.
        checks = [check for check in self.checks if not (self.descent and check.also)]
        planned = plan(self.operation, suited, checks, self.takes, conventions or self.conventions)
        return [
            one for one in planned if one.checks or f"{self.operation.name}.inputs_unchanged" in self.selected
        ]

    def declare(self, variants: Mapping[str, str]) -> None:
        """Judge the same calls under further variants, which must not change what was sent."""
        self.declared = {**self.declared, **variants}
        self.conventions = settle_choices(self.calls, {**self.conventions, **variants}, self.choices)

    @np.errstate(all="ignore")
    def ask(
        self, cases: Sequence[Case], conventions: Conventions | None = None
    ) -> Generator[Call, None, None]:
        """Yield a call for each case that can be delivered, and keep none. The target runs ahead."""
        conventions = conventions or self.conventions

        def treatment(one: Planned) -> tuple[str, bool]:
            return _stage(one.case), bool(self.descent and self.descent.paces(one.case, self.conventions))

        for (stage, paced), group in groupby(self.plan(cases, conventions), treatment):
            if self.descent and paced:
                yield from (self.descent.call(one.case, one.checks, conventions) for one in group)
                continue
            for call in self._ask_stage(stage, list(group), conventions):
                if stage == "large" and is_timeout(call.reply) and self._hangs(call.case, call.reply):
                    why = f"it hangs (the first {LARGE_ROWS} rows are too quick for this to be slowness)"
                    hang = Fault("hang", f"{why}: {call.reply.message}")
                    call = Call(self.operation, call.case, call.checks, hang)
                if call.case.large and is_timeout(call.reply):
                    call = Call(self.operation, call.case, call.checks, _TOO_LARGE)
                yield call

    def ask_one(self, case: Case) -> Call | None:
        return next(iter(list(self.ask([case]))), None)

    def _ask_stage(self, stage: str, planned: list[Planned], conventions: Conventions) -> Iterator[Call]:
        cases = [case for one in planned for case in chain([one.case], *one.related.values())]
        with closing(self._stream(cases, conventions, patient=stage == "large")) as stream:
            for case, checks, related in planned:
                reply = self._next(stream, stage)
                others = {
                    check: [Call(self.operation, other, [], self._next(stream, stage)) for other in own]
                    for check, own in related.items()
                }
                if stage == "large" and is_timeout(reply):
                    # The caller needs the target, to tell a hang from slowness.
                    stream.close()
                yield Call(self.operation, case, checks, reply, others)

    def _stream(
        self, cases: Sequence[Case], conventions: Conventions, patient: bool = False
    ) -> Generator[Reply, None, None]:
        if self.operation.name not in self.target.handshake.operations:
            return (Declined(NOT_OFFERED) for _ in cases)
        requests = [request_for(self.operation, case.inputs, self.takes, conventions) for case in cases]
        return self.target.stream(self.operation.name, requests, patient)

    def _next(self, stream: Iterator[Reply], stage: str) -> Reply:
        """Stop asking once faults pile up, so that a target that hangs costs little."""
        for each in ("core", stage):
            if self._timeouts[each] >= _MOST_TIMEOUTS or self._faults[each] >= _MOST_FAULTS:
                return NOT_RUN
        reply = next(stream)
        if isinstance(reply, Fault):
            self._faults[stage] += 1
            self._timeouts[stage] += is_timeout(reply) * round(reply.waited / self.target.timeout)
        self._timeouts[stage] += stage == "large" and isinstance(reply, Returned) and reply.late
        return reply

    def _hangs(self, case: Case, timeout: Fault) -> bool:
        small = replace(case, inputs=first_rows(self.operation, case.inputs, LARGE_ROWS))

        def answers() -> bool:
            [reply] = self._stream([small], self.conventions)
            return not isinstance(reply, Fault)

        is_valid = admits(self.operation, small.inputs, "robust")
        return is_valid and is_hang(timeout, case.rows / LARGE_ROWS, answers)


def is_hang(timeout: Fault, times_as_large: float, put_smaller: Callable[[], object]) -> bool:
    """Time a smaller case, and ask whether any growth explains the wait. It returns something if answered."""
    seconds = []
    # The first of these starts the new process, and warms it up.
    for _ in range(3):
        started = time.monotonic()
        if not put_smaller():
            return False
        seconds.append(time.monotonic() - started)
    return min(seconds) * times_as_large**_WORST_GROWTH * _TIMING_MARGIN < timeout.waited


def _stage(case: Case) -> str:
    """Faults are counted apart, so that those which leave a target merely fragile cost it no core case."""
    return "large" if case.level == "core" and case.large else case.level
