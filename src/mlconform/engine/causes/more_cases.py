"""Draws further cases like some that fail."""

from collections.abc import Iterator, Sequence
from itertools import islice

from mlconform.engine import pairs
from mlconform.engine.cases import family_cases
from mlconform.engine.run import Run
from mlconform.vocabulary.case import Case

_SEEDS, _MOST = range(1000, 1008), 60


def cases_like(run: Run, failing: Sequence[Case]) -> list[Case]:
    """They come from the same families, and have the settings that the failing ones share."""
    operation, names = run.operation, {case.family for case in failing}
    shared = set.intersection(*(set(pairs.settings_in(operation, case.inputs)) for case in failing))
    drawn = [case for case in run.cases if case.level == "core" and case.family not in pairs.FAMILIES]

    def cases() -> Iterator[Case]:
        for seed in _SEEDS:
            for family in (family for family in operation.families if family.name in names):
                yield from family_cases(operation, family, seed)
            if names.intersection(pairs.FAMILIES):
                yield from pairs.paired_cases(operation, drawn, seed, shared)

    alike = (case for case in cases() if shared.issubset(pairs.settings_in(operation, case.inputs)))
    return list(islice((case for case in alike if not case.large), _MOST))
