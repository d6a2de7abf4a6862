"""Weighs the possible causes of calls that went wrong in the same way."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, takewhile

from mlconform.engine.call import Call
from mlconform.engine.causes.alterations import other_questions
from mlconform.engine.causes.distortions import distorted_answers
from mlconform.engine.causes.group import Group, broken_by, spread
from mlconform.engine.causes.hypothesis import Hypothesis, likeliest
from mlconform.engine.causes.pitfalls import known_mistakes
from mlconform.engine.causes.symptoms import lone_wrong_output, seen_by_checks, seen_by_climb
from mlconform.engine.causes.traits import Traits
from mlconform.targets.protocol import Raised
from mlconform.vocabulary.operation import Conventions, Operation
from mlconform.vocabulary.shapes import has_nan

_MANY_BUDGETS, _MOST_SECONDS = 100, 3
# Fewer failures than this, left over by a cause, are its ties rather than a second bug.
_FEWEST_FOR_ANOTHER = 3


class Evidence:
    """The calls of one run, as they are judged under one set of conventions."""

    def __init__(self, operation: Operation, calls: Sequence[Call], conventions: Conventions) -> None:
        self._operation, self.calls, self.conventions = operation, list(calls), conventions
        self.traits = Traits()

    @cached_property
    def _pitfalls(self) -> list[Hypothesis]:
        return list(known_mistakes(self._operation, self.conventions))

    def passing(self, level: str = "core") -> list[Call]:
        own = (call for call in self.calls if call.case.level == level)
        return [call for call in own if call.is_judged(self.conventions) and call.passes(self.conventions)]

    def explain(self, failing: list[Call]) -> Iterator[Group]:
        """Yield one group of core calls, or several if one cause explains a part of them."""
        if climbed := seen_by_climb(failing, self.conventions):
            yield Group(failing, self.conventions, climbed)
            return
        passing = self.passing()
        # Only the cases that it spares tell one crash from another.
        hypotheses = list(self._pitfalls) if passing or not isinstance(failing[0].reply, Raised) else []
        if not failing[0].problem:
            hypotheses += other_questions(self._operation, self.conventions, failing, passing)
            hypotheses += distorted_answers(self.conventions, spread(failing))
        plain = Group(failing, self.conventions, trait=self.traits.condition(failing, passing))
        if whole := self._by_one_cause(plain, hypotheses):
            yield whole
        elif part := self._by_a_part(failing, hypotheses):
            rest = [call for call in failing if call not in part.calls]
            yield part
            yield from self.explain(rest) if rest else ()
        else:
            yield replace(plain, text=self._symptom(plain))

    def _by_one_cause(self, plain: Group, hypotheses: Sequence[Hypothesis]) -> Group | None:
        """A mistake that would show on passing cases too may be made only on inputs of some kind."""
        failing, passing, trait = plain.calls, self.passing(), plain.trait
        fitting = [one for one in _in_time(hypotheses) if one.explains_all(spread(failing))]
        if found := likeliest(fitting, _most_alike(passing, failing), len(failing)):
            return Group.of(found, failing, self.conventions)
        within = [call for call in passing if trait.holds(call)] if trait and not trait.is_fitted else passing
        if found := likeliest(fitting, _most_alike(within, failing), len(failing)):
            group = Group.of(found, failing, self.conventions)
            return replace(group, text=_only(plain) + group.text)
        if fitting and self._cannot_agree_by_chance(failing):
            return replace(Group.of(fitting[0], failing, self.conventions), is_unbounded=True)
        return None

    def _by_a_part(self, failing: list[Call], hypotheses: Sequence[Hypothesis]) -> Group | None:
        passing = _most_alike(self.passing(), failing)
        for one in () if failing[0].problem else _in_time(hypotheses):
            is_promising = one.explained_part(spread(failing)) and one.allows(passing, len(failing))
            if is_promising and (part := one.explained_part(failing)):
                if len(failing) - len(part) < _FEWEST_FOR_ANOTHER:
                    return Group.of(one, failing, self.conventions, "nearly every")
                return Group.of(one, part, self.conventions)
        return None

    def _symptom(self, plain: Group) -> str:
        answers = [call.output for call in self.calls if not call.problem]
        if not plain.calls[0].problem and all(map(has_nan, answers)):
            return "every answer holds NaN or an infinity."
        seen = seen_by_checks(plain.calls, self.conventions)
        return _only(plain) + seen if seen else lone_wrong_output(spread(plain.calls), self.conventions)

    def _cannot_agree_by_chance(self, failing: Sequence[Call]) -> bool:
        """Two mistakes often give the same label or the same tree, and never the same digits."""
        if not {"tree", "trees"}.isdisjoint(self._operation.signature.fields) or failing[0].problem:
            return False
        findings = [call.finding(broken_by(call, self.conventions)[0], self.conventions) for call in failing]
        return len({repr(one.got) for one in findings if _MANY_BUDGETS < one.ratio < math.inf}) > 1

    def explain_stress(self, failing: list[Call]) -> Group:
        """Under stress the budgets are wide, so only a pitfall's very answers are evidence."""
        conventions, families = self.conventions, {call.case.family for call in failing}
        if climbed := seen_by_climb(failing, conventions):
            return Group(failing, conventions, climbed)
        milder = [call for call in self.passing("robust") if call.case.family in families]
        # One that gives other wrong answers than the target on ordinary cases agrees here by chance.
        core = (call for call in self.calls if call.case.level == "core" and not call.problem)
        wrong = spread([call for call in core if not call.passes(conventions)])
        fitting = [
            one
            for one in self._pitfalls
            if one.explains_all(spread(failing)) and one.allows(wrong, len(wrong))
        ]
        if len(fitting) > 1:
            # Other stresses tell apart two pitfalls that agree under this one.
            fitting.sort(key=lambda one: one.contradictions(spread(self.passing("robust"))))
        if pitfall := likeliest(fitting, [*milder, *spread(self.passing())], len(failing)):
            return Group.of(pitfall, failing, conventions)
        return Group(failing, conventions, seen_by_checks(failing, conventions))

    def condition(self, group: Group, failing: Sequence[Call], passing: Sequence[Call]) -> str:
        """Say when a group fails, if that survives these further calls from the reduction of a case."""
        core, before = [call for call in group.calls if call.case.level == "core"], self.passing()
        if not core:
            return ""
        # Code can crash on a special input, and still get round it on most that share its trait.
        first = self.traits.condition(core, before, loosely=bool(core[0].problem))
        trait = first and self.traits.condition([*core, *failing], [*before, *passing], loosely=True)
        return f"it fails only {trait.words}." if trait else ""


def _most_alike(passing: Sequence[Call], failing: Sequence[Call]) -> list[Call]:
    """A mistake about a setting can be refuted only by cases that have it, so those are never left out."""
    shared = frozenset.intersection(*(call.settings for call in failing))
    alike = (
        spread([call for call in passing if setting in call.settings]) for setting in sorted(shared, key=str)
    )
    return list(dict.fromkeys(chain(*alike, spread(passing))))


def _in_time(hypotheses: Sequence[Hypothesis]) -> Iterator[Hypothesis]:
    """Judging an ensemble anew for each is costly. The likeliest come first."""
    deadline = time.process_time() + _MOST_SECONDS
    return takewhile(lambda _: time.process_time() < deadline, hypotheses)


def _only(group: Group) -> str:
    return f"only {group.trait.words}: " if group.trait and not group.trait.is_fitted else ""
