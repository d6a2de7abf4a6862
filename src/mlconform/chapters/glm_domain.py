"""What logistic and Poisson regression take: valid settings, the core domain and the conventions."""

from typing import Any

import numpy as np

from mlconform.chapters.common import CORE_MARGIN, linear_record, with_ones_column
from mlconform.chapters.glm_families import CAREFUL
from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.generalised_linear.newton import Model
from mlconform.oracles.generalised_linear.problem import Problem, problem_of
from mlconform.vocabulary.operation import Inputs, Operation

LEAST_CURVATURE = 0.04
MOST_PENALTY = 2
# Single precision never reaches the tight tolerance, and a solver would spend every step on trying.
SINGLE_TOLERANCE = 1e-6


def _read_fit(output: Any, inputs: Inputs) -> Any:
    return linear_record(output, inputs["X"].shape[1], inputs["fit_intercept"])


def within_reach(inputs: Inputs, dtype: str) -> Inputs:
    return (
        {**inputs, "tolerance": SINGLE_TOLERANCE} if dtype == "float32" and "tolerance" in inputs else inputs
    )


def _is_ordinary(problem: Problem, queries: Floats | None, most_curvature: float) -> bool:
    """Say whether plain gradient descent converges briskly, and no score is extreme."""
    if not problem.optimum or problem.penalty_per_row > MOST_PENALTY:
        return False
    rows = problem.design if queries is None else np.concatenate([problem.design, problem.design_of(queries)])
    if np.abs(rows.dot(problem.optimum.coefficients)).max() > CORE_MARGIN:
        return False
    radii = np.linalg.eigvalsh(problem.inverse)
    return bool(
        1 / (most_curvature + problem.penalty_per_row) <= radii[0] and radii[-1] <= 1 / LEAST_CURVATURE
    )


def describe(fit: Operation, model: Model, most_curvature: float) -> None:
    """Attach what both fits have in common, apart from their families."""
    fit.reader(_read_fit)
    # Two iterative solvers of the same wrong problem agree to about this much.
    fit.agreement = 1e-3
    fit.core_domain(
        lambda inputs: _is_ordinary(problem_of(model, inputs), inputs.get("queries"), most_curvature)
    )
    fit.convention("intercept", encode=with_ones_column)
    fit.convention("dtype", encode=within_reach)
    fit.convention(
        "no_minimiser",
        applies=lambda inputs: not (inputs["penalty"] or problem_of(model, inputs).optimum),
        lenient=True,
    )
    for variant in ("loss_scale", "penalized_intercept"):
        fit.convention(variant, applies=lambda inputs: inputs["penalty"] > 0)


def valid_settings(inputs: Inputs) -> bool:
    weights_valid = "sample_weight" not in inputs or inputs["sample_weight"].min() >= 0
    return bool(weights_valid and inputs["penalty"] >= 0 and all(inputs.get(hint, 1) > 0 for hint in CAREFUL))


def counted_responses(inputs: Inputs) -> Ints:
    return inputs["y"][inputs["sample_weight"] > 0] if "sample_weight" in inputs else inputs["y"]
