"""Audits a tree, a forest or AdaBoost: each tree node by node, on the weights that reach it."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlconform.engine.audit import links
from mlconform.engine.audit.audit import OTHER_DATA, Audit, Cause, without
from mlconform.engine.audit.changes import Changes
from mlconform.engine.audit.growing import (
    CHANGED,
    TINY_COLUMN,
    faults,
    finish,
    in_words,
    left_open,
    limits_of,
    trees_of,
)
from mlconform.engine.audit.other_data import NOT_THIS_DATA, OTHER_WEIGHTS, Tally, other_rows, unstated
from mlconform.numerics.arrays import Floats, Ints
from mlconform.numerics.budgets import PRECISIONS
from mlconform.numerics.rows import spans
from mlconform.oracles.trees.growth import classification, regression
from mlconform.oracles.trees.medians import MedianNodeCertificate, absolute
from mlconform.oracles.trees.nodes import NodeCertificate
from mlconform.oracles.trees.structure import Tree
from mlconform.oracles.trees.sweep import Columns, SweptNodes, sweep_of
from mlconform.text import counted

_DOUBLE = PRECISIONS["float64"]
_OTHER_ROWS: Cause = (OTHER_DATA[0], f"{OTHER_DATA[1]}, and for a forest in the same order")
_NOT_THESE_ROWS: Cause = (NOT_THIS_DATA[0], _OTHER_ROWS[1])
# Standard errors by which the mean weight of the rows drawn may miss. Chance alone does so once in 1e15.
_MOST_ERRORS = 8


class Members:
    """Judges the trees one after another, and remembers whether any leaf was inexact."""

    def __init__(self, audit: Audit) -> None:
        data, problem = audit.data, audit.fit.problem
        self._audit, self._rules, self.classes = audit, problem["growth"], len(data.classes or ())
        self.trees = trees_of(audit, self.classes or None)
        dtype = np.float32 if problem.get("rounds_columns", True) else np.float64
        self.columns = Columns(data.rows, dtype, problem.get("at_threshold", "left"))
        self.y = data.y if self.classes else data.y[:, 0].astype(float)
        self.inexact, self.saw_other_rows = "", False
        self._tallies: list[Tally] = []

    def _nodes(self, tree: Tree, weights: Floats, leaves: Ints) -> NodeCertificate:
        criterion, total = self._rules["criterion"], float(weights.sum())
        limits, no_matrix = limits_of(self._rules, len(weights), total), np.empty((0, 0))
        if criterion == "absolute":
            growth = absolute(self.columns.matrix.astype(float), self.y, weights, _DOUBLE, **limits)
            return MedianNodeCertificate(tree, growth, self.columns.side)
        if self.classes:
            grown = classification(no_matrix, self.y, weights, criterion, _DOUBLE, self.classes, **limits)
        else:
            grown = regression(no_matrix, self.y, weights, _DOUBLE, **limits)
        sweep = sweep_of(grown, criterion, self._rules.get("min_share", 0) * total * (1 + 1e-9))
        return SweptNodes(tree, grown, self.columns, sweep, leaves)

    def judged(self, number: int, weights: Floats) -> tuple[Ints, Floats]:
        """Return the leaf of each row, and the value that each leaf should have."""
        audit, tree, record = self._audit, self.trees[number], self._audit.fit.answer["trees"][number]
        where = f"in tree {number}" if len(self.trees) > 1 else ""
        audit.progress("certifying the trees", number, len(self.trees))
        leaves = self.columns.leaves(tree)
        nodes = self._nodes(tree, weights, leaves)
        if isinstance(nodes, SweptNodes) and len(self.trees) == 1:
            nodes.tick = lambda done, total: audit.progress("certifying the splits", done, total)
        reaching = nodes.sums.sum(axis=0) if self.classes else nodes.sums[0]
        self._tallies.append(tally := Tally(record, nodes, reaching))
        self.saw_other_rows |= tally.has_other_rows() or tally.has_other_weights()
        values, reached = tree.value.copy(), np.flatnonzero(nodes.is_leaf)
        values[reached] = nodes.right_values(reached)
        if not (finding := nodes.leaf_values()).passed:
            self.inexact = self.inexact or in_words(audit, finding, where)
            self.saw_other_rows |= bool(np.mean(~np.isclose(values, tree.value)[reached]) > 0.25)
        if not audit.failed:
            unused: Any = (
                np.setdiff1d(np.arange(audit.data.rows.width), record["columns"])
                if "columns" in record
                else []
            )
            if len(unused):
                nodes.best[:, unused] = -np.inf
            for fault in (
                each for each in faults(nodes, self._rules, reaching, len(unused)) if not each.passed
            ):
                audit.fail(in_words(audit, fault, where))
                break
        return leaves, values

    def cause(self) -> Cause:
        if self.saw_other_rows:
            return _OTHER_ROWS if "drawn" in self._audit.fit.answer else OTHER_DATA
        sample = self._audit.data.rows[self._audit.data.rows.spaced()]
        spreads = np.append(np.ptp(sample, axis=0), [] if self.classes else np.ptp(self.y))
        return TINY_COLUMN if ((spreads > 0) & (spreads < 1e-4)).any() and not self.inexact else CHANGED

    def conclude(self, changes: Changes, own: Floats, best: Floats) -> None:
        """Take the predictions for all rows, from the model's leaves and from the right ones."""
        audit, wrong_split = self._audit, self._audit.failed
        for some in spans(len(own), 1 << 14):
            changes.add(some, own[some], best[some])
        audit.report.checked.append(
            f"every split and leaf of {counted(len(self.trees), 'tree')}, on every row"
        )
        audit.report.unchecked += left_open(self._rules)
        audit.conclude(changes, own[audit.asked], best[audit.asked], tie=1e-9 if not self.inexact else None)
        finish(audit, self.inexact, wrong_split and not changes.is_material, self.cause)
        if audit.may_excuse:
            self._weigh_tallies()

    def _weigh_tallies(self) -> None:
        audit, first = self._audit, self._tallies[0]
        rows, weights = first.record["rows"], first.record["weight"]
        if rows[0] == audit.data.rows.count and np.allclose(weights / weights[0], rows / rows[0], 1e-9, 0):
            missed = next((what for what, _ in audit.data.lesser()), "")
            if missed and np.ptp(audit.data.all_weights()):
                audit.report.cause, audit.report.remedy = without(missed)
                return
        if evidence := other_rows(self._tallies):
            audit.excuse(evidence, _NOT_THESE_ROWS if "drawn" in audit.fit.answer else NOT_THIS_DATA)
        elif first.has_other_weights():
            is_stated = audit.data.row_weights is not None
            audit.excuse(OTHER_WEIGHTS, NOT_THIS_DATA if is_stated else unstated("sample_weight"))


def _draws_are_wrong(audit: Audit, weights: Floats) -> str:
    problem, drawn, count = audit.fit.problem, audit.fit.answer["drawn"], len(weights)
    if max(rows.max() for rows in drawn) >= count or (problem["sample"] is None and len(drawn[0]) != count):
        return f"The trees drew {len(drawn[0]):,} rows each, from another number than these {count:,}."
    if problem["draws_by_weight"] and problem["replaces"] and np.ptp(weights):
        mean, draws = weights @ weights / weights.sum(), sum(map(len, drawn))
        error = (
            math.sqrt(weights @ (weights - mean) ** 2 / weights.sum() / draws)
            + _MOST_ERRORS * weights.max() / draws
        )
        if abs(sum(weights[rows].sum() for rows in drawn) / draws - mean) > _MOST_ERRORS * error:
            return "The trees did not draw their rows in proportion to these weights."
    return ""


def _weights_of_members(audit: Audit, count: int) -> Iterator[Floats]:
    problem, weights = audit.fit.problem, audit.data.all_weights()
    if "drawn" not in audit.fit.answer:
        yield from [weights] * count
    for rows in audit.fit.answer.get("drawn", ()):
        counts = np.bincount(rows, minlength=len(weights)).astype(float)
        if problem.get("balances_samples"):
            totals = np.bincount(audit.data.y, counts, len(audit.data.classes or ()))
            counts *= (len(rows) / np.count_nonzero(totals) / np.maximum(totals, 1))[audit.data.y]
        yield counts if problem["draws_by_weight"] else counts * weights


def audit_trees(audit: Audit) -> None:
    members, problem, count = Members(audit), audit.fit.problem, audit.data.rows.count
    if "drawn" in audit.fit.answer:
        audit.report.unchecked.append("that the samples are random: they are taken as the model shows them")
        if wrong := _draws_are_wrong(audit, audit.data.all_weights()):
            audit.fail(wrong, _OTHER_ROWS)
            return
    if len(members.trees) != problem["members"]:
        audit.fail(
            f"The model has {len(members.trees)} trees, and should have {problem['members']}.", CHANGED
        )
    own, best = np.zeros((2, count, members.classes or 1))
    for number, weights in enumerate(_weights_of_members(audit, len(members.trees))):
        leaves, values = members.judged(number, weights)
        for total, table in ((own, members.trees[number].value), (best, values)):
            total += (table / len(members.trees)).take(leaves, axis=0).reshape(count, -1)
    link = links.class_shares(members.classes) if members.classes else links.PREDICTIONS
    size = 1.0 if members.classes else float(np.abs(members.y).max())
    members.conclude(Changes(link, _DOUBLE.rounding(size, count), float(np.ptp(members.y))), own, best)


def audit_adaboost(audit: Audit) -> None:
    """SAMME: each member is a tree on the weights that the mistakes of the earlier ones leave."""
    members, problem = Members(audit), audit.fit.problem
    classes, given = members.classes, audit.data.all_weights()
    weights, shown = given / given.sum(), audit.fit.answer["member_weights"]
    own, best = np.zeros((2, len(given), classes))
    alphas, error = [], 0.0
    for number, tree in enumerate(members.trees):
        # scikit-learn keeps a weight from vanishing.
        weights = np.maximum(weights, _DOUBLE.eps) * (given > 0)
        leaves, values = members.judged(number, weights)
        votes = np.nan_to_num(tree.value).argmax(axis=1)
        leading = values[np.arange(len(votes)), votes] >= values.max(axis=1) - _DOUBLE.rounding(
            1.0, len(given)
        )
        wrong = votes[leaves] != members.y
        error = weights @ wrong / weights.sum()
        alphas.append(
            problem["rate"] * math.log((1 - error) / error * (classes - 1)) if 0 < error < 1 else 1.0
        )
        if not math.isclose(alphas[-1], shown[number], rel_tol=1e-6, abs_tol=1e-9) and not members.inexact:
            members.inexact = (
                f"The weight of member {number} is {shown[number]:.6g}, and should be {alphas[-1]:.6g}."
            )
        ballots = (classes * np.eye(classes) - 1) / (classes - 1)
        own += shown[number] * ballots[votes[leaves]]
        best += alphas[-1] * ballots[np.where(leading, votes, np.nan_to_num(values).argmax(axis=1))[leaves]]
        weights = weights * np.exp(alphas[-1] * wrong)
        weights /= weights.sum()
    if len(alphas) > problem["members"]:
        audit.fail(f"The model has {len(alphas)} members, and should have {problem['members']}.", CHANGED)
    elif len(alphas) < problem["members"] and error > 0:
        audit.report.unchecked.append(f"that no member beats chance after the first {len(alphas)}")
    own, best = own / np.sum(shown), best / sum(alphas)
    if classes == 2:
        own, best = 2 * own[:, 1:], 2 * best[:, 1:]
    members.conclude(Changes(links.margins(classes), _DOUBLE.rounding(1.0, len(given))), own, best)
