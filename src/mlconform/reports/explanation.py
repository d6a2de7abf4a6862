"""The words of a report, shared by all of its forms."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from mlconform.document.spec import spec
from mlconform.engine.report import NOT_APPLICABLE, NOT_OFFERED, Failure, Report, Result
from mlconform.reports.bindings import binding_in_words
from mlconform.targets.worker.loading import split_target
from mlconform.text import comparison, counted

COLUMNS = ("Chapter", "Operations", "Pass", "Fail", "Fragile", "Unchecked", "Worst pass")


def headline(failure: Failure) -> str:
    return f"{'ERROR' if failure.error else 'FAIL'} {failure.requirement} ({failure.level})"


def details(failure: Failure, results: Sequence[Result]) -> list[str]:
    """Return the lines under a failure's headline."""
    result = next(result for result in results if result.requirement == failure.requirement)
    lines = [failure.call, *[f"It is called {failure.manner}."] * (failure.manner not in failure.cause)]
    if failure.error:
        lines += failure.error.splitlines()
    else:
        # The budget matters to a reader only when the miss is narrow.
        ratio = failure.error_over_budget
        narrow = f" ({ratio:.3g} times the budget)" if ratio and ratio < 1000 else ""
        lines.append(comparison(failure.what, failure.expected, failure.got) + narrow)
    if failure.returned:
        lines.append(f"That is worked out from what it returned: {failure.returned}")
    if failure.special:
        lines.append(f"Unlike most cases that pass, this is one {failure.special}.")
    share = f"{failure.cases or len(result.failing_cases):,} of {counted(result.cases, 'case')}"
    lines.append(
        f"It fails from {result.breaking_point}, on {share}."
        if result.breaking_point
        else f"It fails on {share}."
    )
    if failure.cause:
        lines.append(f"Likely cause: {failure.cause}")
    if failure.declare:
        flags = shlex.join(word for declaration in failure.declare for word in ("--declare", declaration))
        lines.append(f"If that is intended, add: {flags}")
    if failure.also_breaks:
        points = {r.requirement: f" (from {r.breaking_point})" for r in results if r.breaking_point}
        lines.append(f"Also breaks: {', '.join(rule + points.get(rule, '') for rule in failure.also_breaks)}")
    if "..." in failure.call:
        lines.append("The whole input is in the report that --json or --html writes.")
    lines.append(f"Read:  mlconform explain {failure.requirement}")
    return [*lines, f"Rerun: {failure.rerun}"] if failure.rerun else lines


def as_paragraph(failure: Failure, results: Sequence[Result]) -> str:
    return "\n  ".join([f"{headline(failure)}   {failure.text}", *details(failure, results)])


def unexpected(report: Report) -> list[Failure]:
    """Return the failures that no baseline accounts for, core ones first."""
    fresh = {result.requirement for result in report.results if result.status in ("fail", "error")}
    return sorted((f for f in report.failures if fresh.intersection(f.requirements)), key=lambda f: f.level)


def known(report: Report) -> list[Failure]:
    fresh = unexpected(report)
    return [failure for failure in report.failures if failure not in fresh]


def baseline_lines(report: Report) -> list[str]:
    """Return how the run differs from its baseline, and how to accept that."""
    lines = [f"Baseline: {problem}" for problem in report.baseline_problems or []]
    lines += [f"Newer than the baseline, so not held against it: {find}" for find in report.baseline_finds]
    return lines + [f"To adopt this run: {report.baseline_update}"] * bool(lines)


def chapter_rows(report: Report) -> list[tuple[str, ...]]:
    """Return one row of COLUMNS for each chapter in which something was checked."""
    signatures = spec().signatures
    by_chapter: dict[str, list[Result]] = defaultdict(list)
    for result in report.results:
        if result.operation in report.operations_checked and result.message != NOT_APPLICABLE:
            by_chapter[signatures[result.operation].chapter].append(result)
    rows = []
    for chapter, results in by_chapter.items():
        tally = Counter(result.verdict for result in results)
        tally[None] += tally["incomplete"]
        operations = len({result.operation for result in results})
        offered = f"{operations} of {sum(signature.chapter == chapter for signature in signatures.values())}"
        ratios = [result.error_over_budget or 0 for result in results if result.status == "pass"]
        counts = (str(tally[key] or "-") for key in ("conforms", "fails", "fragile", None))
        rows.append(
            (spec().chapters[chapter].title, offered, *counts, f"{max(ratios):.2g}" if ratios else "-")
        )
    return rows


def _conventions(table: dict[str, str]) -> str:
    """List `operation.name=value`, or just `name=value` where several operations agree."""
    values: dict[str, list[str]] = defaultdict(list)
    for key, value in table.items():
        values[key.partition(".")[2]].append(value)
    shared = {name for name, seen in values.items() if len(seen) > 1 and len(set(seen)) == 1}
    keys = {key: name if (name := key.partition(".")[2]) in shared else key for key in table}
    return ", ".join(dict.fromkeys(f"{keys[key]}={value}" for key, value in table.items()))


def _reach(table: Mapping[str, Mapping[str, int]]) -> list[str]:
    """Give the sizes that were checked, as a range where operations differ."""
    sizes: dict[str, set[int]] = defaultdict(set)
    for own in table.values():
        for unit, size in own.items():
            sizes[unit].add(size)
    ranges = {
        unit: dict.fromkeys(f"{size:,}" for size in (min(own), max(own))) for unit, own in sizes.items()
    }
    parts = [f"{' to '.join(ends)} {unit}" for unit, ends in ranges.items()]
    return [f"Checked to {'; '.join(parts)}"] * bool(parts)


def remarks(report: Report) -> list[str]:
    """Return what the verdict rests on, and what it leaves out."""
    lines = [
        f"{title}: {_conventions(table)}"
        for title, table in (("Open choices seen", report.choices), ("Declared", report.declared))
        if table
    ]
    member = split_target(report.target)[1]
    lines += [f"Called as {binding_in_words(member or name, one)}" for name, one in report.bindings.items()]
    lines += _reach(report.reach)
    unchecked: dict[str, list[str]] = defaultdict(list)
    for result in report.results:
        if result.status == "unsupported" and result.message not in (NOT_OFFERED, NOT_APPLICABLE):
            whole = result.operation not in report.operations_checked
            unchecked[result.message].append(f"{result.operation}.*" if whole else result.requirement)
    lines += [f"Not checked ({why}): {', '.join(dict.fromkeys(rules))}" for why, rules in unchecked.items()]
    absent = {r.operation: r.status for r in report.results if r.message == NOT_OFFERED}
    if due := [operation for operation, status in absent.items() if status == "incomplete"]:
        lines.append(f"Expected, and not offered by the target: {', '.join(due)}")
    if declined := [
        r.requirement for r in report.results if r.status == "incomplete" and r.operation not in due
    ]:
        lines.append(f"Declined in whole or in part: {', '.join(declined)}")
    if missing := absent.keys() - due:
        lines.append(f"Not offered by the target: {counted(len(missing), 'operation')} (see mlconform list)")
    if expected := [result.requirement for result in report.results if result.status == "expected-failure"]:
        lines.append(f"Known failures, as in the baseline: {', '.join(expected)}")
    explained = {rule for failure in report.failures for rule in failure.requirements}
    if bare := [r.requirement for r in report.results if r.failing_cases and r.requirement not in explained]:
        lines.append(f"Failed, and not yet diagnosed: {', '.join(bare)}")
    return lines + report.notes
