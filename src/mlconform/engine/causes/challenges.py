"""Puts a trait to the test, on cases that are like the failing ones and lack it."""

from collections.abc import Sequence
from functools import partial

from mlconform.engine.call import Call
from mlconform.engine.causes.conditions import Trait, luck
from mlconform.engine.causes.evidence import Evidence
from mlconform.engine.causes.experiments import VARIED

_CHALLENGES, _FEWEST_CHALLENGES = 12, 3
_LUCK, _MOST_SPARED = 0.005, 0.1
# A bound that is read off the failures lies a little inside the true one, so a few may fall beyond it.
_MOST_BEYOND = 0.3
_TRIVIAL_ROWS = 2


def challenge(evidence: Evidence, trait: Trait, failing: Sequence[Call]) -> tuple[bool | None, list[Call]]:
    """Return whether it is shown to be needed, or None if it is refuted, and the failures that lack it."""
    lacking = _lacking(evidence, trait, failing)
    refuting = evidence.failing_among(lacking, failing[0])
    if len(refuting) > _MOST_BEYOND * len(lacking) * trait.is_bound:
        return None, refuting
    return _was_put_to_the_test(evidence, trait, [*failing, *refuting]), refuting


def says_something(evidence: Evidence, trait: Trait) -> bool:
    """Nearly any mistake spares the trivial cases, such as those with one number."""
    drawn = [call.case for call in evidence.calls if call.case.level == "core" and call.case.family != VARIED]
    return any(not trait.holds(case) for case in drawn if case.rows > _TRIVIAL_ROWS)


def _lacking(evidence: Evidence, trait: Trait, failing: Sequence[Call]) -> list[Call]:
    having = [call for call in failing if trait.holds(call.case)]
    ask = partial(evidence.experiments.varied, having, evidence.conventions, _CHALLENGES // 2)
    near = ask(lambda case: not trait.holds(case) and trait.is_near(case))
    return near + ask(lambda case: not trait.holds(case))


def _was_put_to_the_test(evidence: Evidence, trait: Trait, failing: Sequence[Call]) -> bool:
    """Many variations pass whatever they change, so those without the trait must do so more than that."""
    passing = evidence.passing()
    varied = [call for call in passing if call.case.family == VARIED]
    lacking = [call for call in varied if not trait.holds(call.case)]
    if lacking:
        failed = sum(call.case.family == VARIED for call in failing)
        is_luck = luck(failed, len(varied) - len(lacking), len(varied)) > _LUCK
        return not is_luck and sum(trait.is_near(call.case) for call in lacking) >= _FEWEST_CHALLENGES
    # Where no such case can be made, the trait must decide the outcome, and in more than one family.
    spared, families = sum(trait.holds(c.case) for c in passing), {call.case.family for call in failing}
    return not trait.is_bound and len(families - {VARIED}) > 1 and spared <= _MOST_SPARED * len(failing)
