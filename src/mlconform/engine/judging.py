"""Judges one answer on the caller's own data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlconform import UsageError
from mlconform.chapters import load
from mlconform.document.spec import spec
from mlconform.engine.audit.answers import audit_answer, is_large
from mlconform.engine.audit.report import AuditReport
from mlconform.engine.call import Call
from mlconform.engine.cases import deliver
from mlconform.engine.conventions import default_conventions, settle_choices, undeclared
from mlconform.engine.declarations import read_declarations
from mlconform.engine.own_labels import with_class_numbers
from mlconform.engine.report import Verdict
from mlconform.oracles.materiality import material_checks
from mlconform.spelling import suggestion
from mlconform.targets.protocol import Returned
from mlconform.targets.worker.values import to_json
from mlconform.text import comparison, printable, without_latex
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.findings import Finding, first_failure, holds, within
from mlconform.vocabulary.operation import Check, Inputs, Operation
from mlconform.vocabulary.shapes import read_inputs


@dataclass(frozen=True)
class Judgement:
    """True if the answer conforms. `findings` has each requirement that could be judged."""

    verdict: Verdict
    findings: dict[str, Finding]
    material_error: Finding | None = None

    @property
    def passed(self) -> bool:
        return self.verdict == "conforms"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        lines = [f"{self.verdict} on {', '.join(self.findings) or 'the size of its error'}"]
        for rule, finding in self.findings.items():
            if not finding.passed:
                lines.append(f"FAIL {rule}   {without_latex(spec().requirements[rule].text)}")
                lines += _details(finding)
        if self.material_error:
            details = [line for line in _details(self.material_error) if line not in lines]
            lines += [f"MATERIAL   {_why_material(self.material_error)}", *details]
        elif self.verdict == "fragile":
            lines.append("The error is more than rounding and a usual tolerance explain, but not material.")
        return printable("\n".join(lines), 10_000)


def _details(finding: Finding) -> list[str]:
    cause = [f"  Likely cause: {finding.cause}"] if finding.cause else []
    return [f"  {finding.error or comparison(*finding.in_words())}", *cause]


def _why_material(finding: Finding) -> str:
    if finding.error:
        return "The answer cannot be read."
    if finding.budget is None or not np.any(finding.budget) or not np.isfinite(finding.ratio):
        return "The answer is wrong outright."
    errors = np.abs(np.subtract(finding.got, finding.expected))
    error = np.ravel(errors)[np.nanargmax(errors / finding.budget)]
    return f"The answer is off by {error:.3g}, and more than {error / finding.ratio:.2g} matters."


@np.errstate(all="ignore")
def judge_answer(
    name: str, given: Mapping[str, Any] | Sequence[Any], output: Any, declare: Mapping[str, Any]
) -> Judgement:
    if name not in spec().signatures:
        raise UsageError(f"The spec has no operation {name}.{suggestion(name, spec().signatures)}")
    try:
        name, given, output = with_class_numbers(name, _by_name(name, given), output)
    except ValueError as error:
        raise UsageError(str(error)) from None
    operation = load(name)
    declared = read_declarations(declare)[name]
    conventions, choices = {**default_conventions(name), **declared}, undeclared(name, declared, "open")
    inputs = _valid_inputs(operation, given)
    try:
        output = to_json(output)
        answer = Returned(np.ravel(output).tolist() if operation.signature.block.elementwise else output)
    except (TypeError, ValueError) as error:
        raise UsageError(f"Cannot read the output: {error}.") from None
    unchecked = Call(operation, Case("own", "own", "robust", inputs), [], answer)
    _refuse_unknown_fields(unchecked)
    if isinstance(unchecked.output, dict) and is_large(name, inputs, conventions, unchecked.output):
        inputs = {
            key: value
            for key, value in inputs.items()
            if key in given or key not in operation.signature.hints
        }
        return _from_audit(
            operation, inputs, audit_answer(name, inputs, conventions, choices, unchecked.output)
        )
    case = _case(operation, inputs, given, conventions)
    checks = _checks(operation, case)

    def judged(call: Call) -> dict[str, Finding]:
        found = call.findings(settle_choices([call], conventions, choices))
        return {rule: finding for rule, finding in found.items() if not spec().requirements[rule].universal}

    call = Call(operation, case, checks, answer)
    findings = judged(call)
    explained = all(finding.passed for finding in findings.values())
    measured = findings
    if operation.measure or not explained:
        measured = judged(Call(operation, case, material_checks(operation, checks), answer))
    if explained and not measured:
        why = "the problem is too ill-conditioned to tell right from wrong, or the output shows too little"
        unshown = [field for field in operation.signature.fields if field not in call.output]
        advice = f" It could also show {', '.join(unshown)}." if unshown else ""
        raise UsageError(f"Nothing could be judged: {why}.{advice}")
    unreadable = [finding for finding in findings.values() if finding.error]
    material = first_failure([*unreadable, *measured.values()])
    if material and not material.passed:
        return Judgement("fails", findings, material)
    return Judgement("conforms" if explained else "fragile", findings)


def _refuse_unknown_fields(call: Call) -> None:
    signature = call.operation.signature
    # Any solver may say whether it converged, even where the spec does not ask.
    for field in sorted(map(str, call.unknown_fields - {"converged"}))[:1]:
        known = f"Its fields are {', '.join(signature.fields)}.{suggestion(field, signature.fields)}"
        raise UsageError(f"The output of {signature.name} has no field {printable(field)}. {known}")


def _from_audit(operation: Operation, inputs: Inputs, report: AuditReport) -> Judgement:
    """An audit has one finding, for the fit as a whole. It goes under the first requirement that applies."""
    if report.verdict == "incomplete":
        raise UsageError(f"Nothing could be judged. This is left open: {report.unchecked[0]}.")
    what = " ".join(report.problems).rstrip(".") or f"the {report.quantity} of row {report.row}"
    finding = holds(report.passed, "the fit that the inputs define", "another", what)
    if report.points and report.limit:
        best, got = report.points[-1]
        sized = within(got, best, report.limit, f"the {report.quantity} of row {report.row}")
        finding = sized if sized.passed == report.passed else finding
    finding = finding if report.passed else finding.because(f"{report.cause}.")
    rule = _checks(operation, Case("own", "own", "core", inputs))[0].requirement.id
    return Judgement(report.verdict, {rule: finding}, finding if report.verdict == "fails" else None)


def _by_name(name: str, given: Mapping[str, Any] | Sequence[Any]) -> Mapping[str, Any]:
    signature = spec().signatures[name]
    if isinstance(given, Mapping):
        return given
    if not isinstance(given, tuple | list) or len(given) != len(signature.arguments):
        raise UsageError(f"Give the inputs of {signature} as a dict by name, or as a tuple in order.")
    return dict(zip(signature.arguments, given))


def _not_valid(operation: Operation) -> UsageError:
    preconditions = without_latex(operation.signature.block.preconditions)
    return UsageError(f"These inputs are not valid for {operation.name}. {preconditions}")


def _valid_inputs(operation: Operation, given: Mapping[str, Any]) -> Inputs:
    signature = operation.signature
    try:
        flat = (
            {name: np.ravel(value) for name, value in given.items()} if signature.block.elementwise else given
        )
        dense = {
            name: value.toarray() if hasattr(value, "toarray") else value for name, value in flat.items()
        }
        inputs = read_inputs(signature, dense)
    except ValueError as error:
        raise UsageError(str(error)) from None
    if not operation.is_valid(inputs):
        raise _not_valid(operation)
    return inputs


def _case(
    operation: Operation, inputs: Inputs, given: Mapping[str, Any], conventions: dict[str, str]
) -> Case:
    # A hint that the caller does not mention was not delivered.
    takes = {*operation.signature.settings, *given}
    for level in ("core", "robust"):
        case = deliver(operation, Case("own", "own", level, inputs), takes, conventions)
        if case and (level == "robust" or operation.is_core(inputs)):
            return case
    raise _not_valid(operation)


def _checks(operation: Operation, case: Case) -> list[Check]:
    """Outside the core domain the core rules still hold, with the budgets of the robust level."""
    return [
        check
        for check in operation.checks.values()
        if check.requirement.level in ("core", case.level)
        and not check.also
        and not check.families
        and check.when(case.inputs)
    ]
