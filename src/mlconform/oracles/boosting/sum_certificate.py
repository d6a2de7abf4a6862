"""Replays a sum of trees that is shown, tree by tree."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.boosting.ensembles import shown_trees, values_at
from mlconform.oracles.boosting.sums import Round, Scores, Step, TreeSum
from mlconform.oracles.trees.nodes import NodeCertificate
from mlconform.oracles.trees.structure import Tree
from mlconform.text import counted
from mlconform.vocabulary.findings import Finding, Malformed, first_failure, holds, within
from mlconform.vocabulary.operation import Trial


def sum_of(trial: Trial) -> TreeSum:
    return TreeSum(trial.inputs, trial.conventions, trial.level, trial.precision)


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
        """Return the leaves that rows reach, the nearest right values, and the budgets of those."""
        leaves = np.flatnonzero(self.is_leaf)
        sums = self.sums[:, leaves].astype(float)
        adds = len(leaves) > 1 or not self._step.problem.skips_unsplit
        values, budgets = self._step.leaf_values(sums, map(self.rows, leaves.tolist()))
        reach = self._step.reach(budgets)
        nearest = np.clip(np.nan_to_num(self.tree.value[leaves]), values - reach, values + reach)
        return leaves, nearest * adds, budgets - reach

    def leaf_values(self) -> Finding:
        leaves, expected, budget = self.right_leaves()
        got = self.tree.value[leaves]
        at = int(np.nan_to_num(np.abs(got - expected) / budget, nan=np.inf).argmax())
        what = f"the value of {self.tree.describe(leaves[at])}"
        return within(float(got[at]), float(expected[at]), float(budget[at]), what)


class TreeCertificate:
    """One shown tree, under each right choice of its gradients. Only the absolute error has several."""

    def __init__(self, trial: Trial, tree: Tree, scores: Scores, output: int) -> None:
        problem, self._side = trial.once(sum_of), trial.conventions["at_threshold"]
        self._rounds, self._complete = problem.rounds_at(scores, output)
        self._first = RoundCertificate(tree, self._rounds[0], self._side)
        self.place = f"round {scores.rounds + 1}" + f", class {output}" * (problem.loss.outputs > 1)

    def _each(self) -> Iterator[RoundCertificate]:
        yield self._first
        yield from (RoundCertificate(self._first.tree, step, self._side) for step in self._rounds[1:])

    def _under_some_choice(self, judge: Callable[[RoundCertificate], Finding | None]) -> Finding | None:
        failures = []
        for finding in map(judge, self._each()):
            if not finding or finding.passed:
                return finding
            failures.append(finding)
        return replace(failures[0], what=f"in {self.place}, {failures[0].what}") if self._complete else None

    def splits(self) -> Finding | None:
        return self._under_some_choice(lambda nodes: first_failure(nodes.splits()))

    def leaves(self) -> Finding | None:
        return self._under_some_choice(RoundCertificate.leaf_values)

    def mended(self) -> Tree:
        """Return the tree with the right value in each leaf that is wrong."""
        nodes = next((nodes for nodes in self._each() if nodes.leaf_values().passed), self._first)
        (leaves, right, budget), value = nodes.right_leaves(), nodes.tree.value.copy()
        wrong = np.isfinite(right + budget) & ~(np.abs(value[leaves] - right) <= budget)
        value[leaves[wrong]] = right[wrong]
        return replace(nodes.tree, value=value)


def shown_start(trial: Trial) -> Floats | None:
    outputs = trial.once(sum_of).loss.outputs
    start = trial.output.get("initial_scores", trial.output.get("initial_score"))
    if start is not None and np.size(start) != outputs:
        raise Malformed(f"the start should be {counted(outputs, 'score')}, and is {np.size(start)}")
    return None if start is None else np.ravel(start)


def _shown_rounds(trial: Trial) -> list[list[Tree]]:
    trees, outputs = shown_trees(trial), trial.once(sum_of).loss.outputs
    if len(trees) % outputs:
        raise Malformed(
            f"each round should have {outputs} trees, one for each class, and there are {len(trees)}"
        )
    return [trees[first : first + outputs] for first in range(0, len(trees), outputs)]


class SumCertificate:
    """The shown trees, as far as the scores stay in the core domain, and the scores that they add up to."""

    def __init__(self, trial: Trial) -> None:
        problem = trial.once(sum_of)
        self.trees: list[TreeCertificate] = []
        scores, ordinary = problem.start(shown_start(trial)), True
        # Without the start, nothing says which of several medians the first gradients come from.
        self.is_anchored = not problem.initial_reach or shown_start(trial) is not None
        for trees in _shown_rounds(trial):
            ordinary = ordinary and self.is_anchored and problem.is_ordinary(scores)
            self.trees += [
                TreeCertificate(trial, tree, scores, k) for k, tree in enumerate(trees) if ordinary
            ]
            scores = _after(trial, scores, trees)
        self.scores = scores


def _after(trial: Trial, scores: Scores, trees: list[Tree]) -> Scores:
    problem, side = trial.once(sum_of), trial.conventions["at_threshold"]

    def step(tree: Tree, before: Floats) -> Step:
        added = values_at(tree, problem.queries, side)
        return tree.values(problem.X, side), added, problem.precision.rounding(np.abs(before) + np.abs(added))

    return scores.after(map(step, trees, scores.asked))


def with_right_leaves(trial: Trial) -> Scores:
    """Return the scores of the trees that are shown, from the right start and with wrong leaves mended."""
    problem = trial.once(sum_of)
    scores = problem.start(problem.nearest_start(shown_start(trial)))
    for trees in _shown_rounds(trial):
        mended = [TreeCertificate(trial, tree, scores, k).mended() for k, tree in enumerate(trees)]
        scores = _after(trial, scores, mended)
    return scores
