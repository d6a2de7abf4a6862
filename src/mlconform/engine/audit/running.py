"""Runs an audit, from a model in this process or from files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
import numpy as np

from mlconform import UsageError
from mlconform.document.spec import spec
from mlconform.engine.audit.audit import Audit, Progress
from mlconform.engine.audit.boosting import audit_boosting
from mlconform.engine.audit.combined import audit_combined
from mlconform.engine.audit.data import Given, Wording, data_for
from mlconform.engine.audit.generative import audit_generative
from mlconform.engine.audit.machines import audit_machine
from mlconform.engine.audit.optima import audit_linear
from mlconform.engine.audit.other_data import weigh_records
from mlconform.engine.audit.predictors import (
    audit_neighbours,
    audit_network,
    audit_perceptron,
    audit_scaler,
)
from mlconform.engine.audit.report import AuditReport
from mlconform.engine.audit.trees import audit_adaboost, audit_trees
from mlconform.spelling import suggestion
from mlconform.targets.worker.errors import Unusable
from mlconform.targets.worker.fitted.reading import Reading, read_model
from mlconform.text import counted, plain

_AUDITORS: dict[str, Callable[[Audit], None]] = {
    "linear": audit_linear,
    "machine": audit_machine,
    "trees": audit_trees,
    "adaboost": audit_adaboost,
    "boosting": audit_boosting,
    "neighbours": audit_neighbours,
    "generative": audit_generative,
    "network": audit_network,
    "perceptron": audit_perceptron,
    "scaler": audit_scaler,
}


@contextmanager
def as_usage_errors() -> Iterator[None]:
    """The code that reads models also runs in the worker, so it has an error of its own."""
    try:
        yield
    except Unusable as error:
        raise UsageError(str(error)) from None


def require_known(operation: str) -> None:
    if operation and operation not in spec().signatures:
        raise UsageError(f"The spec has no operation {operation}.{suggestion(operation, spec().signatures)}")


def _require_room_for_offset(audit: Audit) -> None:
    fit, offset, name = audit.fit, audit.data.offset, audit.data.wording.offset
    if offset is None:
        return
    if "offset_name" not in fit.problem:
        raise UsageError(f"{fit.name} takes no offset, so {name} is not understood and there is no verdict.")
    if offset.shape[1] != (scores := fit.problem.get("columns", 1)):
        raise UsageError(
            f"{name} should have {counted(scores, 'column')}, one for each score, and has {offset.shape[1]}."
        )


@np.errstate(all="ignore")
def audit_reading(
    reading: Reading, given: Given, wording: Wording, progress: Progress | None = None
) -> AuditReport:
    fit = reading.fit
    with as_usage_errors():
        data = data_for(reading, given, wording)
    report = AuditReport(
        model=fit.name,
        operation=fit.operation,
        settings=fit.settings,
        rows=data.rows.count,
        columns=data.rows.width,
        notes=list(fit.notes),
    )
    audit = Audit(fit, data, progress or (lambda what, done, total: None), report, given.strict)
    _require_room_for_offset(audit)
    if fit.kind == "combined":
        audit_combined(audit, reading.members, lambda member: audit_reading(member, given, wording, progress))
    else:
        _AUDITORS[fit.kind](audit)
        weigh_records(audit)
    if audit.failed and fit.doubts:
        why = "; ".join(fit.doubts)
        raise UsageError(f"{fit.name} differs from the fit on this data, but there is no verdict: {why}.")
    report.unchecked += fit.unchecked
    return msgspec.convert(plain(msgspec.structs.asdict(report)), AuditReport)


def audit_model(
    model: Any,
    X: Any,
    y: Any,
    sample_weight: Any,
    operation: str,
    progress: Progress | None = None,
    offset: Any = None,
    strict: bool = False,
) -> AuditReport:
    require_known(operation)
    with as_usage_errors():
        reading = read_model(model, X, y, sample_weight, operation, 0, offset is not None)
    name = getattr(y, "name", None)
    label = f"The label column `{name}`" if isinstance(name, str) and name else "y"
    return audit_reading(reading, Given(sample_weight, offset, strict), Wording(label), progress)
