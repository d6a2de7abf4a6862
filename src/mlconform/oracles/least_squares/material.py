"""How far a fit's predictions are from those of the minimiser, however ill-conditioned the problem is."""

from collections.abc import Callable, Iterator

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.numerics.budgets import PRECISIONS
from mlconform.numerics.rank import NumericalRank
from mlconform.oracles.least_squares.problem import LinearProblem, problem_of
from mlconform.oracles.materiality import largest, off_by, score_limit
from mlconform.vocabulary.findings import Finding
from mlconform.vocabulary.operation import Trial


def material_error(trial: Trial) -> Finding | None:
    """Where columns are dependent but for rounding, a fit may treat them as dependent or not."""
    problem = problem_of(trial.inputs, trial.conventions)
    rank = NumericalRank(problem.stacked, PRECISIONS["float64"])

    def exactly(rows: Floats) -> Floats:
        return (
            problem.fitted if rows is problem.rows else problem.exact.predict(problem.exact_design_of(rows))
        )

    found = largest(_errors(trial, problem, rank, exactly, problem.exact.coefficients))
    if rank.rank >= len(problem.exact.independent_columns) or (found and found.passed):
        return found
    weighted = problem.y * problem.row_weights
    best = rank.basis @ (weighted @ (problem.design @ rank.basis))
    without = largest(_errors(trial, problem, rank, lambda rows: problem.design_of(rows) @ best, best))
    return without if found or (without and without.passed) else None


def _errors(
    trial: Trial,
    problem: LinearProblem,
    rank: NumericalRank,
    predict: Callable[[Floats], Floats],
    best: Floats,
) -> Iterator[Finding | None]:
    fit, fitted = trial.output, predict(problem.rows)
    noise = trial.precision.rounding(np.abs(problem.y).max(), len(best))
    places = [(problem.rows, "fitted", "the fitted value of row {}")]
    if "queries" in trial:
        places.append((trial["queries"], "predictions", "the prediction for query {}"))
    for rows, field, what in places:
        design, expected = problem.design_of(rows), predict(rows)
        # The minimisers differ on the other rows.
        judged = rank.spans(design)
        if not judged.any():
            continue
        spread = np.append(fitted[problem.row_weights > 0], expected[judged])
        limit = score_limit(spread, float(np.ptp(problem.y)), noise)
        if field in fit:
            yield off_by(fit[field], np.where(judged, expected, fit[field]), limit, noise, what)
        if "weights" in fit:
            got = design[:, problem.has_intercept :] @ fit["weights"] + fit.get("intercept", 0.0)
            # Large terms excuse rounding only if the answer has them and the problem calls for them.
            own = np.abs(design[:, problem.has_intercept :]) @ np.abs(fit["weights"]) + abs(
                fit.get("intercept", 0.0)
            )
            doubt = noise + trial.precision.rounding(np.fmin(own, np.abs(design) @ np.abs(best)), len(best))
            yield off_by(got, np.where(judged, expected, got), limit, doubt, f"{what}, from the weights")
