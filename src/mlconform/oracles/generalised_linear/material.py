"""How far a fit's means and scores are from the optimal ones, also where there are many optima or none."""

from collections.abc import Iterator

import numpy as np

from mlconform.numerics.arrays import Floats, Mask
from mlconform.numerics.budgets import PRECISIONS
from mlconform.numerics.rank import NumericalRank
from mlconform.oracles.generalised_linear.causes import symptoms_of
from mlconform.oracles.generalised_linear.certificate import GlmCertificate, check_lengths
from mlconform.oracles.generalised_linear.newton import LOGISTIC, Model, Objective, approach_infimum
from mlconform.oracles.generalised_linear.problem import problem_of
from mlconform.oracles.materiality import MATERIAL, TIGHT_SCORE, largest, off_by, score_limit, scores_implied
from mlconform.vocabulary.findings import Finding
from mlconform.vocabulary.operation import Trial

# Near the infimum, a mean that is this close to 0 or 1 has a score that may be on its way to infinity.
_SATURATED = 1e-6


def material_error(model: Model, means: str, trial: Trial) -> Finding | None:
    """`means` names the field that holds the predicted means."""
    problem = problem_of(model, trial.inputs, trial.conventions)
    objective = problem.objective
    rank = NumericalRank(problem.stacked, PRECISIONS["float64"])
    best = problem.optimum.coefficients if problem.optimum else approach_infimum(objective, rank.basis)
    if best is None:
        return None
    unbounded = not (problem.optimum or problem.penalty_per_row) and _saturates(objective, best)
    fit, queries = trial.output, problem.design_of(trial["queries"]) if "queries" in trial else problem.design
    check_lengths(fit, means, len(queries))

    def errors(rows: Floats, fields: dict[str, Floats], where: str) -> Iterator[Finding | None]:
        judged = _among(rows, objective.design[objective.shares > 0]) if unbounded else rank.spans(rows)
        if judged.any():
            yield from _errors(trial, objective, best, rows, judged, fields, where, unbounded)

    findings: list[Finding | None] = []
    name = "query" if "queries" in trial else "row"
    shown = {field: fit[field] for field in ("scores", "labels") if field in fit}
    findings += errors(queries, shown | ({"means": fit[means]} if means in fit else {}), f"{name} {{}}")
    if "weights" in fit:
        for place, rows in {"row": problem.design, name: queries}.items():
            scores = rows[:, problem.has_intercept :] @ fit["weights"] + fit.get("intercept", 0.0)
            findings += errors(rows, {"scores": scores}, f"{place} {{}}, from the weights")
    found = largest(findings)
    if found and not found.passed and problem.optimum:
        symptoms = symptoms_of(GlmCertificate(trial, problem, problem.optimum, means))
        return found.because(symptoms.cause) if symptoms else found
    return found


def _saturates(objective: Objective, best: Floats) -> bool:
    means = objective.model.mean(objective.design[objective.shares > 0] @ best)
    return bool(objective.model.variance(means).min() < _SATURATED)


def _among(rows: Floats, known: Floats) -> Mask:
    seen = set(map(tuple, known.tolist()))
    return np.array([tuple(row) in seen for row in rows.tolist()])


def _errors(
    trial: Trial,
    objective: Objective,
    best: Floats,
    rows: Floats,
    judged: Mask,
    fields: dict[str, Floats],
    where: str,
    unbounded: bool,
) -> Iterator[Finding | None]:
    """Compare the "means", "scores" and "labels" among the fields, on the rows that are `judged`."""
    model, scores = objective.model, rows @ best
    means, everywhere = (
        model.mean(scores),
        np.append(objective.design[objective.shares > 0] @ best, scores[judged]),
    )
    doubt = trial.precision.rounding(np.abs(rows) @ np.abs(best), len(best))
    mean_doubt = np.maximum(model.mean(scores + doubt) - means, means - model.mean(scores - doubt))
    if model is LOGISTIC:
        limit, noun = MATERIAL, "probability"
    else:
        all_means = model.mean(everywhere)
        limit, noun = score_limit(all_means, noise=TIGHT_SCORE * all_means.max()), "prediction"

    def off(got: Floats, what: str) -> Finding | None:
        right = ~judged
        if unbounded and model is LOGISTIC:
            # No finite weights are optimal, so a row that can be separated need only be on its own side.
            right |= (
                (model.variance(means) < _SATURATED) & ((got - 0.5) * scores > 0) & (abs(got - 0.5) <= 0.5)
            )
        return off_by(got, np.where(right, got, means), limit, np.where(judged, mean_doubt, 0.0), what)

    if "means" in fields:
        yield off(fields["means"], f"the {noun} of {where}")
    if "scores" in fields:
        got = fields["scores"]
        yield off(model.mean(got), f"the {noun} of {where}")
        if model is LOGISTIC and not unbounded:
            limit_of_scores = score_limit(everywhere, 1.0, TIGHT_SCORE)
            yield off_by(got, np.where(judged, scores, got), limit_of_scores, doubt, f"the score of {where}")
    if "labels" in fields:
        nearest = np.clip(means, *scores_implied(fields["labels"], 0.5))
        yield off(nearest, f"the probability of {where}, at the nearest that its label allows")
