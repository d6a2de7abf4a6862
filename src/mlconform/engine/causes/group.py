"""Failing calls that have one cause."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from mlconform.engine.call import Call
from mlconform.engine.causes.hypothesis import Hypothesis
from mlconform.engine.causes.traits import Trait
from mlconform.vocabulary.operation import Conventions

_MOST_COMPARED = 60


@dataclass
class Group:
    """`text` is empty if no cause is known. `trait` is what the calls have, and most passing ones lack."""

    calls: list[Call]
    conventions: Conventions
    text: str = ""
    hypothesis: Hypothesis | None = None
    declare: dict[str, str] = field(default_factory=dict)
    trait: Trait | None = None
    # Whether other cases pass although the same mistake would show in them, for no reason that was found.
    is_unbounded: bool = False

    @classmethod
    def of(
        cls, hypothesis: Hypothesis, calls: list[Call], conventions: Conventions, where: str = "every"
    ) -> "Group":
        evidence = f" Your output matches this mistake on {where} failing case." if hypothesis.pitfall else ""
        return cls(calls, conventions, hypothesis.text + evidence, hypothesis)

    def covers(self, calls: Sequence[Call]) -> bool:
        """Say whether its cause explains these too."""
        if self.hypothesis:
            return self.hypothesis.explains_all(spread(calls))
        if kind := self.calls[0].kind_of_problem:
            return all(call.kind_of_problem == kind for call in calls)
        return bool(self.trait and all(map(self.trait.holds, calls)))


def spread(calls: Sequence[Call]) -> list[Call]:
    """Return as many as are worth comparing, evenly spaced."""
    small = [call for call in calls if not call.case.large] or list(calls)
    return small[:: len(small) // _MOST_COMPARED + 1]


def broken_by(call: Call, conventions: Conventions) -> list[str]:
    rules = (check.requirement.id for check in call.checks)
    return [rule for rule in rules if not call.finding(rule, conventions).passed]
