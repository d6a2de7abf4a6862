"""A possible cause, and the evidence that it needs before it is stated."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from mlconform.engine.call import Call

# To explain only a part of the failures, a cause needs so many, and may be refuted by this share of the rest.
_FEWEST_FOR_A_PART, _MOST_OVERLAP = 4, 0.25
# A tie that is broken the other way can make a right answer differ from what the mistake would give.
_MOST_CONTRADICTIONS = 0.1


class Fit(Enum):
    """A cause gives this very answer, would make no difference here, gives another answer, or cannot say."""

    GIVES, SILENT, DIFFERS, UNKNOWN = auto(), auto(), auto(), auto()


@dataclass(frozen=True)
class Hypothesis:
    text: str
    fit: Callable[[Call], Fit]
    pitfall: str = ""

    def explains_all(self, failing: Sequence[Call]) -> bool:
        given = 0
        for call in failing:
            fit = self.fit(call)
            if fit in (Fit.DIFFERS, Fit.SILENT):
                return False
            given += fit == Fit.GIVES
        return 2 * given > len(failing)

    def explained_part(self, failing: Sequence[Call]) -> list[Call]:
        """Return the failures that it gives, if it is silent on most others, which are a second bug's."""
        given, differing = [], 0
        for call in failing:
            fit = self.fit(call)
            given += [call] * (fit == Fit.GIVES)
            differing += fit == Fit.DIFFERS
            if differing > min(_MOST_OVERLAP * len(failing), len(given) + _FEWEST_FOR_A_PART):
                return []
        return given if len(given) >= max(_FEWEST_FOR_A_PART, differing / _MOST_OVERLAP) else []

    def contradictions(self, passing: Sequence[Call]) -> int:
        return sum(self.fit(call) == Fit.DIFFERS for call in passing)

    def allows(self, passing: Sequence[Call], explained: int) -> bool:
        """Say whether the target could get these right, with a mistake that explains so many failures."""
        spare = _MOST_CONTRADICTIONS * min(explained, len(passing))
        for call in passing:
            spare -= self.fit(call) == Fit.DIFFERS
            if spare < 0:
                return False
        return True


def likeliest(hypotheses: Sequence[Hypothesis], passing: Sequence[Call], explained: int) -> Hypothesis | None:
    """Return the first of those that the passing calls contradict least, if they allow any."""
    best, fewest = None, len(passing) + 1
    for one in hypotheses:
        if fewest and one.allows(passing, explained) and one.contradictions(passing) < fewest:
            best, fewest = one, one.contradictions(passing)
    return best
