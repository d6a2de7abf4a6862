"""One case with the target's reply, and what the checks make of it under any conventions."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from mlconform.document.spec import spec
from mlconform.engine.pairs import Setting, settings_in
from mlconform.engine.plan import applies
from mlconform.targets.protocol import Declined, Fault, Raised, Reply, Returned, Untaken
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.findings import PASSED, Finding, Malformed, errored, holds
from mlconform.vocabulary.operation import Check, Conventions, ConventionUse, Inputs, Operation, Trial
from mlconform.vocabulary.shapes import read_output

Findings = dict[str, Finding]

_EVERYWHERE = ConventionUse()
_MOST_KEPT = 100
_CLASS_FIELDS = {"labels", "predictions"}


@dataclass(frozen=True)
class Doubt:
    """How an iterative solver's answer is judged: it passes within one slack and fails beyond another.

    Between the two it is not judged. `fails_beyond` is None if the solver did not settle.
    """

    passes_within: float
    fails_beyond: float | None
    cause: str = ""


class Call:
    """`related` has the further calls that some checks compare with this one."""

    def __init__(
        self,
        operation: Operation,
        case: Case,
        checks: Sequence[Check],
        reply: Reply,
        related: "Mapping[Check, Sequence[Call]] | None" = None,
        doubt: Doubt | None = None,
    ) -> None:
        self.doubt = doubt
        self.operation = operation
        self.case = case
        self.checks = checks
        self.related = related or {}
        self.unknown_fields: set[str] = set()
        self.renamed_classes = False
        self._judged: dict[tuple[str, ...], Findings] = {}
        self._undecided: dict[tuple[str, ...], list[str]] = {}
        self.output, self.problem = self._read(case.inputs, reply)
        is_small = isinstance(reply, Returned) and not self.problem and case.size <= _MOST_KEPT
        self.as_returned = getattr(reply, "output", None) if is_small else None
        # Otherwise only the parsed output is kept, so that huge wrong replies do not pile up.
        self.reply = replace(reply, output=None) if isinstance(reply, Returned) else reply

    @cached_property
    def _uses(self) -> dict[str, ConventionUse]:
        return {
            name: use
            for name in spec().conventions_of[self.operation.name]
            if (use := self.operation.convention_uses.get(name, _EVERYWHERE)).applies(self.case.inputs)
        }

    @cached_property
    def settings(self) -> frozenset[Setting]:
        return frozenset(settings_in(self.operation, self.case.inputs))

    def recast(self, case: Case, output: Any = None) -> "Call":
        """Return the same answer, or this part of it, as one to another case. It gets all single checks."""
        checks = [one for one in self.operation.checks.values() if not one.also and applies(one, case)]
        call = Call(self.operation, case, checks, Declined(""), doubt=self.doubt)
        call.reply, call.problem = self.reply, self.problem
        call.output = self.output if output is None else output
        return call

    def depends_on(self, convention: str) -> bool:
        return convention in self._uses

    @property
    def kind_of_problem(self) -> str:
        """Calls that went wrong in the same way have the same kind. It is empty if there is an answer."""
        if isinstance(self.reply, Raised):
            return self.reply.type
        return self.reply.kind if isinstance(self.reply, Fault) else "unreadable" * bool(self.problem)

    def replies_for(self, check: Check) -> list[Reply]:
        return [self.reply, *(other.reply for other in self.related.get(check, ()))]

    def _read(self, inputs: Inputs, reply: Reply) -> tuple[Any, str]:
        """Return the parsed output, or why there is none."""
        if not isinstance(reply, Returned):
            return None, reply.message
        fields = self.operation.signature.fields
        try:
            output = _with_our_name_for_classes(reply.output, fields)
            self.renamed_classes = output is not reply.output
            output = self.operation.read(output, inputs)
            if isinstance(output, dict) and fields:
                self.unknown_fields = output.keys() - fields.keys()
            return read_output(self.operation.signature, inputs, output), ""
        except Malformed as error:
            return None, str(error)

    def findings(self, conventions: Conventions) -> Findings:
        key = self._key(conventions)
        if key not in self._judged:
            self._judged[key] = self._judge(conventions)
        return self._judged[key]

    def finding(self, requirement: str, conventions: Conventions) -> Finding:
        return self.findings(conventions).get(requirement, PASSED)

    def passes(self, conventions: Conventions) -> bool:
        """Say whether the value is right. No convention excuses a changed input, so that is left out."""
        return all(self.finding(check.requirement.id, conventions).passed for check in self.checks)

    def is_judged(self, conventions: Conventions) -> bool:
        return any(check.requirement.id in self.findings(conventions) for check in self.checks)

    def undecided(self, conventions: Conventions) -> Collection[str]:
        """Return the requirements left open because the solver moved too much to be called right or wrong."""
        self.findings(conventions)
        return self._undecided.get(self._key(conventions), ())

    def _key(self, conventions: Conventions) -> tuple[str, ...]:
        return tuple(conventions[name] for name in self._uses)

    def _judge(self, conventions: Conventions) -> Findings:
        reply, name = self.reply, self.operation.name
        if isinstance(reply, Declined | Untaken):
            return {}
        findings: Findings = {}
        if isinstance(reply, Returned) and reply.changed is not None and conventions["inputs"] == "kept":
            changed = f"changes to {', '.join(reply.changed)}"
            findings[f"{name}.inputs_unchanged"] = holds(
                not reply.changed, "the inputs as they were", changed
            )

        checked = self._in_doubt(conventions, self.doubt) if self.doubt else self._checked(conventions)
        return findings | checked

    def _checked(self, conventions: Conventions, slack: float = 0.0) -> Findings:
        settled = self._settled(conventions)
        trial = self._trial(conventions, slack)
        findings = {check.requirement.id: settled or self._run(check, trial) for check in self.checks}
        return {rule: finding for rule, finding in findings.items() if finding}

    def _in_doubt(self, conventions: Conventions, doubt: Doubt) -> Findings:
        findings = strict = self._checked(conventions, doubt.passes_within)
        if all(finding.passed for finding in findings.values()):
            return findings
        if doubt.fails_beyond != doubt.passes_within:
            findings = self._checked(conventions, doubt.fails_beyond) if doubt.fails_beyond else {}
            findings = {rule: finding for rule, finding in findings.items() if not finding.passed}
        if not findings:
            self._undecided[self._key(conventions)] = list(strict)
        return {
            rule: finding.because(doubt.cause) if doubt.cause and not finding.passed else finding
            for rule, finding in findings.items()
        }

    def _trial(self, conventions: Conventions, slack: float = 0.0) -> Trial:
        output = (
            self.output / 100 if conventions.get("unit") == "percent" and not self.problem else self.output
        )
        return Trial(
            self.case.inputs, output, conventions, self.case.level, slack=slack, copies=self.case.copies
        )

    def _settled(self, conventions: Conventions) -> Finding | None:
        """Return the finding of every check, where there is no answer to look at or none was due."""
        for name, use in self._uses.items():
            if conventions[name] == "raise":
                if isinstance(self.reply, Raised) and self.reply.refusal:
                    return PASSED
                if not use.lenient and not self.problem:
                    return holds(False, f"an exception, as on other such inputs ({name}=raise)", self.output)
        return errored(self.problem) if self.problem else None

    def _run(self, check: Check, trial: Trial) -> Finding | None:
        others = self.related.get(check, ())
        for other in others:
            if isinstance(other.reply, Declined | Untaken):
                return None
            if other.problem:
                return errored(f"on a related call: {other.problem}")
        trial.others = [other._trial(trial.conventions) for other in others]
        try:
            finding = check.judge(trial)
        except Malformed as error:
            return errored(str(error))
        except Exception as error:
            error.add_note(f"while judging {check.requirement.id} on {self.case.id}")
            raise
        return replace(finding, ratio=math.inf) if finding and math.isnan(finding.ratio) else finding


def _with_our_name_for_classes(output: Any, fields: Mapping[str, Any]) -> Any:
    """Each operation calls the predicted classes `labels` or `predictions`, and takes the other word too."""
    if not isinstance(output, dict) or len(_CLASS_FIELDS & fields.keys()) != 1:
        return output
    [ours], [other] = _CLASS_FIELDS & fields.keys(), _CLASS_FIELDS - fields.keys()
    if other not in output or output.get(ours) is not None:
        return output
    return {ours if name == other else name: value for name, value in output.items() if name != ours}
