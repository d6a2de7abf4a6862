"""Divides the failing calls of a run among their causes."""

from collections.abc import Callable, Sequence

from mlconform.document.spec import spec
from mlconform.engine.call import Call
from mlconform.engine.causes.evidence import Evidence
from mlconform.engine.causes.explaining import explain
from mlconform.engine.causes.group import Group, broken_by
from mlconform.engine.causes.hypothesis import ENOUGH_WITNESSES, fewest_for, witnesses
from mlconform.engine.causes.stress import explain_stress
from mlconform.engine.causes.variants import partial_variant, variant_in_words
from mlconform.engine.conventions import assignments, first_that_explains
from mlconform.engine.run import Run
from mlconform.engine.variants import changes_requests, gives_float32, matching_variants
from mlconform.vocabulary.operation import Conventions

_SMALL_ERRORS = (
    "the errors are small enough for float32, though the results are not float32 numbers. Look for a step "
    "in single precision, a rounding, a small added constant or an inexact one."
)


def groups_of(run: Run, evidence: Evidence) -> list[Group]:
    conventions = run.conventions
    failing = [call for call in run.calls if not set(broken_by(call, conventions)).isdisjoint(run.selected)]
    core, robust = ([call for call in failing if call.case.level == level] for level in ("core", "robust"))
    variants = matching_variants(run) if failing else {}
    # A tiny mistake also fits the budgets of float32, so that variant needs more evidence.
    is_tiny = "dtype" in variants and not gives_float32(run.calls)
    if variants and not is_tiny and _is_confirmed(run, evidence, core, variants):
        text = variant_in_words(run.operation.name, variants, "Every core case passes")
        return [Group(failing, conventions, text, declare=variants)]
    # A crash never hides a wrong value.
    kinds = sorted(_by(lambda call: call.kind_of_problem, core).values(), key=len, reverse=True)
    found = _without_repeats([group for calls in kinds for group in _of_one_kind(run, evidence, calls)])
    if variants and found and not found[0].hypothesis:
        # Rounded inputs can also mend a bug that has nothing to do with precision.
        if is_tiny and all(call.passes({**conventions, **variants}) for call in core):
            found[0] = Group(found[0].calls, conventions, _SMALL_ERRORS)
        found[0].declare = variants
    return _without_repeats(_with_robust(run, evidence, found, robust))


def _is_confirmed(run: Run, evidence: Evidence, failing: list[Call], variants: Conventions) -> bool:
    """Say whether a variant that mends these calls mends further ones, and not by leaving them unjudged."""
    varied, is_resent = {**run.conventions, **variants}, any(changes_requests(run, one) for one in variants)
    are_enough = witnesses(failing) >= ENOUGH_WITNESSES
    if not failing or (is_resent and are_enough):
        return True
    failing = failing if are_enough else evidence.with_more(failing)
    if is_resent:
        failing = list(run.ask([call.case for call in failing], varied))
    mending = first_that_explains(failing, assignments(varied, run.choices))
    judged = [call for call in failing if mending and call.is_judged(mending)]
    return 2 * len(judged) > len(failing) and witnesses(judged) >= fewest_for(judged)


def _by(key: Callable[[Call], str], calls: Sequence[Call]) -> dict[str, list[Call]]:
    table: dict[str, list[Call]] = {}
    for call in calls:
        table.setdefault(key(call), []).append(call)
    return table


def _of_one_kind(run: Run, evidence: Evidence, calls: list[Call]) -> list[Group]:
    groups = [group for group in explain(evidence, calls) if not set(calls).isdisjoint(group.calls)]
    if calls[0].problem:
        return groups
    return [part for group in groups for part in _with_its_variant(run, evidence, group, len(groups) == 1)]


def _with_its_variant(run: Run, evidence: Evidence, group: Group, is_alone: bool) -> list[Group]:
    """Nor does a bug hide a variant, which beside one can look like a distortion of some answers."""
    is_settled = group.hypothesis and (group.hypothesis.pitfall or (is_alone and not group.is_occasional))
    if is_settled or not (variant := partial_variant(run, group.calls, evidence.passing())):
        return [group]
    varied, own = evidence.under(variant), set(run.calls)
    left = [call for call in group.calls if not call.passes(varied.conventions)]
    text = variant_in_words(run.operation.name, variant, "These cases pass")
    mended = Group([call for call in group.calls if call not in left], run.conventions, text, declare=variant)
    return [mended, *(explain(varied, left) if own.intersection(left) else ())]


def _with_robust(run: Run, evidence: Evidence, core: list[Group], failing: list[Call]) -> list[Group]:
    """Each robust requirement is a group, unless an earlier cause explains it too."""
    found, own = list(core), set(run.calls)
    is_mostly_wrong = core and len(own.intersection(core[0].calls)) > len(
        own.intersection(evidence.passing())
    )
    by_rule = _by(lambda call: broken_by(call, evidence.conventions)[0], failing)
    for calls in (by_rule[rule] for rule in spec().requirements if rule in by_rule):
        earlier = core[0] if is_mostly_wrong else next((one for one in found if one.covers(calls)), None)
        if earlier:
            earlier.calls += calls
        else:
            found.append(explain_stress(evidence, calls))
    return found


def _without_repeats(groups: Sequence[Group]) -> list[Group]:
    """A pitfall and a check may name one mistake, each on some of the cases."""
    kept: dict[object, Group] = {}
    for group in groups:
        first = kept.setdefault(group.text.partition(". ")[0].rstrip(".") or id(group), group)
        first.calls = first.calls if first is group else first.calls + group.calls
    return list(kept.values())
