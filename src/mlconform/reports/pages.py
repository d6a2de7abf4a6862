"""A report as one self-contained HTML page."""

from pathlib import Path
from typing import Any

from mlconform.engine.report import NOT_OFFERED, Report
from mlconform.engine.summary import Summary
from mlconform.reports import explanation, several


def filled(template: str, **values: Any) -> str:
    # Jinja is slow to import, and most runs write no page.
    import jinja2

    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    pages.globals.update(words=explanation, several=several)
    return pages.get_template(template).render(values)


def as_html(report: Report | Summary) -> str:
    if isinstance(report, Summary):
        return filled("summary.html", summary=report)
    offered = [result for result in report.results if result.verdict or result.message != NOT_OFFERED]
    return filled("report.html", report=report, results=offered)
