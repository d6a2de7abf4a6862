"""Names the cause of failures under stress."""

from collections.abc import Sequence

from mlconform.document.spec import spec
from mlconform.engine.call import Call
from mlconform.engine.causes.evidence import Evidence
from mlconform.engine.causes.group import Group, broken_by, spread
from mlconform.engine.causes.hypothesis import (
    ENOUGH_WITNESSES,
    FEWEST_WITNESSES,
    Hypothesis,
    fewest_for,
    likeliest,
    witnesses,
)
from mlconform.engine.causes.symptoms import seen_by_checks, seen_by_climb


def explain_stress(evidence: Evidence, failing: list[Call]) -> Group:
    """Under stress the budgets are wide, so only a pitfall's very answers are evidence."""
    conventions, families = evidence.conventions, {call.case.family for call in failing}
    if climbed := seen_by_climb(failing, conventions):
        return Group(failing, conventions, climbed)
    # One that gives other wrong answers than the target on ordinary cases agrees here by chance.
    core = (call for call in evidence.calls if call.case.level == "core" and not call.problem)
    wrong = spread([call for call in core if not call.passes(conventions)])
    pitfalls = evidence.pitfalls
    if evidence.passing() and not wrong:
        # A target that passes the ordinary cases can have only a pitfall that is about some stress.
        robust = {
            rule.id for rule in spec().requirements_of[evidence.operation.name] if rule.level == "robust"
        }
        pitfalls = _meant_for(evidence, robust, pitfalls)
    fitting = [one for one in pitfalls if one.explains_all(spread(failing)) and one.allows(wrong, len(wrong))]
    if fitting and witnesses(failing) < FEWEST_WITNESSES:
        alike = evidence.experiments.like(failing, conventions, ENOUGH_WITNESSES)
        failing = failing + evidence.failing_among(alike, failing[0])
    fitting = [one for one in fitting if one.explains_all(spread(failing), fewest_for(failing))]
    stressed = evidence.passing("robust")
    milder = [call for call in stressed if call.case.family in families]
    rivals = likeliest(fitting, [*milder, *spread(evidence.passing())], len(failing))
    if len(rivals) > 1:
        # Other stresses tell apart two pitfalls that agree under this one.
        counts = [len(one.contradicting(spread(stressed))) for one in rivals]
        rivals = [one for one, count in zip(rivals, counts) if count == min(counts)]
    if rivals:
        # A pitfall of another stress may share a step with the true one, and so agree with it here.
        meant = _meant_for(evidence, set(broken_by(failing[0], conventions)), rivals)
        return Group.of(meant or rivals, failing, conventions)
    # What a check sees under stress may be the trace of a bug that ordinary cases show.
    seen = "" if wrong else seen_by_checks(failing, stressed, conventions)
    return Group(failing, conventions, seen)


def _meant_for(evidence: Evidence, rules: set[str], pitfalls: Sequence[Hypothesis]) -> list[Hypothesis]:
    names = {one.name for one in evidence.operation.pitfalls if rules.intersection(one.breaks)}
    return [one for one in pitfalls if one.pitfall in names]
