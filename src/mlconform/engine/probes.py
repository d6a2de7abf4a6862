"""Tries one binding on a few ordinary cases."""

import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from mlconform.document.spec import spec
from mlconform.engine.call import Call
from mlconform.engine.cases import request_for
from mlconform.engine.run import Run
from mlconform.engine.variants import explaining_conventions
from mlconform.targets.bound import Bound
from mlconform.targets.protocol import Fault, Proposal, Raised, Untaken
from mlconform.vocabulary.case import Case, admits
from mlconform.vocabulary.operation import Conventions, Operation
from mlconform.vocabulary.shapes import sizes_of

_DESCENT_PROBES, _FIT_PROBES, _FORMULA_PROBES = 4, 8, 16
_MOST_MEMBERS = 30
# Enough steps for code that reports on every hundredth of them.
_BRIEF = {"steps": 100, "step_size": 1e-4}
_BRIEF_SECONDS = 0.7


def takes_two_counts(binding: Mapping[str, Any]) -> bool:
    tables = (binding.get(key, {}) for key in ("arguments", "call_arguments"))
    sources = {source for table in tables for source in table.values()}
    return bool(
        {"share_of_one", "count_of_one"} & sources or ("counts" in sources and "class_names" in binding)
    )


def is_restricted(binding: Mapping[str, Any]) -> bool:
    return bool(binding.keys() & {"columns", "fixed"}) or takes_two_counts(binding)


def restricted(operation: Operation, cases: Sequence[Case], binding: Mapping[str, Any]) -> list[Case]:
    """Give each case the inputs that the target has built in, and keep those of the width that it takes."""
    if columns := binding.get("columns"):
        cases = [case for case in cases if case.inputs["X"].shape[1] == columns]
    if takes_two_counts(binding):
        cases = [case for case in cases if len(case.inputs["counts"]) == 2]
    if fixed := binding.get("fixed"):
        cases = [replace(case, inputs={**case.inputs, **fixed}) for case in cases]
        cases = [case for case in cases if admits(operation, case.inputs, case.level)]
    return list(cases)


def members_of(case: Case) -> int:
    return case.inputs.get("n_estimators") or case.inputs.get("rounds") or 1


def choose_probes(run: Run, cases: Sequence[Case]) -> list[Case]:
    """Take small core cases from each family in turn, of sizes at which no two dimensions can be confused."""
    operation = run.operation
    rare = [use for name, use in operation.convention_uses.items() if "raise" in run.choices.get(name, ())]

    def oddness(case: Case) -> tuple[bool, bool, bool, int]:
        sizes = [size for name, size in sizes_of(operation.signature, case.inputs).items() if len(name) == 1]
        undefined = any(use.applies(case.inputs) for use in rare)
        return undefined, min(sizes, default=2) < 2, len(set(sizes)) < len(sizes), abs(case.rows - 10)

    small = [c for c in cases if c.level == "core" and c.rows <= 40 and members_of(c) <= _MOST_MEMBERS]
    # A binding for two classes would pass by leaving out the cases that have more.
    small = [case for case in small if "class_count" not in case.inputs]
    small = [
        case
        for case in small
        if not run.descent or (case.family in operation.descent_families and case.rows < 12)
    ]
    families: dict[str, list[Case]] = defaultdict(list)
    for case in sorted(run.would_put(small), key=oddness):
        families[case.family].append(case)
    turns = [case for turn in itertools.zip_longest(*families.values()) for case in turn if case]
    turns.sort(key=lambda case: oddness(case)[:2])
    return turns[
        : _DESCENT_PROBES if run.descent else _FIT_PROBES if operation.signature.fields else _FORMULA_PROBES
    ]


class Attempt:
    """`encoding` has the variants that change what is sent, such as labels in the place of counts."""

    def __init__(
        self,
        operation: Operation,
        target: Bound,
        proposal: Proposal,
        declared: Mapping[str, str],
        encoding: Mapping[str, str],
    ) -> None:
        self.proposal, self.encoding = proposal, encoding
        rules = [check.requirement.id for check in operation.checks.values() if not check.also]
        rules = [rule for rule in rules if spec().requirements[rule].level == "core"]
        self.run = Run(operation, target.trying(operation.name, proposal), rules, {**declared, **encoding})
        self._is_limited = bool(target.allowance)
        self.stumble: Call | None = None

    def make(self, probes: Sequence[Case], is_first: bool = True) -> None:
        """Find out cheaply whether it can be called at all, and only then judge it."""
        run = self.run
        # The wrong labels or the wrong start can keep a loop from ever ending.
        patience = {"allowance": {"each": _BRIEF_SECONDS}} if self._is_limited and not is_first else {}
        for case, checks, _ in run.plan(probes[: 3 if is_first else 2]):
            brief = {name: value for name, value in _BRIEF.items() if name in run.takes}
            request = request_for(run.operation, case.inputs, run.takes, run.conventions) | brief
            [reply] = run.target.stream(run.operation.name, [request], False, **patience)
            call = Call(run.operation, case, checks, reply)
            if not call.problem or isinstance(reply, Untaken):
                run.put(probes)
                return
            self.stumble = self.stumble or call
            if isinstance(reply, Fault):
                return

    @property
    def calls(self) -> list[Call]:
        return [call for call in self.run.calls if not isinstance(call.reply, Untaken)]

    @property
    def obstacle(self) -> Call | None:
        return next((call for call in self.calls if call.problem), self.stumble)

    @cached_property
    def answered(self) -> float:
        """The share of the probes that got an answer, or a refusal that the spec allows."""
        conventions = self.run.conventions

        def is_unreadable(call: Call) -> bool:
            checked = [call.finding(check.requirement.id, conventions) for check in call.checks]
            return bool(call.problem or any(finding.error for finding in checked))

        fine = [
            not is_unreadable(c) or (isinstance(c.reply, Raised) and c.passes(conventions))
            for c in self.calls
        ]
        return sum(fine) / max(len(fine), 1)

    @cached_property
    def _explanation(self) -> Conventions | None:
        return explaining_conventions(self.run, self.calls, self.run.conventions) if self.answered else None

    @cached_property
    def variants(self) -> dict[str, str] | None:
        """The variants under which every probe passes, or None if there are none."""
        found = self._explanation
        if not found:
            return None
        return {k: v for k, v in found.items() if v != self.run.conventions[k] and k not in self.run.choices}

    @cached_property
    def decided(self) -> float:
        """The share of the probes on which a solver settled closely enough to be judged."""
        conventions = self._explanation or self.run.conventions
        return sum(not call.undecided(conventions) for call in self.calls) / max(len(self.calls), 1)

    @property
    def passed(self) -> float:
        if self.variants is not None:
            return 1.0
        judged = [call for call in self.calls if call.is_judged(self.run.conventions)]
        return sum(call.passes(self.run.conventions) for call in judged) / max(len(judged), 1)

    @cached_property
    def resemblance(self) -> float:
        """The correlation of its answers with the right ones."""
        pairs = []
        for call in self.calls:
            for finding in call.findings(self.run.conventions).values():
                sides = finding.expected, finding.got
                numbers = all(isinstance(side, float | int | np.ndarray) for side in sides)
                if numbers and np.shape(sides[0]) == np.shape(sides[1]):
                    pairs.append(np.array([np.ravel(side) for side in sides], dtype=float))
                    break
        table = np.concatenate([np.zeros((2, 0)), *pairs], axis=1)
        table = table[:, np.isfinite(table).all(axis=0)]
        if table.shape[1] < 4 or not np.ptp(table, axis=1).all():
            return 0.0
        # Ranks, so that a few large answers do not decide it.
        ranks = [np.searchsorted(np.sort(side), side) for side in table]
        return float(np.corrcoef(ranks).min())

    @property
    def merit(self) -> float:
        # An undecided probe counts for less than a pass, and for more than a failure.
        right = (2 * self.passed + (self.variants is not None)) * self.decided + 0.5 * (1 - self.decided)
        return 2 * self.answered + right * bool(self.answered) + max(self.resemblance, 0) / 2
