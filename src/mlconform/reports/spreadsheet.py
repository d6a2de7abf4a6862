"""Writes one row for each target, for someone who grades many."""

import csv
import io

from mlconform.document.spec import spec
from mlconform.engine.report import Report, verdict_of
from mlconform.engine.summary import Summary
from mlconform.reports.several import why

_STARTS_A_FORMULA = ("=", "+", "-", "@")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_STARTS_A_FORMULA) else cell


def as_csv(summary: Report | Summary) -> str:
    """After the fixed columns comes the verdict on each operation that any target has."""
    assert isinstance(summary, Summary)
    judged = {result.operation for target in summary.targets for result in target.results if result.verdict}
    operations = [name for name in spec().signatures if name in judged]
    rows: list[list[object]] = [
        ["path", "name", "verdict", "passed", "failed", "declined", "why", *operations]
    ]
    for target in summary.targets:
        counts = [
            sum(result.verdict == "conforms" for result in target.results),
            sum(bool(result.failing_cases) for result in target.results),
            sum(result.status == "incomplete" for result in target.results),
        ]
        each = [verdict_of([r for r in target.results if r.operation == name]) or "" for name in operations]
        reason = " ".join(target.reason.split()) or why(target)
        rows.append([target.path, target.name, target.verdict or "none", *counts, reason, *each])
    text = io.StringIO()
    csv.writer(text).writerows([map(_as_text, row) for row in rows])
    # Without the mark, Excel reads the file in the system's old encoding.
    return "\ufeff" + text.getvalue()
