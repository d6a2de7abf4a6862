"""The report on several targets: those that a scan found, or that a check was given."""

import traceback
from typing import Any

import msgspec
from msgspec import Struct

from mlconform import UsageError, __version__
from mlconform.document.spec import spec
from mlconform.engine.report import NOT_OFFERED, REPORT_VERSION, WORST_FIRST, Report
from mlconform.text import counted, printable


class TargetReport(Report, kw_only=True):
    """A check's report, with where the code is. Without a verdict, it has a `reason`."""

    path: str
    # In a scan, the way to it from the working folder.
    file: str = ""
    cell: int = 0
    line: int = 0
    operation: str = ""
    binding: dict[str, Any] = msgspec.field(default_factory=dict)
    variants: dict[str, str] = msgspec.field(default_factory=dict)
    # The cases of a scan that were left out for lack of time.
    left_out: int = 0
    reason: str = ""
    wrapper: str = ""
    passed_over: bool = False
    # Whether the code, and all that it needs, could be loaded.
    loaded: bool = True

    @classmethod
    def of(cls, report: Report, **details: Any) -> "TargetReport":
        """The hundreds of requirements on operations that it does not have are left out."""
        results = [
            result
            for result in report.results
            if result.verdict or result.fails_run or result.message != NOT_OFFERED
        ]
        return cls(**{**msgspec.structs.asdict(report), "results": results, **details})

    @classmethod
    def unjudged(cls, **details: Any) -> "TargetReport":
        return cls.of(Report(operations_in_spec=len(spec().signatures)), **details)

    @property
    def place(self) -> str:
        cell = f", cell {self.cell}" * bool(self.cell)
        return f"{self.path}{cell}:{self.line}" if self.line else self.path


def reason_for(error: Exception) -> str:
    """A fault of ours on one target must not cost the user the verdicts on the others."""
    if isinstance(error, UsageError):
        return printable(str(error))
    trace = "".join(traceback.format_exception(error, limit=-2)).strip()
    return printable(f"This is a fault in mlconform, not in your code.\n{trace}")


class Mention(Struct):
    """Code that was seen and not judged."""

    path: str
    cell: int
    line: int
    name: str
    reason: str


class Summary(Struct, kw_only=True):
    format_version: int = REPORT_VERSION
    spec_version: str = __version__
    command: str
    partial: bool = False
    files: int = 0
    targets: list[TargetReport]
    outside_the_spec: list[Mention] = []
    passed_over: list[Mention] = []
    unreadable: list[Mention] = []

    @property
    def exit_status(self) -> int:
        if self.partial:
            return 130
        if not any(target.verdict for target in self.targets):
            return 2
        if self.command == "scan":
            return int(any(target.verdict == "fails" for target in self.targets))
        return int(not all(self.targets))

    def __bool__(self) -> bool:
        return self.exit_status == 0

    @property
    def worst_first(self) -> list[TargetReport]:
        order = [*WORST_FIRST[:2], None, *WORST_FIRST[2:]]
        return sorted(self.targets, key=lambda target: order.index(target.verdict))

    @property
    def summary(self) -> str:
        verdicts = [target.verdict for target in self.targets]
        words = {"fails": "fail", "conforms": "conform", None: "with no verdict"}
        tally = [
            f"{verdicts.count(one)} {words.get(one, one) if verdicts.count(one) > 1 or not one else one}"
            for one in (*WORST_FIRST, None)
            if one in verdicts
        ]
        found = counted(len(verdicts), "implementation" if self.command == "scan" else "target")
        found += f" in {counted(self.files, 'file')}" * (self.command == "scan")
        return f"{'Interrupted after ' * self.partial}{found}{': ' * bool(tally)}{', '.join(tally)}"

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self)).decode() + "\n"

    def __repr__(self) -> str:
        return f"<Summary: {self.summary}>"
