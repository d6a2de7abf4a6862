"""Words an audit's report for the terminal, for a page and for a notebook."""

from mlconform.engine.audit.report import AuditReport
from mlconform.text import counted, printable, show

_MEANINGS = {
    "conforms": "this is the fit that its settings define",
    "fragile": "it is further from the fit that its settings define than a usual tolerance explains, "
    "but not by enough to matter",
    "incomplete": "nothing was found wrong, but the fit itself could not be certified",
    "fails": "this is not the fit that its settings define",
}


def one_line(text: str) -> str:
    """Names from the user's files may hold anything, and must not start a line of their own."""
    return printable(text).replace("\n", "\\n")


def title(report: AuditReport) -> str:
    size = f"{counted(report.rows, 'row')} and {counted(report.columns, 'column')}"
    return one_line(f"{report.model}, as {report.operation}, on {size}")


def meaning(report: AuditReport) -> str:
    in_part = report.verdict in ("conforms", "fragile") and report.unchecked
    return _MEANINGS[report.verdict] + (", apart from what is listed as not certified" if in_part else "")


def settings(report: AuditReport) -> str:
    return one_line(", ".join(f"{name}={show(value, 6)}" for name, value in report.settings.items()))


def figures(report: AuditReport) -> list[tuple[str, str]]:
    found = []
    if report.largest_change is not None:
        size = f"{report.largest_change:.2g}, in row {report.row}"
        if report.largest_change <= report.doubt:
            size = f"at most {report.largest_change + report.doubt:.1g}"
        found.append(
            (f"Largest change in a {report.quantity}", f"{size} (more than {report.limit:.2g} matters)")
        )
    if report.labels_changed is not None:
        found.append(("Labels that differ", f"{report.labels_changed:,} of {report.compared_rows:,}"))
    if report.objective is not None and report.objective_gap is not None:
        least = report.objective - report.objective_gap
        share = (
            f", which is {report.objective_gap / least:.2%} of its least"
            if report.objective_gap > 1e-4 * least > 0
            else ""
        )
        found.append(("Gap in the objective", f"{report.objective_gap:.2g} a row{share}"))
    return found


def remarks(report: AuditReport) -> list[tuple[str, str]]:
    found = [("Wrong" if report.verdict == "fails" else "Inexact", problem) for problem in report.problems]
    if report.cause:
        found.append(("Note" if report.passed else "Cause", f"{report.cause}: {report.remedy}."))
    found += [("Note", note) for note in report.notes]
    found += [("Not certified", f"{what}.") for what in report.unchecked]
    found += [("Certified" if report.passed else "Checked", f"{what}.") for what in report.checked]
    return [(name, one_line(text)) for name, text in found]


def body(report: AuditReport) -> list[str]:
    table = figures(report)
    width = max((len(name) for name, _ in table), default=0)
    lines = [f"  {name:<{width}}  {value}" for name, value in table]
    lines += [f"  {name}: {text}" for name, text in remarks(report)]
    return lines + [f"  Settings: {settings(report)}"] * bool(report.settings)


def as_text(report: AuditReport) -> str:
    return "\n".join([title(report), f"{report.verdict}: {meaning(report)}.", *body(report)])
