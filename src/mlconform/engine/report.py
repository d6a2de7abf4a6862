"""The report of a run. Its JSON form has these fields under these names."""

from collections.abc import Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct

from mlconform import __version__
from mlconform.document.blocks import Level
from mlconform.document.spec import Requirement, spec
from mlconform.options import Options
from mlconform.targets.protocol import Handshake
from mlconform.text import counted, printable

REPORT_VERSION = 1
CUT_SHORT = "not run, after earlier calls timed out or crashed"
NOT_OFFERED = "the target does not offer this operation"

Status = Literal["pass", "fail", "error", "unsupported", "expected-failure"]
Verdict = Literal["conforms", "fragile", "fails"]


class Result(Struct, kw_only=True):
    requirement: str
    operation: str
    level: Level
    status: Status
    cases: int = 0
    failing_cases: list[str] = []
    error_over_budget: float | None = None
    breaking_point: str = ""
    message: str = ""

    @classmethod
    def unsupported(cls, rule: Requirement, why: str) -> "Result":
        return cls(
            requirement=rule.id, operation=rule.operation, level=rule.level, status="unsupported", message=why
        )


class Failure(Struct, kw_only=True):
    """One cause, shown on the requirement that tells most about it."""

    requirement: str
    level: Level
    text: str
    also_breaks: list[str]
    case: str
    call: str
    inputs: dict[str, Any]
    what: str
    expected: str
    got: str
    error: str
    error_over_budget: float | None
    cause: str
    pitfall: str
    declare: list[str]
    rerun: str = ""

    @property
    def requirements(self) -> list[str]:
        return [self.requirement, *self.also_breaks]


class OperationReport(Struct, kw_only=True):
    operation: str
    cases: int
    results: list[Result]
    failures: list[Failure]
    choices: dict[str, str]
    declared: dict[str, str]
    notes: list[str]


class Report(Struct, kw_only=True):
    format_version: int = REPORT_VERSION
    spec_version: str = __version__
    target: str
    name: str
    version: str
    verdict: Verdict | None
    partial: bool
    require: Level
    seed: int
    cases: int
    operations_checked: list[str]
    operations_in_spec: int
    choices: dict[str, str]
    declared: dict[str, str]
    notes: list[str]
    baseline_problems: list[str] | None = None
    failures: list[Failure]
    results: list[Result]

    @property
    def exit_status(self) -> int:
        if self.partial:
            return 130
        if self.verdict is None:
            return 2
        if self.baseline_problems is not None:
            return int(bool(self.baseline_problems))
        return int(self.verdict == "fails" or (self.verdict == "fragile" and self.require == "robust"))

    @property
    def summary(self) -> str:
        """Return the verdict with its scope."""
        verdict = self.verdict or ("interrupted, a partial report" if self.partial else "nothing was checked")
        scope = f"{len(self.operations_checked)} of {self.operations_in_spec} operations"
        judged = sum(result.status != "unsupported" for result in self.results)
        size = f"{counted(judged, 'requirement')}, {counted(self.cases, 'case')}"
        if self.verdict in ("fails", "fragile"):
            level = "core" if self.verdict == "fails" else "robust"
            broken = {
                result.operation for result in self.results if result.failing_cases and result.level == level
            }
            if len(broken) < len(self.operations_checked):
                return f"{verdict} on {counted(len(broken), 'operation')}, with {scope} checked ({size})"
        return f"{verdict} on {scope} ({size})"

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self)).decode() + "\n"

    def __str__(self) -> str:
        from mlconform.reports.terminal import as_text

        return as_text(self)

    def __repr__(self) -> str:
        return f"<Report: {self.target} {self.summary}>"


def verdict_of(results: Sequence[Result]) -> Verdict | None:
    if all(result.status == "unsupported" for result in results):
        return None
    broken = {result.level for result in results if result.failing_cases}
    return "fails" if "core" in broken else "fragile" if broken else "conforms"


def assemble(
    options: Options,
    handshake: Handshake,
    selected: Sequence[str],
    parts: Sequence[OperationReport],
    notes: Sequence[str],
    partial: bool,
) -> Report:
    found = {result.requirement: result for part in parts for result in part.results}
    results = [
        found.get(rule.id)
        or Result.unsupported(rule, "not run" if rule.operation in handshake.operations else NOT_OFFERED)
        for rule in map(spec().requirements.__getitem__, selected)
    ]
    return Report(
        target=printable(options.label),
        name=printable(handshake.name, 200),
        version=printable(handshake.version, 1000),
        verdict=None if partial else verdict_of(results),
        partial=partial,
        require=options.require,
        seed=options.seed,
        cases=sum(part.cases for part in parts),
        operations_checked=[part.operation for part in parts if part.cases],
        operations_in_spec=len(spec().signatures),
        choices={f"{part.operation}.{name}": value for part in parts for name, value in part.choices.items()},
        declared={
            f"{part.operation}.{name}": value for part in parts for name, value in part.declared.items()
        },
        notes=[*notes, *(f"{part.operation}: {note}" for part in parts for note in part.notes)],
        failures=[failure for part in parts for failure in part.failures],
        results=results,
    )
