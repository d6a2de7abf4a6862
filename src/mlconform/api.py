"""The Python interface: `mlconform.check` and `mlconform.judge`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from mlconform.engine.options import read_options
from mlconform.engine.report import Report
from mlconform.engine.session import Interrupted, Session

if TYPE_CHECKING:
    from mlconform.engine.judging import Judgement


class PrintedReport(Report):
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
) -> Report:
    """Check an implementation, and return the report.

    `target` is what the command line takes, and runs in a worker process. Or it is a function, class or
    module, and runs in this process. `operation` is `--as`, and the other keywords are the command
    line's options: `only=["sigmoid.*"]`, `declare={"log_base": "e"}`, `command="node adapter.mjs"`.
    The report is true if the command would exit with 0. Raises UsageError if nothing can be checked.
    """
    subject = None if target is None or isinstance(target, str | os.PathLike) else target
    name = getattr(subject, "__name__", type(subject).__name__) if subject is not None else target
    given = {"target": name, "as": operation or options.pop("as_", None), **options}
    given = {key: str(value) if isinstance(value, os.PathLike) else value for key, value in given.items()}
    try:
        with Session(read_options(given, config), subject, update_baseline) as session:
            report = session.report()
    except Interrupted:
        raise KeyboardInterrupt from None
    if subject is not None:
        report.baseline_update = report.baseline_update and "mlconform.check(..., update_baseline=True)"
        for failure in report.failures:
            failure.rerun = ""
    return PrintedReport(**msgspec.structs.asdict(report))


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
