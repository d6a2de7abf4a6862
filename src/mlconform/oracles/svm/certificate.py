"""An answer beside the certified optimum, with the budgets that the chapter derives."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.numerics.budgets import PRECISIONS, VACUOUS
from mlconform.oracles.svm.problem import hinges_of, optimum_of
from mlconform.vocabulary.findings import Malformed
from mlconform.vocabulary.operation import Trial

# What libsvm stops at when it is asked for nothing.
USUAL_TOLERANCE = 1e-3
# A solver without duals has no KKT test, and its steps shrink only as 1 / t.
FINEST_PRIMAL_TOLERANCE = 1e-4
# The oracle's own error, as a share of the scores, above which a case is dropped.
CERTIFIED = 1e-3


def _in_terms_of_hinges(fit: dict[str, Any]) -> dict[str, Any]:
    """A regression's predictions are its scores, and a signed dual belongs to its floor or its ceiling."""
    renamed = {"scores" if name == "predictions" else name: value for name, value in fit.items()}
    if "duals" in fit:
        renamed["duals"] = np.maximum(np.append(fit["duals"], -fit["duals"]), 0)
    return renamed


class SvmCertificate:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.regresses = trial, "epsilon" in trial
        self.fit = _in_terms_of_hinges(trial.output) if self.regresses else trial.output
        self.noun = "prediction" if self.regresses else "score"
        self.queries: Floats = trial.inputs.get("queries", trial["X"])
        for name in self.fit.keys() & {"scores", "labels"}:
            if len(self.fit[name]) != len(self.queries):
                field = name.replace("score", self.noun)
                raise Malformed(
                    f"the field {field} should have one entry for each of {len(self.queries)} rows"
                )
        self.rows, self.signs, self.edges, self.costs = hinges_of(trial.inputs, trial.conventions)
        self.optimum = optimum = optimum_of(trial.inputs, trial.conventions)
        self.best_scores = optimum.scores(self.queries)

        asked = "tolerance" in trial and "max_iterations" in trial
        finest = 0 if "duals" in self.fit else FINEST_PRIMAL_TOLERANCE
        self.tolerance = max(trial["tolerance"], finest) if asked else USUAL_TOLERANCE
        largest_dual = min(optimum.dual.costs.max(), optimum.duals.sum())
        size = max(np.abs(optimum.margins).max(), math.sqrt(largest_dual) * optimum.radius, self.tolerance)
        doubt = 2 * math.sqrt(optimum.gap) * optimum.radius
        rounding = self._rounding(trial["X"]) + PRECISIONS["float32"].eps * self._dual_sum(trial["X"])
        self.vacuous = not (doubt <= CERTIFIED * size and rounding <= VACUOUS * size)
        push = optimum.dual.costs.max() if trial.level == "core" else largest_dual
        jitter = self.tolerance * push * self._largest_kernel(trial["X"]) * ("duals" not in self.fit)
        self.budget = float(math.sqrt(self.tolerance) * size + 2 * self.tolerance + jitter + rounding + doubt)
        self.budget += trial.slack * (size + abs(optimum.level))
        reach = optimum.distances(self.queries) / max(optimum.radius, 1e-100)
        self.query_budgets: Floats = self.budget * np.maximum(reach, 1)

    def _largest_kernel(self, rows: Floats) -> float:
        """At the core level, admit a solver that works on the rows as they are, without centring."""
        optimum = self.optimum
        if self.trial.level == "core":
            return float(optimum.kernel.diagonal(rows).max()) + 1
        return float(optimum.dual.gram.max())

    def _dual_sum(self, rows: Floats) -> float:
        return float(self.optimum.duals.sum()) * self._largest_kernel(rows)

    def _rounding(self, rows: Floats) -> float:
        """Bound the rounding of a score, whether it is summed over rows or over columns."""
        optimum, largest_edge = self.optimum, np.abs(self.edges[self.costs > 0]).max()
        by_columns = (np.abs(rows) @ np.abs(optimum.weights)).max() if optimum.kernel.name == "linear" else 0
        return float(self.trial.precision.rounding(largest_edge + self._dual_sum(rows) + by_columns))

    @cached_property
    def query_rounding(self) -> float:
        return self._rounding(np.vstack([self.trial["X"], self.queries]))

    @cached_property
    def dual_rounding(self) -> float:
        """Bound what a sum over the duals loses far from the origin, beyond what `budget` has."""
        largest = self.optimum.kernel.diagonal(np.vstack([self.trial["X"], self.queries])).max()
        return float(self.trial.precision.rounding(self.optimum.duals.sum() * largest)) * (
            self.trial.level != "core"
        )

    def by_weights(self, rows: Floats) -> Floats:
        return rows @ self.fit["weights"] + self.fit.get("intercept", 0.0)

    def by_duals(self, rows: Floats) -> Floats:
        """Return the scores that the duals imply, without the intercept."""
        support = self.fit["duals"] != 0
        return self.optimum.kernel(rows, self.rows[support]) @ (self.fit["duals"] * self.signs)[support]

    @cached_property
    def training_scores_by_duals(self) -> Floats:
        return self.by_duals(self.rows)

    @cached_property
    def routes(self) -> dict[str, Floats]:
        """The scores of the queries, by each way that the answer offers, the most direct first."""
        fit = self.fit
        found = {"scores": fit["scores"]} if "scores" in fit else {}
        if "weights" in fit:
            found["weights"] = self.by_weights(self.queries)
        # Far from the origin, the sum over duals cancels, so it is no fair route under stress.
        if "duals" in fit and "intercept" in fit and (self.trial.level == "core" or not found):
            found["duals"] = self.by_duals(self.queries) + fit["intercept"]
        return found

    @property
    def scores(self) -> Floats | None:
        return next(iter(self.routes.values()), None)
