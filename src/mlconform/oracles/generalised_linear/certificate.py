"""One answer beside the certified optimum of its problem."""

from functools import cached_property

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.numerics.budgets import VACUOUS
from mlconform.oracles.generalised_linear.newton import LOOSE_GRADIENT, Optimum
from mlconform.oracles.generalised_linear.problem import Problem
from mlconform.vocabulary.findings import Finding, Malformed, within
from mlconform.vocabulary.operation import Trial


def check_lengths(fit: dict[str, Floats], means: str, rows: int) -> None:
    for name in (means, "scores", "labels"):
        if name in fit and len(fit[name]) != rows:
            raise Malformed(f"the field {name} should have {rows} entries, one for each row")


def stopping_budget(rows: Floats, inverse: Floats) -> Floats:
    """Bound the error of rows @ coefficients, if no entry of the gradient, or of their error, exceeds 1."""
    return (np.abs(rows.dot(inverse)) + np.abs(rows)).sum(axis=1)


class GlmCertificate:
    """`means` names the field that holds the predicted means. `rows` are those that it speaks of."""

    def __init__(self, trial: Trial, problem: Problem, optimum: Optimum, means: str) -> None:
        self.problem, self.optimum, self.means = problem, optimum, means
        self.fit, self.precision, self._core = trial.output, trial.precision, trial.level == "core"
        self.rows = problem.design_of(trial["queries"]) if "queries" in trial else problem.design
        check_lengths(self.fit, means, len(self.rows))
        self._largest = np.abs(problem.design).max(axis=0)
        self.coefficients: Floats | None = self.fit.get("weights")
        if self.coefficients is not None and problem.has_intercept:
            self.coefficients = np.concatenate([[self.fit.get("intercept", 0.0)], self.coefficients])
        # Without an intercept, one that is shown need only be near 0, and still enters the scores.
        self._stray = 0.0 if problem.has_intercept else self.fit.get("intercept", 0.0)
        self._noise = self.rounding(optimum.coefficients)
        # How far each coefficient of an iterative solver may lie from where it is heading.
        self.slack = trial.slack * float(np.abs(optimum.coefficients).max())

    @property
    def vacuous(self) -> bool:
        """Say whether rounding swamps the scores."""
        return not self._noise < VACUOUS

    def rounding(self, coefficients: Floats, rows: Floats | None = None) -> Floats:
        """Bound the rounding error of a score, whether or not the columns were centred first."""
        sizes = self._largest if rows is None else np.abs(rows) + self._largest
        return self.precision.rounding(sizes.dot(np.abs(coefficients)), len(coefficients))

    def budget(self, rows: Floats, gradient: float = LOOSE_GRADIENT) -> Floats:
        """Bound the error of rows @ coefficients, given one on the gradient or on the coefficients."""
        slack = self.slack * np.abs(rows).sum(axis=1)
        inverse = self.problem.inverse if self._core else self.optimum.inverse
        rows = rows if self._core else rows.dot(self.optimum.basis)
        return stopping_budget(rows, inverse) * (gradient + self._noise) + slack

    def by_weights(self) -> tuple[Floats, Floats]:
        """Return the scores that the answer's weights imply, and their rounding."""
        assert self.coefficients is not None
        rounding = self.rounding(self.coefficients, self.rows) + self.precision.eps * abs(self._stray)
        return self.rows.dot(self.coefficients) + self._stray, rounding

    def compare_means(self, scores: Floats, budget: Floats, what: str) -> Finding:
        """Carry a budget on the scores over to the means, whose slope changes by exp(budget) at the most."""
        model = self.problem.model
        means = model.mean(scores)
        rounding = self.precision.rounding(np.maximum(means, 1))
        allowed = (model.variance(means) + rounding) * np.expm1(np.minimum(budget, 700)) + rounding
        return within(self.fit[self.means], means, allowed, what)

    def distances(self, gradient: float = LOOSE_GRADIENT) -> list[Finding]:
        """Compare with the optimum each number that the answer shows, the most telling first."""
        best, design, findings = self.optimum.coefficients, self.problem.design, []
        if self.coefficients is not None:
            budget = self.budget(np.concatenate([np.eye(len(best)), design]), gradient)
            what = "intercept and weights" if self.problem.has_intercept else "weights"
            findings.append(within(self.coefficients, best, budget[: len(best)], what))
            scores = design.dot(self.coefficients)
            findings.append(within(scores, design.dot(best), budget[len(best) :], "scores on X"))
            if not self.problem.has_intercept and self.fit.get("intercept"):
                findings.append(within(self.fit["intercept"], 0.0, gradient, "intercept"))
        if "scores" in self.fit or self.means in self.fit:
            scores = self.rows.dot(best) + np.clip(self._stray, -gradient, gradient)
            budget = self.budget(self.rows, gradient)
            if "scores" in self.fit:
                findings.append(within(self.fit["scores"], scores, budget, "scores"))
            if self.means in self.fit:
                findings.append(self.compare_means(scores, budget, self.means))
        return findings

    @cached_property
    def implied_coefficients(self) -> Floats | None:
        """The coefficients as shown, or else those that reproduce the scores, if exactly one set does."""
        if self.coefficients is not None:
            return self.coefficients if np.isfinite(self.coefficients).all() else None
        if "scores" not in self.fit and self.means not in self.fit:
            return None
        scores = self.fit["scores"] if "scores" in self.fit else self.problem.model.link(self.fit[self.means])
        if not np.isfinite(scores).all():
            return None
        solution, _, rank, _ = np.linalg.lstsq(self.rows, scores)
        reproduces = np.allclose(self.rows @ solution, scores, atol=1e-3)
        return solution if rank == len(solution) and reproduces else None
