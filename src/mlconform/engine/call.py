"""One case with what the target did on it, and the judgement of that under any conventions."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mlconform.document.spec import spec
from mlconform.targets.protocol import Declined, Fault, Raised, Reply, Returned
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.findings import PASSED, Finding, Malformed, errored, holds
from mlconform.vocabulary.operation import Check, Conventions, ConventionUse, Inputs, Operation, Trial
from mlconform.vocabulary.shapes import read_output

Findings = dict[str, Finding]
FurtherCalls = Mapping[Check, Sequence[tuple[Inputs, Reply]]]

_EVERYWHERE = ConventionUse()


class Call:
    def __init__(
        self,
        operation: Operation,
        case: Case,
        checks: Sequence[Check],
        outcome: Reply,
        further: FurtherCalls | None = None,
    ) -> None:
        self.operation = operation
        self.case = case
        self.checks = checks
        self.unknown_fields: set[str] = set()
        self._further = {
            check: [
                (inputs, *self._read(inputs, other), isinstance(other, Declined)) for inputs, other in calls
            ]
            for check, calls in (further or {}).items()
        }
        self._uses = {
            name: use
            for name in spec().conventions_of[operation.name]
            if (use := operation.convention_uses.get(name, _EVERYWHERE)).applies(case.inputs)
        }
        self._judged: dict[tuple[str, ...], Findings] = {}
        self.output, self.problem = self._read(case.inputs, outcome)
        # Only the parsed output is kept, so that huge wrong replies do not pile up.
        self.outcome = Returned(None, outcome.changed) if isinstance(outcome, Returned) else outcome

    def depends_on(self, convention: str) -> bool:
        return convention in self._uses

    def _read(self, inputs: Inputs, outcome: Reply) -> tuple[Any, str]:
        """Return the parsed output, or why there is none."""
        if not isinstance(outcome, Returned):
            return None, outcome.message
        try:
            output = self.operation.read(outcome.output, inputs)
            if isinstance(output, dict) and self.operation.signature.fields:
                self.unknown_fields |= output.keys() - self.operation.signature.fields.keys()
            return read_output(self.operation.signature, inputs, output), ""
        except Malformed as error:
            return None, str(error)

    def findings(self, conventions: Conventions) -> Findings:
        key = tuple(conventions[name] for name in self._uses)
        if key not in self._judged:
            self._judged[key] = self._judge(conventions)
        return self._judged[key]

    def passes(self, conventions: Conventions) -> bool:
        """Say whether the value is right. No convention excuses a changed input, so that is left out."""
        findings = self.findings(conventions)
        return all(findings.get(check.requirement.id, PASSED).passed for check in self.checks)

    def _judge(self, conventions: Conventions) -> Findings:
        outcome, name = self.outcome, self.operation.name
        if isinstance(outcome, Declined):
            return {}
        findings: Findings = {}
        if self.case.large and isinstance(outcome, Fault) and outcome.kind == "timeout":
            return {f"{name}.large_inputs": errored(self.problem)}
        if self.case.large and not self.problem:
            findings[f"{name}.large_inputs"] = PASSED
        if isinstance(outcome, Returned) and outcome.changed is not None:
            changed = f"changes to {', '.join(outcome.changed)}"
            findings[f"{name}.inputs_unchanged"] = holds(
                not outcome.changed, "the inputs as they were", changed
            )

        settled = self._settled(conventions)
        trial = Trial(self.case.inputs, self.output, conventions, self.case.level)
        for check in self.checks:
            finding = settled or self._run(check, trial)
            if finding:
                findings[check.requirement.id] = finding
        return findings

    def _settled(self, conventions: Conventions) -> Finding | None:
        """Return the finding of every check, where there is no answer to look at or none was due."""
        raised = isinstance(self.outcome, Raised)
        for name, use in self._uses.items():
            if conventions[name] == "raise":
                if raised:
                    return PASSED
                if not use.lenient and not self.problem:
                    return holds(False, f"an exception, as on other such inputs ({name}=raise)", self.output)
        return errored(self.problem) if self.problem else None

    def _run(self, check: Check, trial: Trial) -> Finding | None:
        others = []
        for inputs, output, problem, skipped in self._further.get(check, ()):
            if problem:
                return None if skipped else errored(f"on a related call: {problem}")
            others.append(Trial(inputs, output, trial.conventions, trial.level))
        trial.others = others
        try:
            finding = check.judge(trial)
        except Malformed as error:
            return errored(str(error))
        except Exception as error:
            error.add_note(f"while judging {check.requirement.id} on {self.case.id}")
            raise
        return replace(finding, ratio=math.inf) if finding and math.isnan(finding.ratio) else finding
