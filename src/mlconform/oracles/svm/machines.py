"""A fit of three or more classes, as the binary machines of which it is made."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.svm.certificate import SvmCertificate
from mlconform.vocabulary.findings import Finding, Malformed, equal, first_failure, holds
from mlconform.vocabulary.inputs import queries_of, remembering, solve_once, weights_of
from mlconform.vocabulary.operation import Conventions, Inputs, Judge, Trial

# How far the scores of one machine's queries may be off.
Allowance = Callable[[SvmCertificate], Floats]


def has_several_classes(inputs: Inputs) -> bool:
    return "epsilon" not in inputs and bool(inputs["y"].max() > 1)


def counted_classes(inputs: Inputs) -> Ints:
    """Return the classes that have a row of positive weight."""
    return np.unique(inputs["y"][weights_of(inputs, len(inputs["y"])) > 0])


def _binary_problem(inputs: Inputs, conventions: Conventions, own: int, other: int | None) -> Inputs:
    """Return the problem in which `own` is class 1, against one other class or against all of them."""
    y = inputs["y"]
    kept = np.full(len(y), True) if other is None else (y == own) | (y == other)
    rows: Inputs = {name: inputs[name][kept] for name in ("X", "sample_weight") if name in inputs}
    problem = {**inputs, **rows, "y": (y[kept] == own).astype(np.int64), "queries": queries_of(inputs)}
    if conventions["mean_over"] == "all_rows" and conventions["loss_scale"].endswith("mean"):
        weights = weights_of(inputs, len(y))
        share = weights[kept].sum() / weights.sum()
        problem["C"] = inputs["C"] * (share if conventions["c_multiplies"] == "loss" else 1 / share)
    return remembering(problem, solve_once(inputs, ("machine", own, other), lambda: remembering({})))


class Machines:
    def __init__(self, trial: Trial) -> None:
        self._trial, self._fit = trial, trial.output
        queries = len(queries_of(trial.inputs))
        if len(self._fit["labels"]) != queries:
            raise Malformed(f"the field labels should have one entry for each of {queries} rows")
        self._classes = counted_classes(trial.inputs)
        self._in_pairs = trial.conventions["machines"] == "one_against_one"
        classes = self._classes.tolist()
        self._sides: list[tuple[int, int | None]] = (
            list(itertools.combinations(classes, 2)) if self._in_pairs else [(own, None) for own in classes]
        )
        self._problems = [_binary_problem(trial.inputs, trial.conventions, *sides) for sides in self._sides]

    def _binary_trial(self, index: int, fit: dict[str, Any]) -> Trial:
        return replace(self._trial, inputs=self._problems[index], output=fit, _known={})

    @cached_property
    def _certificates(self) -> list[SvmCertificate]:
        return [SvmCertificate(self._binary_trial(index, {})) for index in range(len(self._sides))]

    @property
    def vacuous(self) -> bool:
        return any(certificate.vacuous for certificate in self._certificates)

    def each_shown(self, judge: Judge) -> Finding | None:
        """Judge each machine whose scores or weights are shown, as a fit of two classes."""
        findings = []
        if "machine_weights" in self._fit:
            weights = self._fit["machine_weights"]
            intercepts = self._fit.get("machine_intercepts", np.zeros(len(weights)))
            findings.append(self._in_turn(judge, weights=weights, intercept=intercepts))
        if "machine_scores" in self._fit:
            scores = self._fit["machine_scores"]
            finding = self._in_turn(judge, scores=scores.T)
            if finding and not finding.passed and self._is_a_tally(scores):
                finding = None
            findings.append(finding)
        return first_failure(findings)

    def _is_a_tally(self, scores: Floats) -> bool:
        """Machines for pairs may be summed up in one column for each class, which only has to rank them."""
        if not self._in_pairs or scores.shape[1] != len(self._classes):
            return False
        return bool(((scores == scores.max(axis=1, keepdims=True)) & self._can_win(_budgets)[0]).any(1).all())

    def _in_turn(self, judge: Judge, **tables: Floats) -> Finding | None:
        """A pair's machine may be positive for either of its classes."""
        shown = len(next(iter(tables.values())))
        if shown != len(self._sides):
            return holds(False, len(self._sides), shown, "the number of machines")

        def findings(sign: int) -> Iterator[Finding | None]:
            for index, (own, other) in enumerate(self._sides):
                found = judge(self._binary_trial(index, {k: sign * v[index] for k, v in tables.items()}))
                sides = f"class {own} against {'the rest' if other is None else f'class {other}'}"
                yield found and replace(found, what=f"{sides}: {found.what}", cause="")

        readings = (first_failure(findings(sign)) for sign in ((1, -1) if self._in_pairs else (1,)))
        return min(filter(None, readings), key=lambda finding: finding.ratio, default=None)

    def winners(self, allowance: Allowance | None = None) -> Finding:
        """Each label must be a class that wins, or ties, for some scores that the machines may give."""
        can_win, likeliest = self._can_win(allowance or _budgets)
        got = self._fit["labels"]
        allowed = ((got[:, None] == self._classes) & can_win).any(axis=1)
        return equal(got, np.where(allowed, got, likeliest), "labels")

    def _can_win(self, allowance: Allowance) -> tuple[Any, Ints]:
        """Mark the classes that can win each query, and name one."""
        ends = [
            one.best_scores + np.array(one.optimum.intercepts)[:, None] + np.outer([-1, 1], allowance(one))
            for one in self._certificates
        ]
        least, most = np.transpose(ends, (1, 2, 0))
        if self._in_pairs:
            own, other = (np.array(side)[:, None] == self._classes for side in zip(*self._sides))
            least, most = (
                1.0 * (least > 0) @ own + 1.0 * (most < 0) @ other,
                1.0 * (most >= 0) @ own + 1.0 * (least <= 0) @ other,
            )
        return most >= least.max(axis=1, keepdims=True), self._classes[(least + most).argmax(axis=1)]


def _budgets(certificate: SvmCertificate) -> Floats:
    return certificate.query_budgets
