"""Divides the failing calls of a run among their causes."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain, takewhile

from mlconform.document.spec import spec
from mlconform.engine.call import Call
from mlconform.engine.causes.alterations import other_questions
from mlconform.engine.causes.distortions import distorted_answers
from mlconform.engine.causes.hypothesis import Hypothesis
from mlconform.engine.causes.more_cases import cases_like
from mlconform.engine.causes.pitfalls import known_mistakes
from mlconform.engine.causes.traits import Trait, Traits
from mlconform.engine.causes.variants import partial_variant, variant_in_words
from mlconform.engine.run import Run
from mlconform.engine.variants import gives_float32, matching_variants
from mlconform.targets.protocol import Fault
from mlconform.vocabulary.operation import Conventions
from mlconform.vocabulary.shapes import has_nan, suffices

_ENOUGH, _MOST_COMPARED = 12, 60
_MANY_BUDGETS = 100
# These follow from the fit. Without any other field, the rest may pass only because less can be seen.
_DERIVED = (
    "scores",
    "probabilities",
    "labels",
    "predictions",
    "distances",
    "transformed",
    "class_scores",
    "class_probabilities",
)
# Fewer failures than this, left over by a cause, are its ties rather than a second bug.
_FEWEST_FOR_ANOTHER = 3
# What a check sees must be seen on this share of the failing cases, and of those on which it sees anything.
_SEEN_ON, _UNRIVALLED = 0.4, 0.8
_SMALL_ERRORS = (
    "the errors are small enough for float32, though the results are not float32 numbers. Look for a step "
    "in single precision, a rounding, a small added constant or an inexact one."
)


@dataclass
class Group:
    """Calls that fail for one cause, as far as can be told. `text` is empty if none is known."""

    calls: list[Call]
    conventions: Conventions
    text: str = ""
    hypothesis: Hypothesis | None = None
    declare: dict[str, str] = field(default_factory=dict)
    # Whether the text only says when it fails, which further calls may still refute.
    is_condition: bool = False
    # Whether cases that have the same mistake in reach pass, for no reason that could be found.
    is_unbounded: bool = False
    trait: Trait | None = None


def _spread(calls: Sequence[Call]) -> list[Call]:
    small = [call for call in calls if not call.case.large] or list(calls)
    return small[:: len(small) // _MOST_COMPARED + 1]


def broken_by(call: Call, conventions: Conventions) -> list[str]:
    rules = (check.requirement.id for check in call.checks)
    return [rule for rule in rules if not call.finding(rule, conventions).passed]


class Causes:
    def __init__(self, run: Run) -> None:
        self._run, self.traits = run, Traits()
        # Calls that were made only to learn more about a rare failure.
        self._further: list[Call] = []
        self._pitfalls: dict[str, list[Hypothesis]] = {}

    def passing(self, conventions: Conventions, level: str = "core") -> list[Call]:
        own = (call for call in (*self._run.calls, *self._further) if call.case.level in ("core", level))
        return [call for call in own if call.is_judged(conventions) and call.passes(conventions)]

    def groups(self) -> list[Group]:
        run, conventions = self._run, self._run.conventions
        failing = [
            call for call in run.calls if not set(broken_by(call, conventions)).isdisjoint(run.selected)
        ]
        variants = matching_variants(run) if failing else {}
        # A tiny mistake also fits the budgets of float32, so that variant needs more evidence.
        if variants and ("dtype" not in variants or gives_float32(run.calls)):
            text = variant_in_words(run.operation.name, variants, "Every core case passes")
            return [Group(failing, conventions, text, declare=variants)]
        found = self._of_core([call for call in failing if call.case.level == "core"])
        if variants and found and not found[0].hypothesis:
            found[0] = Group(found[0].calls, conventions, _SMALL_ERRORS, declare=variants)
        return self._with_robust(found, [call for call in failing if call.case.level == "robust"])

    def _of_core(self, failing: list[Call]) -> list[Group]:
        """A crash never hides a wrong value, nor either of them a variant."""
        run, conventions, found = self._run, self._run.conventions, []
        kinds: dict[str, list[Call]] = {}
        for call in failing:
            kinds.setdefault(call.kind_of_problem, []).append(call)
        for kind, calls in sorted(kinds.items(), key=lambda item: -len(item[1])):
            groups = list(self._explained(calls, conventions))
            if not groups[0].text and (more := self._more_like(calls)):
                groups = [g for g in self._explained([*calls, *more], conventions) if set(g.calls) & {*calls}]
            variant = not (kind or groups[0].hypothesis) and partial_variant(
                run, calls, self.passing(conventions)
            )
            if variant:
                varied = {**conventions, **variant}
                left = [call for call in calls if not call.passes(varied)]
                text = variant_in_words(run.operation.name, variant, "These cases pass")
                groups = [Group([c for c in calls if c not in left], conventions, text, declare=variant)]
                groups += self._explained(left, varied) if left else ()
            found += groups
        return _without_repeats(found)

    def _more_like(self, failing: Sequence[Call]) -> list[Call]:
        """Draw further cases like these, if they are too few to show why. Return those that fail too."""
        run = self._run
        if len(failing) >= _ENOUGH or any(isinstance(c.reply, Fault) or c.doubt for c in failing):
            return []
        deadline, before = time.monotonic() + run.target.timeout / 4, len(self._further)
        with closing(run.narrowed(run.selected).ask(cases_like(run, [c.case for c in failing]))) as calls:
            self._further += takewhile(lambda _: time.monotonic() < deadline, calls)
        alike = (c for c in self._further[before:] if c.kind_of_problem == failing[0].kind_of_problem)
        return [call for call in alike if broken_by(call, run.conventions)]

    def _with_robust(self, core: list[Group], failing: list[Call]) -> list[Group]:
        """Each robust requirement is a group, unless an earlier cause explains it too."""
        conventions, found = self._run.conventions, list(core)
        is_wrong_anywhere = core and len(core[0].calls) > len(self.passing(conventions))
        by_rule: dict[str, list[Call]] = {}
        for call in failing:
            by_rule.setdefault(broken_by(call, conventions)[0], []).append(call)
        for calls in (by_rule[rule] for rule in spec().requirements if rule in by_rule):
            earlier = core[0] if is_wrong_anywhere else next((g for g in found if _covers(g, calls)), None)
            group = earlier or self._of_stress(calls, [call for one in core for call in one.calls])
            earlier = earlier or next((g for g in found if g.text and g.text == group.text), None)
            if earlier:
                earlier.calls += calls
            else:
                found.append(group)
        return found

    def _mistakes(self, conventions: Conventions) -> list[Hypothesis]:
        key = repr(conventions)
        if key not in self._pitfalls:
            self._pitfalls[key] = list(known_mistakes(self._run.operation, conventions))
        return self._pitfalls[key]

    def _of_stress(self, calls: list[Call], ordinary: list[Call]) -> Group:
        """Under stress the budgets are wide, so only a pitfall's very answers are evidence."""
        conventions = self._run.conventions
        families = {call.case.family for call in calls}
        milder = [call for call in self.passing(conventions, "robust") if call.case.family in families]
        # One that gives other wrong answers than the target on ordinary cases agrees here by chance.
        wrong = _spread([call for call in ordinary if call.case.level == "core" and not call.problem])
        pitfalls = () if _seen_by_climb(calls) else self._mistakes(conventions)
        fitting = [one for one in pitfalls if one.explains_all(_spread(calls)) and one.allows(wrong)]
        if pitfall := _likeliest(fitting, [*milder, *_spread(self.passing(conventions))]):
            return Group(calls, conventions, _matching(pitfall), pitfall)
        return Group(calls, conventions, _seen_by_checks(calls, conventions))

    def _explained(self, failing: list[Call], conventions: Conventions) -> Iterator[Group]:
        if _seen_by_climb(failing):
            yield Group(failing, conventions, _seen_by_checks(failing, conventions))
            return
        everything, sample = self.passing(conventions), _spread(failing)
        trait = self.traits.condition(failing, everything)
        scopes = [("", _spread(everything))]
        if trait and not trait.is_fitted:
            scopes.append((f"only {trait.words}: ", _spread([c for c in everything if trait.holds(c)])))
        derived = chain(
            other_questions(self._run.operation, conventions, failing, everything),
            distorted_answers(conventions, sample),
        )
        hypotheses = [*self._mistakes(conventions), *(() if failing[0].problem else derived)]
        whole = [one for one in hypotheses if one.explains_all(sample)]
        for prefix, passing in scopes:
            if one := _likeliest(whole, passing):
                yield Group(failing, conventions, prefix + _matching(one), one)
                return
        if whole and _cannot_agree_by_chance(failing, conventions):
            yield Group(failing, conventions, _matching(whole[0]), whole[0], is_unbounded=True)
            return
        for one in hypotheses if not failing[0].problem else ():
            if one.explained_part(sample) and one.allows(scopes[0][1]):
                part = one.explained_part(failing)
                rest = [call for call in failing if call not in part]
                if part and len(rest) >= _FEWEST_FOR_ANOTHER:
                    yield Group(part, conventions, _matching(one), one)
                    yield from self._explained(rest, conventions)
                    return
                if part:
                    yield Group(failing, conventions, _matching(one, "nearly every"), one)
                    return
        answered = [call for call in self._run.calls if not call.problem]
        if not failing[0].problem and all(has_nan(call.output) for call in answered):
            yield Group(failing, conventions, "every answer holds NaN or an infinity.")
        elif seen := _seen_by_checks(failing, conventions):
            yield Group(failing, conventions, scopes[-1][0] + seen)
        elif field := _only_wrong_field(sample, conventions):
            yield Group(
                failing, conventions, f"only its {field} are wrong: its other outputs pass.", trait=trait
            )
        else:
            yield Group(failing, conventions, is_condition=True, trait=trait)

    def condition(self, group: Group, failing: Sequence[Call], passing: Sequence[Call]) -> Group:
        """Say when a group fails, given these further calls from the reduction of one of its cases."""
        core = [call for call in group.calls if call.case.level == "core"]
        before = self.passing(group.conventions)
        # Code can crash on a special input and still get round it on most that share its trait.
        least = {"least": 0.1} if core[0].problem else {}
        first = self.traits.condition(core, before, **least)
        trait = first and self.traits.condition([*core, *failing], [*before, *passing], least=0.1)
        return replace(group, text=f"it fails only {trait.words}.") if trait else group


def _matching(hypothesis: Hypothesis, where: str = "every") -> str:
    return hypothesis.text + f" Your output matches this mistake on {where} failing case." * bool(
        hypothesis.pitfall
    )


def _likeliest(hypotheses: Sequence[Hypothesis], passing: Sequence[Call]) -> Hypothesis | None:
    """Of those that explain the failures, return the one that the passes contradict least."""
    best, fewest = None, len(passing) + 1
    for one in hypotheses:
        if fewest and one.allows(passing) and one.contradictions(passing) < fewest:
            best, fewest = one, one.contradictions(passing)
    return best


def _without_repeats(groups: Sequence[Group]) -> list[Group]:
    """A pitfall and a check may name one mistake, each on some of the cases."""
    kept: dict[object, Group] = {}
    for group in groups:
        first = kept.setdefault(group.text.partition(". ")[0].rstrip(".") or id(group), group)
        first.calls = first.calls if first is group else first.calls + group.calls
    return list(kept.values())


def _cannot_agree_by_chance(failing: Sequence[Call], conventions: Conventions) -> bool:
    """Two mistakes often give the same label or the same tree, and never the same digits."""
    if not {"tree", "trees"}.isdisjoint(failing[0].operation.signature.fields) or failing[0].problem:
        return False
    findings = [call.finding(broken_by(call, conventions)[0], conventions) for call in failing]
    answers = {repr(one.got) for one in findings if _MANY_BUDGETS < one.ratio < math.inf}
    return len(answers) > 1


def _only_wrong_field(failing: Sequence[Call], conventions: Conventions) -> str:
    """Return the field without which every answer would pass."""
    signature = failing[0].operation.signature

    def passes_without(name: str, call: Call) -> bool:
        rest = {key: value for key, value in call.output.items() if key != name}
        other = call.recast(call.case, rest) if suffices(signature, rest) else None
        return bool(other and other.passes(conventions) and other.is_judged(conventions))

    names = [name for name in signature.fields if all(name in (call.output or ()) for call in failing)]
    found = [
        name for name in names if name in _DERIVED and all(passes_without(name, call) for call in failing)
    ]
    return found[0].replace("_", " ") if len(found) == 1 else ""


def _covers(group: Group, calls: Sequence[Call]) -> bool:
    if group.hypothesis:
        return group.hypothesis.explains_all(_spread(calls))
    if group.trait and not group.calls[0].problem:
        return all(map(group.trait.holds, calls))
    return bool(calls[0].problem) and {c.kind_of_problem for c in calls} == {group.calls[0].kind_of_problem}


def _seen_by_climb(calls: Sequence[Call]) -> bool:
    return 2 * sum(bool(call.doubt and call.doubt.cause) for call in calls) > len(calls)


def _seen_by_checks(calls: Sequence[Call], conventions: Conventions) -> str:
    """Return the cause that the checks, or the climb of an iterative solver, name on most cases."""
    causes = [
        next(
            filter(None, (call.finding(rule, conventions).cause for rule in broken_by(call, conventions))), ""
        )
        for call in calls
    ]
    if _seen_by_climb(calls):
        return min(((call.case.size, cause) for call, cause in zip(calls, causes) if cause), default=(0, ""))[
            1
        ]
    [(cause, count)] = Counter(filter(None, causes)).most_common(1) or [("", 0)]
    return cause if count >= max(_SEEN_ON * len(calls), _UNRIVALLED * sum(map(bool, causes))) else ""
