"""Writes a report as JSON, JUnit XML, CSV or one self-contained HTML page."""

from pathlib import Path
from typing import TYPE_CHECKING

from mlconform import UsageError
from mlconform.engine.report import NOT_OFFERED, Report
from mlconform.engine.stored import write_whole
from mlconform.engine.summary import Summary
from mlconform.reports import explanation, several
from mlconform.reports.spreadsheet import as_csv

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_WHY_SKIPPED = {"unsupported": "not checked", "expected-failure": "known failure", "incomplete": "declined"}


def _test_suite(report: Report, name: str) -> "Element":
    """One test case for each requirement. A case fails exactly when it makes the run fail."""
    from xml.etree import ElementTree

    suite = ElementTree.Element("testsuite", name=f"mlconform {name}")

    def add(group: str, name: str, outcome: str = "", message: str = "", text: str = "") -> None:
        case = ElementTree.SubElement(suite, "testcase", classname=group, name=name)
        if outcome:
            ElementTree.SubElement(case, outcome, message=message).text = text

    failures = {rule: failure for failure in report.failures for rule in failure.requirements}
    for result in report.results:
        failure = failures.get(result.requirement)
        text = explanation.as_paragraph(failure, report.results) if failure else ""
        if result.fails_run:
            outcome = "error" if result.status == "error" else "failure"
            message = result.message or text.partition("\n")[0] or "it differs from the baseline"
            add(result.operation, result.requirement, outcome, message, text)
        elif result.status != "pass":
            why = _WHY_SKIPPED.get(result.status, "fragile" if result.level == "robust" else "newly found")
            message = f"{why}: {result.message or result.breaking_point}"
            add(result.operation, result.requirement, "skipped", message, text)
        else:
            add(result.operation, result.requirement)
    if report.baseline_problems:
        differences = "\n".join(explanation.baseline_lines(report))
        add("mlconform", "baseline", "failure", "the run differs from the baseline", differences)
    if report.verdict is None:
        add("mlconform", "run", "error", getattr(report, "reason", "") or report.summary)
    return suite


def as_junit(report: Report | Summary) -> str:
    from xml.etree import ElementTree

    root = ElementTree.Element("testsuites")
    if isinstance(report, Report):
        root.append(_test_suite(report, report.target))
    for target in report.targets if isinstance(report, Summary) else ():
        root.append(_test_suite(target, several.title(target)))
        # In a scan, only a target that fails makes the run fail.
        if isinstance(report, Summary) and report.command == "scan" and target.verdict != "fails":
            for outcome in (*root[-1].iter("error"), *root[-1].iter("failure")):
                outcome.tag = "skipped"
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for element in (root, *root):
        element.attrib |= {total: str(len(element.findall(f".//{tag}"))) for total, tag in tags.items()}
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="utf-8", xml_declaration=True).decode() + "\n"


def as_html(report: Report | Summary) -> str:
    import jinja2

    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    pages.globals.update(words=explanation, several=several)
    if isinstance(report, Summary):
        return pages.get_template("summary.html").render(summary=report)
    offered = [result for result in report.results if result.verdict or result.message != NOT_OFFERED]
    return pages.get_template("report.html").render(report=report, results=offered)


def write_report(report: Report | Summary, form: str, path: Path) -> None:
    render = {"json": lambda each: each.to_json(), "junit": as_junit, "html": as_html, "csv": as_csv}
    write_file(path, render[form](report))


def write_file(path: Path, text: str) -> None:
    try:
        write_whole(path, text)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from None
