"""Turns failing cases into explanations: one for each cause, on the smallest input that shows it."""

import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from mlconform.document.spec import Requirement, spec
from mlconform.engine.call import Call
from mlconform.engine.cases import request_for
from mlconform.engine.recognition import Match, PitfallMatcher
from mlconform.engine.report import Failure
from mlconform.engine.run import Run
from mlconform.engine.shrinking import MOST_CALLS, shrink
from mlconform.engine.variants import gives_float32, matching_variants
from mlconform.targets.protocol import Fault
from mlconform.text import counted, plain, printable, show_call, without_latex
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.findings import PASSED, Finding
from mlconform.vocabulary.shapes import has_nan

_RETRIES = 3
_SMALL_ERRORS = (
    "the errors are small enough for float32, though the results are not float32 numbers. Look for a step "
    "in single precision, a rounding, a small added constant or an inexact one."
)


@dataclass
class _Cause:
    key: str
    requirements: list[Requirement]
    text: str = ""
    pitfall: str = ""
    declare: list[str] = field(default_factory=list)


def diagnose_failures(run: Run) -> list[Failure]:
    diagnosis = _Diagnosis(run)
    return [diagnosis.explain(cause) for cause in diagnosis.causes()]


class _Diagnosis:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._failing = run.failing()

    def causes(self) -> list[_Cause]:
        rules = [
            rule for rule in spec().requirements_of[self._run.operation.name] if rule.id in self._failing
        ]
        rules.sort(key=lambda rule: rule.level == "robust")
        causes = [_Cause(rule.id, [rule]) for rule in rules if rule.universal]
        rules = [rule for rule in rules if not rule.universal]
        if not rules:
            return causes

        variants = matching_variants(self._run)
        # A tiny mistake also fits the budgets of float32, so that variant needs more evidence.
        if variants and ("dtype" not in variants or gives_float32(self._run.calls)):
            return [self._variant_cause(rules, variants), *causes]

        matcher = PitfallMatcher(self._run)
        found: list[_Cause] = []
        for rule in rules:
            cause = self._cause_of(rule, matcher.match(self._failing[rule.id]))
            earlier = next((other for other in found if self._same_cause(other, cause)), None)
            if earlier:
                earlier.requirements.append(rule)
            else:
                found.append(cause)
        if variants and not found[0].text:
            found[0].text = _SMALL_ERRORS
            found[0].declare = self._variant_cause(rules, variants).declare
        leads = {pitfall.name: pitfall.breaks[0] for pitfall in self._run.operation.pitfalls}
        for cause in found:
            cause.requirements.sort(key=lambda r: (r.level == "robust", r.id != leads.get(cause.pitfall)))
        return [*found, *causes]

    def _variant_cause(self, rules: list[Requirement], variants: Mapping[str, str]) -> _Cause:
        name = self._run.operation.name
        blocks = spec().conventions_of[name]
        meanings = " ".join(
            f"{key}={value}. {blocks[key].values.get(value, '')}".strip() for key, value in variants.items()
        )
        text = f"an undeclared variant. Every core case passes with {meanings}"
        return _Cause(
            "variant", rules, text, declare=[f"{name}.{key}={value}" for key, value in variants.items()]
        )

    def _cause_of(self, rule: Requirement, match: Match | None) -> _Cause:
        failing = self._failing[rule.id]
        shown = [call for call in failing if call.doubt and call.doubt.cause]
        if 2 * len(shown) > len(failing):
            text = self._finding(min(shown, key=lambda call: call.case.size), rule.id).cause
            return _Cause(text, [rule], text)
        if match:
            everywhere = match.agreeing == match.compared
            where = f"all {counted(match.compared, 'case')}" if everywhere else "the failing cases"
            mistake = match.pitfall.mistake
            lowered = (
                mistake[0].lower() + mistake[1:] if mistake[1].islower() or mistake[1] == " " else mistake
            )
            text = f"{lowered} Your output matches this mistake on {where}."
            return _Cause(match.pitfall.name, [rule], text, pitfall=match.pitfall.name)
        findings = [self._finding(call, rule.id) for call in failing]
        if findings[0].error:
            return _Cause(failing[0].kind_of_problem or "unreadable", [rule])
        if all(has_nan(call.output) for call in self._run.calls if not call.problem):
            return _Cause("nan", [rule], "every answer holds NaN or an infinity.")
        [(visible, count)] = Counter(f.cause for f in findings if f.cause).most_common(1) or [("", 0)]
        # What a check sees on a few cases only may be chance.
        return _Cause(visible, [rule], visible) if 2 * count > len(findings) else _Cause("", [rule])

    def _same_cause(self, earlier: _Cause, later: _Cause) -> bool:
        if later.key:
            return later.key == earlier.key
        known = {call.case.id for rule in earlier.requirements for call in self._failing[rule.id]}
        own = [call.case.id for call in self._failing[later.requirements[0].id]]
        lead = earlier.requirements[0].id
        judged = sum(lead in call.findings(self._run.conventions) for call in self._run.calls)
        wrong_nearly_everywhere = (
            earlier.requirements[0].level == "core" and 2 * len(self._failing[lead]) > judged
        )
        return wrong_nearly_everywhere or 2 * len(known.intersection(own)) >= len(own)

    def _finding(self, call: Call, requirement: str) -> Finding:
        return call.finding(requirement, self._run.conventions)

    def explain(self, cause: _Cause) -> Failure:
        rule = cause.requirements[0]
        failing = self._failing[rule.id]
        steps = [family.stress for family in self._run.operation.families]
        stresses = sorted({call.case.stress for call in failing if call.case.stress}, key=steps.index)
        mildest = [call for call in failing if not stresses or call.case.stress == stresses[0]]
        first = min(
            mildest, key=lambda call: (self._finding(call, rule.id).cause != cause.text, call.case.size)
        )

        call, text = first, cause.text
        related = [other for others in first.related.values() for other in others]
        # A well-scaled case is small already, and would not stay well scaled if it were reduced.
        as_it_is = isinstance(first.reply, Fault) or first.case.family in self._run.operation.descent_families
        if not as_it_is and not any(other.problem for other in related):
            unsteady = "" if text or rule.universal or first.doubt else self._unsteadiness(first, rule)
            text = text or unsteady
            call = first if unsteady else self._shrunk(first, rule.id)

        finding = self._finding(call, rule.id)
        sent = request_for(self._run.operation, call.case.inputs, self._run.takes, self._run.conventions)
        what, expected, got = ("", "", "") if finding.error else finding.in_words()
        return Failure(
            requirement=rule.id,
            level=rule.level,
            text=without_latex(" ".join(rule.text.split())),
            also_breaks=[other.id for other in cause.requirements[1:]],
            case=first.case.id,
            call=show_call(rule.operation, sent),
            inputs=plain(sent),
            what=what,
            expected=expected,
            got=got,
            error=printable(finding.error),
            error_over_budget=float(finding.ratio) if np.isfinite(finding.ratio) else None,
            cause=printable(without_latex(text)),
            pitfall=cause.pitfall,
            declare=cause.declare,
        )

    def _retry(self, case: Case, requirement: str) -> tuple[Call | None, Finding]:
        again = self._run.narrowed({requirement}).ask_one(case)
        return again, self._finding(again, requirement) if again else PASSED

    def _unsteadiness(self, first: Call, rule: Requirement) -> str:
        """Find out whether the failure depends on anything but the inputs."""
        if self._run.operation.is_random:
            return ""
        if any(self._retry(first.case, rule.id)[1].passed for _ in range(_RETRIES)):
            return "equal calls give different answers: state is kept between calls, or chance decides."
        if rule.level == "core" and self._run.target.restart() and self._retry(first.case, rule.id)[1].passed:
            return "state is kept between calls: the same call passes in a fresh process."
        return ""

    def _shrunk(self, first: Call, requirement: str) -> Call:
        if not self._run.operation.shrinks(first.case.inputs):
            return first
        original = self._finding(first, requirement)
        faults = 0

        # A slow target gets a larger counterexample, and not a longer wait.
        deadline = time.monotonic() + self._run.target.timeout

        def still_fails(case: Case) -> Call | None:
            nonlocal faults
            if faults or time.monotonic() > deadline:
                return None
            again, finding = self._retry(case, requirement)
            faults += bool(again and isinstance(again.reply, Fault))
            if finding.passed or not again or again.kind_of_problem != first.kind_of_problem:
                return None
            return (
                again
                if (bool(finding.error), finding.cause) == (bool(original.error), original.cause)
                else None
            )

        related = sum(len(check.also(first.case.inputs)) for check in first.checks if check.also)
        return shrink(first, still_fails, MOST_CALLS // (1 + related))
