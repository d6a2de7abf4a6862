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
from mlconform.engine.audit.data import Wording, data_for
from mlconform.engine.audit.generative import audit_generative
from mlconform.engine.audit.machines import audit_machine
from mlconform.engine.audit.optima import audit_linear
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
from mlconform.text import plain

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


@np.errstate(all="ignore")
def audit_reading(
    reading: Reading, sample_weight: Any, wording: Wording, progress: Progress | None = None
) -> AuditReport:
    fit = reading.fit
    with as_usage_errors():
        data = data_for(reading, sample_weight, wording)
    report = AuditReport(
        model=fit.name,
        operation=fit.operation,
        settings=fit.settings,
        rows=data.rows.count,
        columns=data.rows.width,
        notes=list(fit.notes),
    )
    audit = Audit(fit, data, progress or (lambda what, done, total: None), report)
    if fit.kind == "combined":
        audit_combined(
            audit, reading.members, lambda member: audit_reading(member, sample_weight, wording, progress)
        )
    else:
        _AUDITORS[fit.kind](audit)
    if audit.failed and fit.doubts:
        why = "; ".join(fit.doubts)
        raise UsageError(f"{fit.name} differs from the fit on this data, but there is no verdict: {why}.")
    report.unchecked += fit.unchecked
    return msgspec.convert(plain(msgspec.structs.asdict(report)), AuditReport)


def audit_model(
    model: Any, X: Any, y: Any, sample_weight: Any, operation: str, progress: Progress | None = None
) -> AuditReport:
    require_known(operation)
    with as_usage_errors():
        reading = read_model(model, X, y, sample_weight, operation)
    name = getattr(y, "name", None)
    label = f"The label column `{name}`" if isinstance(name, str) and name else "y"
    return audit_reading(reading, sample_weight, Wording(label), progress)
