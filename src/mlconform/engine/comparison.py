"""Compares a run with its entry in a baseline.

A difference is a problem if the suite that wrote the baseline would have seen it too. Otherwise it is a
find of the newer suite, which is shown and does not fail the run.
"""

from collections.abc import Iterator

import numpy as np

from mlconform import __version__
from mlconform.document.spec import spec
from mlconform.engine.baseline import FIRST_RELEASE, Entry, Known
from mlconform.engine.call import Call
from mlconform.engine.conventions import settle_choices
from mlconform.engine.noise import changed_answer, may_have_flipped
from mlconform.engine.recording import coverage_of, digests_of, family_of
from mlconform.engine.report import CUT_SHORT, NOT_OFFERED, OperationReport, Result
from mlconform.engine.run import Run
from mlconform.engine.telling import LADDER, is_retold
from mlconform.targets.protocol import Fault, Raised
from mlconform.text import counted, printable


@np.errstate(all="ignore")
def compare(entry: Entry, run: Run, report: OperationReport, seed: int) -> None:
    """Mark what is known as expected, and fill in the report's problems and finds."""
    comparison = _Comparison(entry, run, report, seed)
    for result in report.results:
        differences = list(comparison.differences(result))
        for binding, text in differences:
            (report.problems if binding else report.finds).setdefault(result.requirement, []).append(text)
        known = entry.failures.get(result.requirement) if result.failing_cases else None
        known = known or (entry.declined.get(result.requirement) if not result.failing_cases else None)
        if known and result.verdict not in (None, "conforms") and result.requirement not in report.problems:
            result.status, result.message = "expected-failure", printable(known.reason)
    for text in comparison.lost_coverage():
        unchecked = (result for result in report.results if not result.cases)
        report.problems.setdefault(next(unchecked, report.results[0]).requirement, []).append(text)


class _Comparison:
    def __init__(self, entry: Entry, run: Run, report: OperationReport, seed: int) -> None:
        self._entry, self._run, self._report = entry, run, report
        self._now = now = coverage_of(run, report, seed)
        self._then = then = entry.suite or now
        self._same_cases = then.families == now.families
        self._older = then.version != __version__ or not self._same_cases
        self._same_seed = then.seed in (None, seed)
        self._kept = {
            name for name, digest in digests_of(run, seed).items() if digest in then.families.split()
        }
        # An older suite called the target in another way, read less of it, or gave up on it early.
        read_less = then.shows and set(now.shows.split()) > set(then.shows.split())
        gave_up = then.version == FIRST_RELEASE and any(
            "timed out" in k.reason for k in entry.failures.values()
        )
        if self._older and (then.binding != now.binding or read_less or gave_up):
            self._kept = set()
        shared = [call for call in run.calls if family_of(call.case.id) in self._kept]
        self._conventions = (
            settle_choices(shared, run.conventions, run.choices) if self._older else run.conventions
        )
        self._calls = {call.case.id: call for call in run.calls}

    def lost_coverage(self) -> Iterator[str]:
        name, then, now = self._report.operation, self._then, self._now
        if not self._entry.coverage:
            return
        if not self._report.cases:
            if self._report.results[0].message == NOT_OFFERED or self._was_checked(self._report.results):
                yield f"{name} is no longer checked."
            return
        if self._older and then.binding != now.binding:
            return
        whole = len(self._run.selected) == len(spec().requirements_of[name])
        for verb, before, after in (
            ("takes", then.takes, now.takes),
            ("shows", then.shows * whole, now.shows),
        ):
            if lost := [word for word in before.split() if word not in after.split()]:
                yield f"{name} no longer {verb} {', '.join(lost)}."
        lost = [r.requirement for r in self._report.results if not r.cases and self._was_checked([r])]
        lost = [rule for rule in lost if not is_retold(rule)]
        if lost and not self._older and self._same_seed:
            yield f"No longer checked: {', '.join(lost)}."

    def _was_checked(self, results: list[Result]) -> bool:
        return any(result.requirement.partition(".")[2] in self._then.checked.split() for result in results)

    def differences(self, result: Result) -> Iterator[tuple[bool, str]]:
        """Yield each difference, and whether it is a problem."""
        if is_retold(result.requirement):
            yield from self._of_retellings(result)
            return
        yield from self._of_failures(result)
        yield from self._of_declines(result)

    def _of_retellings(self, result: Result) -> Iterator[tuple[bool, str]]:
        """Compare only which manners and ladders fail. How far a ladder gets depends on the machine."""
        rule, known = result.requirement, self._entry.failures.get(result.requirement)
        before, now = (
            set(map(family_of, cases)) for cases in (known.cases if known else (), result.failing_cases)
        )
        if now - before and not (known and not self._same_seed):
            yield not self._older, f"{rule} is a new failure, in {', '.join(sorted(now - before))}."
        mended = {name for name in before - now if not name.startswith(LADDER)}
        if mended and self._same_seed:
            yield not self._older, f"the entry for {rule} is stale: it passes in {', '.join(sorted(mended))}."

    def _of_failures(self, result: Result) -> Iterator[tuple[bool, str]]:
        rule, known = result.requirement, self._entry.failures.get(result.requirement)
        failing = [self._calls[case] for case in result.failing_cases]
        if failing and not known:
            seen_before = self._was_checked([result]) and any(
                self._would_have_failed(c, rule) for c in failing
            )
            yield seen_before or not self._older, f"{rule} is a new failure."
        elif known and not failing:
            why = f"it was not checked ({result.message})" if result.message else "it no longer fails"
            lucky = result.cases and not self._same_seed
            if not lucky and not (result.message == CUT_SHORT and not self._was_checked([result])):
                yield not self._older, f"the entry for {rule} is stale: {why}."
        elif known and self._same_seed:
            yield from self._of_cases(rule, known, failing)

    def _of_cases(self, rule: str, known: Known, failing: list[Call]) -> Iterator[tuple[bool, str]]:
        run, before = self._run, set(known.cases)
        now = {call.case.id for call in failing}
        both = {family_of(case) for case in before} & {family_of(case) for case in now}

        def is_real(case: str) -> bool:
            call = self._calls.get(case)
            return call is None or not may_have_flipped(run, call, rule, family_of(case) in both)

        new = [c.case.id for c in failing if c.case.id not in before and self._would_have_failed(c, rule)]
        stale = [
            case for case in known.cases if case not in now and "/search-" not in case and not self._older
        ]
        changes = {"new": list(filter(is_real, new)), "stale": list(filter(is_real, stale))}
        described = [
            f"{counted(len(cases), f'{kind} case')} ({printable(cases[0], 80)})"
            for kind, cases in changes.items()
            if cases
        ]
        if described:
            yield True, f"{rule} fails on other cases than before: {' and '.join(described)}."
        comparable = self._then.shows == self._now.shows or not self._older
        answers = dict(zip(known.cases, known.answers if comparable else ()))
        shared = {c: answers[c.case.id] for c in failing if c.case.id in answers and self._was_put(c, rule)}
        if call := changed_answer(run, rule, shared):
            yield True, f"{rule} gives another wrong answer than before, on {call.case.id}."

    def _of_declines(self, result: Result) -> Iterator[tuple[bool, str]]:
        rule, known = result.requirement, self._entry.declined.get(result.requirement)
        new = [case for case in result.declined_cases if not known or case not in known.cases]
        if result.message == NOT_OFFERED and self._entry.coverage:
            return
        if new and (not known or self._same_seed):
            # The first release did not record declines.
            recorded = self._then.version != FIRST_RELEASE
            seen_before = recorded and any(self._was_put(self._calls[case], rule) for case in new)
            yield seen_before, f"{rule} newly declines {counted(len(new), 'case')} ({new[0]})."
        elif known and not result.declined_cases and self._same_seed:
            yield not self._older, f"the entry for {rule} is stale: it no longer declines."

    def _was_put(self, call: Call, rule: str) -> bool:
        """Say whether the baseline's suite judged this very case by this requirement."""
        if "/search-" in call.case.id:
            return False
        if not self._older:
            return True
        check = self._run.operation.checks.get(rule)
        # Which cases are repeated, or get related calls, depends on all the others.
        picked = call.case.id.endswith("/again") or bool(check and check.also)
        return family_of(call.case.id) in self._kept and (self._same_cases or not picked)

    def _would_have_failed(self, call: Call, rule: str) -> bool:
        if self._then.version == FIRST_RELEASE and _passed_in_first_release(call):
            return False
        return self._was_put(call, rule) and not call.finding(rule, self._conventions).passed


def _passed_in_first_release(call: Call) -> bool:
    """It took a hang for slowness, NotImplementedError for a decline, and any exception for a refusal."""
    if isinstance(call.reply, Raised):
        blocks = spec().conventions_of[call.operation.name].values()
        may_raise = any("raise" in block.values and call.depends_on(block.name) for block in blocks)
        return call.reply.type == "NotImplementedError" or (may_raise and not call.reply.refusal)
    hung = isinstance(call.reply, Fault) and call.reply.kind == "hang"
    return hung or call.renamed_classes
