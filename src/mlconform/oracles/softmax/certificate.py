"""One answer beside the certified optimum of softmax regression, or of each class against the rest."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.numerics.budgets import VACUOUS
from mlconform.oracles.class_scores import ClassScores, Record, check_shapes, log_probabilities_of
from mlconform.oracles.generalised_linear.newton import LOOSE_GRADIENT
from mlconform.oracles.softmax.problem import Problem, problem_of
from mlconform.vocabulary.findings import Finding, Malformed, within
from mlconform.vocabulary.inputs import queries_of
from mlconform.vocabulary.operation import Trial


def _log_sigmoid(scores: Floats) -> Floats:
    return -np.logaddexp(0.0, -scores)


class SoftmaxCertificate:
    """`rows` are those that the answer speaks of. Tables have a row of coefficients for each class."""

    def __init__(self, trial: Trial) -> None:
        self.fit, self.precision, self._trial = trial.output, trial.precision, trial
        self.classes = int(trial["y"].max()) + 1
        self.against_rest = trial.conventions["multiclass"] == "one_against_rest"
        parts = range(self.classes) if self.against_rest else [-1]
        self.problems = [problem_of(trial.inputs, trial.conventions, part) for part in parts]
        self.problem: Problem = self.problems[0]
        self.rows = self.problem.design_of(queries_of(trial.inputs))
        check_shapes(self.fit, len(self.rows), self.classes)
        for name in {"weights", "intercept"}.intersection(self.fit):
            if len(self.fit[name]) != self.classes:
                raise Malformed(f"the field {name} should have one entry for each of {self.classes} classes")
        self._largest = np.abs(self.problem.design).max(axis=0)
        if self.against_rest and self.classes == 2:
            self.fit = _with_both_sides(self.fit)
        # Without an intercept, one that is shown need only be near 0, and still enters the scores.
        self._stray = 0.0 if self.problem.has_intercept else self.fit.get("intercept", 0.0)

    def _gathered(self, attribute: str) -> Floats:
        tables = [getattr(problem, attribute) for problem in self.problems]
        return np.array([table[1] for table in tables]) if self.against_rest else tables[0]

    @cached_property
    def best(self) -> Floats:
        return self._gathered("best")

    @cached_property
    def coefficients(self) -> Floats | None:
        if "weights" not in self.fit or not self.problem.has_intercept:
            return self.fit.get("weights")
        return np.column_stack([self.fit.get("intercept", np.zeros(self.classes)), self.fit["weights"]])

    @cached_property
    def _noise(self) -> float:
        return float(self.rounding(self.best, 0 * self._largest[None]).max())

    @property
    def can_judge(self) -> bool:
        return all(problem.is_unique for problem in self.problems) and self._noise < VACUOUS

    def rounding(self, table: Floats, rows: Floats) -> Floats:
        """Bound the rounding error of each score, whether or not the columns were centred first."""
        return self.precision.rounding((np.abs(rows) + self._largest) @ np.abs(table).T, table.shape[1])

    def budget(self, rows: Floats, gradient: float = LOOSE_GRADIENT) -> Floats:
        """Bound the error of each class's score, given one on the gradient or on the coefficients."""
        slack = self._trial.slack * np.abs(self.best).max() * np.abs(rows).sum(axis=1, keepdims=True)
        if self._trial.level == "core":
            moves = np.abs(rows) @ self._gathered("drift").T
        else:
            moves = np.abs(rows @ self.problem.rank.basis) @ self._gathered("orthonormal_drift").T
        return moves * (gradient + self._noise) + slack

    def outcome(self, scores: Floats, doubt: Floats) -> ClassScores:
        """Return the scores whose softmax is the probabilities."""
        if self.against_rest and self._trial.conventions["rest_probabilities"] != "softmax":
            scores = _log_sigmoid(scores)
        return ClassScores(scores, doubt, self.precision)

    def compare(self, fit: Record, scores: Floats, doubt: Floats, source: str = "") -> Iterator[Finding]:
        """Compare the scores and probabilities of `fit` with those that these scores give."""
        if not self.against_rest:
            yield from self.outcome(scores, doubt).compare(fit, source)
            return
        if "scores" in fit:
            yield within(
                fit["scores"], scores, doubt + self.precision.rounding(abs(scores)), f"scores{source}"
            )
        if "probabilities" in fit and self._trial.conventions["rest_probabilities"] == "raw":
            # The slope of the sigmoid is at most 1/4.
            budget = doubt / 4 + self.precision.rounding(1.0)
            yield within(fit["probabilities"], np.exp(_log_sigmoid(scores)), budget, f"probabilities{source}")
        elif "probabilities" in fit:
            yield from self.outcome(scores, doubt).compare({"probabilities": fit["probabilities"]}, source)

    def distances(self, gradient: float = LOOSE_GRADIENT) -> list[Finding]:
        """Compare with the optimum each number that the answer shows, the most telling first."""
        findings, design = [], self.problem.design
        if (table := self.coefficients) is not None:
            units = np.eye(table.shape[1])
            budget = self.budget(units, gradient).T + self.precision.rounding(np.abs(table).max(axis=0))
            what = "intercepts and weights" if self.problem.has_intercept else "weights"
            if self.against_rest:
                findings.append(within(table, self.best, budget, what))
            else:
                what += ", less their mean over the classes"
                findings.append(
                    within(centred(table), centred(self.best), budget + budget.mean(axis=0), what)
                )
            doubt = self.budget(design, gradient) + self.rounding(table, design)
            findings += self.compare({"scores": design @ table.T}, design @ self.best.T, doubt, ", on X")
            if not self.problem.has_intercept and "intercept" in self.fit:
                findings.append(within(self.fit["intercept"], np.zeros(self.classes), gradient, "intercept"))
        scores = self.rows @ self.best.T + np.clip(self._stray, -gradient, gradient)
        return [*findings, *self.compare(self.fit, scores, self.budget(self.rows, gradient))]

    @cached_property
    def own_scores(self) -> tuple[Floats, Floats, str] | None:
        """The scores that the answer itself stands for, their rounding, and the field that gives them."""
        if (table := self.coefficients) is not None:
            scores, source = self.rows @ table.T + self._stray, "weights"
            doubt = self.rounding(table, self.rows) + self.precision.eps * np.abs(self._stray)
        elif "scores" in self.fit:
            scores, source = self.fit["scores"], "scores"
            doubt = self.precision.rounding(np.abs(scores))
        else:
            return None
        return (scores, doubt, source) if np.isfinite(scores).all() else None

    @cached_property
    def implied_coefficients(self) -> Floats | None:
        """The coefficients as shown, or else those that reproduce the scores, if exactly one table does."""
        if self.coefficients is not None:
            return centred(self.coefficients) if np.isfinite(self.coefficients).all() else None
        if "scores" not in self.fit and "probabilities" not in self.fit:
            return None
        scores = self.fit["scores"] if "scores" in self.fit else np.log(self.fit["probabilities"])
        if not np.isfinite(scores).all():
            return None
        scores = centred(log_probabilities_of(scores).T)
        solution, _, rank, _ = np.linalg.lstsq(self.rows, scores.T)
        reproduces = np.allclose(self.rows @ solution, scores.T, atol=1e-3)
        return solution.T if rank == len(solution) and reproduces else None


def centred(table: Floats) -> Floats:
    return table - table.mean(axis=0)


def _with_both_sides(fit: Record) -> Record:
    """Two classes need one fit. That of class 0 against the rest is its negative."""
    sides = {name: fit[name] for name in ("weights", "intercept", "scores") if name in fit}
    by_class = {name: value.T if name == "scores" else value for name, value in sides.items()}
    if any(value[0].any() for value in by_class.values()):
        return fit
    mirrored = {name: np.array([-value[1], value[1]]) for name, value in by_class.items()}
    return {**fit, **{name: value.T if name == "scores" else value for name, value in mirrored.items()}}
