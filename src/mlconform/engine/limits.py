"""Finds the limits within which code was written to work. What lies beyond them is declined."""

from collections.abc import Iterator

import numpy as np

from mlconform.engine.call import Call
from mlconform.engine.cases import request_for
from mlconform.engine.run import Run
from mlconform.targets.bound import Bound
from mlconform.targets.protocol import Declined, Returned, Untaken

_FEWEST_WITHIN, _DIGITS = 3, 10
_OWN_PACE = (
    "it stops away from the optimum, and the suite can set neither its step size nor its count, so it may be "
    "slow or wrong. Make them parameters"
)


def decline_beyond_limits(run: Run) -> None:
    """The verdict is then `incomplete`: no accusation, and no pass either."""
    for limit in (_assertions, _giving_up, _two_classes, _few_classes, _one_width, _shown_by_its_text):
        reasons = {id(call): reason for call, reason in limit(run)}
        for index, call in enumerate(run.calls):
            if id(call) in reasons:
                run.calls[index] = Call(run.operation, call.case, call.checks, Declined(reasons[id(call)]))


def _assertions(run: Run) -> Iterator[tuple[Call, str]]:
    for call in run.calls:
        if call.kind_of_problem == "AssertionError" and not call.passes(run.conventions):
            yield call, call.problem


def _shown_by_its_text(run: Run) -> Iterator[tuple[Call, str]]:
    wrong = [call for call in run.calls if not call.passes(run.conventions)]
    if not wrong or not isinstance(run.target, Bound):
        return
    traits = run.target.traits(run.operation.name)
    for call in wrong:
        if traits.is_python2 and call.kind_of_problem in ("TypeError", "AttributeError"):
            yield call, f"it is written for Python 2, and raises {call.problem}"
        elif traits.takes_steps and run.operation.descent_families and not run.descent and not call.problem:
            yield call, _OWN_PACE
        elif traits.resamples and run.operation.name == "adaboost" and not call.problem:
            yield (
                call,
                "it fits each member to rows that are drawn by their weights, so chance decides its vote",
            )
        elif traits.rescales and _depends_on_units(call) and not call.problem:
            yield call, "it standardises the columns itself, and so solves another problem than the one posed"


def _depends_on_units(call: Call) -> bool:
    inputs = call.case.inputs
    return "X" in inputs and any(inputs.get(name) for name in ("penalty", "C", "k"))


def _giving_up(run: Run) -> Iterator[tuple[Call, str]]:
    """A fit may return None where it finds no answer, as on a singular matrix."""
    unread = [call for call in run.calls if isinstance(call.reply, Returned) and call.problem]
    if run.operation.signature.fields and _is_right_only(
        run, [c for c in run.calls if not c.problem], unread
    ):
        # A call keeps only what could be read of its reply.
        requests = [request_for(run.operation, c.case.inputs, run.takes, run.conventions) for c in unread]
        replies = list(run.target.stream(run.operation.name, requests))
        empty = (
            c
            for c, one in zip(unread, replies, strict=True)
            if isinstance(one, Returned) and one.output is None
        )
        yield from ((call, "it returns None") for call in empty)


def _two_classes(run: Run) -> Iterator[tuple[Call, str]]:
    """Code for two classes never answers with a third."""
    beyond = [call for call in run.calls if highest_class(call) > 1]
    within = [call for call in run.calls if highest_class(call) <= 1]
    if _is_right_only(run, within, beyond) and not any(_names_a_third_class(call) for call in beyond):
        yield from ((call, "it is written for two classes, 0 and 1") for call in beyond)


def _few_classes(run: Run) -> Iterator[tuple[Call, str]]:
    beyond = [call for call in run.calls if outgrows_a_table(call)]
    if _is_right_only(run, [call for call in run.calls if not outgrows_a_table(call)], beyond):
        yield from ((call, "it has room for a fixed number of classes") for call in beyond)


def outgrows_a_table(call: Call) -> bool:
    """Code for digits counts its votes in a list of ten."""
    return call.kind_of_problem == "IndexError" and highest_class(call) >= _DIGITS


def highest_class(call: Call) -> int:
    if "counts" in call.case.inputs:
        return len(call.case.inputs["counts"]) - 1
    labels = [np.asarray(call.case.inputs.get(name, 0)) for name in ("y", "y_true", "y_pred")]
    return max(int(one.max(initial=0)) if one.dtype.kind == "i" else 0 for one in labels)


def _names_a_third_class(call: Call) -> bool:
    record = call.output if isinstance(call.output, dict) else {}
    return any(np.max(record[field], initial=0) > 1 for field in ("labels", "predictions") if field in record)


def _one_width(run: Run) -> Iterator[tuple[Call, str]]:
    """Code for a fixed number of columns cannot even answer on some other number. Wrong code can."""
    widths: dict[int, list[Call]] = {}
    for call in run.calls:
        if np.ndim(call.case.inputs.get("X", 0)) == 2 and not isinstance(call.reply, Declined | Untaken):
            widths.setdefault(call.case.inputs["X"].shape[1], []).append(call)
    for width, words in ((1, "one column"), (2, "two columns")):
        others = [calls for other, calls in widths.items() if other != width]
        beyond = [call for calls in others for call in calls]
        outside = _outcomes(run, beyond)
        breaks = any(all(call.problem for call in calls) for calls in others)
        mostly_fails = 2 * sum(outside) < len(outside)
        if breaks and mostly_fails and _is_right_only(run, widths.get(width, []), beyond):
            yield from ((call, f"it is written for {words}") for call in beyond)
            return


def _outcomes(run: Run, calls: list[Call]) -> list[bool]:
    """Say of each core case that was judged whether it passed."""
    core = [call for call in calls if call.case.level == "core" and call.is_judged(run.conventions)]
    return [call.passes(run.conventions) for call in core]


def _is_right_only(run: Run, within: list[Call], beyond: list[Call]) -> bool:
    inside = _outcomes(run, within)
    return len(inside) >= _FEWEST_WITHIN and all(inside) and not all(_outcomes(run, beyond))
