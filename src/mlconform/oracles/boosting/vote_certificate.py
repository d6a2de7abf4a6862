"""Replays AdaBoost's rounds from the stumps that are shown."""

import numpy as np

from mlconform.oracles.boosting.ensembles import in_round, shown_trees, values_at
from mlconform.oracles.boosting.outputs import as_classes, as_written
from mlconform.oracles.boosting.votes import AdaBoost, Stump
from mlconform.oracles.trees.structure import Tree
from mlconform.vocabulary.findings import PASSED, Finding, holds
from mlconform.vocabulary.inputs import queries_of
from mlconform.vocabulary.operation import Trial


def adaboost_of(trial: Trial) -> AdaBoost:
    needs_half = trial.conventions["several_votes"] == "m1"
    stops = trial.conventions["last_round"] == "when_right"
    return AdaBoost(trial.inputs, trial.conventions["stump"], trial.precision, needs_half, stops)


def votes_of(trial: Trial, tree: Tree) -> Stump:
    side = trial.conventions["at_threshold"]
    asked = values_at(tree, queries_of(trial.inputs), side)[:, None]
    possible = np.isnan(asked) | (as_classes(trial, asked) == np.arange(trial["y"].max() + 1))
    return Stump(as_classes(trial, tree.values(trial["X"], side)), possible)


class VoteCertificate:
    """The shown stumps, each with the row weights that reach it."""

    def __init__(self, trial: Trial) -> None:
        self._trial, self._problem = trial, trial.once(adaboost_of)
        self.trees, self.vote = shown_trees(trial), self._problem.start
        self.stumps: list[Finding] = []
        for number, tree in enumerate(self.trees, 1):
            stump = votes_of(trial, tree)
            self.stumps.append(in_round(number, self._judge(tree, stump)))
            if not self.stumps[-1].passed:
                break
            self.vote = self._problem.after(self.vote, stump)
        self.valid = len(self.vote.alphas) == len(self.trees)

    def _judge(self, tree: Tree, stump: Stump) -> Finding:
        if tree.depth.max() > 1:
            return holds(False, "at most 1", int(tree.depth.max()), "the depth of the member")
        if self._problem.allows(self.vote, stump.rows):
            return PASSED
        valid = self._problem.valid_stumps(self.vote)[0].rows
        if self._trial.conventions["stump"] in ("gini", "entropy") or stump.rows.min() < 0:
            got = tree.values(self._trial["X"], self._trial.conventions["at_threshold"])
            return holds(False, as_written(self._trial, valid), got, "the stump's classes on the rows")
        errors = [self._problem.error(self.vote, rows) for rows in (valid, stump.rows)]
        return holds(False, errors[0], errors[1], "the stump's weighted error")

    @property
    def may_end(self) -> bool:
        stumps = self._problem.valid_stumps(self.vote)
        return self.vote.ended or any(self._problem.is_chance(self.vote, one) for one in stumps)
