"""Plausible wrong implementations."""

from typing import Any

import numpy as np

from mlconform.chapters.glm_solvers import descend, plain_newton
from mlconform.chapters.poisson_regression.operations import poisson_regression
from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.generalised_linear.newton import POISSON
from mlconform_reference.poisson_regression import poisson_regression as right
from mlconform_reference.regression import least_squares

Record = dict[str, Any]


@poisson_regression.pitfall("optimum", "objective")
def least_squares_on_logarithms(X: Floats, y: Ints) -> Record:
    """The fit is least squares on ln(1 + y).

    That estimates the mean of a logarithm, which is not the logarithm of the mean.
    """
    fit = least_squares(X, np.log1p(y))
    return {"weights": fit["weights"], "intercept": fit["intercept"]}


@poisson_regression.pitfall("optimum")
def zero_counts_dropped(X: Floats, y: Ints, penalty: float, queries: Floats | None) -> Record:
    """Rows whose count is zero are dropped.

    The loss takes no logarithm of the count, and a zero is evidence like any other.
    """
    return right(X[y > 0], y[y > 0], penalty=penalty, queries=X if queries is None else queries)


@poisson_regression.pitfall("optimum", "defaults", "offset", "scales", "far_row")
def too_few_steps(X: Floats, y: Ints) -> Floats:
    """Gradient descent has not converged: it stops after a fixed, small number of steps.

    The exponential forces short steps, so many are needed, and far more in awkward units.
    """
    return descend(np.exp, X, y, rate=0.01, steps=100)


@poisson_regression.pitfall("penalty", "extreme_penalty")
def penalty_only_in_hessian(X: Floats, y: Ints, penalty: float, queries: Floats | None) -> Record:
    """The penalty has no effect on the answer.

    Added to the Hessian alone, it shortens the steps and leaves their destination. The gradient needs it too.
    """
    return right(X, y, queries=queries)


@poisson_regression.pitfall("precision")
def counts_nudged(X: Floats, y: Ints, tolerance: float | None, max_iterations: int | None) -> Record:
    """A small constant is added to the counts, to guard a logarithm.

    It belongs in the starting values at most. In the loss, it raises every fitted mean.
    """
    return right(X, y + 1e-4)


@poisson_regression.pitfall("consistency")
def scores_as_predictions(X: Floats, y: Ints, penalty: float, queries: Floats | None) -> Record:
    """The predictions are the scores, with no exponential.

    The score is the logarithm of the mean.
    """
    fit = right(X, y, penalty=penalty, queries=queries)
    return {**fit, "predictions": np.log(fit["predictions"])}


@poisson_regression.pitfall("no_intercept")
def intercept_always_fitted(X: Floats, y: Ints, penalty: float, fit_intercept: bool) -> Record:
    """An intercept is fitted even when none is wanted.

    Without one, a row of zeros has the mean 1.
    """
    return right(X, y, penalty=penalty)


@poisson_regression.pitfall("row_weights")
def weights_scale_the_counts(X: Floats, y: Ints, penalty: float, sample_weight: Floats | None) -> Record:
    """The row weights multiply the counts, and not the means.

    A weight multiplies the row's whole loss.
    """
    return right(X, y if sample_weight is None else y * sample_weight, penalty=penalty)


@poisson_regression.pitfall("large_counts")
def full_newton_steps(X: Floats, y: Ints, penalty: float) -> Floats:
    """Full Newton steps from zero overshoot a large count, and come back by only 1 a step.

    Halve a step that raises the objective, or start the intercept at the logarithm of the mean count.
    """
    return plain_newton(POISSON, X, y, penalty, steps=50)
