"""Causes that show in the findings and answers themselves, with nothing to compare them with."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from mlconform.engine.call import Call
from mlconform.engine.causes.experiments import VARIED
from mlconform.engine.causes.group import broken_by
from mlconform.engine.causes.hypothesis import ENOUGH_WITNESSES, fewest_for, witnesses
from mlconform.engine.causes.imitations import right_answer
from mlconform.vocabulary.operation import Conventions
from mlconform.vocabulary.shapes import suffices

# What a check sees must be seen on this share of the failing cases, and of those on which it sees anything.
_SEEN_ON, _UNRIVALLED = 0.4, 0.8
_OFTEN = 0.2
# These follow from the fit. Without any other field, the rest may pass only because less can be seen.
_DERIVED = {"scores", "probabilities", "labels", "predictions", "distances", "transformed"}


def _named_by_checks(call: Call, conventions: Conventions) -> str:
    causes = (call.finding(rule, conventions).cause for rule in broken_by(call, conventions))
    return next(filter(None, causes), "")


def seen_by_climb(calls: Sequence[Call], conventions: Conventions) -> str:
    """Return what driving an iterative solver showed, in the words for the smallest case."""
    shown = [call for call in calls if call.doubt and call.doubt.cause]
    if 2 * len(shown) <= len(calls):
        return ""
    return _named_by_checks(min(shown, key=lambda call: call.case.size), conventions)


def seen_by_checks(calls: Sequence[Call], passing: Sequence[Call], conventions: Conventions) -> str:
    if is_random := calls[0].operation.is_random:
        # Its checks see a cause only in the cases that were built for them.
        calls = [call for call in calls if call.case.family != VARIED] or calls
    # With one column, most errors look alike, so a check can tell little.
    wide = [call for call in calls if np.shape(call.case.inputs.get("X", ()))[1:] != (1,)]
    calls = wide if len(wide) >= ENOUGH_WITNESSES else calls
    named = [_named_by_checks(call, conventions) for call in calls]
    [(cause, count)] = Counter(filter(None, named)).most_common(1) or [("", 0)]
    if count < max(_SEEN_ON * len(calls), _UNRIVALLED * sum(map(bool, named))):
        return ""
    if is_random:
        return cause * _is_the_usual_reason(calls, passing, conventions)
    return cause * (witnesses(call for call, own in zip(calls, named) if own == cause) >= fewest_for(calls))


def _is_the_usual_reason(failing: Sequence[Call], passing: Sequence[Call], conventions: Conventions) -> bool:
    """A test of random answers names its usual reason, which would break it often, and break nothing else."""
    rule, *others = {rule for call in failing for rule in broken_by(call, conventions)}
    failed, passed = (
        sum(call.case.family != VARIED and rule in call.findings(conventions) for call in calls)
        for calls in (failing, passing)
    )
    return not others and failed >= _OFTEN * (failed + passed)


def wrong_outputs(calls: Sequence[Call], conventions: Conventions) -> str:
    """Name the field that alone keeps every answer from passing, or the fields that follow from the fit."""
    shown = [name for name in calls[0].operation.signature.fields if any(name in c.output for c in calls)]
    derived = [name for name in shown if name.removeprefix("class_") in _DERIVED]

    def is_to_blame(names: Sequence[str]) -> bool:
        mended = (_passes_but_for(names, call, conventions, set(names) <= set(derived)) for call in calls)
        return len(names) < len(shown) and all(mended)

    if lone := [name for name in shown if is_to_blame([name])]:
        return f"only the field {lone[0]} is wrong: the other outputs pass." * (len(lone) == 1)
    if len(derived) > 1 and is_to_blame(derived):
        return f"the fit passes, and what is predicted from it does not: {', '.join(derived)}."
    return ""


def _passes_but_for(names: Sequence[str], call: Call, conventions: Conventions, may_drop: bool) -> bool:
    """Leave some fields out, or else put the right ones in their place."""
    rest = {name: value for name, value in call.output.items() if name not in names}
    if not (may_drop and suffices(call.operation.signature, rest)):
        right = right_answer(call, conventions) or {}
        if not rest or not all(name in right for name in names if name in call.output):
            return False
        rest = {name: (right if name in names else rest)[name] for name in call.output}
    other = call.recast(call.case, rest)
    # A check that compares several calls cannot be run on the mended answer.
    is_rejudged = not any(
        check.also for check in call.checks if check.requirement.id in broken_by(call, conventions)
    )
    return is_rejudged and other.passes(conventions) and other.is_judged(conventions)
