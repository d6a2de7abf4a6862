"""Weighs the possible causes of calls that went wrong in the same way.

There is one standard of evidence. What goes wrong is stated only if it gives the target's answer on several
different inputs, and no failure tells against it. When it goes wrong is stated only if cases that were made
to lack that trait, and to be like the failing ones otherwise, all pass. Where the run's own cases show too
little, the target is asked more.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from mlconform.engine.call import Call
from mlconform.engine.causes.challenges import challenge, says_something
from mlconform.engine.causes.conditions import Condition, condition_of, shared_traits
from mlconform.engine.causes.evidence import Evidence
from mlconform.engine.causes.experiments import VARIED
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
from mlconform.engine.causes.symptoms import seen_by_checks, seen_by_climb, wrong_outputs
from mlconform.vocabulary.shapes import has_nan

# So few failures, left over by a cause, are its ties rather than a second bug.
_FEWEST_FOR_ANOTHER, _MOST_LEFT_OVER = 3, 0.1
# How often a condition may be refuted and replaced.
_ROUNDS = 6


def explain(evidence: Evidence, failing: list[Call]) -> Iterator[Group]:
    """Yield one group of core calls, or several if one cause explains a part of them."""
    if climbed := seen_by_climb(failing, evidence.conventions):
        yield Group(failing, evidence.conventions, climbed)
        return
    if witnesses(failing) >= ENOUGH_WITNESSES:
        group = _by_one_cause(evidence, failing, ENOUGH_WITNESSES)
        if group and not group.is_occasional:
            yield group
            return
    group = _challenged(evidence, evidence.with_more(failing))
    if group.hypothesis or not (part := _by_a_part(evidence, group.calls)):
        yield replace(group, text=group.text or _symptom(evidence, group.calls))
        return
    yield part
    rest = [call for call in group.calls if call not in part.calls]
    yield from explain(evidence, rest) if not set(rest).isdisjoint(failing) else ()


def _by_one_cause(evidence: Evidence, failing: list[Call], fewest: int) -> Group | None:
    """A mistake that would show on passing cases too may be made only on inputs of some kind."""
    varied = [call for call in failing if call.case.family == VARIED]
    sample = [*spread([call for call in failing if call not in varied]), *spread(varied)]
    fitting = [one for one in evidence.hypotheses(failing) if one.explains_all(sample, fewest)]
    controls = evidence.controls(failing) if fitting else []
    if rivals := likeliest(fitting, controls, len(failing)):
        return Group.of(rivals, failing, evidence.conventions)
    # With no passing case to answer to, agreement on a label or a tree comes more easily.
    fitting = [one for one in fitting if one.explains_all(sample, ENOUGH_WITNESSES)]
    if not fitting or failing[0].problem:
        return None
    # The passing cases cannot rank these: they would favour the mildest mistake, and not the true one.
    condition = Condition(controls=fitting[0].contradicting(controls))
    rivals = [one for one in fitting if one.contradicting(controls) == condition.controls]
    return replace(Group.of(rivals, failing, evidence.conventions), condition=condition, is_occasional=True)


def _challenged(evidence: Evidence, failing: list[Call]) -> Group:
    """Look for failures that lack a trait of the condition, until one survives that."""
    is_needed: dict[str, bool] = {}
    for attempt in range(_ROUNDS + 1):
        group = _by_one_cause(evidence, failing, fewest_for(failing)) or Group(failing, evidence.conventions)
        if group.hypothesis and not group.is_occasional:
            break
        among = [one for one in shared_traits(failing) if is_needed.get(one.subject, attempt < _ROUNDS)]
        among = list(filter(partial(says_something, evidence), among))
        group.condition = condition_of(failing, group.condition.controls or _answered(evidence), among)
        if not (untried := [one for one in group.condition.traits if one.subject not in is_needed]):
            break
        for trait in untried:
            verdict, refuting = challenge(evidence, trait, failing)
            failing = failing + refuting
            if verdict is not None:
                is_needed[trait.subject] = verdict
    return group


def _answered(evidence: Evidence) -> list[Call]:
    """A case that passes only because no answer is due says nothing of when a failure happens."""
    return [call for call in evidence.passing() if not (call.problem or has_nan(call.output))]


def _by_a_part(evidence: Evidence, failing: list[Call]) -> Group | None:
    controls = evidence.controls(failing)
    for one in () if failing[0].problem else evidence.hypotheses(failing):
        given = one.explained_part(spread(failing))
        if not (given and (part := one.explained_part(failing)) and one.allows(controls, len(part))):
            continue
        rest = [call for call in failing if call not in part]
        if len(rest) < _FEWEST_FOR_ANOTHER and len(rest) <= _MOST_LEFT_OVER * len(part):
            return Group.of([one], failing, evidence.conventions, "nearly every")
        is_another_symptom = {has_nan(c.output) for c in part}.isdisjoint(has_nan(c.output) for c in rest)
        if is_another_symptom or _has_digits(evidence, part) or _holds_up(evidence, one, part, rest):
            return Group.of([one], part, evidence.conventions)
    return None


def _holds_up(evidence: Evidence, one: Hypothesis, part: list[Call], rest: list[Call]) -> bool:
    """A mistake that is only near the true one also gives the same labels or tree on a part of the cases."""
    if any(one.fit(call) != Fit.UNKNOWN for call in rest):
        return False
    further = evidence.with_more(part)
    return one.explains_all(further, ENOUGH_WITNESSES) and not one.contradicting(evidence.controls(part))


def _has_digits(evidence: Evidence, failing: Sequence[Call]) -> bool:
    """Two mistakes often give the same label or the same tree, and never the same digits."""
    if not {"tree", "trees"}.isdisjoint(evidence.operation.signature.fields):
        return False
    findings = (
        call.finding(broken_by(call, evidence.conventions)[0], evidence.conventions) for call in failing
    )
    return len({repr(one.got) for one in findings if one.ratio < math.inf}) >= FEWEST_WITNESSES


def _symptom(evidence: Evidence, failing: Sequence[Call]) -> str:
    if failing[0].problem:
        return ""
    if all(has_nan(call.output) for call in evidence.calls if not call.problem):
        return "every answer holds NaN or an infinity."
    seen = seen_by_checks(failing, evidence.passing(), evidence.conventions)
    return seen or wrong_outputs(spread(failing), evidence.conventions)
