"""A sum of trees as a library grows it, and one of its rounds, with the budgets of its sums."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from mlconform.engine.audit import links
from mlconform.engine.audit.audit import Audit
from mlconform.engine.audit.growing import faults, limits_of, trees_of
from mlconform.numerics.arrays import Floats, Ints
from mlconform.numerics.budgets import PRECISIONS
from mlconform.numerics.rows import Rows
from mlconform.oracles.boosting.losses import Derivatives, loss_of
from mlconform.oracles.medians import median_range
from mlconform.oracles.trees.growth import Growth
from mlconform.oracles.trees.structure import Tree
from mlconform.oracles.trees.sweep import Columns, Sweep, SweptNodes
from mlconform.vocabulary.findings import Finding, holds, within


class _BothWays:
    """XGBoost sends what a sparse matrix leaves out to a side of its choice. So each column comes twice here:
    with those cells below every threshold, and with them above."""

    def __init__(self, matrix: Any) -> None:
        self._matrix, self.shape = matrix, (matrix.shape[0], 2 * matrix.shape[1])

    def __getitem__(self, some: Any) -> Floats:
        if isinstance(some, tuple):
            side, column = divmod(some[1], self._matrix.shape[1])
            return _BothWays(self._matrix[:, [column]])[some[0]][:, side]
        cells = self._matrix[some].tocoo()
        both = np.tile(np.repeat([-np.inf, np.inf], cells.shape[1]), (cells.shape[0], 1))
        both[cells.row, cells.col] = both[cells.row, cells.col + cells.shape[1]] = cells.data
        return both


class Booster:
    """The problem, and the trees that are shown. Scores are indexed [output, row]."""

    def __init__(self, audit: Audit) -> None:
        self.audit, self.problem, data = audit, audit.fit.problem, audit.data
        problem, self.trees = self.problem, trees_of(audit)
        self.rows = data.rows
        if problem.get("zeros_are_absent") and data.rows.is_sparse:
            self.rows, records = Rows(_BothWays(data.rows.source)), audit.fit.answer["trees"]
            for at, (tree, record) in enumerate(zip(self.trees, records)):
                moved = (tree.feature >= 0) & ~record["absent_left"]
                self.trees[at] = replace(tree, feature=tree.feature + data.rows.width * moved)
        self.y = data.y.astype(np.int64) if data.classes else data.y[:, 0].astype(float)
        self.weights, self.outputs = data.all_weights(), problem["columns"]
        if data.classes:
            audit.require_every_class()
        inputs = {"y": self.y, "loss": problem["loss"], "absolute_error": problem["loss"] == "absolute"}
        self.loss = loss_of(inputs, self.weights, {"class_curvature": problem.get("class_curvature", "")})
        if (positive := problem.get("positive_weight", 1)) != 1:
            counts = np.bincount(self.y)
            self.weights = (
                self.weights
                * (counts.max() / counts if positive == "even" else np.array([1, positive]))[self.y]
            )
        self.start = problem["start"] if data.offset is None else "given"
        self.second_order = "penalty" in problem
        self.penalty, self.l1 = problem.get("penalty", 0.0), problem.get("l1", 0.0)
        # A library with gradients in single precision still sums them in double.
        rounds = len(self.trees) // self.outputs
        self.unit = PRECISIONS["float64"].rounding(1.0, len(self.y) + rounds)
        self.unit += PRECISIONS["float32"].rounding(1.0, rounds) * audit.fit.single_precision
        dtype = np.float32 if problem.get("rounds_columns", True) else np.float64
        cuts = self._thresholds() if problem.get("bins") else None
        self.columns = Columns(self.rows, dtype, problem.get("at_threshold", "left"), cuts)

    def _thresholds(self) -> list[Floats]:
        """The bins are the library's own affair, but a threshold that any tree uses is an edge of one."""
        features, cuts = (
            np.concatenate([getattr(t, name)[t.order] for t in self.trees])
            for name in ("feature", "threshold")
        )
        return [np.unique(cuts[features == column]) for column in range(self.rows.width)]

    @cached_property
    def starts(self) -> tuple[Floats, Floats]:
        """The model's first scores, and the right ones."""
        own = np.asarray(self.audit.fit.answer["start"], dtype=float)
        best, room, _ = self.loss.start(self.unit)
        if self.start == "given" or "unseen" in self.problem:
            return own, own
        if self.start == "in_first_tree":
            return best, best
        best = best + (own - best).mean() * (self.outputs > 1)
        return own, np.clip(own, best - room, best + room)

    def first_scores(self, start: Floats) -> Floats:
        """An offset takes the place of the start."""
        offset = self.audit.data.offset
        return np.repeat(start[:, None], len(self.y), axis=1) if offset is None else offset.T.copy()

    def rounds(self, z: Floats) -> Iterator[tuple[int, Floats, list["Round"]]]:
        """Yield each tree's number, the scores that it adds to, and its round for each right gradient."""
        before = z
        for number in range(len(self.trees)):
            self.audit.progress("replaying the rounds", number, len(self.trees))
            output, tree = number % self.outputs, self.shown(number)
            before = before if output else z.copy()
            leaves, ways = self.columns.leaves(tree), self.loss.derivatives(before, output, self.unit)[0]
            yield number, z[output], [Round(self, tree, leaves, before, way) for way in ways]

    def shown(self, number: int) -> Tree:
        tree = self.trees[number]
        if self.start == "in_first_tree" and number < self.outputs:
            return replace(tree, value=tree.value - self.starts[0][number])
        return tree

    def shrunk(self, gradient: Floats) -> Floats:
        return gradient - np.clip(gradient, -self.l1, self.l1) if self.l1 else gradient

    def score(self, divisor: Floats, sums: list[Floats]) -> Floats:
        return self.shrunk(sums[0]) ** 2 / (divisor + self.penalty) / (1 + self.second_order)

    def link(self) -> links.Link:
        classes = len(self.audit.data.classes or ())
        return links.log_odds(classes, self.outputs) if classes else links.PREDICTIONS


class Round:
    """One tree on its gradients. The statistics of a row are the gain's divisor, g, h and their size."""

    def __init__(
        self, booster: Booster, tree: Tree, leaves: Ints, z: Floats, derivatives: Derivatives
    ) -> None:
        self._booster, self._z, problem, s = booster, z, booster.problem, booster.weights
        g, h, size = derivatives
        statistics = np.stack([s * h if booster.second_order else s, s * g, s * h, s * size])
        self._largest_step = np.abs(
            np.nan_to_num(statistics[1] / statistics[0], posinf=1e300, neginf=1e300)
        ).max()
        limits = limits_of(problem["growth"], len(s), float(s.sum()))
        growth = Growth(
            np.empty((0, 0)),
            statistics,
            lambda sums: booster.score(sums[0], [sums[1]]),
            np.zeros_like,
            0,
            0,
            **limits,
        )
        divisors = None if (statistics[0] == 1).all() else statistics[0]
        self.nodes = SweptNodes(
            tree,
            growth,
            booster.columns,
            Sweep(divisors, [statistics[1]], booster.score, self._least, booster.second_order),
            leaves,
        )
        # What rounding may have done to each node's sums of gradients and of curvatures.
        self._error = booster.unit * self.nodes.sums[3]
        self._curvature_error = (
            self._error * 2 if booster.loss.classifies else booster.unit * self.nodes.sums[2]
        )

    def _least(self, nodes: SweptNodes) -> Floats:
        """Return the weight above which a side is surely allowed."""
        problem, whole = self._booster.problem, nodes.sums[0]
        if not self._booster.second_order:
            return problem["growth"]["min_share"] * whole[:1] * (1 + 1e-9)
        least = problem["min_child_weight"] + self._curvature_error
        if rows := problem.get("least_rows_by_curvature"):
            # Each bin's estimate of its rows is rounded, unless all rows weigh the same.
            doubt = np.minimum(nodes.sizes, problem["bins"]) / 2 * bool(np.ptp(nodes.growth.statistics[0]))
            least = np.maximum(least, (rows + doubt) * whole / nodes.sizes)
        return least

    def splits(self) -> Iterator[Finding]:
        booster, nodes, problem = self._booster, self.nodes, self._booster.problem
        rules, tree, cost = dict(problem["growth"]), nodes.tree, problem.get("split_cost", 0.0)
        searches = not (rules.get("random_cuts") or rules.get("any_cut"))
        best = np.maximum(nodes.best.max(axis=1), nodes.gains) if searches else nodes.gains
        scores = np.maximum(best, 0) + np.nan_to_num(nodes.growth.score(nodes.sums))
        lightest = problem.get("min_child_weight", 0.0) + booster.penalty
        step = np.fmin(self._largest_step, np.sqrt(2 * scores / lightest))
        ties = 4 * step * self._error + step**2 * self._curvature_error + 4 * booster.unit * scores
        ties += PRECISIONS["float64"].rounding(nodes.sums[0] * min(float(np.ptp(booster.y)), 1) ** 2)
        nodes.growth = replace(nodes.growth, gain_budget=ties)
        if searches and problem.get("inherits_columns"):
            # LightGBM gives up a column below any node at which it had no split that pays.
            useless, below = (
                nodes.downwards(nodes.best <= (cost + ties)[:, None], np.logical_or),
                np.zeros(nodes.best.shape, bool),
            )
            inner = np.flatnonzero(tree.feature >= 0)
            below[tree.left[inner]] = below[tree.right[inner]] = useless[inner]
            nodes.best[below] = -np.inf
        must_pay = nodes.is_split & (
            (nodes.is_leaf[tree.left] & nodes.is_leaf[tree.right]) | (not problem.get("prunes"))
        )
        for node in np.flatnonzero(must_pay & (nodes.gains < cost - ties))[:1]:
            yield holds(False, f"at least {cost:g}", nodes.gains[node], f"the gain at {tree.describe(node)}")
        least = problem.get("min_child_weight", 0.0)
        for node in np.flatnonzero(
            nodes.is_leaf & (tree.depth > 0) & (nodes.sums[2] < least - self._curvature_error[0])
        )[:1]:
            yield holds(
                False, f"at least {least:g}", nodes.sums[2, node], f"the curvature of {tree.describe(node)}"
            )
        yield from faults(nodes, {**rules, "split_cost": cost}, nodes.sums[0])

    def right_values(self) -> tuple[Floats, Finding]:
        """Return the tree's values with those mended that rounding does not explain, and the worst one."""
        booster, nodes, rate = self._booster, self.nodes, self._booster.problem["rate"]
        own, divisor = nodes.tree.value, nodes.sums[2] + booster.penalty
        right = -rate * booster.shrunk(nodes.sums[1]) / divisor
        budget = (
            rate * self._error + np.abs(right) * self._curvature_error
        ) / divisor + booster.unit * np.abs(right)
        if booster.problem["loss"] == "absolute":
            for leaf in np.flatnonzero(nodes.is_leaf):
                rows = (nodes.leaves == leaf) & (booster.weights > 0)
                ends = rate * median_range(
                    (booster.y - self._z[0])[rows], booster.weights[rows], booster.unit
                )
                right[leaf], budget[leaf] = np.clip(own[leaf], *ends), booster.unit * np.abs(booster.y).max()
        judged = nodes.is_leaf & (divisor > 2 * self._curvature_error)
        if booster.second_order and len(nodes.tree.order) == 1:
            # A round that finds no split may add nothing.
            judged &= np.abs(own) > budget
        ratios = np.where(judged, np.nan_to_num(np.abs(own - right) / (budget + 1e-300), nan=np.inf), 0)
        at = int(ratios.argmax())
        what = f"the value of {nodes.tree.describe(at)}" if ratios[at] > 1 else ""
        return np.where(ratios > 1, right, own), within(
            float(own[at]), float(right[at]), float(budget[at]), what
        ) if what else Finding(0.0)
