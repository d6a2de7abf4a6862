"""Turns failing cases into explanations: one for each cause, on the smallest input that shows it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlconform.document.spec import spec
from mlconform.engine.call import Call
from mlconform.engine.causes.conditions import rare_traits, refitted
from mlconform.engine.causes.evidence import Evidence
from mlconform.engine.causes.experiments import Experiments, is_excused
from mlconform.engine.causes.group import Group, broken_by
from mlconform.engine.causes.hypothesis import Fit
from mlconform.engine.causes.search import groups_of
from mlconform.engine.causes.traits import traits_of
from mlconform.engine.failures import failure_of, reduced
from mlconform.engine.report import Failure
from mlconform.engine.retelling.failures import failing_retellings, failure_when_retold
from mlconform.engine.run import Run
from mlconform.engine.shrinking import MOST_CALLS
from mlconform.engine.telling import Retold
from mlconform.engine.variants import changes_requests
from mlconform.targets.protocol import Fault
from mlconform.text import plain, printable, show
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.findings import Finding

_RETRIES = 3
# Each of these brings failures of its own, so a reduction may not introduce one.
_DEGENERATE = ("with a constant column", "with a column of zeros", "with duplicate columns", "with one class")


def diagnose_failures(run: Run) -> list[Failure]:
    evidence = Evidence(run.operation, run.calls, run.conventions, Experiments(run))
    groups = [group for group in groups_of(run, evidence) if _broken_rules(run, group)]
    own = [_Explaining(run, evidence, group).failure() for group in groups]
    further = []
    for rule, failing in failing_retellings(run).items():
        known = (failure for group, failure in zip(groups, own) if _explains(group, failing))
        if failure := next(known, None):
            failure.also_breaks.append(rule)
        else:
            further.append(failure_when_retold(run, failing))
    return [*own, *_of_changed_inputs(run), *further]


def _explains(group: Group, retold: Sequence[Retold]) -> bool:
    """A bug that small cases show may only be reached by a large one of another kind."""
    fits = (group.hypothesis and group.hypothesis.fit(one.call) for one in retold)
    return all(one.is_rung for one in retold) and all(fit == Fit.GIVES for fit in fits)


def _if_reworked(call: Call, finding: Finding) -> str:
    """Return the answer as it came, if what was compared is padded, or derived from it."""
    answer = call.as_returned
    if answer is None or not isinstance(finding.got, np.ndarray | list):
        return ""
    parts = [answer, *(answer.values() if isinstance(answer, dict) else ())]
    # NaN is not equal to itself, and 0 is not printed as 0.0.
    is_shown = any(part == plain(finding.got) or show(part) == show(finding.got) for part in parts)
    return "" if is_shown else printable(show(answer, 6), 300)


def _of_changed_inputs(run: Run) -> list[Failure]:
    rule = f"{run.operation.name}.inputs_unchanged"
    if not (failing := run.failing().get(rule)):
        return []

    def still_fails(case: Case) -> Call | None:
        again = run.narrowed({rule}).ask_one(case)
        return again if again and not again.finding(rule, run.conventions).passed else None

    call = reduced(run, min(failing, key=lambda call: call.case.size), still_fails, MOST_CALLS)
    changed = " and ".join(getattr(call.reply, "changed", None) or ())
    cause = changed and f"it writes into the caller's {changed}. Work on a copy."
    return [
        failure_of(run, [rule], call.case, call.finding(rule, run.conventions), cause, cases=len(failing))
    ]


def _own_calls(run: Run, group: Group) -> list[Call]:
    """Leave out those that were made only as further evidence."""
    of_the_run = set(run.calls)
    return [call for call in group.calls if call in of_the_run]


def _broken_rules(run: Run, group: Group) -> list[str]:
    """Return those that are selected, with the one that tells most about the cause first."""
    broken = {rule for call in _own_calls(run, group) for rule in broken_by(call, group.conventions)}
    pitfall = group.hypothesis and group.hypothesis.pitfall
    leads = [one.breaks[0] for one in run.operation.pitfalls if one.name == pitfall]
    rules = [rule for rule in spec().requirements_of[run.operation.name] if rule.id in broken]
    rules.sort(key=lambda rule: (rule.level == "robust", rule.id not in leads))
    return [rule.id for rule in rules if rule.id in run.selected]


class _Explaining:
    def __init__(self, run: Run, evidence: Evidence, group: Group) -> None:
        self._run, self._group, self._conventions = run, group, group.conventions
        self._evidence = evidence.under(group.conventions)
        self._own, self._rules = _own_calls(run, group), _broken_rules(run, group)
        # The calls that the reduction makes are evidence too.
        self._failing: list[Call] = []

    def _finding(self, call: Call) -> Finding:
        return call.finding(self._rules[0], self._conventions)

    def _retry(self, case: Case) -> Call | None:
        narrowed = self._run.narrowed({self._rules[0]})
        narrowed.conventions = self._conventions
        return narrowed.ask_one(case)

    def _first(self) -> Call:
        """Return the smallest case at the mildest stress that shows the cause."""
        steps = ["", *(family.stress for family in self._run.operation.families)]
        failing = [call for call in self._own if not self._finding(call).passed]

        def order(call: Call) -> tuple[int, bool, int]:
            shows_it = self._group.text.endswith(self._finding(call).cause or "\0")
            return steps.index(call.case.stress), not shows_it, call.case.size

        return min(failing, key=order)

    def failure(self) -> Failure:
        group, first, evidence = self._group, self._first(), self._evidence
        related = [other for others in first.related.values() for other in others]
        call, unsteady = first, ""
        if not isinstance(first.reply, Fault) and not any(other.problem for other in related):
            # State can also look like a steady distortion of the answers.
            is_named = group.text and not (group.hypothesis and not group.hypothesis.pitfall)
            unsteady = "" if is_named or first.doubt else self._unsteadiness(first)
            further = sum(len(check.also(first.case.inputs)) for check in first.checks if check.also)
            # A stressed case is slow to solve, and its numbers seldom get rounder.
            most = MOST_CALLS if first.case.level == "core" else MOST_CALLS // 2
            calls = 0 if unsteady else most // (1 + further)
            call = reduced(self._run, first, lambda case: self._same(first, case), calls)
        core = [one for one in (*group.calls, *self._failing) if one.case.level == "core"]
        group = replace(group, condition=refitted(group.condition, core))
        is_special = group.is_occasional or (call.problem and call.case.level == "core")
        is_unclear = is_special and not group.condition.traits
        return failure_of(
            self._run,
            self._rules,
            replace(call.case, id=first.case.id),
            self._finding(call),
            cause=unsteady or group.in_words(),
            pitfall=group.hypothesis.pitfall if group.hypothesis else "",
            declare=[f"{self._run.operation.name}.{key}={value}" for key, value in group.declare.items()],
            cases=sum(not self._finding(one).passed for one in self._own),
            returned=_if_reworked(call, self._finding(call)),
            special=rare_traits(call, evidence.passing()) if is_unclear else "",
        )

    def _unsteadiness(self, first: Call) -> str:
        """Find out whether the failure depends on anything but the inputs."""

        def passes() -> bool:
            again = self._retry(first.case)
            return bool(again and again.is_judged(self._conventions) and self._finding(again).passed)

        if self._run.operation.is_random:
            return ""
        if any(passes() for _ in range(_RETRIES)):
            return "equal calls give different answers: state is kept between calls, or chance decides."
        if first.case.level == "core" and self._run.target.restart() and passes():
            return "state is kept between calls: the same call passes in a fresh process."
        return ""

    def _same(self, first: Call, case: Case) -> Call | None:
        """Return the call on a smaller case, if that fails for the same reason as the first."""
        if self._failing and isinstance(self._failing[-1].reply, Fault):
            return None
        again = self._retry(case)
        if not again or not again.is_judged(self._conventions):
            return None
        finding, original = self._finding(again), self._finding(first)
        if finding.passed or is_excused(self._run, again, self._conventions):
            return None
        if again.kind_of_problem == first.kind_of_problem or isinstance(again.reply, Fault):
            self._failing.append(again)
        is_alike = (bool(finding.error), finding.cause) == (bool(original.error), original.cause)
        return (
            again if is_alike and self._has_the_cause(again) and not self._degenerates(first, again) else None
        )

    def _has_the_cause(self, call: Call) -> bool:
        group = self._group
        if group.hypothesis:
            return group.hypothesis.fit(call) == Fit.GIVES
        # A variant that changes what is sent cannot be tried on this very call.
        is_judged_anew = group.declare and not any(
            changes_requests(self._run, name) for name in group.declare
        )
        return not is_judged_anew or call.passes({**self._conventions, **group.declare})

    def _degenerates(self, first: Call, smaller: Call) -> bool:
        """On an ordinary case, a known cause or a crash shows by itself whether it is still the same."""
        if first.case.level == "core" and (self._group.hypothesis or first.problem):
            return False
        before, after = (traits_of(call.operation, call.case.inputs) for call in (first, smaller))
        return any(words in after and words not in before for words in _DEGENERATE)
