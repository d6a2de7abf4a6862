"""Examines one operation from its cases to its part of the report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from mlconform.document.spec import Requirement, spec
from mlconform.engine.call import Call
from mlconform.engine.conventions import default_conventions, evident_choices, settle_choices, undeclared
from mlconform.engine.examiner import NOT_RUN, Examiner
from mlconform.engine.report import OperationReport, Result
from mlconform.spelling import suggestion
from mlconform.targets.protocol import Declined
from mlconform.text import counted, printable
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.findings import Finding
from mlconform.vocabulary.operation import Conventions

Judged = dict[str, list[tuple[Call, Finding]]]

_MOST_NOTES = 10


class Examination:
    def __init__(self, examiner: Examiner, declared: Mapping[str, str]) -> None:
        self.examiner = examiner
        self.observations: list[Call] = []
        self._name = examiner.operation.name
        self.declared = declared
        self._choices = undeclared(self._name, declared, "open")
        self.conventions: Conventions = {**default_conventions(self._name), **declared}

    def run(self, cases: list[Case]) -> None:
        self.add(self.examiner.observe(cases, self.conventions))

    def search(self, seconds: float, seed: int) -> None:
        """Look for further failures among the requirements that have passed so far."""
        from mlconform.engine.search import search

        passing = [rule for rule, judged in self._judged().items() if all(f.passed for _, f in judged)]
        examiner = Examiner(self.examiner.operation, self.examiner.target, passing)
        self.add(search(examiner, self.conventions, seconds, seed))

    @np.errstate(all="ignore")
    def add(self, observations: Iterable[Call]) -> None:
        try:
            for seen in observations:
                # Judging now overlaps with the calls that are still running.
                seen.findings(self.conventions)
                self.observations.append(seen)
        finally:
            self.conventions = settle_choices(self.observations, self.conventions, self._choices)

    def _judged(self) -> Judged:
        judged: Judged = defaultdict(list)
        for seen in self.observations:
            for requirement, finding in seen.findings(self.conventions).items():
                if requirement in self.examiner.selected:
                    judged[requirement].append((seen, finding))
        rules = spec().requirements
        # The rules that bind every operation say nothing of its mathematics, so alone they earn no pass.
        wanted_more = not all(rules[rule].universal for rule in self.examiner.selected)
        only_universal = all(
            rules[rule].universal and all(f.passed for _, f in judged[rule]) for rule in judged
        )
        return {} if wanted_more and only_universal else judged

    @np.errstate(all="ignore")
    def report(self, diagnose: bool = True) -> OperationReport:
        judged = self._judged()
        rules = [rule for rule in spec().requirements_of[self._name] if rule.id in self.examiner.selected]
        failing = {
            rule: wrong
            for rule, own in judged.items()
            if (wrong := [seen for seen, f in own if not f.passed])
        }
        failures = []
        if failing and diagnose:
            from mlconform.engine.diagnosis import Diagnosis

            diagnosis = Diagnosis(self.examiner, self.observations, self.conventions, failing)
            failures = diagnosis.failures(self.declared)
        stopped = any(seen.outcome is NOT_RUN for seen in self.observations)
        why_unjudged = NOT_RUN.message if stopped else self._why_unjudged()
        return OperationReport(
            operation=self._name,
            cases=len({seen for own in judged.values() for seen, _ in own}),
            results=[self._result(rule, judged.get(rule.id, []), why_unjudged) for rule in rules],
            failures=failures,
            choices=evident_choices(self.observations, self.conventions, self._choices),
            declared=dict(self.declared),
            notes=self._notes(bool(failing)),
        )

    def _notes(self, failed: bool) -> list[str]:
        skipped = Counter(seen.outcome for seen in self.observations if isinstance(seen.outcome, Declined))
        notes = [f"{counted(count, 'case')}: {printable(why.message, 300)}" for why, count in skipped.items()]
        fields = self.examiner.operation.signature.fields
        unknown = sorted({name for seen in self.observations for name in seen.unknown_fields})
        notes += [
            f"the field {printable(name, 40)} is unknown, so it was ignored.{suggestion(name, fields)}"
            for name in unknown
            if failed or suggestion(name, fields)
        ]
        return notes[:_MOST_NOTES]

    def _why_unjudged(self) -> str:
        signature = self.examiner.operation.signature
        untaken = [
            name for name in (*signature.settings, *signature.hints) if name not in self.examiner.takes
        ]
        shown = {name for seen in self.observations if isinstance(seen.output, dict) for name in seen.output}
        hidden = [name for name in signature.fields if name not in shown]
        reasons = [f"does not take {', '.join(untaken)}"] * bool(untaken)
        reasons += [f"does not show {', '.join(hidden)}"] * bool(hidden)
        return f"the target {' and '.join(reasons)}" if reasons else "no case could be judged"

    def _result(self, rule: Requirement, judged: list[tuple[Call, Finding]], why_unjudged: str) -> Result:
        if not judged:
            return Result.unsupported(rule, why_unjudged)
        wrong = [(seen, finding) for seen, finding in judged if not finding.passed]
        stresses = {seen.case.stress for seen, _ in wrong}
        mildest = next(
            (f.stress for f in self.examiner.operation.families if f.stress and f.stress in stresses), ""
        )
        ratio = max(finding.ratio for _, finding in judged)
        return Result(
            requirement=rule.id,
            operation=rule.operation,
            level=rule.level,
            status="pass" if not wrong else "error" if all(f.error for _, f in wrong) else "fail",
            cases=len(judged),
            failing_cases=[seen.case.id for seen, _ in wrong],
            error_over_budget=float(f"{ratio:.3g}") if np.isfinite(ratio) else None,
            breaking_point=mildest,
            message=printable(next((finding.error for _, finding in wrong if finding.error), "")),
        )
