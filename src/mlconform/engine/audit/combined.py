"""Audits a vote, an average or a stack: each member by itself, and then how they are combined."""

from collections.abc import Callable

import numpy as np

from mlconform.engine.audit import links
from mlconform.engine.audit.audit import OWN_METHODS, Audit
from mlconform.engine.audit.changes import Changes
from mlconform.engine.audit.report import AuditReport
from mlconform.targets.worker.fitted.reading import Reading

_FIGURES = (
    "quantity",
    "largest_change",
    "row",
    "limit",
    "doubt",
    "labels_changed",
    "compared_rows",
    "points",
)


def _take_in(audit: Audit, member: AuditReport) -> None:
    report, before = audit.report, audit.report.verdict
    audit.lower(member.verdict)
    report.problems += [f"{member.model}: {problem}" for problem in member.problems]
    report.unchecked += [f"in {member.model}, {what}" for what in member.unchecked]
    report.checked.append(f"{member.model}, as {member.operation}: {member.verdict}")
    if report.verdict != before and member.cause:
        report.cause, report.remedy = f"in {member.model}, {member.cause}", member.remedy
        for name in _FIGURES:
            setattr(report, name, getattr(member, name))


def audit_combined(
    audit: Audit, members: list[Reading], audit_member: Callable[[Reading], AuditReport]
) -> None:
    answer, classes = audit.fit.answer, len(audit.data.classes or ())
    best = np.average(answer["outputs"], axis=0, weights=answer["weights"]).reshape(len(audit.asked), -1)
    link = links.class_shares(classes) if classes else links.PREDICTIONS
    changes = Changes(link, audit.precision.rounding(float(np.abs(best).max())))
    changes.add(audit.asked, best, best)
    audit.conclude(changes, best, best, tie=1e-9)
    if audit.failed:
        audit.explain(OWN_METHODS)
    audit.report.columns = answer["columns"]
    if left_open := audit.fit.problem.get("left_open"):
        audit.leave_open(left_open)
    for member in members:
        _take_in(audit, audit_member(member))
