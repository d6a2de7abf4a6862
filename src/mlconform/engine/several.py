"""Goes through several targets: those that a check is given, or that a scan finds."""

import contextlib
import multiprocessing
import os
import shutil
from collections.abc import Generator, Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from mlconform import UsageError
from mlconform.document.spec import spec
from mlconform.engine.options import Options
from mlconform.engine.selection import select
from mlconform.engine.session import Interrupted, Progress, Session
from mlconform.engine.summary import Mention, Summary, TargetReport, reason_for
from mlconform.targets.launch import interpreter
from mlconform.targets.system import leave_signals_to_the_parent
from mlconform.targets.worker.loading import split_target
from mlconform.text import printable

if TYPE_CHECKING:
    from mlconform.targets.discovery.candidates import Candidate


def check_each(
    targets: Sequence[Options], updating: bool = False, progress: Progress | None = None
) -> Summary:
    """One that cannot be checked gets a row like any other. They take turns, since they share a folder."""
    if updating and not any(options.baseline for options in targets):
        raise UsageError(
            "--update-baseline needs a baseline. Name one for each of the [[targets]] in the config."
        )
    summary = Summary(command="check", targets=[])
    for done, options in enumerate(targets):
        place, member = (options.command, "") if options.command else split_target(options.target)
        details = {"path": printable(place), "name": printable(member), "operation": options.operation}
        if progress:
            progress(printable(options.label), done, len(targets))
        try:
            with Session(options, updating=updating and bool(options.baseline)) as session:
                summary.targets.append(TargetReport.of(session.report(), **details))
        except Exception as error:
            summary.targets.append(
                TargetReport.unjudged(**details, target=printable(options.label), reason=reason_for(error))
            )
        except (Interrupted, KeyboardInterrupt):
            return replace(summary, partial=True)
    return summary


def scan(paths: Sequence[Path], options: Options, progress: Progress | None = None) -> Summary:
    from mlconform.targets.discovery.candidates import find_candidates

    if not paths:
        raise UsageError("Name a folder, a .py file or a notebook to scan.")
    if options.python and not shutil.which(interpreter(options.python)):
        raise UsageError(f"--python names {options.python}, which is no interpreter or virtual environment.")
    wanted = {spec().requirements[rule].operation for rule in select(options.only)}
    found = find_candidates(paths)
    candidates = [own for candidate in found.candidates if (own := candidate.among(wanted))]
    summary = Summary(
        command="scan",
        files=found.files,
        targets=[],
        outside_the_spec=[
            Mention(**one.place(), reason="the spec has no such operation") for one in found.outside
        ],
        unreadable=[Mention(path, 0, 0, "", reason) for path, reason in found.unreadable.items()],
    )
    reports: list[TargetReport] = []
    try:
        with contextlib.closing(_judge_each(candidates, options)) as judged:
            if progress:
                progress("", 0, len(candidates))
            for report in judged:
                reports.append(report)
                if progress:
                    progress(report.name, len(reports), len(candidates))
    except KeyboardInterrupt:
        summary.partial = True
    models = {
        (one.place()["path"], one.guess.name)
        for one in candidates
        if one.guess.is_model and not one.guess.is_part
    }
    # Nothing but a faint likeness spoke for these, so there is nothing to say if they are something else.
    remote = {(one.place()["path"], one.guess.name) for one in candidates if one.guess.certainty < 0}
    judged_as_something = {(report.path, report.name) for report in reports if not report.passed_over}
    for report in sorted(reports, key=attrgetter("path", "cell", "line", "operation")):
        mention = Mention(report.path, report.cell, report.line, report.name, report.reason)
        key = report.path, report.name
        if not report.passed_over:
            summary.targets.append(report)
        elif key in judged_as_something or (key in remote and key not in models):
            continue
        elif not report.loaded:
            summary.unreadable.append(mention)
        elif key in models:
            summary.outside_the_spec.append(mention)
        else:
            summary.passed_over.append(mention)
    return summary


def _judge_each(candidates: "list[Candidate]", options: Options) -> Generator[TargetReport, None, None]:
    """Each candidate has its own process and folder, so the number of jobs changes no verdict."""
    from mlconform.engine.scan import judge_candidate

    judge = partial(judge_candidate, options=replace(options, scanning=True, jobs=1))
    # Ensembles are the slowest, so they start first.
    in_order = sorted(candidates, key=lambda one: -list(spec().signatures).index(one.guess.operations[0]))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    jobs = min(options.jobs or cores or 1, len(candidates))
    if jobs <= 1:
        yield from map(judge, in_order)
        return
    with multiprocessing.Pool(jobs, leave_signals_to_the_parent) as pool:
        yield from pool.imap_unordered(judge, in_order)
        # A job that is ended while it exits by itself would print a traceback.
        pool.close()
        pool.join()
