"""The Python interface: `mlconform.check` and `mlconform.judge`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlconform import UsageError
from mlconform.engine.baseline import apply_baseline, read_baseline, update_baseline_file
from mlconform.engine.report import Report
from mlconform.engine.session import Progress, Session
from mlconform.options import Options, read_options

if TYPE_CHECKING:
    from mlconform.engine.single import Judgement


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
    Raises UsageError if nothing can be checked.
    """
    subject = None if target is None or isinstance(target, str | os.PathLike) else target
    name = getattr(subject, "__name__", type(subject).__name__) if subject is not None else target
    given = {"target": name, "as": operation or options.pop("as_", None), **options}
    given = {key: str(value) if isinstance(value, os.PathLike) else value for key, value in given.items()}
    report = run(read_options(given, config), subject, update_baseline=update_baseline)
    if subject is not None:
        for failure in report.failures:
            failure.rerun = ""
    return report


def run(
    options: Options, subject: object = None, progress: Progress | None = None, update_baseline: bool = False
) -> Report:
    if update_baseline and not options.baseline:
        raise UsageError("--update-baseline needs --baseline FILE.")
    baseline = read_baseline(Path(options.baseline), may_be_new=update_baseline) if options.baseline else None
    with Session(options, subject) as session:
        report = session.run(progress)
    if baseline and report.verdict:
        if update_baseline:
            baseline = update_baseline_file(Path(options.baseline), baseline, report)
        report.baseline_problems = apply_baseline(baseline, report.results, report.operations_checked)
    return report


def judge(
    operation: str,
    inputs: Mapping[str, Any] | Sequence[Any],
    output: Any,
    *,
    declare: Mapping[str, Any] | None = None,
) -> "Judgement":
    """Judge one answer on your own data. `inputs` has the arguments by name, or in order as a tuple."""
    from mlconform.engine.single import judge_answer

    return judge_answer(operation, inputs, output, declare or {})
