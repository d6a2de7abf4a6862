"""The auditors of fits that minimise an objective over linear scores."""

import itertools
from dataclasses import replace

import numpy as np

from mlconform import UsageError
from mlconform.engine.audit.audit import Audit
from mlconform.engine.audit.linear import LinearCertificate
from mlconform.engine.audit.linear_causes import EITHER, LinearCauses
from mlconform.engine.audit.other_data import unstated
from mlconform.engine.audit.other_weights import may_be_weighted
from mlconform.numerics.rows import Rows
from mlconform.targets.worker.fitted.columns import Table

SEPARABLE = (
    "the classes are separable, so the weights' size means nothing",
    "add a penalty if the probabilities or the weights are to be read",
)
NO_EVENTS = ("some rows can be fitted ever closer to 0, so no weights are optimal", "add a penalty")


def _at_its_own_scale(certificate: LinearCertificate) -> LinearCertificate:
    """A penalty under a name of the class's own may be beside the sum or the mean of the losses, or half."""
    audit, total = certificate.audit, certificate.data.total
    if not audit.fit.problem.get("any_scale") or not certificate.objectives[0].is_penalised:
        return certificate
    step = 1 / total if audit.fit.problem.get("per") else total
    factors = [whole * half for whole, half in itertools.product((1, step), (1, 2, 0.5))]
    may_be_a_step = (
        audit.fit.strength and audit.fit.strength[0] == "alpha" and "svm" not in audit.fit.operation
    )
    for factor in factors + [0.0] * bool(may_be_a_step):
        other = replace(certificate, factor=factor)
        changes = other.changes
        if other.own is not None and not changes.is_material:
            if factor != 1:
                scaled = f"The class scales its penalty in its own way, by {factor:.4g}."
                audit.report.notes.append(scaled if factor else "The class's alpha is taken for no penalty.")
            return other
    if certificate.own is None:
        audit.fit.doubts.append("the class shows no weights, and does not say how it scales its penalty")
    return certificate


def _with_offset_as_column(audit: Audit) -> Audit:
    """An offset is a last column whose weight is held at 1."""
    data, answer = audit.data, audit.fit.answer
    if data.offset is None:
        return audit
    columns = [*map(data.rows.column, range(data.rows.width)), data.offset[:, 0]]
    data = replace(
        data, rows=Rows(Table(range(len(columns)), columns)), names=data.names and [*data.names, "offset"]
    )
    answer = {**answer, "weights": np.append(answer["weights"], [[1.0]], axis=1)}
    return replace(audit, data=data, fit=replace(audit.fit, answer=answer))


def _explain(certificate: LinearCertificate) -> None:
    audit, own = certificate.audit, certificate.own
    if own is None:
        audit.explain(EITHER)
        return
    causes = LinearCauses(certificate, own)
    audit.explain(cause := causes.find())
    if causes.is_guess(cause) and may_be_weighted(certificate, own):
        audit.excuse("other rows or row weights would explain that", unstated("sample_weight"))


def audit_linear(audit: Audit) -> None:
    audit = _with_offset_as_column(audit)
    data, problem = audit.data, audit.fit.problem
    if problem["loss"] == "poisson" and data.y.min() < 0:
        row = data.row(data.y.argmin())
        raise UsageError(
            f"{data.wording.label} is negative in row {row}, so it is no count. Is it the right column?"
        )
    if data.classes and len(data.classes) < 2:
        raise UsageError(f"{data.wording.label} has one class only.")
    held = () if data.offset is None else (data.rows.width,)
    certificate = _at_its_own_scale(LinearCertificate(audit, data, held=held))
    own, changes = certificate.own, certificate.changes
    if own is not None:
        audit.set_objective(*certificate.values)
        undercut = certificate.values[0] < certificate.values[1] - 1e-9 * abs(certificate.values[1])
        if changes.is_material and undercut and not (own[0].any() and not problem["fit_intercept"]):
            audit.leave_open("the optimum: the best point that was found is worse than the model's own")
            return
    audit.report.checked.append("the fit against the optimum of its objective, on every row")
    best, implied = certificate.on_asked(certificate.best), None if own is None else certificate.on_asked(own)
    best = best if implied is None else certificate.where_determined(audit.asked, best, implied)
    audit.conclude(changes, implied, best)
    if certificate.is_unbounded:
        cause = SEPARABLE if data.classes else NO_EVENTS
        if audit.failed:
            audit.report.notes.append(f"{cause[0].capitalize()}.")
        else:
            audit.explain(cause)
    if audit.report.verdict == "conforms" and not certificate.is_explained(
        audit.report.largest_change or 0.0
    ):
        audit.lower("fragile")
    if audit.report.verdict in ("fails", "fragile") and not audit.report.cause:
        _explain(certificate)
