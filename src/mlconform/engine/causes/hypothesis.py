"""A possible cause, and the evidence that it needs before it is stated."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from mlconform.engine.call import Call
from mlconform.engine.shrinking import identity

# A cause must give the wrong answer on so many different inputs. With the second count, it needs no more.
FEWEST_WITNESSES, ENOUGH_WITNESSES = 6, 12
# A cause of only a part of the failures may be refuted by this share of them.
_MOST_OVERLAP = 0.25
# A tie that is broken the other way can make a right answer differ from what the mistake would give.
_MOST_CONTRADICTIONS = 0.07


class Fit(Enum):
    """A cause gives this very answer, would make no difference here, gives another answer, or cannot say."""

    GIVES, SILENT, DIFFERS, UNKNOWN = auto(), auto(), auto(), auto()


def witnesses(calls: Iterable[Call]) -> int:
    """A case that is repeated adds no evidence."""
    return len({identity(call.case.inputs) for call in calls})


def fewest_for(failing: Sequence[Call]) -> int:
    """Half will do under stress, where few pitfalls compete, and for a descent, whose answers have digits."""
    return (
        FEWEST_WITNESSES // 2 if failing[0].doubt or failing[0].case.level == "robust" else FEWEST_WITNESSES
    )


@dataclass(frozen=True)
class Hypothesis:
    text: str
    fit: Callable[[Call], Fit]
    pitfall: str = ""

    def explains_all(self, failing: Sequence[Call], fewest: int = 1) -> bool:
        given = []
        for call in failing:
            fit = self.fit(call)
            if fit in (Fit.DIFFERS, Fit.SILENT):
                return False
            given += [call] * (fit == Fit.GIVES)
        return 2 * len(given) > len(failing) and witnesses(given) >= fewest

    def explained_part(self, failing: Sequence[Call]) -> list[Call]:
        """Return the failures that it gives, if it is silent on most others, which are a second bug's."""
        given, differing = [], 0
        for call in failing:
            fit = self.fit(call)
            given += [call] * (fit == Fit.GIVES)
            differing += fit == Fit.DIFFERS
            if differing > min(_MOST_OVERLAP * len(failing), len(given) + 1 / _MOST_OVERLAP):
                return []
        return given if witnesses(given) >= max(FEWEST_WITNESSES, differing / _MOST_OVERLAP) else []

    def contradicting(self, passing: Sequence[Call]) -> list[Call]:
        return [call for call in passing if self.fit(call) == Fit.DIFFERS]

    def allows(self, passing: Sequence[Call], explained: int) -> bool:
        """Say whether the target could get these right, with a mistake that explains so many failures."""
        spare = _MOST_CONTRADICTIONS * min(explained, len(passing))
        for call in passing:
            spare -= self.fit(call) == Fit.DIFFERS
            if spare < 0:
                return False
        return True


def likeliest(hypotheses: Sequence[Hypothesis], passing: Sequence[Call], explained: int) -> list[Hypothesis]:
    """Return those that the passing calls allow and contradict least, in their order."""
    counts = {one: len(one.contradicting(passing)) for one in hypotheses if one.allows(passing, explained)}
    return [one for one, count in counts.items() if count == min(counts.values())]
