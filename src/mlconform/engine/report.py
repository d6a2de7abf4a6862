"""The report of a check. Its JSON form has these fields under these names."""

from collections.abc import Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct

from mlconform import __version__
from mlconform.document.blocks import Level
from mlconform.document.spec import Requirement
from mlconform.text import counted

REPORT_VERSION = 1
CUT_SHORT = "not run, after earlier calls timed out or crashed"
NOT_APPLICABLE = "it does not apply to this target"
NOT_OFFERED = "the target does not offer this operation"

Status = Literal["pass", "fail", "error", "incomplete", "unsupported", "expected-failure"]
Verdict = Literal["conforms", "fragile", "incomplete", "fails"]
WORST_FIRST: tuple[Verdict, ...] = ("fails", "incomplete", "fragile", "conforms")


class Result(Struct, kw_only=True):
    requirement: str
    operation: str
    level: Level
    status: Status
    cases: int = 0
    failing_cases: list[str] = []
    declined_cases: list[str] = []
    error_over_budget: float | None = None
    breaking_point: str = ""
    message: str = ""
    fails_run: bool = False

    @classmethod
    def unsupported(cls, rule: Requirement, why: str) -> "Result":
        return cls(
            requirement=rule.id, operation=rule.operation, level=rule.level, status="unsupported", message=why
        )

    @property
    def verdict(self) -> Verdict | None:
        if self.level == "core" and self.failing_cases:
            return "fails"
        if self.failing_cases or self.declined_cases:
            return "incomplete" if self.level == "core" else "fragile"
        return None if self.status == "unsupported" else "conforms"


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
    pitfall: str = ""
    declare: list[str] = []
    # How many cases fail for this cause, how the inputs were passed, and what is unusual about them.
    cases: int = 0
    manner: str = ""
    special: str = ""
    # The answer as it came, where `got` is worked out from it.
    returned: str = ""
    rerun: str = ""

    @property
    def requirements(self) -> list[str]:
        return [self.requirement, *self.also_breaks]


class OperationReport(Struct, kw_only=True):
    """`problems` and `finds` come from a baseline, and are listed by requirement."""

    operation: str
    cases: int
    declined: int
    results: list[Result]
    failures: list[Failure]
    choices: dict[str, str]
    declared: dict[str, str]
    notes: list[str]
    reach: dict[str, int] = {}
    problems: dict[str, list[str]] = {}
    finds: dict[str, list[str]] = {}


class Report(Struct, kw_only=True):
    format_version: int = REPORT_VERSION
    spec_version: str = __version__
    target: str = ""
    name: str = ""
    version: str = ""
    verdict: Verdict | None = None
    partial: bool = False
    require: Level = "core"
    seed: int = 0
    cases: int = 0
    declined: int = 0
    operations_checked: list[str] = []
    operations_in_spec: int
    choices: dict[str, str] = {}
    declared: dict[str, str] = {}
    bindings: dict[str, dict[str, Any]] = {}
    # For each operation, the largest size that passed in each unit. Only this depends on the machine.
    reach: dict[str, dict[str, int]] = {}
    notes: list[str] = []
    baseline_problems: list[str] | None = None
    baseline_finds: list[str] = []
    baseline_update: str = ""
    failures: list[Failure] = []
    results: list[Result] = []

    @property
    def exit_status(self) -> int:
        if self.partial:
            return 130
        if self.verdict is None:
            return 2
        return int(any(result.fails_run for result in self.results))

    def __bool__(self) -> bool:
        return self.exit_status == 0

    @property
    def summary(self) -> str:
        """Return the verdict with its scope."""
        verdict = self.verdict or ("interrupted, a partial report" if self.partial else "nothing was checked")
        scope = f"{len(self.operations_checked)} of {self.operations_in_spec} operations"
        judged = sum(result.cases > 0 for result in self.results)
        size = f"{counted(judged, 'requirement')}, {counted(self.cases, 'case')}"
        size += f", {self.declined:,} declined" * bool(self.declined)
        concerned = {result.operation for result in self.results if result.verdict == self.verdict}
        if self.verdict not in (None, "conforms") and concerned != set(self.operations_checked):
            return f"{verdict} on {counted(len(concerned), 'operation')}, with {scope} checked ({size})"
        return f"{verdict} on {scope} ({size})"

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self)).decode() + "\n"

    def __repr__(self) -> str:
        return f"<Report: {self.target} {self.summary}>"


def verdict_of(results: Sequence[Result]) -> Verdict | None:
    verdicts = {result.verdict for result in results}
    return next((verdict for verdict in WORST_FIRST if verdict in verdicts), None)
