"""A report as JUnit XML."""

from xml.etree import ElementTree

from mlconform.engine.report import Report
from mlconform.engine.summary import Summary
from mlconform.reports import explanation, several

_WHY_SKIPPED = {"unsupported": "not checked", "expected-failure": "known failure", "incomplete": "declined"}


def _test_suite(report: Report, name: str) -> ElementTree.Element:
    """One test case for each requirement. A case fails exactly when it makes the run fail."""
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
