"""Each requirement rejects something, and no answer is so wrong that it breaks a check."""

import math

import numpy as np
import pytest

from mlconform.chapters import load, load_pitfalls
from mlconform.document.examples import reference_functions
from mlconform.document.spec import spec
from mlconform.engine.call import Call
from mlconform.engine.conventions import default_conventions
from mlconform.targets.protocol import Returned
from mlconform.text import plain
from support import OPERATIONS, cases, of_operation, rejects

PITFALLS = [
    of_operation(name, pitfall, name=f"{name}-{pitfall.name}")
    for name in spec().signatures
    for pitfall in load_pitfalls(name)
]


@pytest.mark.parametrize("pitfall", PITFALLS)
def test_pitfall_is_rejected(pitfall):
    assert [rule for rule in pitfall.breaks if not rejects(rule, pitfall.function)] == []


def every_number(value, change):
    if isinstance(value, dict):
        return {key: every_number(item, change) for key, item in value.items()}
    return [every_number(item, change) for item in value] if isinstance(value, list) else change(value)


def garbled(right):
    """Yield nonsense in the place of the whole answer, and of each field."""
    for junk in (math.nan, "Infinity", -1, 0, 10**9, 1e308, None, "text", [], {}):
        yield every_number(right, lambda _, junk=junk: junk)
    yield from (None, "text", [], {}, [[]], [right, right], {"other": right}, 1.5)
    if isinstance(right, list):
        yield from (right[1:], right[::-1], right + right)
    if isinstance(right, dict):
        for name, field in right.items():
            yield {name: field}
            yield {key: value for key, value in right.items() if key != name}
            yield from ({**right, name: junk} for junk in garbled(field) if not isinstance(field, dict))


@pytest.mark.parametrize("name", OPERATIONS)
@np.errstate(all="ignore")
def test_nonsense_gets_a_finding_and_never_an_exception(name):
    operation, conventions = load(name), default_conventions(name)
    small = [case for case in cases(name) if case.level == "core" and case.rows < 30]
    rejected = []
    for case in small[:: len(small) // 3 + 1]:
        checks = [
            check
            for check in operation.checks.values()
            if check.requirement.level == "core"
            and not check.also
            and case.family in (check.families or [case.family])
            and check.when(case.inputs)
        ]
        right = plain(reference_functions()[name](**case.inputs))
        for output in garbled(right):
            rejected.append(not Call(operation, case, checks, Returned(output)).passes(conventions))
    assert any(rejected)
