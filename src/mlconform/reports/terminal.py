"""Prints a report on a terminal."""

import io

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from mlconform.engine.report import Report
from mlconform.engine.summary import Summary
from mlconform.reports import several
from mlconform.reports.explanation import (
    COLUMNS,
    baseline_lines,
    chapter_rows,
    details,
    headline,
    remarks,
    unexpected,
)

COLOURS = {
    "conforms": "green",
    "fragile": "yellow",
    "incomplete": "red",
    "fails": "red",
    "core": "red",
    "robust": "yellow",
}


def plain_console(file: io.StringIO | None = None) -> Console:
    """Return a console that shows text as it is, and leaves long commands whole for copying."""
    return Console(file=file, markup=False, emoji=False, highlight=False, soft_wrap=True)


def _bare_table() -> Table:
    return Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)


def _print_failures(report: Report, console: Console, most: int | None = None) -> None:
    for failure in unexpected(report)[:most]:
        console.print(
            Text.assemble((headline(failure), f"bold {COLOURS[failure.level]}"), "   ", failure.text)
        )
        console.print("".join(f"  {line}\n" for line in details(failure, report.results)))


def print_summary(summary: Summary, console: Console) -> None:
    table = _bare_table()
    for column in several.COLUMNS:
        table.add_column(column, overflow="fold")
    for *cells, verdict, why in several.rows(summary):
        table.add_row(*cells, Text(verdict, COLOURS.get(verdict, "")), why)
    if summary.targets:
        # In a file or a pipe, each row stays on one line.
        console.width = console.width if console.is_terminal else 1000
        console.print(table, soft_wrap=False)
    for target in summary.worst_first:
        console.print(f"\n{several.title(target)}: {target.verdict or 'no verdict'}", style="bold")
        for line in [*several.context(target), *baseline_lines(target)]:
            console.print(line if target.verdict is None else f"  {line}")
        # Of a fragile target in a scan, the first failure says enough.
        _print_failures(
            target, console, 1 if summary.command == "scan" and target.verdict == "fragile" else None
        )
    console.print()
    for heading, lines in several.mentions(summary).items():
        console.print(f"{heading}: {', '.join(lines)}")
    if summary.command == "scan" and summary.targets:
        console.print(several.RIGHTS)
    console.print(summary.summary, style=f"bold {'green' if summary else 'red'}")


def print_report(report: Report | Summary, console: Console) -> None:
    if isinstance(report, Summary):
        print_summary(report, console)
        return
    _print_failures(report, console)
    if rows := chapter_rows(report):
        table = _bare_table()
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
    console.print(f"{subject}: {report.summary}", style=f"bold {COLOURS.get(report.verdict or '', 'red')}")


def as_text(report: Report | Summary) -> str:
    buffer = io.StringIO()
    print_report(report, plain_console(buffer))
    return buffer.getvalue()
