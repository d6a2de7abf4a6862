"""A sum of trees is replayed tree by tree. Without the trees, the answers must fit some valid ensemble."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from mlconform.chapters.boosting.ensembles import (
    Search,
    answers,
    first_failure,
    in_round,
    queries_of,
    shown_trees,
    values_at,
    where_known,
)
from mlconform.chapters.boosting.operations import gradient_boosting, newton_boosting
from mlconform.chapters.boosting.sums import Round, Scores, TreeSum, probability
from mlconform.chapters.common import Floats, is_weighted
from mlconform.chapters.trees.splits import Survey
from mlconform.chapters.trees.structure import Tree, read_tree
from mlconform.vocabulary.findings import Finding, holds, within
from mlconform.vocabulary.operation import Inputs, Trial

_ANSWERS = ("scores", "probabilities", "predictions")
_NO_TREE = read_tree({"feature": [-1], "threshold": [0], "left": [-1], "right": [-1], "value": [0]}, 1)


def _problem(trial: Trial) -> TreeSum:
    return TreeSum(trial.inputs, trial.conventions, trial.level)


class RoundSurvey(Survey):
    """One shown tree, with the gradients that reach it."""

    def __init__(self, tree: Tree, step: Round, at_threshold: str) -> None:
        super().__init__(tree, step.growth, at_threshold)
        self._step, self._at_threshold = step, at_threshold

    @cached_property
    def gains(self) -> Floats:
        if self._step.problem.min_child:
            return Survey(self.tree, self._step.lenient, self._at_threshold).gains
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

    def leaf_values(self) -> Finding:
        leaves = np.flatnonzero(self.is_leaf)
        sums, got = self.sums[:, leaves].astype(float), self.tree.value[leaves]
        adds = len(leaves) > 1 or not self._step.problem.skips_unsplit
        expected, budget = self._step.value(sums) * adds, self._step.value_budget(sums)
        at = int(np.nan_to_num(np.abs(got - expected) / budget, nan=np.inf).argmax())
        what = f"the value of {self.tree.describe(leaves[at])}"
        return within(float(got[at]), float(expected[at]), float(budget[at]), what)


class Replay:
    """The shown trees, as far as the scores stay in the core domain, and the scores that they add up to."""

    def __init__(self, trial: Trial) -> None:
        problem, side = trial.once(_problem), trial.conventions["at_threshold"]
        self.trees = shown_trees(trial)
        self.surveys: list[RoundSurvey] = []
        scores = problem.start(trial.output.get("initial_score"))
        for tree in self.trees:
            if len(self.surveys) == scores.rounds and problem.is_ordinary(scores):
                self.surveys.append(RoundSurvey(tree, Round(problem, scores), side))
            added = values_at(tree, problem.queries, side)
            size = np.abs(scores.asked) + np.abs(added)
            budget = scores.budget + problem.precision.rounding(size)
            scores = Scores(
                scores.fitted + tree.values(problem.X, side), scores.asked + added, budget, scores.rounds + 1
            )
        self.scores = scores


def initial_score(trial: Trial) -> Finding | None:
    if "initial_score" not in trial.output:
        return None
    problem = trial.once(_problem)
    return within(
        trial.output["initial_score"], problem.initial_score, problem.initial_budget, "initial_score"
    )


def splits(trial: Trial) -> Finding | None:
    surveys = trial.once(Replay).surveys if "trees" in trial.output else []
    return first_failure(
        in_round(n, found) for n, survey in enumerate(surveys, 1) for found in survey.splits()
    )


def leaves(trial: Trial) -> Finding | None:
    surveys = trial.once(Replay).surveys if "trees" in trial.output else []
    return first_failure(in_round(number, survey.leaf_values()) for number, survey in enumerate(surveys, 1))


def rounds(trial: Trial) -> Finding | None:
    if "trees" not in trial.output:
        return None
    problem, replay, wanted = trial.once(_problem), trial.once(Replay), trial["rounds"]
    fits = len(replay.trees) == wanted
    if len(replay.trees) < wanted:
        if not problem.is_ordinary(replay.scores):
            return None
        idle = RoundSurvey(_NO_TREE, Round(problem, replay.scores), "left")
        fits = all(finding.passed for finding in (*idle.splits(), idle.leaf_values()))
    return holds(fits, wanted, len(replay.trees), "the number of trees")


def _follow_from(trial: Trial, scores: Scores) -> Finding | None:
    z, budget = scores.asked, scores.budget
    if np.isnan(z).all():
        return None
    expected = {"scores": (z, budget), "predictions": (z, budget)}
    if trial["loss"] == "logistic":
        expected["probabilities"] = probability(z), budget / 4 + trial.precision.rounding(1.0)
        expected["predictions"] = np.where(np.abs(z) > budget, z > 0, np.nan), np.zeros(len(z))
    shown = [field for field in _ANSWERS if field in trial.output and field in expected]
    return first_failure(where_known(answers(trial, field), *expected[field], field) for field in shown)


def _some_ensemble(trial: Trial) -> Finding | None:
    problem, search = trial.once(_problem), Search(trial["rounds"])
    ensembles = search.ensembles(problem.start(), lambda scores: problem.successors(scores, search))
    return search.best_match(_follow_from(trial, scores) for scores in ensembles)


def scores(trial: Trial) -> Finding | None:
    if "trees" in trial.output:
        return _follow_from(trial, trial.once(Replay).scores)
    return _some_ensemble(trial)


def whole_fit(trial: Trial) -> Finding | None:
    return first_failure(check(trial) for check in (initial_score, splits, leaves, rounds, scores))


def saturation(trial: Trial) -> Finding | None:
    """Judge the queries that are rows. Newton's step is at least 1 there, which soon outweighs any start."""
    same = (queries_of(trial.inputs)[:, None] == trial["X"]).all(axis=2)
    labels, findings = trial["y"][same.argmax(axis=1)], []
    for field, middle in zip(_ANSWERS, (0, 0.5, 0.5)):
        if field in trial.output:
            got = answers(trial, field)
            right = np.isfinite(got) & (((got > middle) == labels) | ~same.any(axis=1))
            findings.append(holds(right.all(), f"finite, and above {middle} for class 1 only", got, field))
    return first_failure(findings)


def _has_cost(inputs: Inputs) -> bool:
    return bool(inputs.get("split_cost"))


def _has_least_curvature(inputs: Inputs) -> bool:
    return bool(inputs.get("min_child_weight"))


def _is_plain(inputs: Inputs) -> bool:
    return not (is_weighted(inputs) or _has_cost(inputs) or _has_least_curvature(inputs))


def _stays_separable(inputs: Inputs) -> bool:
    """The reducer may round away what the family was made for."""
    X, y = inputs["X"], inputs["y"]
    return bool(X[y == 0, 0].max() + 0.5 < X[y == 1, 0].min() and inputs.get("learning_rate", 1) == 1)


for _fit in (gradient_boosting, newton_boosting):
    _fit.check("initial_score", when=_is_plain, exports="initial_score")(initial_score)
    for _check in (splits, leaves, rounds, scores):
        _fit.check(_check.__name__, when=_is_plain)(_check)
    _fit.check("row_weights", when=is_weighted)(whole_fit)
    _fit.check("scales", families=["scale"])(whole_fit)
    _fit.check("saturation", families=["rounds"], when=_stays_separable)(saturation)

newton_boosting.check("split_cost", when=_has_cost)(whole_fit)
newton_boosting.check("min_child_weight", when=_has_least_curvature)(whole_fit)
