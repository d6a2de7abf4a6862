"""The baseline file: known failures and declines, and what was covered when they were recorded."""

import json
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from mlconform import UsageError, __version__
from mlconform.document.spec import spec
from mlconform.engine.stored import read_document, require_version, write_whole
from mlconform.spelling import suggestion
from mlconform.text import printable

BASELINE_VERSION = 2
FIRST_RELEASE = "0.1.0"


class Known(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """`answers` has a summary of the answer on each case: a number, or the kind of error."""

    reason: str
    cases: list[str]
    answers: list[float | str] = []


class Coverage(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """`checked`, `takes`, `shows` and `families` are lists of words, kept on one line each."""

    version: str
    checked: str
    families: str
    takes: str = ""
    shows: str = ""
    seed: int | None = None
    binding: dict[str, Any] = {}


class Entry(Struct):
    """What a baseline says of one operation. It has no coverage if the operation was not checked."""

    failures: dict[str, Known] = {}
    declined: dict[str, Known] = {}
    coverage: Coverage | None = None
    # What the suite that wrote the file would have covered.
    suite: Coverage | None = None


class Baseline(Struct, forbid_unknown_fields=True, omit_defaults=True):
    format_version: int
    operations: list[str]
    failures: dict[str, Known]
    declined: dict[str, Known] = {}
    coverage: dict[str, Coverage] = {}

    def entry(self, operation: str) -> Entry:
        failures, declined = (
            {rule: known for rule, known in table.items() if rule.startswith(f"{operation}.")}
            for table in (self.failures, self.declined)
        )
        coverage = self.coverage.get(operation)
        if coverage:
            return Entry(failures, declined, coverage, coverage)
        versions = {own.version for own in self.coverage.values()}
        if self.format_version > 1 and operation not in self.operations:
            older = [version for version in versions if version != __version__]
            return Entry(failures, declined, None, Coverage(older[0], "", "") if older else None)
        suite = _first_release().get(operation, Coverage(FIRST_RELEASE, "", ""))
        return Entry(failures, declined, suite if operation in self.operations else None, suite)


@cache
def _first_release() -> dict[str, Coverage]:
    """Version 1 stored no coverage. All of its files come from release 0.1.0, whose cases are listed here."""
    listed = Path(__file__).with_name("first_release.json").read_bytes()
    return msgspec.json.decode(listed, type=dict[str, Coverage])


def read_baseline(path: Path, may_be_new: bool = False) -> Baseline:
    if may_be_new and not (path.exists() and path.stat().st_size):
        return Baseline(BASELINE_VERSION, [], {})
    if not path.exists():
        raise UsageError(f"There is no baseline {path}. Add --update-baseline to create it.")
    document = read_document(path, "JSON", json.loads)
    if isinstance(document, dict):
        require_version(path, document.get("format_version", BASELINE_VERSION), BASELINE_VERSION)
    try:
        baseline = msgspec.convert(document, Baseline, strict=False)
    except msgspec.ValidationError as error:
        raise UsageError(f"{path} is not a baseline: {printable(str(error))}") from None
    rules = [*baseline.failures, *baseline.declined]
    for names, known in ((rules, spec().requirements), (baseline.operations, spec().signatures)):
        for name in set(names) - known.keys():
            raise UsageError(
                f"{path} names {printable(name, 80)!r}, which is not in the spec.{suggestion(name, known)}"
            )
    return baseline


def update_baseline(path: Path, entries: Mapping[str, Entry], ran: Collection[str]) -> list[str]:
    """Record the requirements that ran, and return what was removed. Other runs may update it too."""
    from filelock import FileLock

    with FileLock(_lock_of(path)):
        old = read_baseline(path, may_be_new=True)
        coverage = {name: old.entry(name).coverage for name in old.operations}
        coverage |= {name: entry.coverage for name, entry in entries.items()}
        covered = {name: own for name, own in sorted(coverage.items()) if own}
        new = Baseline(
            BASELINE_VERSION,
            list(covered),
            _merged(old.failures, [entry.failures for entry in entries.values()], ran),
            _merged(old.declined, [entry.declined for entry in entries.values()], ran),
            covered,
        )
        write_whole(path, msgspec.json.format(msgspec.json.encode(new)).decode() + "\n")
    kept = {*new.failures, *new.declined, *new.operations}
    described = {
        rule: f"{rule} ({printable(known.reason)})" for rule, known in (old.declined | old.failures).items()
    }
    described |= {name: name for name in old.operations}
    return [f"Removed from the baseline: {text}" for name, text in described.items() if name not in kept]


def _merged(old: dict[str, Known], found: list[dict[str, Known]], ran: Collection[str]) -> dict[str, Known]:
    merged = {rule: known for rule, known in old.items() if rule not in ran}
    merged |= {rule: known for table in found for rule, known in table.items()}
    return dict(sorted(merged.items()))


def _lock_of(path: Path) -> Path:
    """Keep the lock out of the user's folder, where it would be left behind."""
    import hashlib
    import tempfile

    name = hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]
    return Path(tempfile.gettempdir(), f"mlconform-{name}.lock")
