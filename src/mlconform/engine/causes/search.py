"""Divides the failing calls of a run among their causes."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import takewhile

from mlconform.document.spec import spec
from mlconform.engine.call import Call
from mlconform.engine.causes.explaining import Evidence
from mlconform.engine.causes.group import Group, broken_by
from mlconform.engine.causes.more_cases import cases_like
from mlconform.engine.causes.variants import partial_variant, variant_in_words
from mlconform.engine.run import Run
from mlconform.engine.variants import gives_float32, matching_variants
from mlconform.targets.protocol import Fault

_ENOUGH = 12
_SMALL_ERRORS = (
    "the errors are small enough for float32, though the results are not float32 numbers. Look for a step "
    "in single precision, a rounding, a small added constant or an inexact one."
)


def groups_of(run: Run, evidence: Evidence) -> list[Group]:
    conventions = run.conventions
    failing = [call for call in run.calls if not set(broken_by(call, conventions)).isdisjoint(run.selected)]
    variants = matching_variants(run) if failing else {}
    # A tiny mistake also fits the budgets of float32, so that variant needs more evidence.
    if variants and ("dtype" not in variants or gives_float32(run.calls)):
        text = variant_in_words(run.operation.name, variants, "Every core case passes")
        return [Group(failing, conventions, text, declare=variants)]
    core, robust = ([call for call in failing if call.case.level == level] for level in ("core", "robust"))
    # A crash never hides a wrong value.
    kinds = sorted(_by(lambda call: call.kind_of_problem, core).values(), key=len, reverse=True)
    found = _without_repeats([group for calls in kinds for group in _of_one_kind(run, evidence, calls)])
    if variants and found and not found[0].hypothesis:
        found[0] = Group(found[0].calls, conventions, _SMALL_ERRORS, declare=variants)
    return _without_repeats(_with_robust(evidence, found, robust))


def _by(key: Callable[[Call], str], calls: Sequence[Call]) -> dict[str, list[Call]]:
    table: dict[str, list[Call]] = {}
    for call in calls:
        table.setdefault(key(call), []).append(call)
    return table


def _of_one_kind(run: Run, evidence: Evidence, calls: list[Call]) -> list[Group]:
    explained = evidence.explain([*calls, *_more_like(run, evidence, calls)])
    groups = [group for group in explained if not set(calls).isdisjoint(group.calls)]
    if (
        calls[0].problem
        or groups[0].hypothesis
        or not (variant := partial_variant(run, calls, evidence.passing()))
    ):
        return groups
    # Nor does a bug hide a variant.
    varied = Evidence(run.operation, run.calls, {**run.conventions, **variant})
    left = [call for call in calls if not call.passes(varied.conventions)]
    text = variant_in_words(run.operation.name, variant, "These cases pass")
    mended = Group([call for call in calls if call not in left], run.conventions, text, declare=variant)
    return [mended, *(varied.explain(left) if left else ())]


def _more_like(run: Run, evidence: Evidence, failing: Sequence[Call]) -> list[Call]:
    """Add further cases like these to the evidence, if they are too few, and return those that fail too."""
    if len(failing) >= _ENOUGH or any(isinstance(call.reply, Fault) or call.doubt for call in failing):
        return []
    deadline, cases = time.monotonic() + run.target.timeout / 4, cases_like(run, [c.case for c in failing])
    with closing(run.narrowed(run.selected).ask(cases)) as calls:
        further = list(takewhile(lambda _: time.monotonic() < deadline, calls))
    evidence.calls += further
    alike = (call for call in further if call.kind_of_problem == failing[0].kind_of_problem)
    return [call for call in alike if broken_by(call, run.conventions)]


def _with_robust(evidence: Evidence, core: list[Group], failing: list[Call]) -> list[Group]:
    """Each robust requirement is a group, unless an earlier cause explains it too."""
    found, is_mostly_wrong = list(core), core and len(core[0].calls) > len(evidence.passing())
    by_rule = _by(lambda call: broken_by(call, evidence.conventions)[0], failing)
    for calls in (by_rule[rule] for rule in spec().requirements if rule in by_rule):
        earlier = core[0] if is_mostly_wrong else next((one for one in found if one.covers(calls)), None)
        if earlier:
            earlier.calls += calls
        else:
            found.append(evidence.explain_stress(calls))
    return found


def _without_repeats(groups: Sequence[Group]) -> list[Group]:
    """A pitfall and a check may name one mistake, each on some of the cases."""
    kept: dict[object, Group] = {}
    for group in groups:
        first = kept.setdefault(group.text.partition(". ")[0].rstrip(".") or id(group), group)
        first.calls = first.calls if first is group else first.calls + group.calls
    return list(kept.values())
