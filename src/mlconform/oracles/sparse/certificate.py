"""An answer beside the certified optimum, with the budgets that the chapter derives."""

import math
from functools import cached_property

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.numerics.budgets import VACUOUS
from mlconform.oracles.sparse.problem import optimum_of
from mlconform.vocabulary.findings import Malformed
from mlconform.vocabulary.inputs import queries_of
from mlconform.vocabulary.operation import Trial

# The duality gap at which scikit-learn stops when it is asked for nothing, as a share of the spread.
USUAL_TOLERANCE = 1e-4
# A solver that stops when a step gains little has up to this many such steps to go, in the core domain.
STEPS_TO_GO = 1e3


class SparseCertificate:
    """A right answer lies within `radius` of the optimum, as the objective's curvature measures distance."""

    def __init__(self, trial: Trial) -> None:
        self.trial, self.fit = trial, trial.output
        self.queries = queries_of(trial.inputs)
        if len(self.fit.get("predictions", self.queries)) != len(self.queries):
            raise Malformed(
                f"the field predictions should have one entry for each of {len(self.queries)} rows"
            )
        self.optimum = optimum = optimum_of(trial.inputs, trial.conventions)
        design = optimum.design
        asked = "tolerance" in trial and "max_iterations" in trial
        tolerance = min(STEPS_TO_GO * trial["tolerance"], USUAL_TOLERANCE) if asked else USUAL_TOLERANCE
        # An absolute tolerance does not shrink with the response.
        unit = design.total * (trial.level == "core")
        self._stopping = tolerance * max(design.spread, unit)

        counted = design.row_weights > 0
        terms = np.abs(trial["X"][counted]) @ np.abs(optimum.weights) + np.abs(trial["y"][counted])
        self.rounding = float(trial.precision.rounding(terms.max(), math.isqrt(len(terms))))
        # A solver stalls where its steps round to nothing, and they are shortest along a flat valley.
        stall = self.rounding * math.sqrt(design.total * min(optimum.condition, STEPS_TO_GO))
        self.doubt = math.sqrt(2 * optimum.gap)
        self.vacuous = not stall + self.doubt <= VACUOUS * math.sqrt(max(design.spread, unit))

        self._drift = trial.slack * max(np.abs(optimum.weights).max(), abs(optimum.intercept))
        drift = self._drift * math.sqrt(max(optimum.hessian.diagonal().max(), design.total))
        self.radius = math.sqrt(2 * self._stopping) + stall + self.doubt + drift

    @property
    def excess(self) -> float:
        """The objective's budget. At a kink, a weight that drifts costs in proportion, not by its square."""
        return self.radius**2 / 2 + 2 * self.optimum.l1 * self._drift * len(self.optimum.coefficients)

    def by_weights(self, rows: Floats) -> Floats:
        return rows @ self.fit["weights"] + self.fit.get("intercept", 0.0)

    @cached_property
    def coefficients(self) -> Floats:
        """The answer's weights, after its intercept if that is penalised like them."""
        penalised = self.optimum.design.intercept == "penalised"
        return np.append([self.fit.get("intercept", 0.0)] * penalised, self.fit["weights"])

    @cached_property
    def residuals(self) -> Floats:
        return self.trial["y"] - self.by_weights(self.trial["X"])

    @cached_property
    def shown(self) -> list[tuple[str, Floats, Floats]]:
        """Each way in which the answer predicts some rows: its name, the rows and the predictions."""
        fit, X = self.fit, self.trial["X"]
        ways = [("fitted values", X, fit["fitted"])] if "fitted" in fit else []
        ways += [("fitted values, from the weights", X, self.by_weights(X))] if "weights" in fit else []
        return ways + ([("predictions", self.queries, fit["predictions"])] if "predictions" in fit else [])
