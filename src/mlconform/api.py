"""The Python interface: `mlconform.check`, `mlconform.scan`, `mlconform.audit` and `mlconform.judge`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from mlconform import UsageError
from mlconform.engine import several
from mlconform.engine.options import read_targets, scan_options
from mlconform.engine.report import Report
from mlconform.engine.session import Interrupted, Session
from mlconform.engine.summary import Summary

if TYPE_CHECKING:
    from mlconform.engine.judging import Judgement
    from mlconform.reports.audit_display import ShownAudit


class PrintedReport(Report):
    def __str__(self) -> str:
        from mlconform.reports.terminal import as_text

        return as_text(self)


class PrintedSummary(Summary):
    def __str__(self) -> str:
        from mlconform.reports.terminal import as_text

        return as_text(self)


def check(
    target: object = None,
    operation: str | None = None,
    *,
    config: str | Path | None = None,
    update_baseline: bool = False,
    **options: Any,
) -> Report | Summary:
    """Check an implementation, and return the report. It is true if the command would exit with 0.

    `target` is what the command line takes, or a list of such, and runs in a worker process. Or it is a
    function, class or module, and runs in this process. `operation` is `--as`, and the other keywords are
    the command line's options: `only=["sigmoid.*"]`, `declare={"log_base": "e"}`, `command="node a.mjs"`.
    Raises UsageError if nothing can be checked.
    """
    subject = None if target is None or isinstance(target, str | os.PathLike | list | tuple) else target
    name = getattr(subject, "__name__", type(subject).__name__) if subject is not None else target
    targets = read_targets(
        _as_text({"target": name, "as": operation or options.pop("as_", None), **options}), config
    )
    if len(targets) > 1 or isinstance(target, list | tuple):
        return _finished(several.check_each(targets, update_baseline))
    try:
        with Session(targets[0], subject, update_baseline) as session:
            report = session.report()
    except Interrupted:
        raise KeyboardInterrupt from None
    if subject is not None:
        report.baseline_update = report.baseline_update and "mlconform.check(..., update_baseline=True)"
        for failure in report.failures:
            failure.rerun = ""
    return PrintedReport(**msgspec.structs.asdict(report))


def scan(*paths: str | Path | Sequence[str | Path], **options: Any) -> Summary:
    """Find the implementations in folders, files and notebooks, and judge each, as `mlconform scan` does."""
    each = [Path(one) for path in paths for one in ([path] if isinstance(path, str | os.PathLike) else path)]
    # More jobs would start the calling script again on Windows and macOS, unless it guards against that.
    return _finished(several.scan(each, scan_options(_as_text({"jobs": 1, **options}))))


def _as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: own if key == "param" else _as_text(own) for key, own in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_text, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _finished(summary: Summary) -> Summary:
    if summary.partial:
        raise KeyboardInterrupt
    return PrintedSummary(**msgspec.structs.asdict(summary))


def audit(
    model: Any,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    offset: Any = None,
    base_margin: Any = None,
    init_score: Any = None,
    strict: bool = False,
    operation: str | None = None,
) -> "ShownAudit":
    """Say whether a fitted model is the fit that its settings define on this data. True if it conforms.

    `offset` is what the fit added to each row's score, which XGBoost calls `base_margin` and LightGBM
    `init_score`. With `strict`, a model fails even if other data, weights or offsets would explain it.
    `operation` says what a class of your own fits, if its name does not. Raises UsageError if there can be no
    verdict, as for a setting that is not understood.
    """
    from mlconform.engine.audit.running import audit_model
    from mlconform.reports.audit_display import ShownAudit, audit_progress

    offsets = [each for each in (offset, base_margin, init_score) if each is not None] or [None]
    if len(offsets) > 1:
        raise UsageError("offset, base_margin and init_score are names for one input. Give only one.")
    with audit_progress() as progress:
        report = audit_model(model, X, y, sample_weight, operation or "", progress, offsets[0], strict)
    return ShownAudit(**msgspec.structs.asdict(report))


def judge(
    operation: str,
    inputs: Mapping[str, Any] | Sequence[Any],
    output: Any,
    *,
    declare: Mapping[str, Any] | None = None,
) -> "Judgement":
    """Judge one answer on your own data. `inputs` has the arguments by name, or in order as a tuple."""
    from mlconform.engine.judging import judge_answer

    return judge_answer(operation, inputs, output, declare or {})
