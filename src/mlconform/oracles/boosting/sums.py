"""The oracle for gradient and Newton boosting: one round's gradients, valid trees and budgets."""

import itertools
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.numerics.budgets import PRECISIONS
from mlconform.oracles.boosting.ensembles import GUARD
from mlconform.oracles.boosting.search import Search
from mlconform.oracles.trees.growth import Growth, cut_gains
from mlconform.vocabulary.inputs import queries_of, weights_of
from mlconform.vocabulary.operation import Conventions, Inputs

CORE_SCORE = 6
MOST_TIED_TREES = 12

# A leaf is the rows that reach it and the queries that surely do. A tree is its leaves.
Leaves = list[tuple[Ints, Ints]]


@np.errstate(invalid="ignore")
def probability(z: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -z))


@dataclass(frozen=True, eq=False)
class Scores:
    """An ensemble so far, on the rows and on the queries. A score of NaN is left open by the thresholds."""

    fitted: Floats
    asked: Floats
    budget: Floats
    rounds: int = 0


class TreeSum:
    """Both methods as one problem. They differ in what the gain divides by: row weights or curvatures."""

    def __init__(self, inputs: Inputs, conventions: Conventions | None = None, level: str = "core") -> None:
        chosen = conventions or {}
        self.X, self.y, self.queries = inputs["X"], inputs["y"], queries_of(inputs)
        self.s = weights_of(inputs, len(self.y))
        self.logistic, self.second_order = inputs["loss"] == "logistic", "penalty" in inputs
        self.rate = float(inputs.get("learning_rate", chosen.get("own_rate", 1)))
        self.max_depth = float(inputs.get("max_depth", chosen.get("own_depth", 1)))
        self.penalty, self.min_child = inputs.get("penalty", 0.0), inputs.get("min_child_weight", 0.0)
        self.cost = inputs.get("split_cost", 0.0) / (2 if chosen.get("gain_scale") == "whole" else 1)
        self.prunes = chosen.get("weak_splits") == "prune" and self.cost > 0
        self.skips_unsplit = chosen.get("unsplit_round") == "nothing"
        self.newton_leaves = chosen.get("leaf_step") != "gradient"
        self.precision, self.ordinary_size = (
            PRECISIONS[chosen.get("dtype", "float64")],
            float(level == "core"),
        )
        self.initial_score = inputs.get("initial_score", self._start(chosen.get("starting_score")))
        share = self.s @ self.y / self.s.sum()
        size = 1 / (share * (1 - share)) if self.logistic else np.abs(self.y).max()
        self.initial_budget = self.precision.rounding(size + abs(self.initial_score), len(self.y))
        self.initial_budget += GUARD * size * self.logistic

    def _start(self, convention: str | None) -> float:
        mean = 0.5 if convention == "one_half" else self.s @ self.y / self.s.sum()
        return 0.0 if convention == "zero" else float(np.log(mean / (1 - mean)) if self.logistic else mean)

    def start(self, score: float | None = None) -> Scores:
        first, asked = self.initial_score if score is None else score, np.ones(len(self.queries))
        return Scores(np.full(len(self.y), first), first * asked, self.initial_budget * asked)

    def is_ordinary(self, scores: Scores) -> bool:
        return bool(np.abs(scores.fitted).max() <= (CORE_SCORE if self.logistic else 1e100))

    def stays_ordinary(self, rounds: int) -> bool:
        """Say whether the scores of one valid ensemble stay in the core domain."""
        scores = self.start()
        for _ in range(rounds):
            if self.is_ordinary(scores):
                step = Round(self, scores, most_trees=1)
                scores = step.after(step.valid_trees()[0])
        return self.is_ordinary(scores)

    def successors(self, scores: Scores, search: Search) -> list[Scores]:
        if not self.is_ordinary(scores):
            search.incomplete = True
            return []
        step = Round(self, scores)
        following = [step.after(tree) for tree in step.valid_trees()]
        search.incomplete |= step.left_out
        return following


class Round:
    """The gradients at some scores. Each row has the statistics g, h, the gain's divisor, and R."""

    def __init__(self, problem: TreeSum, scores: Scores, most_trees: int = MOST_TIED_TREES) -> None:
        self.problem, self.scores = problem, scores
        self.left_out, self._most_trees = False, most_trees
        z, y, s = scores.fitted, problem.y, problem.s
        if problem.logistic:
            p, not_p = probability(z), probability(-z)
            g, h, size = (
                np.where(y == 1, -not_p, p),
                p * not_p if problem.newton_leaves else 1.0,
                1 + np.abs(z),
            )
        else:
            g, h, size = z - y, 1.0, np.abs(y) + np.abs(z)
        self.statistics = np.stack([s * g, s * h, s * h if problem.second_order else s, s * size])
        self._unit = problem.precision.rounding(1.0, len(y) + scores.rounds)
        self._steps = self.statistics[0] / self.statistics[2]

        largest, whole = np.abs(self._steps).max(), self.statistics.sum(axis=1)
        gain_budget = self._unit * (largest * whole[3] + problem.ordinary_size * s.sum())
        gain_budget += largest**2 * (self._curvature_error(whole) if problem.second_order else 0)
        self.tie = float(gain_budget + problem.precision.tiny)
        self._margin = float(self._unit * whole[1] + self._curvature_error(whole))
        self.growth = Growth(
            problem.X,
            self.statistics,
            lambda sums: self.score(sums, self._margin),
            self.value,
            gain_budget=self.tie,
            value_budget=np.inf,
            max_depth=problem.max_depth,
        )

    def _curvature_error(self, sums: Floats) -> Floats:
        return (self._unit * sums[3] + GUARD) * self.problem.logistic

    def score(self, sums: Floats, margin: float) -> Floats:
        """Return minus the least objective, or -inf if the curvature is not `margin` above its limit."""
        score: Floats = sums[0] * (sums[0] / (sums[2] + self.problem.penalty)) / 2
        limit = self.problem.min_child
        return np.where(sums[1] >= limit + margin, score, -np.inf) if limit else score

    @cached_property
    def lenient(self) -> Growth:
        """`growth` has the splits that are surely candidates, and this one those that may be."""
        return replace(self.growth, score=lambda sums: self.score(sums, -self._margin))

    def value(self, sums: Floats) -> Floats:
        return -self.problem.rate * sums[0] / (sums[1] + self.problem.penalty)

    def value_budget(self, sums: Floats) -> Floats:
        error = self.problem.rate * self._unit * sums[3] + np.abs(self.value(sums)) * self._curvature_error(
            sums
        )
        return error / (sums[1] + self.problem.penalty) + self.problem.precision.tiny

    def valid_trees(self) -> list[Leaves]:
        everyone = np.arange(len(self.problem.y)), np.arange(len(self.problem.queries))
        return self._subtrees(*everyone, depth=0)

    def may_be_leaf(self, rows: Ints, depth: int) -> bool:
        return len(self._subtrees(rows, rows[:0], depth, leaf_only=True)) > 0

    def _subtrees(self, rows: Ints, asked: Ints, depth: int, leaf_only: bool = False) -> list[Leaves]:
        problem, leaf = self.problem, [[(rows, asked)]]
        if depth >= problem.max_depth or len(rows) == 1 or self._is_flat(rows, depth):
            return leaf
        best, cuts = self._best_cuts(rows, asked)
        stops = best <= problem.cost + self.tie
        if problem.prunes and stops and best > self.tie:
            stops = any(all(self.may_be_leaf(side, depth + 1) for side, _ in cut) for _, cut in cuts)
        trees = leaf * stops
        for gain, cut in [] if leaf_only else cuts:
            pays = gain >= problem.cost - self.tie
            if len(trees) > self._most_trees:
                break
            if pays or problem.prunes:
                pairs = itertools.product(*(self._subtrees(*side, depth + 1) for side in cut))
                trees += [left + right for left, right in pairs if pays or len(left + right) > 2]
        self.left_out |= len(trees) > self._most_trees
        return trees[: self._most_trees]

    def _is_flat(self, rows: Ints, depth: int) -> bool:
        """Say whether all rows want the same step, so that every subtree adds what one leaf does."""
        if self.problem.skips_unsplit and not depth:
            return False
        steps = self._steps[rows]
        spread = np.abs(steps).max() if self.problem.penalty else steps.max() - steps.min()
        return bool(
            spread <= self._unit * self.statistics[3, rows].sum() / self.statistics[2, rows].sum() / 4
        )

    def _best_cuts(self, rows: Ints, asked: Ints) -> tuple[float, list[tuple[float, Leaves]]]:
        """Return the best gain, and the gain and the two sides of each cut that ties with it, best first."""
        X, queries, whole = self.problem.X, self.problem.queries, np.array([len(rows)])
        x, gains = cut_gains(self.growth, rows[None], whole)
        best = float(gains.max())
        if self.problem.min_child:
            gains = cut_gains(self.lenient, rows[None], whole)[1]
        features, places = np.nonzero(gains[:, 0] >= max(best, 0) - self.tie)
        cuts: dict[bytes, tuple[float, Leaves]] = {}
        for j, place in zip(features.tolist(), places.tolist()):
            low, high = x[j, 0, place : place + 2]
            below = X[rows, j] <= low
            sides = [
                (rows[below], asked[queries[asked, j] <= low]),
                (rows[~below], asked[queries[asked, j] >= high]),
            ]
            sides = sides if below[0] else sides[::-1]
            # Cuts that part the rows alike have the same future. Keep the queries that they agree on.
            key = sides[0][0].tobytes()
            if key in cuts:
                sides = [
                    (own, np.intersect1d(one, other)) for (own, one), (_, other) in zip(sides, cuts[key][1])
                ]
            cuts[key] = float(gains[j, 0, place]), sides
        return best, sorted(cuts.values(), key=lambda cut: -cut[0])

    def after(self, tree: Leaves) -> Scores:
        before = self.scores
        if len(tree) == 1 and self.problem.skips_unsplit:
            return replace(before, rounds=before.rounds + 1)
        fitted, added, budget = before.fitted.copy(), np.full(len(before.asked), np.nan), before.budget.copy()
        for rows, asked in tree:
            sums = self.statistics[:, rows].sum(axis=1)
            added[asked] = value = self.value(sums)
            fitted[rows] += value
            budget[asked] += self.value_budget(sums)
        return Scores(fitted, before.asked + added, budget, before.rounds + 1)
