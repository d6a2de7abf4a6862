"""What is stored about each real library: its runs and findings, and the results of the last check."""

import tomllib
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

import msgspec
from msgspec import Struct

from mlconform.engine.report import Verdict

FOLDER = Path(__file__).parents[3] / "tests" / "libraries" / "stored"
RESULTS_VERSION = 1
DEFAULT_RUN = "default"

# The gravest first. docs/libraries/index.md defines them.
Kind = Literal["defect", "limit", "by design", "negligible", "fixed"]
KINDS = get_args(Kind)


class Run(Struct, forbid_unknown_fields=True):
    """One call of mlconform.check. `packages` asks for an environment of its own, as for an old version."""

    options: dict[str, Any]
    about: str = ""
    packages: list[str] = []
    python_version: str = "3.11"


class Finding(Struct, forbid_unknown_fields=True):
    """The traced cause of some failures. `raises` says that they include an exception."""

    title: str
    kind: Kind
    requirements: list[str]
    text: str
    runs: list[str] = msgspec.field(default_factory=lambda: ["*"])
    reproducer: str = ""
    source: str = ""
    raises: bool = False

    @property
    def can_hurt(self) -> bool:
        return self.kind in ("defect", "limit")

    def explains(self, run: str, requirement: str) -> bool:
        in_run = any(fnmatchcase(run, pattern) for pattern in self.runs)
        return in_run and any(fnmatchcase(requirement, pattern) for pattern in self.requirements)


class Library(Struct, forbid_unknown_fields=True):
    title: str
    language: str
    runs: dict[str, Run]
    findings: dict[str, Finding] = {}

    def showing(self, finding: Finding) -> str:
        """Return the run in whose environment a finding is reproduced."""
        return next(label for label in self.runs if finding.explains(label, finding.requirements[0]))

    def explaining(self, run: str, requirement: str) -> dict[str, Finding]:
        return {key: finding for key, finding in self.findings.items() if finding.explains(run, requirement)}


class RunResults(Struct):
    version: str
    cases: int
    verdicts: dict[str, Verdict]
    breaking_points: dict[str, str]
    choices: dict[str, str]
    declared: dict[str, str]


class Results(Struct):
    """`breaking_points` has every failing requirement, and `printed` the output of each reproducer."""

    format_version: int
    runs: dict[str, RunResults]
    printed: dict[str, str]


@cache
def libraries() -> dict[str, Library]:
    found = {
        path.parent.name: msgspec.convert(tomllib.loads(path.read_text("utf-8")), Library)
        for path in FOLDER.glob("*/library.toml")
    }
    return dict(sorted(found.items(), key=lambda item: (item[1].language != "Python", item[1].title.lower())))


@cache
def results_of(name: str) -> Results:
    return msgspec.json.decode((FOLDER / name / "results.json").read_bytes(), type=Results)
