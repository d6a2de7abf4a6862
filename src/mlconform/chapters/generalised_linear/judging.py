"""The checks that both fits share."""

import numpy as np

from mlconform.chapters.common import is_weighted
from mlconform.chapters.generalised_linear.families import CAREFUL
from mlconform.chapters.generalised_linear.problem import problem_of
from mlconform.chapters.generalised_linear.symptoms import symptoms_of
from mlconform.chapters.generalised_linear.yardstick import Yardstick
from mlconform.numerics.budgets import FLAT_MINIMUM
from mlconform.numerics.newton import LOOSE_GRADIENT, TIGHT_GRADIENT, Model
from mlconform.vocabulary.findings import Finding, at_most, within, worst
from mlconform.vocabulary.operation import Inputs, Operation, Trial

COEFFICIENTS = "the intercept, if there is one, then the weights"


def _first_failure(findings: list[Finding]) -> Finding | None:
    """If all pass, keep the first one's values and the worst ratio."""
    if not findings:
        return None
    first = next((finding for finding in findings if not finding.passed), None)
    ratio = max(finding.ratio for finding in findings)
    return first or Finding(
        ratio, findings[0].expected, findings[0].got, findings[0].what, findings[0].budget
    )


def _with_cause(finding: Finding | None, yardstick: Yardstick) -> Finding | None:
    symptoms = finding and not finding.passed and symptoms_of(yardstick)
    return finding.because(symptoms.cause) if finding and symptoms else finding


class FitChecks:
    """`means` names the field that holds the predicted means."""

    def __init__(self, model: Model, means: str) -> None:
        self._model, self._means = model, means

    def _measure(self, trial: Trial) -> Yardstick | None:
        problem = problem_of(self._model, trial.inputs, trial.conventions)
        yardstick = problem.optimum and Yardstick(trial, problem, problem.optimum, self._means)
        return yardstick if yardstick and yardstick.judges else None

    def yardstick(self, trial: Trial) -> Yardstick | None:
        """Return None if the case cannot be judged."""
        return trial.once(self._measure)

    def whole_fit(self, trial: Trial) -> Finding | None:
        yardstick = self.yardstick(trial)
        return _with_cause(_first_failure(yardstick.distances()), yardstick) if yardstick else None

    def objective(self, trial: Trial) -> Finding | None:
        yardstick = self.yardstick(trial)
        if not yardstick or yardstick.coefficients is None:
            return None
        objective, inverse = yardstick.problem.objective, yardstick.problem.inverse
        least = objective.value(yardstick.optimum.coefficients)
        # The two terms of the budget on scores, each put into the quadratic form of the Hessian.
        budget = LOOSE_GRADIENT**2 * (np.abs(inverse) + np.abs(np.linalg.inv(inverse))).sum()
        finding = at_most(objective.value(yardstick.coefficients), least, budget, "objective per row")
        return _with_cause(finding, yardstick)

    def consistency(self, trial: Trial) -> Finding | None:
        """Compare the answer's fields with each other, where only rounding may come between them."""
        fit, shown = trial.output, {"scores", self._means}.intersection(trial.output)
        if len(shown) + ("weights" in fit) < 2 or not (yardstick := self.yardstick(trial)):
            return None
        if yardstick.coefficients is None:
            scores, source = fit["scores"], "scores"
            budget = trial.precision.rounding(np.abs(scores))
        else:
            scores, source = yardstick.rows.dot(yardstick.coefficients), "weights"
            budget = yardstick.rounding(yardstick.coefficients, yardstick.rows)
        if not np.isfinite(scores).all():
            return None
        return worst(
            within(fit["scores"], scores, budget, "scores, from its own weights")
            if "scores" in fit
            else None,
            yardstick.compare_means(scores, budget, f"{self._means}, from its own {source}")
            if self._means in fit
            else None,
        )

    def precision(self, trial: Trial) -> Finding | None:
        """Apply the tight budget, unless the answer may only be unfinished, which the loose one judges."""
        yardstick, longer = self.yardstick(trial), self.yardstick(trial.others[0])
        if not yardstick or not longer or trial.precision.eps > TIGHT_GRADIENT**2:
            return None
        finding = _first_failure(yardstick.distances(TIGHT_GRADIENT))
        if not finding or finding.passed:
            return finding
        again = longer.distances()
        moved = not again or not within(again[0].got, yardstick.distances()[0].got, FLAT_MINIMUM).passed
        symptoms = symptoms_of(yardstick)
        return None if moved or (symptoms and symptoms.may_be_unfinished) else _with_cause(finding, yardstick)

    def bind(self, fit: Operation) -> None:
        def is_plain(inputs: Inputs) -> bool:
            return inputs["fit_intercept"] and not is_weighted(inputs)

        cases_by_requirement = {
            "optimum": lambda inputs: is_plain(inputs) and not inputs["penalty"],
            "penalty": lambda inputs: is_plain(inputs) and inputs["penalty"],
            "no_intercept": lambda inputs: not (inputs["fit_intercept"] or is_weighted(inputs)),
            "row_weights": is_weighted,
        }
        for name, when in cases_by_requirement.items():
            fit.check(name, when=when, exports=COEFFICIENTS)(self.whole_fit)
        fit.check("objective")(self.objective)
        fit.check("consistency")(self.consistency)
        fit.check(
            "precision",
            families=["precise"],
            when=lambda inputs: CAREFUL.keys() <= inputs.keys(),
            also=lambda inputs: [{**inputs, "max_iterations": 2 * inputs["max_iterations"]}],
            most=24,
        )(self.precision)
        stresses = {
            "defaults": ["own_defaults", "thousands_of_rows"],
            "far_row": ["distance"],
            "offset": ["offset"],
            "scales": ["scale"],
            "extreme_penalty": ["penalty"],
        }
        for name, families in stresses.items():
            fit.check(name, families=families, exports=COEFFICIENTS)(self.whole_fit)
