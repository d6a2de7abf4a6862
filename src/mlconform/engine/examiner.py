"""Puts cases of one operation to a target."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, groupby

from mlconform.engine.call import Call
from mlconform.engine.cases import deliver, request_for
from mlconform.engine.report import CUT_SHORT
from mlconform.targets.protocol import Declined, Fault, Reply, Target
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.operation import Check, Conventions, Inputs, Operation
from mlconform.vocabulary.shapes import read_inputs

MOST_TIMEOUTS = 3
MOST_FAULTS = 6
NOT_RUN = Declined(CUT_SHORT)


@dataclass
class Patience:
    """Counts how a run is going, so that a target that hangs costs little."""

    answered: bool = False
    timeouts: int = 0
    more_operations: bool = False

    @property
    def exhausted(self) -> bool:
        return not self.answered and self.timeouts >= MOST_TIMEOUTS


@dataclass
class _Plan:
    case: Case
    checks: list[Check]
    further: dict[Check, list[Inputs]]


class Examiner:
    def __init__(
        self,
        operation: Operation,
        target: Target,
        selected: Collection[str],
        patience: Patience | None = None,
    ) -> None:
        self.operation = operation
        self.target = target
        self.takes = target.handshake.takes(operation.name)
        self.selected = selected
        self._checks = [check for check in operation.checks.values() if check.requirement.id in selected]
        self._universal = len(self._checks) < len(selected)
        self._patience = patience or Patience(answered=True)
        self._faults: dict[str, list[str]] = defaultdict(list)

    def observe(self, cases: Sequence[Case], conventions: Conventions) -> Iterator[Call]:
        """Yield an observation of each case that can be delivered. The calls run ahead of the judging."""
        for allowance, group in groupby(self._plan(cases, conventions), lambda plan: _allowance(plan.case)):
            plans = list(group)
            requests = [
                request_for(self.operation, inputs, self.takes, conventions)
                for plan in plans
                for inputs in chain([plan.case.inputs], *plan.further.values())
            ]
            with closing(self.target.stream(self.operation.name, requests)) as stream:
                for plan in plans:
                    outcome = self._next(stream, allowance)
                    further = {
                        check: [(inputs, self._next(stream, allowance)) for inputs in calls]
                        for check, calls in plan.further.items()
                    }
                    yield Call(self.operation, plan.case, plan.checks, outcome, further)

    def observe_one(self, case: Case, conventions: Conventions) -> Call | None:
        return next(iter(list(self.observe([case], conventions))), None)

    def narrowed(self, requirement: str) -> "Examiner":
        return Examiner(self.operation, self.target, {requirement})

    def _plan(self, cases: Sequence[Case], conventions: Conventions) -> list[_Plan]:
        delivered = filter(None, (deliver(self.operation, case, self.takes, conventions) for case in cases))
        plans = [_Plan(case, [], {}) for case in delivered]
        for check in self._checks:
            fitting = [plan for plan in plans if _judges(check, plan.case)]
            if not check.also:
                for plan in fitting:
                    plan.checks.append(check)
                continue
            fitting = [plan for plan in fitting if not plan.case.large]
            for plan in fitting[:: -(-len(fitting) // check.most) or 1]:
                given = (
                    read_inputs(self.operation.signature, inputs) for inputs in check.also(plan.case.inputs)
                )
                related = [
                    deliver(self.operation, replace(plan.case, inputs=inputs), self.takes, conventions)
                    for inputs in given
                ]
                if related and all(related):
                    plan.checks.append(check)
                    plan.further[check] = [case.inputs for case in related if case]
        return [plan for plan in plans if plan.checks or self._universal]

    def _next(self, stream: Iterator[Reply], allowance: str) -> Reply:
        patience = self._patience
        if patience.exhausted or self._is_spent("core") or self._is_spent(allowance):
            return NOT_RUN
        outcome = next(stream)
        if isinstance(outcome, Fault):
            self._faults[allowance].append(outcome.kind)
            patience.timeouts += outcome.kind == "timeout"
        else:
            patience.answered = True
        return outcome

    def _is_spent(self, allowance: str) -> bool:
        faults = self._faults[allowance]
        # Until something has answered, the three timeouts are spread over three operations.
        timeouts = 1 if self._patience.more_operations and not self._patience.answered else MOST_TIMEOUTS
        return faults.count("timeout") >= timeouts or len(faults) >= MOST_FAULTS


def _allowance(case: Case) -> str:
    """Faults are counted apart, so that those which leave a target merely fragile cost it no core case."""
    return "large" if case.level == "core" and case.large else case.level


def _judges(check: Check, case: Case) -> bool:
    in_family = not check.families or case.family in check.families
    return check.requirement.level == case.level and in_family and bool(check.when(case.inputs))
