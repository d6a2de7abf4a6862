"""Picks, from the calls that passed, a few that differ as much as they can."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, zip_longest

import numpy as np

from mlconform.engine.call import Call
from mlconform.engine.pairs import Setting
from mlconform.engine.probes import members_of
from mlconform.engine.run import Run

# A sample has enough rows for a fault to show, and few enough to be read.
_ROWS, _NUMBERS, _MOST_MEMBERS = 12, 500, 20


# Each manner picks from the same calls. Only the run that is being retold is remembered.
@lru_cache(maxsize=2)
def passed(run: Run, level: str = "core") -> list[Call]:
    """Return the calls that passed, the most telling first."""
    own = (call for call in run.calls if call.case.level == level and not (call.problem or call.case.large))
    right = [call for call in own if call.is_judged(run.conventions) and call.passes(run.conventions)]
    return sorted(right, key=_dullness) if level == "core" else right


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
    calls: Sequence[Call], count: int, prefer: Callable[[Call], bool] = lambda call: True
) -> list[Call]:
    """Go round the combinations of settings, the plainest first, and within each round the families."""
    groups: dict[frozenset[Setting], dict[str, list[Call]]] = {}
    # The designs for statistical tests have hundreds of members, and would be slow to repeat.
    light = [call for call in calls if members_of(call.case) <= _MOST_MEMBERS] or calls
    for call in sorted(light, key=prefer, reverse=True):
        groups.setdefault(call.settings, {}).setdefault(call.case.family, []).append(call)
    plainest_first = [groups[settings] for settings in sorted(groups, key=len)]
    return list(islice(_in_turn([list(_in_turn(list(own.values()))) for own in plainest_first]), count))


def _in_turn(lists: Sequence[Sequence[Call]]) -> Iterator[Call]:
    return filter(None, chain.from_iterable(zip_longest(*lists)))
