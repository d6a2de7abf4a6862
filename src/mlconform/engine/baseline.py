"""Known failures, kept in a file so that CI passes until they change."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from mlconform import UsageError
from mlconform.document.spec import spec
from mlconform.engine.report import CUT_SHORT, Report, Result
from mlconform.spelling import suggestion
from mlconform.stored import read_document, require_version
from mlconform.text import counted, printable

BASELINE_VERSION = 1


class KnownFailure(Struct, forbid_unknown_fields=True):
    reason: str
    cases: list[str]


class Baseline(Struct, forbid_unknown_fields=True):
    format_version: int
    operations: list[str]
    failures: dict[str, KnownFailure]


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
    for names, known in ((baseline.failures, spec().requirements), (baseline.operations, spec().signatures)):
        for name in set(names) - known.keys():
            raise UsageError(
                f"{path} names {printable(name, 80)!r}, which is not in the spec.{suggestion(name, known)}"
            )
    return baseline


def update_baseline_file(path: Path, old: Baseline, report: Report) -> Baseline:
    """Record this run's failures. Reasons are kept, and so are the entries that were not run."""
    ran = [result for result in report.results if result.message != CUT_SHORT]
    selected = {result.requirement for result in ran}
    diagnosed = {
        rule: failure.cause or failure.error.partition("\n")[0] or "Not yet explained."
        for failure in report.failures
        for rule in failure.requirements
    }
    reasons = diagnosed | {rule: known.reason for rule, known in old.failures.items()}
    failures = {rule: known for rule, known in old.failures.items() if rule not in selected} | {
        result.requirement: KnownFailure(reasons[result.requirement], result.failing_cases)
        for result in report.results
        if result.failing_cases
    }
    left_out = set(old.operations) - {result.operation for result in ran}
    operations = sorted(left_out.union(report.operations_checked))
    new = Baseline(BASELINE_VERSION, operations, dict(sorted(failures.items())))
    report.notes += [
        f"Removed from the baseline: {rule} ({printable(known.reason)})"
        for rule, known in old.failures.items()
        if rule not in failures
    ]
    report.notes += [
        f"Removed from the baseline: {name}" for name in old.operations if name not in operations
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.new")
    draft.write_bytes(msgspec.json.format(msgspec.json.encode(new)) + b"\n")
    draft.replace(path)
    return new


def apply_baseline(baseline: Baseline, results: Sequence[Result], checked: Collection[str]) -> list[str]:
    """Mark the known failures as expected, and return each difference from the baseline."""
    selected = {result.operation for result in results}
    problems = [
        f"{name} is no longer checked."
        for name in baseline.operations
        if name in selected and name not in checked
    ]
    for result in results:
        known = baseline.failures.get(result.requirement)
        now, before = set(result.failing_cases), set(known.cases if known else ())
        if known and now and now == before:
            result.status, result.message = "expected-failure", printable(known.reason)
        elif now and not known:
            problems.append(f"{result.requirement} is a new failure.")
        elif known and not now:
            why = f"it was not checked ({result.message})" if result.message else "it no longer fails"
            problems.append(f"the entry for {result.requirement} is stale: {why}.")
        elif known:
            changes = {"new": sorted(now - before), "stale": sorted(before - now)}
            described = (
                f"{counted(len(c), f'{kind} case')} ({printable(c[0], 80)})"
                for kind, c in changes.items()
                if c
            )
            problems.append(
                f"{result.requirement} fails on other cases than before: {' and '.join(described)}."
            )
    return problems
