"""Searches more bindings than the engine could try, guided by how far the code gets under each."""

from __future__ import annotations

import copy
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..clock import CLOCK, OutOfTime
from ..values import numpy
from .proposal import Proposal

_MOST_SECONDS, _CALL_SECONDS = 2.0, 0.3
# Code that is still going after this many lines has accepted its data.
_ENOUGH_LINES = 30_000
# Once a binding runs, those that differ from it only in shape or in form are tried too.
_FURTHER_SWEEPS = 6
_MOST_KEPT, _MOST_OF_A_FORM = 80, 16


class _StillGoingError(BaseException):
    """It is no Exception, so that the code's own handlers let it pass."""


def samples_for(columns: int, sample: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Copy the inputs. For code that takes a fixed number of columns, do so with and without one of ones."""
    tables = sample.keys() & {"X", "queries"} if columns else ()
    narrow = {name: sample[name].take(range(columns), axis=1, mode="wrap") for name in tables}
    yield copy.deepcopy({**sample, **narrow})
    if narrow:
        yield copy.deepcopy(
            {**sample, **{name: numpy().insert(narrow[name], 0, 1, axis=1) for name in tables}}
        )


def progress(call: Callable[[], Any]) -> float:
    """Count the distinct lines of the user's code that run before an error. With no error it is infinite."""
    lines: set[tuple[Any, int]] = set()
    count = 0

    def trace(frame: Any, *_: Any) -> Any:
        nonlocal count
        if "__definitions__" not in frame.f_globals:
            return None
        lines.add((frame.f_code, frame.f_lineno))
        count += 1
        if count > _ENOUGH_LINES:
            raise _StillGoingError
        return trace

    before = sys.gettrace()
    try:
        with CLOCK.limit(_CALL_SECONDS):
            sys.settrace(trace)
            call()
    except _StillGoingError:
        return math.inf
    except (Exception, SystemExit, OutOfTime):
        return len(lines)
    finally:
        sys.settrace(before)
    return math.inf


def explore(
    shapes: Sequence[Proposal],
    forms: Sequence[dict[str, Any]],
    joined: Callable[[Proposal, dict[str, Any]], Proposal | None],
    measure: Callable[[Proposal], float],
) -> list[Proposal]:
    """Return the bindings that run, likeliest first, or else the one that gets furthest.

    Shapes and forms span a table. The next row or column to be swept is that of the best cell so far.
    """
    found: dict[tuple[int, int], tuple[float, float, Proposal]] = {}
    swept: set[tuple[int, int]] = set()
    deadline, spare = CLOCK.now() + _MOST_SECONDS, _FURTHER_SWEEPS
    line: tuple[int, int] | None = (0, -1)
    while line and spare and CLOCK.now() < deadline:
        swept.add(line)
        rows = range(len(shapes)) if line[0] < 0 else [line[0]]
        columns = range(len(forms)) if line[1] < 0 else [line[1]]
        for cell in ((row, column) for row in rows for column in columns if (row, column) not in found):
            proposal = joined(shapes[cell[0]], forms[cell[1]])
            if proposal and CLOCK.now() < deadline:
                found[cell] = -measure(proposal), proposal.unlikelihood, proposal
        ranked = sorted(found, key=lambda cell: found[cell][:2])
        lines = (one for row, column in ranked for one in ((-1, column), (row, -1)))
        line = next((one for one in lines if one not in swept), None)
        spare -= any(math.isinf(found[cell][0]) for cell in ranked[:1])
    # Much that runs gives nothing that can be read, so no one form may take every place.
    kept: list[tuple[int, int]] = []
    for cell in sorted(found, key=lambda cell: found[cell][:2]):
        is_crowded = sum(other[1] == cell[1] for other in kept) >= _MOST_OF_A_FORM
        kept += [cell] * (not kept or (math.isinf(found[cell][0]) and not is_crowded))
    return [found[cell][2] for cell in kept[:_MOST_KEPT]]
