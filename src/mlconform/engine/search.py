"""Lets Hypothesis drive the input families, and shrink what it finds."""

import contextlib
import itertools
import tempfile
import time
from collections.abc import Collection, Iterator
from pathlib import Path

import hypothesis
import numpy as np
from hypothesis import strategies
from hypothesis.configuration import set_hypothesis_home_dir
from numpy.typing import NDArray

from mlconform.engine.call import Call
from mlconform.engine.cases import exhaustive_cases
from mlconform.engine.run import Run
from mlconform.targets.protocol import Fault
from mlconform.vocabulary.case import Case, admits
from mlconform.vocabulary.draws import Draws, SeededDraws, Shape
from mlconform.vocabulary.findings import PASSED
from mlconform.vocabulary.operation import Family
from mlconform.vocabulary.shapes import read_inputs

# Hypothesis has room for a few thousand choices in an example, so a larger array comes from one seed.
_MOST_ELEMENTS = 48
_BATCH = 25


class HypothesisDraws(Draws):
    def __init__(self, data: strategies.DataObject) -> None:
        self._data = data

    def integers(self, low: int, high: int, shape: Shape) -> NDArray[np.int64]:
        size = int(np.prod(shape))
        if size > _MOST_ELEMENTS:
            return SeededDraws(str(self._data.draw(strategies.integers(0, 2**32)))).integers(low, high, shape)
        elements = strategies.lists(strategies.integers(int(low), int(high)), min_size=size, max_size=size)
        return np.array(self._data.draw(elements), dtype=np.int64).reshape(shape)


class _Refuted(Exception):
    pass


class _Stopped(BaseException):
    """Hypothesis lets this through without shrinking."""


def explore(run: Run, families: Collection[str], examples: int, seed: int) -> list[Call]:
    """Return the passing observations, then the smallest failing one if Hypothesis found any."""
    operation, conventions = run.operation, run.conventions
    sources: list[Family | list[Case]] = [family for family in operation.families if family.id in families]
    if listed := [case for case in exhaustive_cases(operation) if case.family in families]:
        sources.append(listed)
    passing: list[Call] = []
    failing: list[Call] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategies.data())
    def requirements_hold(data: strategies.DataObject) -> None:
        draws = HypothesisDraws(data)
        source = draws.choice(sources)
        if isinstance(source, list):
            case = draws.choice(source)
        else:
            inputs = read_inputs(operation.signature, source.draw(draws))
            hypothesis.assume(admits(operation, inputs, source.level))
            case = Case(
                f"{operation.name}/{source.id}/search-{seed}",
                source.name,
                source.level,
                inputs,
                source.stress,
            )
        seen = run.ask_one(case)
        if seen is None:
            hypothesis.reject()
        findings = seen.findings(conventions)
        if all(findings.get(requirement, PASSED).passed for requirement in run.selected):
            passing.append(seen)
            return
        failing.append(seen)
        # Shrinking a crash or a hang would cost a new process at each step.
        raise _Stopped if isinstance(seen.reply, Fault) else _Refuted

    set_hypothesis_home_dir(Path(tempfile.gettempdir(), "mlconform-hypothesis"))
    ends = (_Refuted, _Stopped, hypothesis.errors.Flaky, hypothesis.errors.Unsatisfiable)
    with contextlib.suppress(*ends), np.errstate(all="ignore"):
        if sources:
            requirements_hold()
    return passing + failing[-1:]


def search(run: Run, seconds: float, seed: int) -> Iterator[Call]:
    """Explore in batches until the time is up or a requirement fails."""
    families = [family.id for family in run.operation.families]
    deadline = time.monotonic() + seconds
    for batch in itertools.count(seed * 10**6):
        found = explore(run, families, _BATCH, batch)
        yield from found
        if not found or not found[-1].passes(run.conventions) or time.monotonic() >= deadline:
            return
