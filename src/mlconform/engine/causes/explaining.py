"""Weighs the possible causes of calls that went wrong in the same way.

There is one standard of evidence. What goes wrong is stated only if it gives the target's answer on several
different inputs, and no failure tells against it. When it goes wrong is stated only if cases that were made
to lack that trait, and to be like the failing ones otherwise, all pass. Where the run's own cases show too
little, the target is asked more.
"""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, takewhile

from mlconform.document.spec import spec
from mlconform.engine.call import Call
from mlconform.engine.causes.alterations import other_questions
from mlconform.engine.causes.conditions import Condition, Trait, condition_of, luck, shared_traits
from mlconform.engine.causes.distortions import distorted_answers
from mlconform.engine.causes.experiments import VARIED, Experiments
from mlconform.engine.causes.group import Group, broken_by, spread
from mlconform.engine.causes.hypothesis import (
    ENOUGH_WITNESSES,
    FEWEST_WITNESSES,
    Fit,
    Hypothesis,
    fewest_for,
    likeliest,
    witnesses,
)
from mlconform.engine.causes.pitfalls import known_mistakes
from mlconform.engine.causes.symptoms import seen_by_checks, seen_by_climb, wrong_outputs
from mlconform.targets.protocol import Raised
from mlconform.vocabulary.operation import Conventions, Operation
from mlconform.vocabulary.shapes import has_nan

_MOST_SECONDS = 3
# Fewer failures than this, left over by a cause, are its ties rather than a second bug.
_FEWEST_FOR_ANOTHER = 3
# How many cases an experiment has, and how often a condition may be refuted and replaced.
_ALIKE, _VARIED, _CHALLENGES, _ROUNDS = 24, 40, 12, 6
_FEWEST_CHALLENGES, _LUCK, _MOST_SPARED = 3, 0.005, 0.1
# A bound that is read off the failures lies a little inside the true one, so a few may fall beyond it.
_MOST_BEYOND = 0.3
_TRIVIAL_ROWS = 2


class Evidence:
    """The calls of one run and of its experiments, as they are judged under one set of conventions."""

    def __init__(
        self, operation: Operation, calls: Sequence[Call], conventions: Conventions, experiments: Experiments
    ) -> None:
        self._operation, self.calls, self.conventions = operation, list(calls), conventions
        self._experiments = experiments
        self._derived: dict[str, Hypothesis] = {}

    def under(self, variant: Conventions) -> "Evidence":
        return Evidence(self._operation, self.calls, {**self.conventions, **variant}, self._experiments)

    @cached_property
    def _pitfalls(self) -> list[Hypothesis]:
        return list(known_mistakes(self._operation, self.conventions))

    def passing(self, level: str = "core") -> list[Call]:
        own = (call for call in self.calls if call.case.level == level)
        return [call for call in own if call.is_judged(self.conventions) and call.passes(self.conventions)]

    def _answered(self) -> list[Call]:
        """A case that passes only because no answer is due says nothing of when a failure happens."""
        return [call for call in self.passing() if not (call.problem or has_nan(call.output))]

    def _failing_among(self, further: Sequence[Call], like: Call) -> list[Call]:
        """Keep further calls as evidence, and return those that go wrong in the same way as this one."""
        self.calls += further
        alike = (call for call in further if call.kind_of_problem == like.kind_of_problem)
        return [call for call in alike if broken_by(call, self.conventions)]

    def with_more(self, failing: list[Call]) -> list[Call]:
        """Return these calls, and further ones that fail too, since a few can mislead."""
        if witnesses(failing) < ENOUGH_WITNESSES:
            alike = self._experiments.like(failing, self.conventions, _ALIKE)
            failing = failing + self._failing_among(alike, failing[0])
        varied = self._experiments.varied(failing, self.conventions, _VARIED)
        return failing + self._failing_among(varied, failing[0])

    def explain(self, failing: list[Call]) -> Iterator[Group]:
        """Yield one group of core calls, or several if one cause explains a part of them."""
        if climbed := seen_by_climb(failing, self.conventions):
            yield Group(failing, self.conventions, climbed)
            return
        if witnesses(failing) >= ENOUGH_WITNESSES:
            group = self._by_one_cause(failing, ENOUGH_WITNESSES)
            if group and not group.is_occasional:
                yield group
                return
        group = self._challenged(self.with_more(failing))
        if group.hypothesis or not (part := self._by_a_part(group.calls)):
            yield replace(group, text=group.text or self._symptom(group.calls))
            return
        yield part
        rest = [call for call in group.calls if call not in part.calls]
        yield from self.explain(rest) if not set(rest).isdisjoint(failing) else ()

    def _hypotheses(self, failing: Sequence[Call]) -> Iterator[Hypothesis]:
        """Yield the likeliest first, since judging an ensemble anew for each is costly."""
        deadline, passing = time.process_time() + _MOST_SECONDS, self.passing()
        # Only the cases that it spares tell one crash from another.
        found = list(self._pitfalls) if passing or not isinstance(failing[0].reply, Raised) else []
        if not failing[0].problem:
            altered = other_questions(self._operation, self.conventions, failing, passing)
            derived = chain(altered, distorted_answers(self.conventions, spread(failing)))
            # Each remembers how it fits the calls that it has seen.
            found += (self._derived.setdefault(one.text, one) for one in derived)
        return takewhile(lambda _: time.process_time() < deadline, found)

    def _controls(self, failing: Sequence[Call]) -> list[Call]:
        """Return passing calls that may refute a cause. The most alike are never left out."""
        passing, shared = self.passing(), frozenset.intersection(*(call.settings for call in failing))
        alike = [
            [call for call in passing if setting in call.settings] for setting in sorted(shared, key=str)
        ]
        varied = [call for call in passing if call.case.family == VARIED]
        return list(dict.fromkeys(chain(varied, *map(spread, [*alike, passing]))))

    def _by_one_cause(self, failing: list[Call], fewest: int) -> Group | None:
        """A mistake that would show on passing cases too may be made only on inputs of some kind."""
        varied = [call for call in failing if call.case.family == VARIED]
        sample = [*spread([call for call in failing if call not in varied]), *spread(varied)]
        fitting = [one for one in self._hypotheses(failing) if one.explains_all(sample, fewest)]
        controls = self._controls(failing) if fitting else []
        if rivals := likeliest(fitting, controls, len(failing)):
            return Group.of(rivals, failing, self.conventions)
        # With no passing case to answer to, agreement on a label or a tree comes more easily.
        fitting = [one for one in fitting if one.explains_all(sample, ENOUGH_WITNESSES)]
        if not fitting or failing[0].problem:
            return None
        # The passing cases cannot rank these: they would favour the mildest mistake, and not the true one.
        condition = Condition(controls=fitting[0].contradicting(controls))
        rivals = [one for one in fitting if one.contradicting(controls) == condition.controls]
        return replace(Group.of(rivals, failing, self.conventions), condition=condition, is_occasional=True)

    def _challenged(self, failing: list[Call]) -> Group:
        """Look for failures that lack a trait of the condition, until one survives that."""
        is_needed: dict[str, bool] = {}
        for attempt in range(_ROUNDS + 1):
            group = self._by_one_cause(failing, fewest_for(failing)) or Group(failing, self.conventions)
            if group.hypothesis and not group.is_occasional:
                break
            among = [one for one in shared_traits(failing) if is_needed.get(one.subject, attempt < _ROUNDS)]
            among = list(filter(self._says_something, among))
            group.condition = condition_of(failing, group.condition.controls or self._answered(), among)
            if not (untried := [one for one in group.condition.traits if one.subject not in is_needed]):
                break
            for trait in untried:
                lacking = self._lacking(trait, failing)
                refuting = self._failing_among(lacking, failing[0])
                failing = failing + refuting
                if len(refuting) <= _MOST_BEYOND * len(lacking) * trait.is_bound:
                    is_needed[trait.subject] = self._was_put_to_the_test(trait, failing)
        return group

    def _says_something(self, trait: Trait) -> bool:
        """Nearly any mistake spares the trivial cases, such as those with one number."""
        drawn = [call.case for call in self.calls if call.case.level == "core" and call.case.family != VARIED]
        return any(not trait.holds(case) for case in drawn if case.rows > _TRIVIAL_ROWS)

    def _lacking(self, trait: Trait, failing: Sequence[Call]) -> list[Call]:
        having = [call for call in failing if trait.holds(call.case)]
        ask = partial(self._experiments.varied, having, self.conventions, _CHALLENGES // 2)
        near = ask(lambda case: not trait.holds(case) and trait.is_near(case))
        return near + ask(lambda case: not trait.holds(case))

    def _was_put_to_the_test(self, trait: Trait, failing: Sequence[Call]) -> bool:
        """Many variations pass whatever they change, so those without the trait must do so more than that."""
        passing = self.passing()
        varied = [call for call in passing if call.case.family == VARIED]
        lacking = [call for call in varied if not trait.holds(call.case)]
        if lacking:
            failed = sum(call.case.family == VARIED for call in failing)
            is_luck = luck(failed, len(varied) - len(lacking), len(varied)) > _LUCK
            return not is_luck and sum(trait.is_near(call.case) for call in lacking) >= _FEWEST_CHALLENGES
        # Where no such case can be made, the trait must decide the outcome, and in more than one family.
        spared, families = sum(trait.holds(c.case) for c in passing), {call.case.family for call in failing}
        return not trait.is_bound and len(families - {VARIED}) > 1 and spared <= _MOST_SPARED * len(failing)

    def _by_a_part(self, failing: list[Call]) -> Group | None:
        controls = self._controls(failing)
        for one in () if failing[0].problem else self._hypotheses(failing):
            given = one.explained_part(spread(failing))
            if not (given and (part := one.explained_part(failing)) and one.allows(controls, len(part))):
                continue
            rest = [call for call in failing if call not in part]
            if len(rest) < _FEWEST_FOR_ANOTHER and len(rest) <= _MOST_SPARED * len(part):
                return Group.of([one], failing, self.conventions, "nearly every")
            # A mistake that is only near the true one also gives the same labels or tree on a part of them.
            refuting = [call for call in rest if one.fit(call) != Fit.UNKNOWN]
            if not refuting or self._has_digits(part) or self._by_one_cause(refuting, FEWEST_WITNESSES):
                return Group.of([one], part, self.conventions)
        return None

    def _has_digits(self, failing: Sequence[Call]) -> bool:
        """Two mistakes often give the same label or the same tree, and never the same digits."""
        if not {"tree", "trees"}.isdisjoint(self._operation.signature.fields):
            return False
        findings = (call.finding(broken_by(call, self.conventions)[0], self.conventions) for call in failing)
        return len({repr(one.got) for one in findings if one.ratio < math.inf}) >= FEWEST_WITNESSES

    def _symptom(self, failing: Sequence[Call]) -> str:
        if failing[0].problem:
            return ""
        if all(has_nan(call.output) for call in self.calls if not call.problem):
            return "every answer holds NaN or an infinity."
        seen = seen_by_checks(failing, self.passing(), self.conventions)
        return seen or wrong_outputs(spread(failing), self.conventions)

    def _meant_for(self, rules: set[str], pitfalls: Sequence[Hypothesis]) -> list[Hypothesis]:
        names = {one.name for one in self._operation.pitfalls if rules.intersection(one.breaks)}
        return [one for one in pitfalls if one.pitfall in names]

    def explain_stress(self, failing: list[Call]) -> Group:
        """Under stress the budgets are wide, so only a pitfall's very answers are evidence."""
        conventions, families = self.conventions, {call.case.family for call in failing}
        if climbed := seen_by_climb(failing, conventions):
            return Group(failing, conventions, climbed)
        # One that gives other wrong answers than the target on ordinary cases agrees here by chance.
        core = (call for call in self.calls if call.case.level == "core" and not call.problem)
        wrong = spread([call for call in core if not call.passes(conventions)])
        pitfalls = self._pitfalls
        if self.passing() and not wrong:
            # A target that passes the ordinary cases can have only a pitfall that is about some stress.
            robust = {
                rule.id for rule in spec().requirements_of[self._operation.name] if rule.level == "robust"
            }
            pitfalls = self._meant_for(robust, pitfalls)
        fitting = [
            one for one in pitfalls if one.explains_all(spread(failing)) and one.allows(wrong, len(wrong))
        ]
        if fitting and witnesses(failing) < FEWEST_WITNESSES:
            alike = self._experiments.like(failing, conventions, ENOUGH_WITNESSES)
            failing = failing + self._failing_among(alike, failing[0])
        fitting = [one for one in fitting if one.explains_all(spread(failing), fewest_for(failing))]
        stressed = self.passing("robust")
        milder = [call for call in stressed if call.case.family in families]
        rivals = likeliest(fitting, [*milder, *spread(self.passing())], len(failing))
        if len(rivals) > 1:
            # Other stresses tell apart two pitfalls that agree under this one.
            counts = [len(one.contradicting(spread(stressed))) for one in rivals]
            rivals = [one for one, count in zip(rivals, counts) if count == min(counts)]
        if rivals:
            # A pitfall of another stress may share a step with the true one, and so agree with it here.
            meant = self._meant_for(set(broken_by(failing[0], conventions)), rivals)
            return Group.of(meant or rivals, failing, conventions)
        # What a check sees under stress may be the trace of a bug that ordinary cases show.
        seen = "" if wrong else seen_by_checks(failing, stressed, conventions)
        return Group(failing, conventions, seen)
