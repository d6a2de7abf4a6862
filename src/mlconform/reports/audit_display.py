"""Shows an audit: its progress, and its report on a terminal, as a page or in a notebook."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

from mlconform.engine.audit.report import AuditReport
from mlconform.reports import audit
from mlconform.reports.audit_plot import plot
from mlconform.reports.pages import filled
from mlconform.reports.progress import progress_bar

# The seconds before a terminal shows progress, and between the lines that stand for it elsewhere.
_PATIENCE, _BETWEEN_LINES = 1.0, 10.0


@contextlib.contextmanager
def audit_progress() -> Iterator[Callable[[str, int, int], None]]:
    due = time.monotonic() + (_PATIENCE if sys.stderr.isatty() else _BETWEEN_LINES)
    bars: list[Callable[[str, int, int], None] | None] = []
    with contextlib.ExitStack() as stack:

        def update(what: str, done: int, total: int) -> None:
            nonlocal due
            if time.monotonic() < due:
                return
            if not bars:
                bars.append(stack.enter_context(progress_bar(wanted=True)))
            if bars[0]:
                bars[0](what, done, total)
            else:
                print(f"mlconform audit: {what}, {done + 1} of {total}", file=sys.stderr)
                due = time.monotonic() + _BETWEEN_LINES

        yield update


def print_audit(report: AuditReport) -> None:
    from rich.text import Text

    from mlconform.reports.terminal import COLOURS, plain_console

    verdict = (report.verdict, f"bold {COLOURS[report.verdict]}")
    lines: list[str | tuple[str, str]] = [
        f"{audit.title(report)}\n",
        verdict,
        f": {audit.meaning(report)}.\n",
        "\n".join(audit.body(report)),
    ]
    plain_console().print(Text.assemble(*lines))


def as_html(report: AuditReport, whole_page: bool = True) -> str:
    template = "audit.html" if whole_page else "audit_body.html"
    return filled(template, report=report, audit=audit, plot=plot(report))


class ShownAudit(AuditReport):
    def __repr__(self) -> str:
        return audit.as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self, whole_page=False)

    def to_html(self) -> str:
        return as_html(self)
