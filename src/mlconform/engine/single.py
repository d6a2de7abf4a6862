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
from mlconform.reports.explanation import comparison
from mlconform.spelling import suggestion
from mlconform.targets.protocol import Returned
from mlconform.targets.worker.values import to_json
from mlconform.text import printable, without_latex
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.findings import Finding
from mlconform.vocabulary.operation import Check, Operation
from mlconform.vocabulary.shapes import read_inputs


@dataclass(frozen=True)
class Judgement:
    """True if the answer is right. `findings` has each requirement that could be judged."""

    verdict: Verdict
    findings: dict[str, Finding]

    @property
    def passed(self) -> bool:
        return self.verdict == "conforms"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        lines = [f"{self.verdict} on {', '.join(self.findings)}"]
        for rule, finding in self.findings.items():
            if not finding.passed:
                what, expected, got = finding.in_words()
                lines.append(f"FAIL {rule}   {without_latex(spec().requirements[rule].text)}")
                compared = comparison(what, expected, got)
                lines.append(f"  {finding.error or compared}")
                lines += [f"  Likely cause: {finding.cause}"] * bool(finding.cause)
        return printable("\n".join(lines), 10_000)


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
    seen = Call(operation, case, _checks(operation, case), answer)
    found = seen.findings(settle_choices([seen], conventions, undeclared(name, declared, "open")))
    findings = {rule: finding for rule, finding in found.items() if not spec().requirements[rule].universal}
    if not findings:
        why = "the problem is too ill-conditioned to tell right from wrong, or the output shows too little"
        raise UsageError(f"Nothing could be judged: {why}.")
    wrong = [finding for finding in findings.values() if not finding.passed]
    gross = case.level == "core" or any(finding.error for finding in wrong)
    return Judgement("conforms" if not wrong else "fails" if gross else "fragile", findings)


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
