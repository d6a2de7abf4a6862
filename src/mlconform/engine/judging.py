"""Judges one answer on the caller's own data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlconform import UsageError
from mlconform.chapters import load
from mlconform.document.spec import spec
from mlconform.engine.call import Call
from mlconform.engine.cases import deliver
from mlconform.engine.conventions import default_conventions, settle_choices, undeclared
from mlconform.engine.declarations import read_declarations
from mlconform.engine.report import Verdict
from mlconform.oracles.materiality import material_checks
from mlconform.spelling import suggestion
from mlconform.targets.protocol import Returned
from mlconform.targets.worker.values import to_json
from mlconform.text import comparison, printable, without_latex
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.findings import Finding, first_failure
from mlconform.vocabulary.operation import Check, Operation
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
    operation = load(name)
    declared = read_declarations(declare)[name]
    conventions = {**default_conventions(name), **declared}
    case = _case(operation, given, conventions)
    try:
        output = to_json(output)
        answer = Returned(np.ravel(output).tolist() if operation.signature.block.elementwise else output)
    except (TypeError, ValueError) as error:
        raise UsageError(f"Cannot read the output: {error}.") from None
    checks, choices = _checks(operation, case), undeclared(name, declared, "open")

    def judged(call: Call) -> dict[str, Finding]:
        found = call.findings(settle_choices([call], conventions, choices))
        return {rule: finding for rule, finding in found.items() if not spec().requirements[rule].universal}

    call = Call(operation, case, checks, answer)
    _refuse_unknown_fields(call)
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


def _case(
    operation: Operation, given: Mapping[str, Any] | Sequence[Any], conventions: dict[str, str]
) -> Case:
    signature = operation.signature
    if not isinstance(given, Mapping):
        if not isinstance(given, tuple | list) or len(given) != len(signature.arguments):
            raise UsageError(f"Give the inputs of {signature} as a dict by name, or as a tuple in order.")
        given = dict(zip(signature.arguments, given))
    try:
        flat = (
            {name: np.ravel(value) for name, value in given.items()} if signature.block.elementwise else given
        )
        inputs = read_inputs(signature, flat)
    except ValueError as error:
        raise UsageError(str(error)) from None
    # A hint that the caller does not mention was not delivered.
    takes = {*signature.settings, *given}
    for level in ("core", "robust") if operation.is_valid(inputs) else ():
        case = deliver(operation, Case("own", "own", level, inputs), takes, conventions)
        if case and (level == "robust" or operation.is_core(inputs)):
            return case
    raise UsageError(
        f"These inputs are not valid for {signature.name}. {without_latex(signature.block.preconditions)}"
    )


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
