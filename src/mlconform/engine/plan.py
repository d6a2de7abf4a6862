"""Decides which checks judge which of the cases that a target can be given."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from mlconform.engine.cases import deliver
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.operation import Check, Conventions, Operation
from mlconform.vocabulary.shapes import read_inputs


class Planned(NamedTuple):
    case: Case
    checks: list[Check]
    related: dict[Check, list[Case]]


def applies(check: Check, case: Case) -> bool:
    in_family = not check.families or case.family in check.families
    return check.requirement.level == case.level and in_family and bool(check.when(case.inputs))


def plan(
    operation: Operation,
    cases: Sequence[Case],
    checks: Sequence[Check],
    takes: Collection[str],
    conventions: Conventions,
) -> list[Planned]:
    delivered = (deliver(operation, case, takes, conventions) for case in cases)
    planned = [Planned(case, [], {}) for case in delivered if case]
    for check in checks:
        fitting = [one for one in planned if applies(check, one.case)]
        if not check.also:
            for one in fitting:
                one.checks.append(check)
            continue
        for one in _spread([one for one in fitting if not one.case.large], check.most):
            given = (read_inputs(operation.signature, inputs) for inputs in check.also(one.case.inputs))
            related = [
                deliver(operation, replace(one.case, inputs=each), takes, conventions) for each in given
            ]
            if related and all(related):
                one.checks.append(check)
                one.related[check] = [case for case in related if case]
    return planned


def _spread(planned: list[Planned], most: int) -> list[Planned]:
    """Pick at most so many, evenly spaced."""
    return planned[:: math.ceil(len(planned) / most)] if planned else []
