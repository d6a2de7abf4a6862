"""Writes a report as JSON, JUnit XML or one self-contained HTML page."""

from pathlib import Path

from mlconform import UsageError
from mlconform.engine.report import NOT_OFFERED, Report
from mlconform.engine.stored import write_whole
from mlconform.reports import explanation

_WHY_SKIPPED = {"unsupported": "not checked", "expected-failure": "known failure", "incomplete": "declined"}


def as_junit(report: Report) -> str:
    """One test case for each requirement. A case fails exactly when it makes the run fail."""
    from xml.etree import ElementTree

    suite = ElementTree.Element("testsuite", name=f"mlconform {report.target}")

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
        add("mlconform", "run", "error", report.summary)

    root = ElementTree.Element("testsuites")
    root.append(suite)
    tags = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
    for element in (root, suite):
        element.attrib |= {total: str(len(suite.findall(tag))) for total, tag in tags.items()}
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="utf-8", xml_declaration=True).decode() + "\n"


def as_html(report: Report) -> str:
    import jinja2

    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    template = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True).get_template(
        "report.html"
    )
    offered = [result for result in report.results if result.verdict or result.message != NOT_OFFERED]
    return template.render(report=report, words=explanation, results=offered)


def write_report(report: Report, form: str, path: Path) -> None:
    render = {"json": Report.to_json, "junit": as_junit, "html": as_html}[form]
    try:
        write_whole(path, render(report))
    except OSError as error:
        raise UsageError(f"Cannot write the report {path}: {error.strerror}.") from None
