"""Finds how to call a function or class, by asking its worker to try one binding after another."""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from mlconform.engine.conventions import assignments, default_conventions, undeclared
from mlconform.engine.probes import Attempt, choose_probes, restricted, takes_two_counts
from mlconform.targets.bound import Bound
from mlconform.targets.protocol import Declined, Fault, Proposal, Raised
from mlconform.targets.worker.names import is_fit
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.operation import Operation

# A later binding must be this much better, since chance alone favours some.
_CLEARLY = 0.3
_MOST_JUDGED_FITS, _ATTEMPTS_A_SECOND, _BEFORE_EXPLORING = 14, 60, 30
_FORM_KEYS = (
    "containers",
    "queries_as_arrays",
    "label_column",
    "class_names",
    "y",
    "transposed",
    "at_a_time",
    "columns",
)
# A binding sees to labels of -1 and 1 by itself.
_NO_ENCODINGS = {"float32", "signs", "signed"}
SLIPS = ("NameError", "UnboundLocalError", "AttributeNeverSet", "CallNeverFits", "DependsOnScript")
# Data in the wrong form raises these.
_OF_THE_INTERFACE = (
    *("TypeError", "ValueError", "AttributeError", "IndexError", "KeyError", "AssertionError"),
    *("AxisError", "LinAlgError", "ModuleNotFoundError", "ImportError", "FromScript", "unreadable"),
)


def with_own_intercept(
    proposal: Proposal | None, operation: str, declared: Mapping[str, str]
) -> dict[str, str]:
    """Code that has an intercept of its own cannot be excused as wanting a column of ones."""
    own = proposal and proposal.own_intercept and "intercept" in default_conventions(operation)
    return {"intercept": "own", **declared} if own else dict(declared)


def _input_forms(binding: Mapping[str, Any]) -> list[str]:
    """Only labels have names or stand in a column, and only counts are two numbers."""
    if binding.get("labels") == "words" or binding.get("y") == "last_column":
        return ["labels"]
    return ["counts"] * takes_two_counts(binding)


def _encodings(
    operation: Operation, proposal: Proposal, declared: Mapping[str, str]
) -> Iterator[dict[str, str]]:
    variants = undeclared(operation.name, declared, "variant")
    sent = {
        name: [value for value in variants[name] if value not in _NO_ENCODINGS]
        for name, use in operation.convention_uses.items()
        if use.encode and name in variants
    }
    defaults = {name: values[0] for name, values in sent.items()}
    if "input_form" in sent and "counts" in operation.signature.inputs:
        sent["input_form"] = _input_forms(proposal.binding) or sent["input_form"]
    for assigned in assignments({name: values[0] for name, values in sent.items()}, sent):
        yield {name: value for name, value in assigned.items() if value != defaults[name]}


def _form(proposal: Proposal, keys: Sequence[str] = _FORM_KEYS) -> list[Any]:
    return [proposal.binding.get(key) for key in keys]


def _is_worth_trying(proposal: Proposal, judged: list[Attempt], fits: bool) -> bool:
    # Code that raises on some probes and is wrong on the others may be written for one width.
    working = [attempt for attempt in judged if attempt.answered >= (0.75 if attempt.passed >= 0.5 else 1)]
    if proposal.fallback and any(not attempt.proposal.fallback for attempt in working):
        return False
    if not fits:
        return True
    # A fit is slow, so once it runs, no other container is tried but a data frame that it shows signs of.
    [container] = _form(proposal, ["containers"])
    if working and container not in ("frames", *_form(working[0].proposal, ["containers"])):
        return False
    return all(_form(proposal) == _form(attempt.proposal) for attempt in working if attempt.passed >= 0.5)


def _is_the_first_with_signs(proposal: Proposal, judged: list[Attempt]) -> bool:
    """Say whether it is the first binding that gave answers, with labels of -1 and 1 instead."""
    return any(proposal.binding == first.proposal.binding | {"labels": "signs"} for first in judged[:1])


@np.errstate(all="ignore")
def find_binding(
    operation: Operation, target: Bound, declared: Mapping[str, str], cases: Sequence[Case]
) -> Attempt:
    """Return the first attempt that passes every probe, or else the one that comes closest."""
    first = target.handshake.proposals[operation.name]
    fits = is_fit(operation.signature.inputs, operation.signature.arguments)
    # Under an allowance a call that never ends costs little, and only processor time counts.
    clock, most_faults = (time.process_time, 4) if target.allowance else (time.monotonic, 2)
    deadline = clock() + target.allowance.get("total", 3 * target.timeout)
    most_attempts = _ATTEMPTS_A_SECOND * target.allowance.get("total", target.timeout)
    # A wrong binding can pass the one probe that it decides, and a scan must not accuse under that.
    enough = 0.5 if target.allowance else 0.01
    attempts: list[Attempt] = []
    judged: list[Attempt] = []
    explored: list[Proposal] = []
    faults = 0
    probes: dict[str, list[Case]] = {}

    def proposals() -> Iterator[Proposal]:
        yield first
        listed = target.proposals(operation.name) if first.open else []
        yield from listed[:_BEFORE_EXPLORING]
        if first.open and target.allowance and not (judged or target.is_spent):
            explored.extend(target.explored(operation.name))
        yield from explored
        yield from listed[_BEFORE_EXPLORING:]

    for proposal in proposals():
        has_had_enough = faults >= most_faults or (fits and len(judged) >= _MOST_JUDGED_FITS)
        is_late = target.is_spent or clock() > deadline or len(attempts) > most_attempts
        if attempts and (has_had_enough or is_late):
            if not (target.allowance and _is_the_first_with_signs(proposal, judged)):
                continue
            # Under labels of 0 and 1, code for -1 and 1 may never end, and so use up all the time.
            target.allow(target.allowance["total"] / 2)
            deadline = -math.inf
        is_new = all(proposal.binding != attempt.proposal.binding for attempt in attempts)
        if not (is_new and _is_worth_trying(proposal, judged, fits)):
            continue
        own = with_own_intercept(proposal, operation.name, declared)
        for encoding in _encodings(operation, proposal, own):
            attempt = Attempt(operation, target, proposal, own, encoding)
            key = repr(
                [proposal.takes, *_form(proposal, ["columns", "fixed"]), takes_two_counts(proposal.binding)]
            )
            if key not in probes:
                probes[key] = choose_probes(attempt.run, restricted(operation, cases, proposal.binding))
            if attempts and not probes[key]:
                break
            attempt.make(probes[key], is_first=not attempts)
            attempts.append(attempt)
            judged += [attempt] * (attempt.answered >= 0.5 or attempt.variants is not None)
            faults += isinstance(getattr(attempt.obstacle, "reply", None), Fault)
            if attempt.variants is not None and attempt.decided > 0.5:
                return attempt
            if _is_beyond_bindings(attempt):
                return _best(attempts, [proposal])
        # A noisy solver leaves probes undecided, and so passes under more than one encoding.
        if any(attempt.variants is not None and attempt.decided >= enough for attempt in judged):
            return max(attempts, key=lambda attempt: attempt.merit)
    return _best(attempts, explored)


def _best(attempts: list[Attempt], furthest: list[Proposal]) -> Attempt:
    # Of those with no answer, one that met a slip in the code got further than one that met its interface.
    slipped = [one for one in attempts if one.obstacle and one.obstacle.kind_of_problem in SLIPS]
    closest = [one for one in attempts for other in furthest[:1] if one.proposal.binding == other.binding]
    best = attempts[0] if attempts[0].answered else [*slipped, *closest, attempts[0]][0]
    for attempt in attempts:
        # A table on its side often gives some answer, which shows nothing unless it is right.
        is_idle = attempt.proposal.binding.get("transposed") and best.answered and attempt.passed < 0.5
        # A descent that is left at its own pace decides more probes, and no better.
        is_idle = is_idle or (
            best.answered and best.run.descent and not attempt.run.descent and attempt.passed < 1
        )
        if attempt.merit > best.merit + _CLEARLY and not is_idle:
            best = attempt
    return best


def _is_beyond_bindings(attempt: Attempt) -> bool:
    """No other way of calling supplies a missing package, or an implementation that is not written yet."""
    reply = attempt.obstacle.reply if attempt.obstacle and not attempt.answered else None
    is_understood = {"fit", "call"} <= attempt.proposal.binding.keys() and not attempt.proposal.guesses
    final = ["ModuleNotFoundError", *["DependsOnScript"] * is_understood]
    return isinstance(reply, Declined) or (isinstance(reply, Raised) and reply.type in final)


def could_not_be_called(attempt: Attempt) -> bool:
    """Say whether it gave no answer for a reason that may lie in how it was called."""
    if attempt.answered or not attempt.obstacle:
        return False
    proposal, kind = attempt.proposal, attempt.obstacle.kind_of_problem
    as_specified = proposal.plain and not proposal.guesses and "fit" not in proposal.binding
    return kind == "FromScript" or (kind in _OF_THE_INTERFACE and not as_specified)
