"""Writes a report to a file, in any of its forms."""

from pathlib import Path

from mlconform import UsageError
from mlconform.engine.report import Report
from mlconform.engine.stored import write_whole
from mlconform.engine.summary import Summary
from mlconform.reports.junit import as_junit
from mlconform.reports.pages import as_html
from mlconform.reports.spreadsheet import as_csv


def write_report(report: Report | Summary, form: str, path: Path) -> None:
    render = {"json": lambda each: each.to_json(), "junit": as_junit, "html": as_html, "csv": as_csv}
    write_file(path, render[form](report))


def write_file(path: Path, text: str) -> None:
    try:
        write_whole(path, text)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from None
