"""What the boosting checks share: reading an ensemble, and following ties when it is not shown."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from mlconform.chapters.common import Floats
from mlconform.chapters.trees.structure import Tree, read_tree
from mlconform.numerics.budgets import CLEAR_MATCH
from mlconform.vocabulary.findings import Finding, Malformed, within, worst
from mlconform.vocabulary.operation import Inputs, Trial

State = TypeVar("State")

# The largest number that an implementation may add to a denominator to keep it from 0.
GUARD = 1e-10

# How many rounds the search for a matching ensemble may work out beyond one straight run.
MOST_DETOURS = 60


def queries_of(inputs: Inputs) -> Floats:
    return inputs["queries"] if "queries" in inputs else inputs["X"]


def shown_trees(trial: Trial) -> list[Tree]:
    if not isinstance(trial.output["trees"], list):
        raise Malformed("the field trees should be a list of trees")
    return [read_tree(tree, trial["X"].shape[1]) for tree in trial.output["trees"]]


def values_at(tree: Tree, rows: Floats, at_threshold: str) -> Floats:
    """Return each row's leaf value, or NaN for a row that rounding could send to another leaf."""
    thresholds = tree.threshold[tree.feature >= 0]
    gaps = np.abs(rows[:, tree.feature[tree.feature >= 0]] - thresholds)
    values = tree.values(rows, at_threshold)
    if (gaps > 1e-6 * np.abs(thresholds)).all():
        return values
    return np.where(tree.is_clear(rows, at_threshold), values, np.nan)


def answers(trial: Trial, field: str) -> Floats:
    """Return a field that has one entry for each query."""
    found, wanted = trial.output[field], len(queries_of(trial.inputs))
    if len(found) != wanted:
        raise Malformed(f"the field {field} should have {wanted} entries, and has {len(found)}")
    return found


def where_known(got: Floats, expected: Floats, budget: Any, what: str) -> Finding:
    """Compare, except where the expected value is NaN, which stands for one that is left open."""
    shown = np.where(np.isnan(expected), got, expected)
    return within(got, shown, np.nan_to_num(budget, nan=np.inf), what)


def first_failure(findings: Iterable[Finding | None]) -> Finding | None:
    """Return the earliest finding that fails, since later ones follow from it, or else the closest."""
    seen = []
    for finding in findings:
        if finding and not finding.passed:
            return finding
        seen.append(finding)
    return worst(*seen)


def in_round(number: int, finding: Finding) -> Finding:
    return finding if finding.passed else replace(finding, what=f"in round {number}, {finding.what}")


class Search:
    """Follows the ties of each round. It is `incomplete` once it has had to leave some out."""

    def __init__(self, rounds: int) -> None:
        self.rounds = rounds
        self.incomplete = False
        self._steps_left = rounds + MOST_DETOURS

    def ensembles(
        self, state: State, successors: Callable[[State], Sequence[State]], done: int = 0
    ) -> Iterator[State]:
        if done == self.rounds:
            yield state
        elif not self._steps_left:
            self.incomplete = True
        else:
            self._steps_left -= 1
            for following in successors(state):
                yield from self.ensembles(following, successors, done + 1)

    def best_match(self, findings: Iterable[Finding | None]) -> Finding | None:
        """Return the first clear match. Without one, the nearest counts only if none was left out."""
        seen = []
        for finding in findings:
            if finding is None or finding.ratio <= CLEAR_MATCH:
                return finding
            seen.append(finding)
        if self.incomplete:
            return None
        nearest = min(seen, key=lambda finding: finding.ratio)
        among = "the one valid ensemble" if len(seen) == 1 else "the nearest valid ensemble"
        return replace(nearest, what=f"{nearest.what}, against {among}")
