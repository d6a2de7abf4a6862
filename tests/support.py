"""Runs implementations in this process, and parametrises tests over the spec."""

import textwrap
from contextlib import closing
from functools import cache

import numpy as np
import pytest

import mlconform
from mlconform.chapters import load
from mlconform.document.spec import spec
from mlconform.engine.cases import cases_of
from mlconform.engine.conventions import assignments, first_that_explains
from mlconform.engine.declarations import read_declarations
from mlconform.engine.results import report_on
from mlconform.engine.retelling.retell import retell
from mlconform.engine.run import Run
from mlconform.engine.telling import is_retold
from mlconform.targets.in_process import InProcess

# Enough for a ladder to reach its top on a busy machine, and too little for a Gram matrix of 50,000 rows.
AMPLE_SECONDS = 20


def in_chapter(chapter, *values, name):
    return pytest.param(*values, id=name, marks=pytest.mark.chapter(chapter))


def of_operation(operation, *values, name):
    return in_chapter(spec().signatures[operation].chapter, *values, name=name)


OPERATIONS = [of_operation(name, name, name=name) for name in spec().signatures]
CHAPTERS = [in_chapter(name, chapter, name=name) for name, chapter in spec().chapters.items()]


@cache
def _drawn(operation, seed, families):
    return cases_of(operation, seed)


def drawn_once(operation, seed=0):
    """A test may add a family, so the families are part of the key."""
    return list(_drawn(operation, seed, tuple(operation.families)))


def cases(operation, seed=0):
    return drawn_once(load(operation), seed)


def rules_of(operation, level=None):
    return {rule.id for rule in spec().requirements_of[operation] if level in (None, rule.level)}


def _run(operation, implementation, requirements, declare=None):
    is_started = isinstance(implementation, InProcess)
    target = implementation if is_started else InProcess.of(implementation, operation)
    declared = read_declarations(target.handshake.declarations, declare or {})[operation]
    return Run(load(operation), target, requirements, declared)


def run_of(operation, implementation, declare=None, level=None, among=None, ladder_seconds=None):
    """Run a function or class on the operation's cases, or on those given.

    With `ladder_seconds` they are also retold. At 0, each ladder ends after its first rung.
    """
    run = _run(operation, implementation, rules_of(operation, level), declare)
    run.put([case for case in among or cases(operation) if level in (None, case.level)])
    if ladder_seconds is not None:
        retell(run, ladder_seconds)
    return run


def report_of(operation, implementation, declare=None, level=None, among=None, diagnose=True, **retelling):
    return report_on(run_of(operation, implementation, declare, level, among, **retelling), diagnose)


def broken(report):
    return [result.requirement for result in report.results if result.failing_cases]


@np.errstate(all="ignore")
def first_rejection(operation, implementation, requirements=None, among=None):
    """Return the first call at which no open choice explains the answers, or None if they all pass."""
    run = _run(operation, implementation, requirements or rules_of(operation))
    conventions, seen = run.conventions, []
    with closing(run.ask(among or cases(operation))) as calls:
        for call in calls:
            seen.insert(0, call)
            if f"{operation}.inputs_unchanged" in run.selected and getattr(call.reply, "changed", None):
                return call
            if not call.passes(conventions):
                conventions = first_that_explains(seen, assignments(conventions, run.choices))
                if conventions is None:
                    return call
    return None


def rejects(requirement, implementation):
    operation = spec().requirements[requirement].operation
    if is_retold(requirement):
        return requirement in run_of(operation, implementation, ladder_seconds=AMPLE_SECONDS).failing()
    return bool(first_rejection(operation, implementation, {requirement}))


def verdict_on(source, operation, folder):
    if ".nunique()" in source:
        pytest.importorskip("pandas")
    (folder / "mine.py").write_text("import math\nimport numpy as np\n" + textwrap.dedent(source))
    summary = mlconform.scan(folder, only=[operation])
    assert summary.targets, summary.passed_over
    return summary.worst_first[0].verdict, str(summary)
