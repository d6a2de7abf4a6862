"""Explains the retellings that failed. The manner is their cause."""

from collections.abc import Sequence
from dataclasses import replace

from mlconform.engine.call import Call
from mlconform.engine.failures import failure_of, reduced
from mlconform.engine.report import Failure
from mlconform.engine.retelling.asking import finding_on, outcome, put, shown
from mlconform.engine.retelling.retell import is_refit
from mlconform.engine.run import Run
from mlconform.engine.shrinking import MOST_CALLS
from mlconform.engine.telling import Retold
from mlconform.vocabulary.case import Case

_SECOND_FIT = "on a second fit of the same object: something is kept from the first"


def failing_retellings(run: Run) -> dict[str, list[Retold]]:
    by_rule: dict[str, list[Retold]] = {}
    for told in run.retold:
        if told.requirement in run.selected and not told.finding.passed:
            by_rule.setdefault(told.requirement, []).append(told)
    return by_rule


def failure_when_retold(run: Run, failing: Sequence[Retold]) -> Failure:
    """Show the first manner that breaks a requirement, and name the others."""
    first = min((one for one in failing if one.cause == failing[0].cause), key=lambda one: one.call.case.size)
    telling, call, finding = first.telling, first.call, first.finding

    def still_fails(case: Case) -> Call | None:
        smaller = replace(first.telling, case=case)
        again = put(run, smaller)
        found, plainly = finding_on(run, smaller, again), smaller.plainly()
        control = found and not found.passed and outcome(run, plainly)
        return again if control and control.passed else None

    # A default that is worked out from the data would change with it.
    if not first.is_rung and not telling.left_alone and telling.manner != "float32":
        call = reduced(run, call, still_fails, MOST_CALLS // 4)
        telling = replace(telling, case=call.case)
        finding = finding_on(run, telling, call) or finding
    case = replace(shown(run, telling), id=first.call.case.id)
    # Where small cases show it, a ladder adds nothing.
    plain_ones = [one for one in failing if not one.is_rung]
    manners = ", or ".join(dict.fromkeys(one.cause for one in plain_ones or failing))
    only_refits = all(map(is_refit, failing))
    return failure_of(
        run,
        [first.requirement],
        case,
        finding,
        cause=f"it fails only {_SECOND_FIT if only_refits and ' or ' in manners else manners}.",
        declare=[f"{run.operation.name}.second_fit=continues"] * only_refits,
        cases=len(failing),
        manner=telling.copies.recipe(run.operation, case.inputs) if telling.copies else first.cause,
    )
