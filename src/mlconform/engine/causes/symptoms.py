"""Causes that show in the findings and answers themselves, with nothing to compare them with."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from mlconform.engine.call import Call
from mlconform.engine.causes.group import broken_by
from mlconform.vocabulary.operation import Conventions
from mlconform.vocabulary.shapes import suffices

# What a check sees must be seen on this share of the failing cases, and of those on which it sees anything.
_SEEN_ON, _UNRIVALLED = 0.4, 0.8
_ENOUGH = 12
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


def seen_by_checks(calls: Sequence[Call], conventions: Conventions) -> str:
    # With one column, most errors look alike, so a check can tell little.
    wide = [call for call in calls if np.shape(call.case.inputs.get("X", ()))[1:] != (1,)]
    calls = wide if len(wide) >= _ENOUGH else calls
    named = Counter(filter(None, (_named_by_checks(call, conventions) for call in calls)))
    [(cause, count)] = named.most_common(1) or [("", 0)]
    return cause if count >= max(_SEEN_ON * len(calls), _UNRIVALLED * named.total()) else ""


def lone_wrong_output(calls: Sequence[Call], conventions: Conventions) -> str:
    """Name the one field without which every answer would pass."""
    signature = calls[0].operation.signature

    def passes_without(name: str, call: Call) -> bool:
        rest = {key: value for key, value in (call.output or {}).items() if key != name}
        if name not in (call.output or ()) or not suffices(signature, rest):
            return False
        other = call.recast(call.case, rest)
        return other.passes(conventions) and other.is_judged(conventions)

    derived = (name for name in signature.fields if name.removeprefix("class_") in _DERIVED)
    found = [name for name in derived if all(passes_without(name, call) for call in calls)]
    return f"only the field {found[0]} is wrong: the other outputs pass." if len(found) == 1 else ""
