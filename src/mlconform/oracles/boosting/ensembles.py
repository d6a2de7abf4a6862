"""Reads and compares what a boosted ensemble shows."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.oracles.trees.structure import Tree, read_tree
from mlconform.vocabulary.findings import Finding, Malformed, within
from mlconform.vocabulary.inputs import queries_of
from mlconform.vocabulary.operation import Trial

# The largest number that an implementation may add to a denominator to keep it from 0.
GUARD = 1e-10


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


def in_round(number: int, finding: Finding) -> Finding:
    return finding if finding.passed else replace(finding, what=f"in round {number}, {finding.what}")
