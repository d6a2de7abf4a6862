"""The checks that logistic and Poisson regression share. Softmax regression borrows that of precision."""

from functools import partial
from typing import Protocol

import numpy as np

from mlconform.chapters.common import COEFFICIENTS, is_weighted
from mlconform.chapters.glm_domain import MOST_PENALTY
from mlconform.chapters.glm_families import CAREFUL
from mlconform.chapters.well_scaled import NO_INTERCEPT, OWN_PACE, lacks_intercept
from mlconform.numerics.budgets import FLAT_MINIMUM
from mlconform.oracles.generalised_linear.causes import symptoms_of
from mlconform.oracles.generalised_linear.certificate import GlmCertificate
from mlconform.oracles.generalised_linear.material import material_error
from mlconform.oracles.generalised_linear.newton import LOOSE_GRADIENT, TIGHT_GRADIENT, Model
from mlconform.oracles.generalised_linear.problem import problem_of
from mlconform.vocabulary.findings import Finding, at_most, first_failure, within, worst
from mlconform.vocabulary.inputs import remembering
from mlconform.vocabulary.operation import Inputs, Operation, Trial


class CertifiedFit(Protocol):
    def distances(self, gradient: float = ...) -> list[Finding]: ...


def _with_cause(finding: Finding | None, certificate: GlmCertificate) -> Finding | None:
    symptoms = finding and not finding.passed and symptoms_of(certificate)
    return finding.because(symptoms.cause) if finding and symptoms else finding


def with_more_steps(inputs: Inputs) -> list[Inputs]:
    return [remembering({**inputs, "max_iterations": 2 * inputs["max_iterations"]}, same_problem=inputs)]


def settled_distance(certificate: CertifiedFit, longer: CertifiedFit) -> Finding | None:
    """Apply the tight budget. A miss is not judged if the `longer` fit shows that the answer still moves."""
    finding = first_failure(certificate.distances(TIGHT_GRADIENT))
    if not finding or finding.passed:
        return finding
    again = longer.distances()
    moved = not again or not within(again[0].got, certificate.distances()[0].got, FLAT_MINIMUM).passed
    return None if moved else finding


class FitChecks:
    """`means` names the field that holds the predicted means."""

    def __init__(self, model: Model, means: str) -> None:
        self._model, self._means = model, means

    def _certify(self, trial: Trial) -> GlmCertificate | None:
        problem = problem_of(self._model, trial.inputs, trial.conventions)
        certificate = problem.optimum and GlmCertificate(trial, problem, problem.optimum, self._means)
        # A variant can strengthen the penalty beyond the core domain.
        outside = trial.level == "core" and problem.penalty_per_row > MOST_PENALTY
        return None if not certificate or certificate.vacuous or outside else certificate

    def certificate(self, trial: Trial) -> GlmCertificate | None:
        """Return None if the case cannot be judged."""
        return trial.once(self._certify)

    def whole_fit(self, trial: Trial) -> Finding | None:
        certificate = self.certificate(trial)
        if not certificate:
            return None
        finding = first_failure(certificate.distances())
        if finding and not finding.passed and lacks_intercept(trial):
            return finding.because(NO_INTERCEPT)
        return _with_cause(finding, certificate)

    def objective(self, trial: Trial) -> Finding | None:
        certificate = self.certificate(trial)
        if not certificate or certificate.coefficients is None:
            return None
        objective, inverse = certificate.problem.objective, certificate.problem.inverse
        best = certificate.optimum.coefficients
        # The two terms of the budget on scores, each put into the quadratic form of the Hessian.
        hessian = objective.derivatives(best)[1]
        budget = LOOSE_GRADIENT**2 * (np.abs(inverse) + np.abs(hessian)).sum()
        budget += certificate.slack**2 * np.abs(hessian).sum()
        finding = at_most(
            objective.value(certificate.coefficients), objective.value(best), budget, "objective per row"
        )
        return _with_cause(finding, certificate)

    def consistency(self, trial: Trial) -> Finding | None:
        """Compare the answer's fields with each other, where only rounding may come between them."""
        fit, shown = trial.output, {"scores", self._means}.intersection(trial.output)
        if len(shown) + ("weights" in fit) < 2 or not (certificate := self.certificate(trial)):
            return None
        if certificate.coefficients is None:
            scores, source = fit["scores"], "scores"
            budget = trial.precision.rounding(np.abs(scores))
        else:
            (scores, budget), source = certificate.by_weights(), "weights"
        if not np.isfinite(scores).all():
            return None
        return worst(
            within(fit["scores"], scores, budget, "scores, from its own weights")
            if "scores" in fit
            else None,
            certificate.compare_means(scores, budget, f"{self._means}, from its own {source}")
            if self._means in fit
            else None,
        )

    def precision(self, trial: Trial) -> Finding | None:
        """Apply the tight budget, unless the answer may only be unfinished, which the loose one judges."""
        certificate, longer = self.certificate(trial), self.certificate(trial.others[0])
        if not certificate or not longer or trial.precision.eps > TIGHT_GRADIENT**2:
            return None
        finding = settled_distance(certificate, longer)
        if not finding or finding.passed:
            return finding
        symptoms = symptoms_of(certificate)
        return None if symptoms and symptoms.may_be_unfinished else _with_cause(finding, certificate)

    def bind(self, fit: Operation) -> None:
        def is_plain(inputs: Inputs) -> bool:
            return inputs["fit_intercept"] and not is_weighted(inputs)

        fit.measure = partial(material_error, self._model, self._means)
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
            also=with_more_steps,
            most=24,
        )(self.precision)
        stresses = {
            "defaults": ["own_defaults", OWN_PACE],
            "far_row": ["distance"],
            "offset": ["offset"],
            "scales": ["scale"],
            "extreme_penalty": ["penalty"],
        }
        for name, families in stresses.items():
            fit.check(name, families=families, exports=COEFFICIENTS)(self.whole_fit)
