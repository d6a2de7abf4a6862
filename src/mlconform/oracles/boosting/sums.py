"""The oracle for gradient and Newton boosting: one round's gradients, valid trees and budgets."""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mlconform.numerics.arrays import Floats, Ints, Mask
from mlconform.numerics.budgets import PRECISIONS, Precision
from mlconform.oracles.boosting.ensembles import GUARD
from mlconform.oracles.boosting.losses import Absolute, Derivatives, loss_of
from mlconform.oracles.boosting.search import Search
from mlconform.oracles.medians import median_range
from mlconform.oracles.trees.growth import Growth, cut_gains
from mlconform.vocabulary.inputs import queries_of, weights_of
from mlconform.vocabulary.operation import Conventions, Inputs

MOST_TIED_TREES = 12

# A leaf is the rows that reach it and the queries that surely do. A tree is its leaves.
Leaves = list[tuple[Ints, Ints]]
# What a tree adds on the rows and on the queries, and the budget of the latter.
Step = tuple[Floats, Floats, Floats]


@dataclass(frozen=True, eq=False)
class Scores:
    """An ensemble so far, as [output, row] and [output, query]. NaN is left open by the thresholds."""

    fitted: Floats
    asked: Floats
    budget: Floats
    rounds: int = 0
    earlier: "Scores | None" = None

    def after(self, steps: Iterable[Step]) -> "Scores":
        """Add one round, which has a step for each output."""
        fitted, asked, budget = map(np.array, zip(*steps))
        return Scores(self.fitted + fitted, self.asked + asked, self.budget + budget, self.rounds + 1, self)


class TreeSum:
    """Both methods as one problem. They differ in what the gain divides by: row weights or curvatures."""

    def __init__(
        self,
        inputs: Inputs,
        conventions: Conventions | None = None,
        level: str = "core",
        precision: Precision = PRECISIONS["float64"],
    ) -> None:
        chosen = conventions or {}
        self.X, self.y, self.queries = inputs["X"], inputs["y"], queries_of(inputs)
        self.s = weights_of(inputs, len(self.y))
        self.loss, self.second_order = loss_of(inputs, self.s, chosen), "penalty" in inputs
        self.rate = float(inputs.get("learning_rate", chosen.get("own_rate", 1)))
        self.max_depth = float(inputs.get("max_depth", chosen.get("own_depth", 1)))
        self.penalty, self.min_child = inputs.get("penalty", 0.0), inputs.get("min_child_weight", 0.0)
        self.cost = inputs.get("split_cost", 0.0) / (2 if chosen.get("gain_scale") == "whole" else 1)
        self.prunes = chosen.get("weak_splits") == "prune" and self.cost > 0
        self.skips_unsplit = chosen.get("unsplit_round") == "nothing"
        self.precision, self.ordinary_size = precision, float(level == "core")
        self.initial_scores, self.initial_reach, size = self.loss.start(self.unit(0))
        if "initial_score" in inputs:
            self.initial_scores = np.full(self.loss.outputs, inputs["initial_score"])
        self.initial_budget = self.precision.rounding(size + np.abs(self.initial_scores).max(), len(self.y))
        self.initial_budget += GUARD * size * self.loss.classifies

    def unit(self, rounds: int) -> float:
        """Bound the relative error of a sum over the rows after so many rounds."""
        return float(self.precision.rounding(1.0, len(self.y) + rounds))

    def start(self, shown: Floats | None = None) -> Scores:
        first = (self.initial_scores if shown is None else shown)[:, None]
        asked = np.ones((len(first), len(self.queries)))
        budget = self.initial_budget + self.initial_reach * (shown is None)
        return Scores(first * np.ones(len(self.y)), first * asked, budget * asked)

    def nearest_start(self, shown: Floats | None) -> Floats | None:
        """Return the right start that is nearest to the one shown, where there are several."""
        if shown is None or not self.initial_reach:
            return None
        reach = self.initial_reach
        return np.clip(np.nan_to_num(shown), self.initial_scores - reach, self.initial_scores + reach)

    def is_ordinary(self, scores: Scores) -> bool:
        return self.loss.is_ordinary(scores.fitted)

    def rounds_at(
        self, scores: Scores, output: int, most_trees: int = MOST_TIED_TREES
    ) -> tuple[list["Round"], bool]:
        """Return a round for each right choice of gradients, and whether there are no others."""
        choices, complete = self.loss.derivatives(scores.fitted, output, self.unit(scores.rounds))
        has_medians = isinstance(self.loss, Absolute) and not self.loss.takes_plain_steps
        kind = MedianRound if has_medians else Round
        return [kind(self, scores, derivatives, most_trees) for derivatives in choices], complete

    def one_ensemble(self, rounds: int) -> Scores:
        """Return the scores of one valid ensemble. It ends early if they leave the core domain."""
        scores = self.start()
        while scores.rounds < rounds and self.is_ordinary(scores):
            each = (self.rounds_at(scores, k, most_trees=1)[0][0] for k in range(self.loss.outputs))
            scores = scores.after(one.step(one.valid_trees()[0]) for one in each)
        return scores

    def stays_ordinary(self, rounds: int) -> bool:
        return self.is_ordinary(self.one_ensemble(rounds))

    def successors(self, scores: Scores, search: Search) -> list[Scores]:
        if not self.is_ordinary(scores):
            search.incomplete = True
            return []
        choices = []
        for output in range(self.loss.outputs):
            rounds, complete = self.rounds_at(scores, output)
            steps = [one.step(tree) for one in rounds for tree in one.valid_trees()]
            choices.append({step[0].tobytes() + step[1].tobytes(): step for step in steps}.values())
            search.incomplete |= not complete or any(one.left_out for one in rounds)
            # Only the middle of a range of medians is followed, and later rounds depend on the choice.
            search.incomplete |= scores.rounds + 1 < search.rounds and any(one.has_ranges for one in rounds)
        following = list(itertools.islice(itertools.product(*choices), MOST_TIED_TREES + 1))
        search.incomplete |= len(following) > MOST_TIED_TREES
        return [scores.after(steps) for steps in following]


class _Cut(NamedTuple):
    """Thresholds that part a node's rows alike, and so have the same future. `own` picks them from all.

    Each has a feature, the values on either side of it, and whether the node's first row is below it.
    """

    gain: float
    with_first: Mask
    own: list[int]
    thresholds: tuple[Any, ...]

    def sides(self, rows: Ints, asked: Ints, queries: Floats) -> Leaves:
        """The side of the first row comes first. Each gets the queries that all thresholds send there."""
        features, low, high, first_is_below = (part[self.own] for part in self.thresholds)
        at = queries[asked[:, None], features]
        below, above = at <= low, at >= high
        near, far = (np.where(first_is_below, *ways).all(axis=1) for ways in ((below, above), (above, below)))
        return [(rows[self.with_first], asked[near]), (rows[~self.with_first], asked[far])]


class Round:
    """The gradients for one tree. Each row has the statistics g, h, the gain's divisor, and R."""

    def __init__(self, problem: TreeSum, scores: Scores, derivatives: Derivatives, most_trees: int) -> None:
        self.problem, self.scores = problem, scores
        self.left_out, self.has_ranges, self._most_trees = False, False, most_trees
        (g, h, size), s = derivatives, problem.s
        self.statistics = np.stack([s * g, s * h, s * h if problem.second_order else s, s * size])
        self._unit = problem.unit(scores.rounds)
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
        return (self._unit * sums[3] + GUARD) * self.problem.loss.classifies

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

    def leaf_values(self, sums: Floats, rows: Iterable[Ints]) -> tuple[Floats, Floats]:
        """Return the values of the leaves that have these sums and these rows, and their budgets."""
        problem, values = self.problem, self.value(sums)
        error = problem.rate * self._unit * sums[3] + np.abs(values) * self._curvature_error(sums)
        return values, error / (sums[1] + problem.penalty) + problem.precision.tiny

    def reach(self, budgets: Floats) -> Floats | float:
        """Return the part of those budgets that spans other right values, beyond rounding."""
        return 0.0

    def valid_trees(self) -> list[Leaves]:
        everyone = np.arange(len(self.problem.y)), np.arange(len(self.problem.queries))
        return self._subtrees(*everyone, depth=0)

    def may_be_leaf(self, rows: Ints, depth: int) -> bool:
        return len(self._subtrees(rows, rows[:0], depth, leaf_only=True)) > 0

    def _subtrees(self, rows: Ints, asked: Ints, depth: int, leaf_only: bool = False) -> list[Leaves]:
        problem, leaf = self.problem, [[(rows, asked)]]
        if depth >= problem.max_depth or len(rows) == 1 or self._is_flat(rows, depth):
            return leaf
        best, cuts = self._best_cuts(rows)
        stops = best <= problem.cost + self.tie
        if problem.prunes and stops and best > self.tie:
            halves = ((rows[cut.with_first], rows[~cut.with_first]) for cut in cuts)
            stops = any(all(self.may_be_leaf(side, depth + 1) for side in both) for both in halves)
        trees = leaf * stops
        for cut in [] if leaf_only else cuts:
            pays = cut.gain >= problem.cost - self.tie
            if len(trees) > self._most_trees:
                break
            if pays or problem.prunes:
                sides = cut.sides(rows, asked, problem.queries)
                pairs = itertools.product(*(self._subtrees(*side, depth + 1) for side in sides))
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

    def _best_cuts(self, rows: Ints) -> tuple[float, list[_Cut]]:
        """Return the best gain, and the cuts that tie with it, best first."""
        whole = np.array([len(rows)])
        x, gains = cut_gains(self.growth, rows[None], whole)
        best = float(gains.max())
        if self.problem.min_child:
            gains = cut_gains(self.lenient, rows[None], whole)[1]
        features, places = np.nonzero(gains[:, 0] >= max(best, 0) - self.tie)
        low, high, tied = (
            x[features, 0, places],
            x[features, 0, places + 1],
            gains[features, 0, places].tolist(),
        )
        below = self.problem.X[rows].T[features] <= low[:, None]
        with_first = below == below[:, :1]
        alike = defaultdict(list)
        for at, key in enumerate(map(bytes, np.packbits(with_first, axis=1))):
            alike[key].append(at)
        thresholds = features, low, high, below[:, 0]
        cuts = [_Cut(tied[own[-1]], with_first[own[0]], own, thresholds) for own in alike.values()]
        # The last bits of a gain differ between machines, and the order must not.
        return best, sorted(cuts, key=lambda cut: -round(cut.gain, 9))

    def step(self, tree: Leaves) -> Step:
        fitted, (added, budget) = np.zeros(len(self.problem.y)), np.zeros((2, len(self.problem.queries)))
        if len(tree) > 1 or not self.problem.skips_unsplit:
            sums = np.transpose([self.statistics[:, rows].sum(axis=1) for rows, _ in tree])
            added += np.nan
            for (rows, asked), value, error in zip(tree, *self.leaf_values(sums, (rows for rows, _ in tree))):
                fitted[rows], added[asked], budget[asked] = value, value, error
        return fitted, added, budget


class MedianRound(Round):
    """A leaf holds any median of its residuals, so its budget reaches from the middle one to both ends."""

    def leaf_values(self, sums: Floats, rows: Iterable[Ints]) -> tuple[Floats, Floats]:
        problem, z = self.problem, self.scores.fitted[0]
        ranges = [median_range(problem.y[own] - z[own], problem.s[own], self._unit) for own in rows]
        low, high = problem.rate * np.transpose(ranges)
        self.has_ranges |= bool((high - low > self._rounding).any())
        return (low + high) / 2, (high - low) / 2 + self._rounding

    @cached_property
    def _rounding(self) -> float:
        size = np.abs(self.problem.y).max() + np.abs(self.scores.fitted).max()
        return float(self._unit * size + self.problem.precision.tiny)

    def reach(self, budgets: Floats) -> Floats | float:
        return budgets - self._rounding

    def _is_flat(self, rows: Ints, depth: int) -> bool:
        """Splitting equal signs gains nothing, and yet moves the medians. Such trees are not followed."""
        is_flat = super()._is_flat(rows, depth)
        self.left_out |= is_flat and bool(np.ptp(self.problem.X[rows], axis=0).any())
        return is_flat
