"""Puts cases to an iterative solver, so that it is judged by where it is heading."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from itertools import islice
from typing import Any

import numpy as np

from mlconform.engine.call import Call, Doubt
from mlconform.engine.cases import deliver, family_cases, request_for
from mlconform.engine.class_positions import position_among_classes, shows_several_classes
from mlconform.engine.climb import ADRIFT, COUNTS, SETTLED, Climb, Heading, Pace, Position
from mlconform.engine.plan import applies
from mlconform.engine.report import CUT_SHORT
from mlconform.numerics.budgets import VACUOUS
from mlconform.targets.protocol import Declined, Fault, Reply, Returned, Target, Untaken, encode
from mlconform.text import counted
from mlconform.vocabulary.case import FEW_ROWS, Case
from mlconform.vocabulary.inputs import remembering, weights_of
from mlconform.vocabulary.operation import Check, Conventions, Inputs, Operation
from mlconform.vocabulary.shapes import has_nan

PACE_HINTS = frozenset({"step_size", "steps"})
UNSUITED = "the solver is iterative, so it is spared these cases"
RUNS_AWAY = (
    "the fit climbs or grows without bound at every step size: a sign in the gradient or the update is wrong."
)
UNSETTLED_BY_PENALTY = (
    "the fit settles without a penalty, and at no step size with one: the penalty's gradient has the wrong "
    "sign, or does not match the loss that the stopping rule watches."
)

# How many times its movement an answer may lie from where it is heading, when only the count varies or both.
_MARGIN_BY_COUNT, _MARGIN = 16, 8
_LEAST_SLACK, _LEAST_NOISY_SLACK, _MOST_SLACK = 1e-3, 0.03, 0.5
# What matters to a user who calls the solver as it comes.
_MATERIAL = 0.01
# An ordinary case may be badly conditioned, so that a descent crawls where it seems to stand still.
_SETTLED_ANYWHERE = 1e-9
# Scores that diverge leave probabilities that stand still. No core score comes near this one.
_SATURATED = 1e-6
_PROBES = 3
_MOST_FAULTS = 3
_ROW_FIELDS = ("scores", "fitted", "predictions", "probabilities", "duals", "labels")


def is_iterative(operation: Operation, takes: Collection[str]) -> bool:
    return bool(operation.descent_families) and not PACE_HINTS.isdisjoint(takes)


class _Kind(Enum):
    """A slow solver needs well-scaled cases, and a quick one only a count.

    An exact one also settles to many digits, so stresses are worth its time. A direct one ignores both hints.
    """

    SLOW, QUICK, EXACT, DIRECT = auto(), auto(), auto(), auto()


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
        self._endless: tuple[float, Reply] | None = None
        self._answered = False
        self._kind: _Kind | None = None

    def afresh(self) -> "Descent":
        """Return one that asks the solver again, and still knows what the probes showed."""
        other = Descent(self.operation, self._target)
        other._kind, other._answered = self._kind, self._answered
        return other

    @property
    def gave_up(self) -> bool:
        return self._faults >= _MOST_FAULTS

    def suits(self, family: str, conventions: Conventions) -> bool:
        if family in self.operation.descent_families:
            return True
        kind = self._kind_under(conventions)
        if kind == _Kind.QUICK:
            return all(one.level == "core" for one in self.operation.families if one.name == family)
        return kind != _Kind.SLOW

    def paces(self, case: Case, conventions: Conventions) -> bool:
        """Say whether the suite sets the step size and count. Stresses meet a solver as it comes."""
        if case.family in self.operation.descent_families:
            return True
        return case.level == "core" and self._kind_under(conventions) in (_Kind.QUICK, _Kind.EXACT)

    @np.errstate(all="ignore")
    def _kind_under(self, conventions: Conventions) -> _Kind:
        if not self._kind:
            self._kind = _Kind.SLOW
            with suppress(_NoClimb):
                self._kind = self._probe(conventions)
        return self._kind

    def _probe(self, conventions: Conventions) -> _Kind:
        family = next(iter(self.operation.descent_families.values()))
        drawn = family_cases(self.operation, family, seed=0)
        delivered = (deliver(self.operation, case, self.takes, conventions) for case in drawn)
        core = [check for check in self.operation.checks.values() if check.requirement.level == "core"]
        climbs = [
            _Asking(self, case, [check for check in core if applies(check, case)], conventions).climb
            for case in islice(filter(None, delivered), _PROBES)
        ]
        if "steps" not in self.takes:
            return _Kind.SLOW
        if "step_size" in self.takes and not all(climb.ignores_step_size() for climb in climbs):
            return _Kind.SLOW
        if all(climb.ignores_count() for climb in climbs):
            return _Kind.DIRECT
        # Creeping labels are often right by luck, and a random solver's numbers are sometimes wrong by it.
        enough = all if any(climb.shows_only_labels for climb in climbs) else any
        if not enough(climb.is_quick() for climb in climbs):
            return _Kind.SLOW
        exact = all(climb.by_count(2, _SETTLED_ANYWHERE).movement <= _SETTLED_ANYWHERE for climb in climbs)
        return _Kind.EXACT if exact else _Kind.QUICK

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
        key, stride = encode(request), request.get("step_size", 0) * len(request["y"])
        if key not in self._replies:
            if self._endless and stride >= self._endless[0]:
                return self._endless[1]
            if self.gave_up:
                return Declined(CUT_SHORT) if self._answered else Untaken(CUT_SHORT)
            patient = request.get("steps", 0) > COUNTS[1]
            [reply] = self._target.stream(self.operation.name, [request], patient)
            self._faults += isinstance(reply, Fault)
            if isinstance(reply, Fault) and self._answered and stride and "steps" not in request:
                # A loop that waits for convergence never ends at a step that diverges, nor at a longer one.
                self._endless = stride / 2, reply
            self._answered |= isinstance(reply, Returned)
            self._replies[key] = reply
        return self._replies[key]


class _Asking:
    """One case, at any pace."""

    def __init__(self, descent: Descent, case: Case, checks: Sequence[Check], conventions: Conventions):
        self._descent, self._case, self._checks, self._conventions = descent, case, checks, conventions
        self._operation = descent.operation
        self._answered = False
        self.climb = Climb(self._position, self._is_right, case.rows, self._operation.stiffness(case.inputs))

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

    def _is_right(self, pace: Pace) -> bool:
        return self._passes(self.call(pace, Doubt(_LEAST_SLACK, _LEAST_SLACK)))

    def _passes(self, call: Call) -> bool:
        return call.passes(self._conventions) and call.is_judged(self._conventions)

    def at_own_defaults(self) -> Call:
        doubt = Doubt(_MATERIAL, _MATERIAL)
        call = self.call(Pace(), doubt)
        if call.passes(self._conventions):
            return call
        guided = self.where_heading()
        if not self._passes(guided):
            return call if guided.passes(self._conventions) else guided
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
            return self._judged(self.climb.by_count(len(COUNTS), SETTLED), _MARGIN_BY_COUNT)
        if "steps" not in takes:
            return self._judged(self.climb.by_step(), _MARGIN)
        heading = self.climb.by_both()
        if ADRIFT / 2 < heading.movement < np.inf and self._settles_without_penalty():
            return self.call(heading.pace, Doubt(VACUOUS, VACUOUS, UNSETTLED_BY_PENALTY))
        return self._judged(heading, _MARGIN)

    def _settles_without_penalty(self) -> bool:
        """A penalty only adds curvature, so a right solver that settles without it settles with it."""
        inputs = self._case.inputs
        if "penalty" not in self._operation.signature.settings or not inputs["penalty"]:
            return False
        unpenalised = replace(self._case, inputs=remembering({**inputs, "penalty": 0.0}))
        heading = _Asking(self._descent, unpenalised, [], self._conventions).climb.by_both()
        return heading.movement <= SETTLED

    def _on_an_ordinary_case(self) -> Call:
        if self._descent.gave_up:
            return Call(self._operation, self._case, self._checks, Untaken(CUT_SHORT))
        for steps in COUNTS[:2]:
            call = self.call(Pace(steps=steps), Doubt(_LEAST_SLACK, None))
            # The count is the suite's choice, so running out of time on it leaves the case undecided.
            if self._passes(call) or call.kind_of_problem == "timeout":
                return call
        heading = self.climb.by_count(2, _SETTLED_ANYWHERE)
        return self._judged(heading if heading.settled else Heading(heading.pace, np.inf), _MARGIN_BY_COUNT)

    def _judged(self, heading: Heading, margin: float) -> Call:
        # A long run that ran out of time is no evidence of divergence.
        if heading.runs_away and not isinstance(self.call(heading.pace).reply, Fault):
            return self.call(heading.pace, Doubt(VACUOUS, VACUOUS, RUNS_AWAY))
        if not self._answered:
            return self.call(heading.pace)
        # An intercept that follows the summed loss, beside weights that follow the mean, is n times as quick.
        margin *= max(self._case.rows / FEW_ROWS, 1)
        slack = max(margin * heading.movement, _LEAST_SLACK if heading.settled else _LEAST_NOISY_SLACK)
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


def _position_of(fit: dict[str, Any], inputs: Inputs, backwards: bool) -> Position | None:
    """Take the most telling field. The queries of a well-scaled case begin with its rows."""
    if shows_several_classes(fit, inputs):
        return position_among_classes(fit, inputs, backwards)
    y = inputs["y"]
    if "weights" in fit:
        numbers = np.append(fit.get("intercept", 0.0), fit["weights"])
        X = inputs["X"] if "X" in inputs else inputs["x"][:, None] ** np.arange(1, len(numbers))
        return Position(numbers, False, _trend(X @ fit["weights"] + numbers[0], inputs))
    field = next(name for name in _ROW_FIELDS if name in fit)
    numbers = np.asarray(fit[field], dtype=float)
    if field == "probabilities":
        if np.minimum(numbers, 1 - numbers).min() < _SATURATED:
            return None
        numbers = np.log(numbers / (1 - numbers))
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
