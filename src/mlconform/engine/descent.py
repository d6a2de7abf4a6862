"""Puts cases to an iterative solver, so that it is judged by where it is heading."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from mlconform.engine.call import Call, Doubt
from mlconform.engine.cases import deliver, family_cases, request_for
from mlconform.engine.climb import COUNTS, SETTLED, Climb, Heading, Pace, Position
from mlconform.engine.report import CUT_SHORT
from mlconform.numerics.budgets import VACUOUS
from mlconform.targets.protocol import Declined, Fault, Reply, Returned, Target, Untaken, encode
from mlconform.text import counted
from mlconform.vocabulary.case import Case
from mlconform.vocabulary.inputs import remembering, weights_of
from mlconform.vocabulary.operation import Check, Conventions, Inputs, Operation
from mlconform.vocabulary.shapes import has_nan

PACE_HINTS = frozenset({"step_size", "steps"})
UNSUITED = "its cases are not put to a solver that needs well-scaled data"
RUNS_AWAY = (
    "the fit climbs or grows without bound at every step size: a sign in the gradient or the update is wrong."
)

# How many times its movement an answer may lie from where it is heading, when only the count varies or both.
_REACH_BY_COUNT, _REACH = 16, 8
_LEAST_SLACK, _LEAST_NOISY_SLACK, _MOST_SLACK = 1e-3, 0.03, 0.5
# What matters to a user who calls the solver as it comes.
_MATERIAL = 0.01
# An ordinary case may be badly conditioned, so that a descent crawls where it seems to stand still.
_SETTLED_ANYWHERE = 1e-9
# A solver of the dual stops at a tolerance of its own, and picks its pairs at random.
_QUICK = 0.01
_PROBES = 3
_MOST_FAULTS = 3
_ROW_FIELDS = ("scores", "fitted", "predictions", "probabilities", "duals", "labels")


def is_iterative(operation: Operation, takes: Collection[str]) -> bool:
    return bool(operation.descent_families) and not PACE_HINTS.isdisjoint(takes)


class _NoClimb(Exception):
    """The reply says nothing about a pace, and would be the same at any other."""

    def __init__(self, pace: Pace) -> None:
        self.pace = pace


class Descent:
    """What one run knows of an iterative solver."""

    def __init__(self, operation: Operation, target: Target) -> None:
        self.operation, self._target = operation, target
        self.takes = target.handshake.takes(operation.name)
        self._replies: dict[bytes, Reply] = {}
        self._faults = 0
        self._answered = False
        self._quick: bool | None = None

    def afresh(self) -> "Descent":
        """Return one that asks the solver again, and still knows whether it is quick."""
        other = Descent(self.operation, self._target)
        other._quick, other._answered = self._quick, self._answered
        return other

    def suits(self, family: str, conventions: Conventions) -> bool:
        """The cases that any solver gets are for one that needs no step size, and few steps."""
        if family in self.operation.descent_families:
            return True
        if self._quick is None:
            self._quick = "step_size" not in self.takes and self._settles_quickly(conventions)
        return self._quick

    def _settles_quickly(self, conventions: Conventions) -> bool:
        family = next(iter(self.operation.descent_families.values()))
        drawn = family_cases(self.operation, family, seed=0)
        delivered = (deliver(self.operation, case, self.takes, conventions) for case in drawn)
        checks = [check for check in self.operation.checks.values() if check.requirement.level == "core"]
        for case in islice(filter(None, delivered), _PROBES):
            own = [check for check in checks if not check.families and check.when(case.inputs)]
            asking = _Asking(self, case, own, conventions)
            try:
                if not asking.climb.by_count(2, _QUICK, asking.is_right).settled:
                    return False
            except _NoClimb:
                return False
        return True

    @np.errstate(all="ignore")
    def call(self, case: Case, checks: Sequence[Check], conventions: Conventions) -> Call:
        inputs = {name: value for name, value in case.inputs.items() if name not in PACE_HINTS}
        asking = _Asking(self, replace(case, inputs=remembering(inputs, case.inputs)), checks, conventions)
        try:
            return asking.at_own_defaults() if case.level == "robust" else asking.where_heading()
        except _NoClimb as stop:
            return asking.call(stop.pace)

    def reply(self, request: Inputs) -> Reply:
        """Variants that change nothing in a request share its reply."""
        key = encode(request)
        if key not in self._replies:
            if self._faults >= _MOST_FAULTS:
                return Declined(CUT_SHORT) if self._answered else Untaken(CUT_SHORT)
            patient = request.get("steps", 0) > COUNTS[1]
            [reply] = self._target.stream(self.operation.name, [request], patient)
            self._faults += isinstance(reply, Fault)
            self._answered |= isinstance(reply, Returned)
            self._replies[key] = reply
        return self._replies[key]


class _Asking:
    """One case, at any pace."""

    def __init__(self, descent: Descent, case: Case, checks: Sequence[Check], conventions: Conventions):
        self._descent, self._case, self._checks, self._conventions = descent, case, checks, conventions
        self._operation = descent.operation
        self._answered = False
        self.climb = Climb(self._position, case.rows)

    def call(self, pace: Pace, doubt: Doubt | None = None) -> Call:
        hints = {name: value for name, value in pace._asdict().items() if name in PACE_HINTS and value}
        inputs = remembering(self._case.inputs | hints, same_problem=self._case.inputs)
        if pace.backwards:
            slots = self._operation.signature.inputs
            inputs = {k: v[::-1] if slots[k].dimensions[:1] == ("n",) else v for k, v in inputs.items()}
        reply = self._descent.reply(
            request_for(self._operation, inputs, self._descent.takes, self._conventions)
        )
        return Call(self._operation, replace(self._case, inputs=inputs), self._checks, reply, doubt=doubt)

    def is_right(self, pace: Pace) -> bool:
        return self._passes(self.call(pace, Doubt(_LEAST_SLACK, _LEAST_SLACK)))

    def _passes(self, call: Call) -> bool:
        return call.passes(self._conventions) and call.is_judged(self._conventions)

    def at_own_defaults(self) -> Call:
        doubt = Doubt(_MATERIAL, _MATERIAL)
        call = self.call(Pace(), doubt)
        if call.passes(self._conventions):
            return call
        guided = self.where_heading()
        if not self._passes(guided) or (call.problem and guided.problem):
            return call
        step_size, steps = (guided.case.inputs.get(name) for name in ("step_size", "steps"))
        pace = [f"a step size of {step_size:g}"] if step_size else []
        pace += [counted(steps, "step")] if steps else []
        cause = (
            "not converged at its own defaults. The solver is heading for the right answer, and reaches it "
            f"here with {' and '.join(pace)}."
        )
        return self.call(Pace(), replace(doubt, cause=cause))

    def where_heading(self) -> Call:
        takes = self._descent.takes
        if self._case.family not in self._operation.descent_families:
            return self._on_an_ordinary_case()
        if "step_size" not in takes:
            return self._judged(self.climb.by_count(len(COUNTS), SETTLED, self.is_right), _REACH_BY_COUNT)
        return self._judged(self.climb.by_both() if "steps" in takes else self.climb.by_step(), _REACH)

    def _on_an_ordinary_case(self) -> Call:
        first = self.call(Pace(steps=COUNTS[0]), Doubt(_LEAST_SLACK, None))
        if self._passes(first):
            return first
        heading = self.climb.by_count(1 if self._case.large else 2, _SETTLED_ANYWHERE, self.is_right)
        return self._judged(
            heading if heading.settled else heading._replace(movement=np.inf), _REACH_BY_COUNT
        )

    def _judged(self, heading: Heading, reach: float) -> Call:
        if heading.runs_away:
            return self.call(heading.pace, Doubt(VACUOUS, VACUOUS, RUNS_AWAY))
        if not self._answered:
            return self.call(heading.pace)
        slack = max(reach * heading.movement, _LEAST_SLACK if heading.settled else _LEAST_NOISY_SLACK)
        return self.call(heading.pace, Doubt(min(slack, VACUOUS), slack if slack <= _MOST_SLACK else None))

    def _position(self, pace: Pace) -> Position | None:
        call = self.call(pace)
        if isinstance(call.reply, Declined | Untaken) or (
            isinstance(call.reply, Fault) and not self._answered
        ):
            raise _NoClimb(pace)
        if call.problem or has_nan(call.output):
            return None
        self._answered = True
        return _position_of(call.output, call.case.inputs, pace.backwards)


def _position_of(fit: dict[str, Any], inputs: Inputs, backwards: bool) -> Position:
    """Take the most telling field. The queries of a well-scaled case begin with its rows."""
    y = inputs["y"]
    if "weights" in fit:
        numbers = np.append(fit.get("intercept", 0.0), fit["weights"])
        X = inputs["X"] if "X" in inputs else inputs["x"][:, None] ** np.arange(1, len(numbers))
        return Position(numbers, False, _trend(X @ fit["weights"] + numbers[0], inputs))
    field = next(name for name in _ROW_FIELDS if name in fit)
    numbers = np.asarray(fit[field], dtype=float)
    if field == "probabilities":
        clipped = np.clip(numbers, 1e-9, 1 - 1e-9)
        numbers = np.log(clipped / (1 - clipped))
    by_row = field in ("fitted", "duals") or "queries" not in inputs
    known = len(numbers) >= len(y) and field != "duals"
    trend = _trend(numbers[: len(y)] - (field == "labels") / 2, inputs) if known else 0.0
    numbers = numbers[::-1] if backwards and by_row else numbers
    return Position(
        np.append(numbers, fit["intercept"]) if field == "duals" else numbers, field == "labels", trend
    )


def _trend(scores: Any, inputs: Inputs) -> float:
    y, weights = inputs["y"], weights_of(inputs, len(scores))
    return float((weights * (y - np.average(y, weights=weights))) @ (scores - scores[0]))
