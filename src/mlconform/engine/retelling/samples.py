"""Picks, from the calls that passed, a few that differ as much as they can."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, zip_longest

import numpy as np

from mlconform.engine.call import Call
from mlconform.engine.pairs import Setting
from mlconform.engine.probes import members_of
from mlconform.engine.run import Run

# A sample has enough rows for a fault to show, and few enough to be read.
_ROWS, _NUMBERS, _MOST_MEMBERS = 12, 500, 20


class Samples:
    """The calls of a run that were judged right, under its conventions as they now stand."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.core = sorted(self._passed("core"), key=_dullness)
        self.robust = self._passed("robust")
        self.covering = covering(self.core, 3)
        passes = [call.passes(run.conventions) for call in run.calls if call.case.level == "core"]
        self.share_wrong = passes.count(False) / max(len(passes), 1)

    def _passed(self, level: str) -> list[Call]:
        conventions = self.run.conventions
        own = (c for c in self.run.calls if c.case.level == level and not (c.problem or c.case.large))
        return [call for call in own if call.is_judged(conventions) and call.passes(conventions)]


def with_each_setting(calls: Sequence[Call]) -> dict[Setting, list[Call]]:
    """Each list has the plainest first. Words and switches lead, since they choose among branches."""
    found: dict[Setting, list[Call]] = {}
    for call in sorted(_light(calls), key=lambda call: len(call.settings)):
        for setting in call.settings:
            found.setdefault(setting, []).append(call)
    return dict(sorted(found.items(), key=lambda item: (item[0][1] is None, str(item[0]))))


def _light(calls: Sequence[Call]) -> Sequence[Call]:
    """The designs for statistical tests have hundreds of members, and would be slow to repeat."""
    return [call for call in calls if members_of(call.case) <= _MOST_MEMBERS] or calls


def _dullness(call: Call) -> tuple[bool, bool, bool, bool, int]:
    """In a square or a single column, layouts and axes cannot be told apart."""
    inputs = call.case.inputs
    shapes = [value.shape for value in inputs.values() if np.ndim(value) == 2][:1]
    is_flat = any(min(shape) == 1 or shape[0] == shape[1] for shape in shapes)
    is_bulky = call.case.size > _NUMBERS
    return (
        is_bulky,
        "queries" not in inputs,
        is_flat,
        not 2 <= members_of(call.case) <= _MOST_MEMBERS,
        abs(call.case.rows - _ROWS),
    )


def varied(
    calls: Sequence[Call], count: int, prefer: Callable[[Call], int] = lambda call: True
) -> list[Call]:
    """Go round the combinations of settings, the plainest first, and within each round the families."""
    groups: dict[frozenset[Setting], dict[str, list[Call]]] = {}
    for call in sorted(_light(calls), key=prefer, reverse=True):
        groups.setdefault(call.settings, {}).setdefault(call.case.family, []).append(call)
    plainest_first = [groups[settings] for settings in sorted(groups, key=len)]
    return list(islice(_in_turn([list(_in_turn(list(own.values()))) for own in plainest_first]), count))


def covering(
    calls: Sequence[Call], least: int, prefer: Callable[[Call], int] = lambda call: True
) -> list[Call]:
    """Return the plainest call, then few that have every setting among them, then others up to `least`."""
    candidates = varied(calls, len(calls), prefer)
    chosen = candidates[:1]
    missing = {setting for call in candidates for setting in call.settings}
    while missing := missing.difference(*(call.settings for call in chosen)):
        chosen.append(max(candidates, key=lambda call: len(call.settings & missing)))
    return list(dict.fromkeys([*chosen, *candidates]))[: max(least, len(chosen))]


def _in_turn(lists: Sequence[Sequence[Call]]) -> Iterator[Call]:
    return filter(None, chain.from_iterable(zip_longest(*lists)))
