"""Failing calls that have one cause."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from mlconform.engine.call import Call
from mlconform.engine.causes.conditions import Condition
from mlconform.engine.causes.hypothesis import Hypothesis
from mlconform.vocabulary.operation import Conventions

_MOST_COMPARED = 60


@dataclass
class Group:
    """`text` says what goes wrong, and `condition` says when. Either may be unknown."""

    calls: list[Call]
    conventions: Conventions
    text: str = ""
    hypothesis: Hypothesis | None = None
    declare: dict[str, str] = field(default_factory=dict)
    condition: Condition = field(default_factory=Condition)
    # Whether other cases pass although the same mistake would show in them.
    is_occasional: bool = False

    @classmethod
    def of(
        cls, rivals: Sequence[Hypothesis], calls: list[Call], conventions: Conventions, where: str = "every"
    ) -> "Group":
        """A match shows what a mistake does, and not how it is written, so name its equals too."""
        first, *others = rivals
        if not first.pitfall:
            return cls(calls, conventions, first.text, first)
        text = f"{first.text} Your output matches this mistake on {where} failing case."
        if equal := next((one for one in others if one.pitfall), None):
            text += f" It matches this one as well: {equal.text}"
        elif others:
            text += f" Put another way, {others[0].text}"
        return cls(calls, conventions, text, first)

    def covers(self, calls: Sequence[Call]) -> bool:
        """Say whether its cause explains these too."""
        if self.hypothesis:
            return self.hypothesis.explains_all(spread(calls))
        if kind := self.calls[0].kind_of_problem:
            return all(call.kind_of_problem == kind for call in calls)
        return bool(self.condition.traits) and all(self.condition.holds(call.case) for call in calls)

    def in_words(self) -> str:
        # That a mistake about a setting needs the setting goes without saying.
        obvious = () if self.is_occasional else {f"when {word} is set" for word in self.text.split()}
        when = " and ".join(trait.words for trait in self.condition.traits if trait.words not in obvious)
        if not self.text:
            return when and f"it fails only {when}."
        return (
            f"only {when}: {self.text}" if when else "on some inputs only: " * self.is_occasional + self.text
        )


def spread(calls: Sequence[Call]) -> list[Call]:
    """Return as many as are worth comparing, evenly spaced."""
    small = [call for call in calls if not call.case.large] or list(calls)
    return small[:: len(small) // _MOST_COMPARED + 1]


def broken_by(call: Call, conventions: Conventions) -> list[str]:
    rules = (check.requirement.id for check in call.checks)
    return [rule for rule in rules if not call.finding(rule, conventions).passed]
