"""Follows the ties of each round, to find the valid ensemble that an answer came from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from mlconform.numerics.budgets import CLEAR_MATCH
from mlconform.vocabulary.findings import Finding

State = TypeVar("State")
# The search for a matching ensemble may work out so many whole runs, and so many rounds more.
MOST_RUNS, MOST_DETOURS = 6, 60
# A search that has left out some ensembles can no longer fail an answer, so it is given up after so many.
MOST_IN_VAIN = 1000


class Search:
    """Follows the ties of each round. It is `incomplete` once it has had to leave some out."""

    def __init__(self, rounds: int) -> None:
        self.rounds = rounds
        self.incomplete = False
        self._steps_left = MOST_RUNS * rounds + MOST_DETOURS

    def ensembles(self, start: State, successors: Callable[[State], Sequence[State]]) -> Iterator[State]:
        waiting = [(start, 0)]
        while waiting:
            state, done = waiting.pop()
            if done == self.rounds:
                yield state
            elif not self._steps_left:
                self.incomplete = True
            else:
                self._steps_left -= 1
                waiting += [(following, done + 1) for following in reversed(successors(state))]

    def best_match(self, findings: Iterable[Finding | None]) -> Finding | None:
        """Return the first clear match. Without one, the nearest counts only if none was left out."""
        seen = []
        for finding in findings:
            if finding is None or finding.ratio <= CLEAR_MATCH:
                return finding
            seen.append(finding)
            if self.incomplete and len(seen) >= MOST_IN_VAIN:
                break
        if self.incomplete:
            return None
        nearest = min(seen, key=lambda finding: finding.ratio)
        among = "the one valid ensemble" if len(seen) == 1 else "the nearest valid ensemble"
        return replace(nearest, what=f"{nearest.what}, against {among}")
