"""Plausible wrong implementations."""

from typing import Any

import numpy as np

from mlconform.chapters.glm_solvers import descend, plain_newton
from mlconform.chapters.logistic_regression.operations import logistic_regression
from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.generalised_linear.newton import LOGISTIC
from mlconform_reference.logistic_regression import logistic_regression as right

Record = dict[str, Any]


def coefficients(fit: Record) -> Floats:
    return np.append(fit["intercept"], fit["weights"])


@logistic_regression.pitfall("optimum", "objective")
def intercept_never_learned(X: Floats, y: Ints, penalty: float, queries: Floats | None) -> Record:
    """No intercept is learnt: it stays at zero.

    The design needs a column of ones, or the intercept needs an update of its own.
    """
    return right(X, y, penalty=penalty, fit_intercept=False, queries=queries)


@logistic_regression.pitfall("optimum")
def classes_swapped(X: Floats, y: Ints, penalty: float, queries: Floats | None) -> Record:
    """The model is that of class 0, so every score has the wrong sign.

    The probability of class 1 is 1 / (1 + exp(-z)), with a minus sign.
    """
    return right(X, 1 - y, penalty=penalty, queries=queries)


@logistic_regression.pitfall("optimum", "defaults")
def too_few_steps(X: Floats, y: Ints) -> Floats:
    """Gradient descent has not converged: it stops after a fixed, small number of steps.

    Most labels are right long before the probabilities are. Stop when the gradient is small.
    """
    return descend(LOGISTIC.mean, X, y, rate=0.1, steps=100)


@logistic_regression.pitfall("penalty")
def c_as_penalty(X: Floats, y: Ints, penalty: float, queries: Floats | None) -> Record:
    """C is used as the penalty, where it should be its inverse.

    A large C means a weak penalty. The two agree only at the usual default of 1.
    """
    return right(X, y, penalty=1 / penalty if penalty else 0, queries=queries)


@logistic_regression.pitfall("penalty", "extreme_penalty")
def penalty_rewards_weights(X: Floats, y: Ints, penalty: float) -> Floats:
    """The penalty's gradient has the wrong sign, so it pushes the weights outward.

    This happens when the penalty is added to a log-likelihood that is being maximised.
    """
    return plain_newton(LOGISTIC, X, y, -penalty, steps=10)


@logistic_regression.pitfall("penalty")
def standardised_before_penalty(X: Floats, y: Ints, penalty: float) -> Floats:
    """The columns are standardised inside the fit, so the penalty falls on other weights.

    Centring is harmless. Scaling changes the problem, unless each weight's penalty is scaled to match.
    """
    spread = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
    return coefficients(right(X / spread, y, penalty=penalty)) / np.append(1, spread)


@logistic_regression.pitfall("precision")
def rounded_weights(X: Floats, y: Ints, tolerance: float | None, max_iterations: int | None) -> Floats:
    """The weights are rounded to three decimals.

    Round when printing, and keep the digits that the tolerance paid for.
    """
    return np.round(coefficients(right(X, y)), 3)


@logistic_regression.pitfall("consistency")
def intercept_left_out_of_predictions(X: Floats, y: Ints, penalty: float, queries: Floats | None) -> Record:
    """The intercept is fitted, and then left out of the probabilities.

    New rows need the column of ones too.
    """
    fit = right(X, y, penalty=penalty, queries=queries)
    probabilities = LOGISTIC.mean(fit["scores"] - fit["intercept"])
    return {"weights": fit["weights"], "intercept": fit["intercept"], "probabilities": probabilities}


@logistic_regression.pitfall("labels")
def score_cut_at_one_half(X: Floats, y: Ints, penalty: float, queries: Floats | None) -> Record:
    """The score is compared with 1/2, as if it were the probability.

    A probability of 1/2 is a score of 0.
    """
    fit = right(X, y, penalty=penalty, queries=queries)
    return {**fit, "labels": fit["scores"] > 0.5}


@logistic_regression.pitfall("no_intercept")
def intercept_dropped_afterwards(X: Floats, y: Ints, penalty: float, fit_intercept: bool) -> Record:
    """The intercept is fitted, then set to zero.

    The best boundary through the origin has other weights.
    """
    fit = right(X, y, penalty=penalty)
    return {"weights": fit["weights"], "intercept": fit["intercept"] * fit_intercept}


@logistic_regression.pitfall("row_weights")
def normalised_weights(
    X: Floats, y: Ints, penalty: float, fit_intercept: bool, sample_weight: Floats | None
) -> Floats:
    """The row weights are rescaled to average 1.

    That changes the balance between the losses and the penalty.
    """
    shares = None if sample_weight is None else sample_weight * len(y) / sample_weight.sum()
    return coefficients(right(X, y, penalty=penalty, fit_intercept=fit_intercept, sample_weight=shares))


@logistic_regression.pitfall("offset", "scales", "far_row")
def descent_in_raw_units(X: Floats, y: Ints) -> Floats:
    """Steps of a fixed size are taken in the units of the data.

    They overshoot along a large column and crawl along a small one. Centre and scale the columns inside the
    solver, or use Newton's method.
    """
    return descend(LOGISTIC.mean, X, y, rate=1, steps=300)


@logistic_regression.pitfall("returns", "offset")
def uncentred_cholesky(X: Floats, y: Ints, penalty: float) -> Floats:
    """The Hessian is formed from uncentred columns, and rounding leaves it no longer positive definite.

    Its factorisation then fails, and an inner loop that waits for a NaN to shrink never ends. Centre first.
    """
    A = np.insert(X, 0, 1, axis=1)
    np.linalg.cholesky(A.T @ A / 4 + penalty * np.diag(np.arange(A.shape[1]) > 0))
    return plain_newton(LOGISTIC, X, y, penalty, steps=10)


@logistic_regression.pitfall("large_margins")
def overflowing_sigmoid(X: Floats, y: Ints, penalty: float, queries: Floats | None) -> Record:
    """The probability is computed as exp(z) / (1 + exp(z)), which is NaN for a large score.

    Exponentiate only minus the size of the score.
    """
    fit = right(X, y, penalty=penalty, queries=queries)
    return {**fit, "probabilities": np.exp(fit["scores"]) / (1 + np.exp(fit["scores"]))}


@logistic_regression.pitfall("separable", "touching")
def small_gradient_as_success(X: Floats, y: Ints) -> Record:
    """A small gradient is taken as convergence, although the weights are still growing.

    On separable data the gradient fades while each Newton step stays long. Watch the step.
    """
    theta = plain_newton(LOGISTIC, X, y, steps=12)
    errors = LOGISTIC.mean(theta[0] + X @ theta[1:]) - y
    return {"intercept": theta[0], "weights": theta[1:], "converged": np.abs(errors @ X).max() < 1e-3}
