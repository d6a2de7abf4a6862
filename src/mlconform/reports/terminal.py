"""Prints a report on a terminal."""

import io

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from mlconform.engine.report import Report
from mlconform.reports.explanation import (
    COLUMNS,
    baseline_lines,
    chapter_rows,
    details,
    headline,
    remarks,
    unexpected,
)

_COLOURS = {"conforms": "green", "fragile": "yellow", "fails": "red", "core": "red", "robust": "yellow"}


def plain_console(file: io.StringIO | None = None) -> Console:
    """Return a console that shows text as it is, and leaves long commands whole for copying."""
    return Console(file=file, markup=False, emoji=False, highlight=False, soft_wrap=True)


def print_report(report: Report, console: Console) -> None:
    for failure in unexpected(report):
        console.print(
            Text.assemble((headline(failure), f"bold {_COLOURS[failure.level]}"), "   ", failure.text)
        )
        console.print("".join(f"  {line}\n" for line in details(failure, report.results)))
    if rows := chapter_rows(report):
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for column in COLUMNS:
            table.add_column(column, justify="left" if column == "Chapter" else "right")
        for row in rows:
            table.add_row(*row)
        console.print(table, soft_wrap=False)
        console.print()
    for line in remarks(report):
        console.print(line)
    for line in baseline_lines(report):
        console.print(line, style="red" if report.baseline_problems else "yellow")
    subject = " ".join(filter(None, [report.name or report.target, report.version]))
    console.print(f"{subject}: {report.summary}", style=f"bold {_COLOURS.get(report.verdict or '', 'red')}")


def as_text(report: Report) -> str:
    buffer = io.StringIO()
    print_report(report, plain_console(buffer))
    return buffer.getvalue()
