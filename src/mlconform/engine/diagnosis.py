"""Turns failing cases into explanations: one for each cause, on the smallest input that shows it."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlconform.document.spec import spec
from mlconform.engine.call import Call
from mlconform.engine.cases import request_for
from mlconform.engine.causes.hypothesis import Fit
from mlconform.engine.causes.search import Causes, Group, broken_by
from mlconform.engine.report import Failure
from mlconform.engine.retelling.asking import finding_on, outcome, put, shown
from mlconform.engine.retelling.retell import is_refit
from mlconform.engine.run import Run
from mlconform.engine.shrinking import MOST_CALLS, shrink
from mlconform.engine.telling import LADDER, Retold
from mlconform.engine.variants import changes_requests
from mlconform.targets.protocol import Fault
from mlconform.text import plain, printable, show, show_call, without_latex
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.findings import Finding

_RETRIES = 3
_SECOND_FIT = "on a second fit of the same object: something is kept from the first"
# Each of these brings failures of its own, so a reduction may not introduce one.
_DEGENERATE = ("with a constant column", "with a column of zeros", "with duplicate columns", "with one class")


def diagnose_failures(run: Run) -> list[Failure]:
    causes = Causes(run)
    groups = causes.groups()
    own = [_Explaining(run, causes, group).failure() for group in groups]
    further = []
    for rule, failing in _failing_retellings(run).items():
        known = (failure for group, failure in zip(groups, own) if _explains(group, failing))
        if failure := next(known, None):
            failure.also_breaks.append(rule)
        else:
            further.append(_of_retelling(run, failing))
    return [*own, *_of_changed_inputs(run), *further]


def _explains(group: Group, retold: Sequence[Retold]) -> bool:
    """A bug that small cases show may only be reached by a large one of another kind."""
    fits = (group.hypothesis and group.hypothesis.fit(one.call) for one in retold)
    return all(f"/{LADDER}" in one.call.case.id for one in retold) and all(fit == Fit.GIVES for fit in fits)


def _failure(
    run: Run, rules: Sequence[str], case: Case, finding: Finding, cause: str = "", **details: Any
) -> Failure:
    rule = spec().requirements[rules[0]]
    sent = request_for(run.operation, case.inputs, run.takes, run.conventions)
    what, expected, got = ("", "", "") if finding.error else finding.in_words()
    return Failure(
        requirement=rule.id,
        level=rule.level,
        text=without_latex(" ".join(rule.text.split())),
        also_breaks=list(rules[1:]),
        case=case.id,
        call=show_call(rule.operation, sent),
        inputs=plain(sent),
        what=what,
        expected=expected,
        got=got,
        error=printable(finding.error),
        error_over_budget=float(finding.ratio) if np.isfinite(finding.ratio) else None,
        cause=printable(without_latex(cause)),
        **details,
    )


def _if_reworked(call: Call, finding: Finding) -> str:
    """Return the answer as it came, if what was compared is padded, or derived from it."""
    answer = call.as_returned
    if answer is None or not isinstance(finding.got, np.ndarray | list):
        return ""
    parts = [answer, *(answer.values() if isinstance(answer, dict) else ())]
    return (
        ""
        if any(show(part, 6) == show(finding.got, 6) for part in parts)
        else printable(show(answer, 6), 300)
    )


def _reduced(run: Run, first: Call, still_fails: Callable[[Case], Call | None], calls: int) -> Call:
    """A slow target gets a larger counterexample, and not a longer wait."""
    # A well-scaled case is small already, and would not stay well scaled if it were reduced.
    is_well_scaled = first.case.family in run.operation.descent_families
    if isinstance(first.reply, Fault) or is_well_scaled or not run.operation.shrinks(first.case.inputs):
        return first
    deadline = time.monotonic() + run.target.timeout

    def in_time(case: Case) -> Call | None:
        again = still_fails(case) if time.monotonic() < deadline else None
        return again if again and again.kind_of_problem == first.kind_of_problem else None

    return shrink(first, in_time, calls)


def _of_changed_inputs(run: Run) -> list[Failure]:
    rule = f"{run.operation.name}.inputs_unchanged"
    if not (failing := run.failing().get(rule)):
        return []

    def still_fails(case: Case) -> Call | None:
        again = run.narrowed({rule}).ask_one(case)
        return again if again and not again.finding(rule, run.conventions).passed else None

    call = _reduced(run, min(failing, key=lambda call: call.case.size), still_fails, MOST_CALLS)
    return [_failure(run, [rule], call.case, call.finding(rule, run.conventions), cases=len(failing))]


def _failing_retellings(run: Run) -> dict[str, list[Retold]]:
    by_rule: dict[str, list[Retold]] = {}
    for told in run.retold:
        if told.requirement in run.selected and not told.finding.passed:
            by_rule.setdefault(told.requirement, []).append(told)
    return by_rule


def _of_retelling(run: Run, failing: Sequence[Retold]) -> Failure:
    """Show the first manner that breaks a requirement, and name the others."""
    first = min((one for one in failing if one.cause == failing[0].cause), key=lambda one: one.call.case.size)
    telling, call, finding = first.telling, first.call, first.finding

    def still_fails(case: Case) -> Call | None:
        smaller = replace(first.telling, case=case)
        again = put(run, smaller)
        found, plainly = finding_on(run, smaller, again), smaller.plainly()
        control = found and not found.passed and outcome(run, plainly)
        return again if control and control.passed else None

    # A default that is worked out from the data would change with it.
    if f"/{LADDER}" not in call.case.id and not telling.left_alone and telling.manner != "float32":
        call = _reduced(run, call, still_fails, MOST_CALLS // 4)
        telling = replace(telling, case=call.case)
        finding = finding_on(run, telling, call) or finding
    case = replace(shown(run, telling), id=first.call.case.id)
    # Where small cases show it, a ladder adds nothing.
    plain_ones = [one for one in failing if f"/{LADDER}" not in one.call.case.id]
    manners = ", or ".join(dict.fromkeys(one.cause for one in plain_ones or failing))
    only_refits = all(map(is_refit, failing))
    return _failure(
        run,
        [first.requirement],
        case,
        finding,
        cause=f"it fails only {_SECOND_FIT if only_refits and ' or ' in manners else manners}.",
        declare=[f"{run.operation.name}.second_fit=continues"] * only_refits,
        cases=len(failing),
        manner=telling.copies.recipe(run.operation, case.inputs) if telling.copies else first.cause,
    )


class _Explaining:
    def __init__(self, run: Run, causes: Causes, group: Group) -> None:
        self._run, self._causes, self._group, self._conventions = run, causes, group, group.conventions
        of_the_run = set(run.calls)
        self._own = [call for call in group.calls if call in of_the_run]
        self._rules = self._broken_rules()
        # The calls that the reduction makes are evidence too.
        self._failing: list[Call] = []
        self._passing: list[Call] = []

    def _broken_rules(self) -> list[str]:
        """Return them with the one that tells most about the cause first."""
        counts = Counter(rule for call in self._own for rule in broken_by(call, self._conventions))
        hypothesis, operation = self._group.hypothesis, self._run.operation
        leads = [one.breaks[0] for one in operation.pitfalls if hypothesis and one.name == hypothesis.pitfall]
        rules = [rule for rule in spec().requirements_of[operation.name] if rule.id in counts]
        rules.sort(key=lambda rule: (rule.level == "robust", rule.id not in leads))
        return [rule.id for rule in rules if rule.id in self._run.selected]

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
        group, first = self._group, self._first()
        related = [other for others in first.related.values() for other in others]
        call, unsteady = first, ""
        if not isinstance(first.reply, Fault) and not any(other.problem for other in related):
            unsteady = "" if group.text or first.doubt else self._unsteadiness(first)
            further = sum(len(check.also(first.case.inputs)) for check in first.checks if check.also)
            if not unsteady:
                call = _reduced(
                    self._run, first, lambda case: self._same(first, case), MOST_CALLS // (1 + further)
                )
        if group.is_condition and not unsteady:
            group = self._causes.condition(group, self._failing, self._passing)
        is_unclear = group.is_unbounded or (call.problem and not (group.is_condition and group.text))
        return _failure(
            self._run,
            self._rules,
            replace(call.case, id=first.case.id),
            self._finding(call),
            cause=unsteady or group.text,
            pitfall=group.hypothesis.pitfall if group.hypothesis else "",
            declare=[f"{self._run.operation.name}.{key}={value}" for key, value in group.declare.items()],
            cases=sum(not self._finding(one).passed for one in self._own),
            returned=_if_reworked(call, self._finding(call)),
            special=self._causes.traits.special(call, self._causes.passing(self._conventions))
            if is_unclear
            else "",
        )

    def _unsteadiness(self, first: Call) -> str:
        """Find out whether the failure depends on anything but the inputs."""

        def passes() -> bool:
            again = self._retry(first.case)
            return not again or self._finding(again).passed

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
        if finding.passed:
            self._passing.append(again)
            return None
        if again.kind_of_problem == first.kind_of_problem or isinstance(again.reply, Fault):
            self._failing.append(again)
        if self._group.hypothesis and self._group.hypothesis.fit(again) != Fit.GIVES:
            return None
        rejudged = {k: v for k, v in self._group.declare.items() if not changes_requests(self._run, k)}
        if (
            rejudged
            and rejudged == self._group.declare
            and not again.passes({**self._conventions, **rejudged})
        ):
            return None
        traits = self._causes.traits
        is_new = any(words in traits.of(again) and words not in traits.of(first) for words in _DEGENERATE)
        if is_new and (first.case.level == "robust" or not (self._group.hypothesis or first.problem)):
            return None
        return (
            again if (bool(finding.error), finding.cause) == (bool(original.error), original.cause) else None
        )
