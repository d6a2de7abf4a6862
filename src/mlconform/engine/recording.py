"""Writes down a run as an entry of a baseline."""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from mlconform import __version__
from mlconform.document.spec import spec
from mlconform.engine.baseline import Coverage, Entry, Known
from mlconform.engine.call import Call
from mlconform.engine.cases import cases_of
from mlconform.engine.report import OperationReport
from mlconform.engine.run import Run
from mlconform.targets.protocol import encode
from mlconform.vocabulary.case import Case

_GOLDEN = (math.sqrt(5) - 1) / 2


def numbers_of(output: Any) -> np.ndarray:
    """Return all the numbers of a parsed output. A tree is left out, since its predictions speak for it."""
    fields = [value for _, value in sorted(output.items())] if isinstance(output, dict) else [output]
    parts = [np.ravel(value) for value in fields if isinstance(value, float | int | np.ndarray)]
    return np.concatenate([np.zeros(0), *parts])


def summary_of(call: Call) -> float | str:
    """Return a mean of the answer's numbers, in which each place weighs differently, or what went wrong."""
    if call.problem:
        return call.kind_of_problem
    numbers = numbers_of(call.output)
    weights = 0.5 + np.arange(len(numbers)) * _GOLDEN % 1
    mean = float(numbers @ (weights / weights.sum())) if len(numbers) else 0.0
    return float(f"{mean:.15g}") if math.isfinite(mean) else "not finite"


def family_of(case_id: str) -> str:
    return case_id.split("/")[1] if case_id.count("/") >= 2 else ""


def family_digests(cases: Sequence[Case]) -> dict[str, str]:
    """Identify each family by its cases, so that a later release can tell which are still the same."""
    families: dict[str, dict[str, Any]] = defaultdict(dict)
    for case in sorted(cases, key=lambda case: case.id):
        if not case.id.endswith("/again"):
            families[family_of(case.id)][case.id] = [case.level, case.inputs]
    return {name: f"{zlib.crc32(encode(own)):08x}" for name, own in sorted(families.items())}


def digests_of(run: Run, seed: int) -> dict[str, str]:
    cases = cases_of(run.operation) if seed else run.cases
    # Families that the target never gets must not make its baseline look older.
    return family_digests([c for c in cases if run.descent or run.suits(c.family)])


def coverage_of(run: Run, report: OperationReport, seed: int) -> Coverage:
    shown = {name for call in run.calls if isinstance(call.output, dict) for name in call.output}
    return Coverage(
        version=__version__,
        checked=" ".join(result.requirement.partition(".")[2] for result in report.results if result.cases),
        families=" ".join(digests_of(run, seed).values()),
        takes=" ".join(sorted(run.takes)),
        shows=" ".join(sorted(shown)),
        seed=seed,
        binding=run.target.handshake.bindings.get(run.operation.name, {}),
    )


@np.errstate(all="ignore")
def record(run: Run, report: OperationReport, old: Entry, seed: int) -> Entry:
    """A reason that the user has written is kept."""
    coverage = coverage_of(run, report, seed) if report.cases else None
    if old.coverage and len(run.selected) < len(spec().requirements_of[run.operation.name]):
        # The requirements that were not run are still as the earlier run left them.
        others = [
            name for name in old.coverage.checked.split() if f"{report.operation}.{name}" not in run.selected
        ]
        checked = " ".join([*others, coverage.checked] if coverage else others)
        coverage = replace(old.coverage, checked=checked)
    declined = {
        result.requirement: Known(
            old.declined.get(result.requirement, Known(result.message, [])).reason, cases
        )
        for result in report.results
        if (cases := result.declined_cases)
    }
    return Entry(dict(_failures(run, report, old)), declined, coverage, coverage)


def _failures(run: Run, report: OperationReport, old: Entry) -> Iterator[tuple[str, Known]]:
    reasons = {
        rule: failure.cause or failure.error.partition("\n")[0] or "Not yet explained."
        for failure in report.failures
        for rule in failure.requirements
    }
    reasons |= {rule: known.reason for rule, known in old.failures.items()}
    for rule, calls in run.failing().items():
        yield (
            rule,
            Known(reasons[rule], [call.case.id for call in calls], [summary_of(call) for call in calls]),
        )
