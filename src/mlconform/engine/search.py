"""Lets Hypothesis drive the input families, and shrink what it finds."""

import contextlib
import itertools
import tempfile
import time
from collections.abc import Collection, Iterator
from pathlib import Path

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from mlconform.engine.call import Call
from mlconform.engine.cases import exhaustive_cases
from mlconform.engine.run import Run
from mlconform.targets.protocol import Fault
from mlconform.vocabulary.case import Case, admits
from mlconform.vocabulary.hypothesis_draws import family_inputs
from mlconform.vocabulary.operation import Family, Inputs, Operation

_BATCH = 25


class NothingGenerated(Exception):
    """Hypothesis drew no case that could be judged, so the search is no evidence."""


class _Refuted(Exception):
    pass


class _Stopped(BaseException):
    """Hypothesis lets this through without shrinking."""


def _all_families(operation: Operation) -> list[Family]:
    return [*operation.families, *operation.descent_families.values()]


def _cases(operation: Operation, families: Collection[str], seed: int) -> st.SearchStrategy[Case]:
    def drawn_from(family: Family) -> st.SearchStrategy[Case]:
        def as_case(inputs: Inputs) -> Case:
            name = f"{operation.name}/{family.id}/search-{seed}"
            return Case(name, family.name, family.level, inputs, family.stress)

        return family_inputs(operation, family).map(as_case)

    sources = [drawn_from(family) for family in _all_families(operation) if family.id in families]
    if listed := [case for case in exhaustive_cases(operation) if case.family in families]:
        sources.append(st.sampled_from(listed))
    return st.one_of(sources)


def explore(run: Run, families: Collection[str], examples: int, seed: int) -> list[Call]:
    """Return the passing calls, then the smallest failing one if Hypothesis found any.

    Only a case on which a selected requirement was judged counts as an example.
    """
    passing: list[Call] = []
    failing: list[Call] = []
    cases = _cases(run.operation, families, seed)

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        # A slow or choosy target is not a wrong one. What matters is that some case was judged.
        suppress_health_check=list(hypothesis.HealthCheck),
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(st.data())
    def requirements_hold(data: st.DataObject) -> None:
        case = data.draw(cases)
        call = run.ask_one(case) if admits(run.operation, case.inputs, case.level) else None
        if call is None:
            hypothesis.reject()
        findings = {rule: f for rule, f in call.findings(run.conventions).items() if rule in run.selected}
        if all(finding.passed for finding in findings.values()):
            # The rules that bind every operation say nothing of its mathematics.
            hypothesis.assume(findings.keys() & ({check.requirement.id for check in run.checks} or findings))
            passing.append(call)
            return
        failing.append(call)
        # Shrinking a crash or a hang would cost a new process at each step.
        raise _Stopped if isinstance(call.reply, Fault) else _Refuted

    ends = (_Refuted, _Stopped, hypothesis.errors.Flaky, hypothesis.errors.Unsatisfiable)
    with contextlib.suppress(*ends), np.errstate(all="ignore"):
        requirements_hold()
    if not passing and not failing:
        raise NothingGenerated(f"Hypothesis generated no case of {run.operation.name} that could be judged")
    return passing + failing[-1:]


def search(run: Run, seconds: float, seed: int) -> Iterator[Call]:
    """Explore in batches until the time is up or a requirement fails. A batch with no case raises."""
    # Hypothesis would otherwise leave a cache in the user's folder.
    set_hypothesis_home_dir(Path(tempfile.gettempdir(), "mlconform-hypothesis"))
    families = [family.id for family in _all_families(run.operation) if run.suits(family.name)]
    deadline = time.monotonic() + seconds
    for batch in itertools.count(seed * 10**6):
        found = explore(run, families, _BATCH, batch)
        yield from found
        if not found[-1].passes(run.conventions) or time.monotonic() >= deadline:
            return
