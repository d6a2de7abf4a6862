"""Reduces a failing call, and writes it down as a failure."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlconform.document.spec import spec
from mlconform.engine.call import Call
from mlconform.engine.cases import request_for
from mlconform.engine.report import Failure
from mlconform.engine.run import Run
from mlconform.engine.shrinking import shrink
from mlconform.targets.protocol import Fault
from mlconform.text import plain, printable, show_call, without_latex
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.findings import Finding


def reduced(run: Run, first: Call, still_fails: Callable[[Case], Call | None], calls: int) -> Call:
    """A slow target gets a larger counterexample, and not a longer wait."""
    # A well-scaled case is small already, and would not stay well scaled if it were reduced.
    is_well_scaled = first.case.family in run.operation.descent_families
    if isinstance(first.reply, Fault) or is_well_scaled or not run.operation.shrinks(first.case.inputs):
        return first
    deadline = time.monotonic() + run.target.timeout

    def in_time(case: Case) -> Call | None:
        again = still_fails(case) if time.monotonic() < deadline else None
        return again if again and again.kind_of_problem == first.kind_of_problem else None

    return shrink(first, in_time, calls)


def failure_of(
    run: Run, rules: Sequence[str], case: Case, finding: Finding, cause: str = "", **details: Any
) -> Failure:
    rule = spec().requirements[rules[0]]
    sent = request_for(run.operation, case.inputs, run.takes, run.conventions)
    # With a budget, long arrays are shown where they differ.
    are_numbers = all(
        isinstance(one, np.ndarray) and one.dtype.kind in "iuf" for one in (finding.expected, finding.got)
    )
    exact = replace(finding, budget=0) if are_numbers and finding.budget is None else finding
    what, expected, got = ("", "", "") if finding.error else exact.in_words()
    return Failure(
        requirement=rule.id,
        level=rule.level,
        text=without_latex(" ".join(rule.text.split())),
        also_breaks=list(rules[1:]),
        case=case.id,
        call=show_call(rule.operation, sent),
        inputs=plain(sent),
        what=what,
        expected=expected,
        got=got,
        error=printable(finding.error),
        error_over_budget=float(finding.ratio) if np.isfinite(finding.ratio) else None,
        cause=printable(without_latex(cause)),
        **details,
    )
