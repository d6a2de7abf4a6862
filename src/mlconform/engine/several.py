"""Goes through several targets: those that a check is given, or that a scan finds."""

import contextlib
import multiprocessing
import os
import signal
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from mlconform import UsageError
from mlconform.document.spec import spec
from mlconform.engine.options import Options
from mlconform.engine.selection import select
from mlconform.engine.session import Interrupted, Progress, Session
from mlconform.engine.summary import Mention, Summary, TargetReport
from mlconform.targets.system import STOP_SIGNALS
from mlconform.targets.worker.loading import split_target
from mlconform.text import printable


def check_each(
    targets: Sequence[Options], updating: bool = False, progress: Progress | None = None
) -> Summary:
    """One that cannot be checked gets a row like any other. They take turns, since they share a folder."""
    summary = Summary(command="check", targets=[])
    for done, options in enumerate(targets):
        place, member = split_target(options.label)
        details = {"path": printable(place), "name": printable(member), "operation": options.operation}
        if progress:
            progress(printable(options.label), done, len(targets))
        try:
            with Session(options, updating=updating) as session:
                summary.targets.append(TargetReport.of(session.report(), **details))
        except UsageError as error:
            summary.targets.append(
                TargetReport.unjudged(
                    **details, target=printable(options.label), reason=printable(str(error))
                )
            )
        except (Interrupted, KeyboardInterrupt):
            return replace(summary, partial=True)
    return summary


def scan(paths: Sequence[Path], options: Options, progress: Progress | None = None) -> Summary:
    """Each candidate has its own process and folder, so the number of jobs changes no verdict."""
    from mlconform.engine.scan import judge_candidate
    from mlconform.targets.discovery.candidates import find_candidates

    wanted = {spec().requirements[rule].operation for rule in select(options.only)}
    found = find_candidates(paths)
    candidates = [own for candidate in found.candidates if (own := candidate.among(wanted))]
    each = replace(options, load="definitions", scanning=True, budget=options.timeout, jobs=1)
    summary = Summary(
        command="scan",
        files=found.files,
        targets=[],
        outside_the_spec=[
            Mention(**one.place(), reason="the spec has no such operation") for one in found.outside
        ],
        unreadable=[Mention(path, 0, 0, "", reason) for path, reason in found.unreadable.items()],
    )
    # Ensembles are the slowest, so they start first.
    candidates.sort(key=lambda candidate: -list(spec().signatures).index(candidate.guess.operations[0]))
    jobs = min(options.jobs or os.cpu_count() or 1, len(candidates))
    reports: list[TargetReport] = []
    judge = partial(judge_candidate, options=each)
    with contextlib.ExitStack() as stack:
        pool = (
            stack.enter_context(multiprocessing.Pool(jobs, _leave_signals_to_the_parent))
            if jobs > 1
            else None
        )
        try:
            for report in pool.imap_unordered(judge, candidates) if pool else map(judge, candidates):
                reports.append(report)
                if progress:
                    progress(report.name, len(reports), len(candidates))
        except KeyboardInterrupt:
            summary.partial = True
    models = {
        (one.path, one.guess.name) for one in candidates if one.guess.is_model and not one.guess.is_part
    }
    for report in sorted(
        reports, key=lambda report: (report.path, report.cell, report.line, report.operation)
    ):
        mention = Mention(report.path, report.cell, report.line, report.name, report.reason)
        if not report.passed_over:
            summary.targets.append(report)
        else:
            (
                summary.outside_the_spec if (report.path, report.name) in models else summary.passed_over
            ).append(mention)
    return summary


def _leave_signals_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for stop in STOP_SIGNALS:
        signal.signal(stop, signal.SIG_DFL)
