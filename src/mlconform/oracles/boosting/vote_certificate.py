"""Replays AdaBoost's rounds from the stumps that are shown."""

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.oracles.boosting.ensembles import in_round, shown_trees, values_at
from mlconform.oracles.boosting.votes import AdaBoost
from mlconform.oracles.trees.structure import Tree
from mlconform.vocabulary.findings import PASSED, Finding, holds
from mlconform.vocabulary.inputs import queries_of
from mlconform.vocabulary.operation import Trial


def adaboost_of(trial: Trial) -> AdaBoost:
    return AdaBoost(trial.inputs, trial.conventions["stump"], trial.precision)


def as_signs(trial: Trial, labels: Floats) -> Floats:
    return 2.0 * labels - 1 if trial.conventions["labels"] == "zero_one" else 1.0 * labels


def votes_of(trial: Trial, tree: Tree) -> tuple[Floats, Floats]:
    side = trial.conventions["at_threshold"]
    asked = values_at(tree, queries_of(trial.inputs), side)
    return as_signs(trial, tree.values(trial["X"], side)), as_signs(trial, asked)


class VoteCertificate:
    """The shown stumps, each with the row weights that reach it."""

    def __init__(self, trial: Trial) -> None:
        self._problem = problem = trial.once(adaboost_of)
        self._impurity = trial.conventions["stump"] in ("gini", "entropy")
        self.trees, self.vote = shown_trees(trial), problem.start
        self.stumps: list[Finding] = []
        self.asked: list[Floats] = []
        for number, tree in enumerate(self.trees, 1):
            votes, asked = votes_of(trial, tree)
            self.stumps.append(in_round(number, self._judge(tree, votes)))
            if not self.stumps[-1].passed:
                break
            self.vote = problem.after(self.vote, votes, asked)
            self.asked.append(asked)
        self.valid = len(self.asked) == len(self.trees)

    def _judge(self, tree: Tree, votes: Floats) -> Finding:
        if tree.depth.max() > 1:
            return holds(False, "at most 1", int(tree.depth.max()), "the depth of the member")
        valid = [rows for rows, _ in self._problem.valid_stumps(self.vote)]
        if any(np.array_equal(votes, rows) for rows in valid):
            return PASSED
        if self._impurity or not (np.abs(votes) == 1).all():
            return holds(False, valid[0], votes, "the stump's votes on the rows")
        errors = [self._problem.error(self.vote, rows) for rows in (valid[0], votes)]
        return holds(False, errors[0], errors[1], "the stump's weighted error")

    @property
    def may_end(self) -> bool:
        problem, vote = self._problem, self.vote
        return any(problem.is_chance(vote, rows) for rows, _ in problem.valid_stumps(vote))
