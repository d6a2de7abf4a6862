"""Replays a sum of trees that is shown, tree by tree."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.boosting.ensembles import shown_trees, values_at
from mlconform.oracles.boosting.sums import Round, Scores, TreeSum
from mlconform.oracles.trees.nodes import NodeCertificate
from mlconform.oracles.trees.structure import Tree
from mlconform.vocabulary.findings import Finding, holds, within
from mlconform.vocabulary.operation import Trial


def sum_of(trial: Trial) -> TreeSum:
    return TreeSum(trial.inputs, trial.conventions, trial.level)


class RoundCertificate(NodeCertificate):
    """One shown tree, with the gradients that reach it."""

    def __init__(self, tree: Tree, step: Round, at_threshold: str) -> None:
        super().__init__(tree, step.growth, at_threshold)
        self._step, self._at_threshold = step, at_threshold

    @cached_property
    def gains(self) -> Floats:
        if self._step.problem.min_child:
            return NodeCertificate(self.tree, self._step.lenient, self._at_threshold).gains
        return super().gains

    def splits(self) -> Iterator[Finding]:
        tree, problem = self.tree, self._step.problem
        for node in np.flatnonzero(self.is_split & ~np.isfinite(self.gains))[: bool(problem.min_child)]:
            least = self.sums[1, [tree.left[node], tree.right[node]]].min()
            yield holds(
                False, f"at least {problem.min_child}", least, f"H on one side of {tree.describe(node)}"
            )
        yield self.limits()
        yield self.best_splits()
        yield from self._costs() if problem.cost else [self.complete()]

    def _costs(self) -> Iterator[Finding]:
        tree, step, cost = self.tree, self._step, self._step.problem.cost
        lowest = self.is_leaf[tree.left] & self.is_leaf[tree.right]
        must_pay = self.is_split & (lowest | (not step.problem.prunes))
        for node in np.flatnonzero(must_pay & (self.gains < cost - step.tie)).tolist():
            yield holds(False, f"at least {cost}", self.gains[node], f"the gain at {tree.describe(node)}")
        for node in np.flatnonzero(self.is_leaf & self.may_split).tolist():
            if not step.may_be_leaf(self.rows(node), tree.depth[node]):
                expected = f"a split, which can gain {self.best[node].max():.6g}"
                yield holds(False, expected, "a leaf", tree.describe(node))

    def right_leaves(self) -> tuple[Ints, Floats, Floats]:
        """Return the leaves that rows reach, the values that they should hold, and the budgets of those."""
        leaves = np.flatnonzero(self.is_leaf)
        sums = self.sums[:, leaves].astype(float)
        adds = len(leaves) > 1 or not self._step.problem.skips_unsplit
        return leaves, self._step.value(sums) * adds, self._step.value_budget(sums)

    def leaf_values(self) -> Finding:
        leaves, expected, budget = self.right_leaves()
        got = self.tree.value[leaves]
        at = int(np.nan_to_num(np.abs(got - expected) / budget, nan=np.inf).argmax())
        what = f"the value of {self.tree.describe(leaves[at])}"
        return within(float(got[at]), float(expected[at]), float(budget[at]), what)


class SumCertificate:
    """The shown trees, as far as the scores stay in the core domain, and the scores that they add up to."""

    def __init__(self, trial: Trial) -> None:
        problem, side = trial.once(sum_of), trial.conventions["at_threshold"]
        self.trees = shown_trees(trial)
        self.rounds: list[RoundCertificate] = []
        scores = problem.start(trial.output.get("initial_score"))
        for tree in self.trees:
            if len(self.rounds) == scores.rounds and problem.is_ordinary(scores):
                self.rounds.append(RoundCertificate(tree, Round(problem, scores), side))
            scores = _after(problem, scores, tree, side)
        self.scores = scores


def _after(problem: TreeSum, scores: Scores, tree: Tree, side: str) -> Scores:
    added = values_at(tree, problem.queries, side)
    budget = scores.budget + problem.precision.rounding(np.abs(scores.asked) + np.abs(added))
    return Scores(
        scores.fitted + tree.values(problem.X, side), scores.asked + added, budget, scores.rounds + 1
    )


def with_right_leaves(trial: Trial) -> Scores:
    """Return the scores of the trees that are shown, from the right start and with wrong leaves mended."""
    problem, side = trial.once(sum_of), trial.conventions["at_threshold"]
    scores = problem.start()
    for tree in shown_trees(trial):
        leaves, right, budget = RoundCertificate(tree, Round(problem, scores), side).right_leaves()
        value = tree.value.copy()
        wrong = np.isfinite(right + budget) & ~(np.abs(value[leaves] - right) <= budget)
        value[leaves[wrong]] = right[wrong]
        scores = _after(problem, scores, replace(tree, value=value), side)
    return scores
