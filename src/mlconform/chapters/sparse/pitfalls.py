"""Plausible wrong implementations. Most mistakes are as easy to make with a ridge term as without."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from mlconform.chapters.sparse.operations import elastic_net, lasso
from mlconform.numerics.arrays import Floats
from mlconform_reference import sparse as right

Record = dict[str, Any]
Fit = Callable[..., Record]

_SWEEPS = 200


def in_both(*breaks: str) -> Callable[[Fit], Fit]:
    """Register a mistake for the elastic net, and with a ratio of 1 for the lasso."""

    def register(mistake: Fit) -> Fit:
        def with_no_ridge(X: Floats, y: Floats, penalty: float, **settings: Any) -> Record:
            return mistake(X, y, penalty, 1.0, **settings)

        kept = [p for p in inspect.signature(mistake).parameters.values() if p.name != "l1_ratio"]
        with_no_ridge.__name__, with_no_ridge.__doc__ = mistake.__name__, mistake.__doc__
        vars(with_no_ridge).update(__signature__=inspect.Signature(kept), __wrapped__=mistake)
        lasso.pitfall(*breaks)(with_no_ridge)
        elastic_net.pitfall(*breaks)(mistake)
        return mistake

    return register


def soft(z: Any, threshold: float) -> Any:
    return np.sign(z) * np.maximum(np.abs(z) - threshold, 0)


def descend(X: Floats, y: Floats, update: Callable[[float, float], float]) -> Record:
    """Run coordinate descent, where `update(correlation, mean_square)` gives the new weight."""
    A, z, w = X - X.mean(axis=0), y - y.mean(), np.zeros(X.shape[1])
    gram, pull = A.T @ A / len(y), z @ A / len(y)
    for _ in range(_SWEEPS):
        before = w.copy()
        for j in range(len(w)):
            w[j] = update(pull[j] - gram[j] @ w + gram[j, j] * w[j], gram[j, j])
        if not np.abs(w - before).max() > 1e-9:
            break
    return {"weights": w, "intercept": y.mean() - X.mean(axis=0) @ w, "fitted": y.mean() + A @ w}


@in_both("fitted_values", "coefficients", "objective", "kkt")
def hard_threshold(X: Floats, y: Floats, penalty: float, l1_ratio: float) -> Record:
    """A small weight is set to zero, and a large one is left as it is.

    The soft threshold also moves every large weight towards zero, by the threshold.
    """
    l1, l2 = penalty * l1_ratio, penalty * (1 - l1_ratio)
    return descend(X, y, lambda c, square: c * (abs(c) > l1) / (square + l2))


@in_both("fitted_values", "kkt")
def threshold_on_one_side(X: Floats, y: Floats, penalty: float, l1_ratio: float) -> Record:
    """The threshold forgets the sign, so no weight can be negative.

    Shrink the size of the correlation, and then give it its sign back.
    """
    l1, l2 = penalty * l1_ratio, penalty * (1 - l1_ratio)
    return descend(X, y, lambda c, square: max(c - l1, 0) / (square + l2))


@in_both("fitted_values", "kkt")
def columns_taken_as_standardised(X: Floats, y: Floats, penalty: float, l1_ratio: float) -> Record:
    """The update is not divided by the column's mean square.

    Textbooks drop that division because their columns are standardised. Other columns need it.
    """
    l1, l2 = penalty * l1_ratio, penalty * (1 - l1_ratio)
    return descend(X, y, lambda c, square: soft(c, l1) / (1 + l2))


@in_both("fitted_values", "kkt")
def threshold_after_dividing(X: Floats, y: Floats, penalty: float, l1_ratio: float) -> Record:
    """The correlation is divided by the column's mean square first, and thresholded afterwards.

    Then the threshold must be divided too, or each column gets a penalty of its own.
    """
    l1, l2 = penalty * l1_ratio, penalty * (1 - l1_ratio)
    return descend(X, y, lambda c, square: soft(c / (square + l2), l1))


@in_both("constant_column")
def division_by_an_empty_column(X: Floats, y: Floats, penalty: float, l1_ratio: float) -> Record:
    """The update divides by the mean square of a centred column, which is 0 if the column is constant.

    Such a column can explain nothing, so skip it and leave its weight at 0.
    """
    l1, l2 = penalty * l1_ratio, penalty * (1 - l1_ratio)
    return descend(X, y, lambda c, square: soft(c, l1) / square / (1 + l2 / square))


@in_both("kkt", "fitted_values", "objective")
def least_squares_thresholded(X: Floats, y: Floats, penalty: float, l1_ratio: float) -> Record:
    """The weights of least squares are thresholded once.

    That is the optimum only if the columns are standardised and uncorrelated. Otherwise each weight that
    shrinks changes what the others must explain.
    """
    unpenalised = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]
    w = soft(unpenalised, penalty * l1_ratio) / (1 + penalty * (1 - l1_ratio))
    return {"weights": w, "intercept": y.mean() - X.mean(axis=0) @ w}


@in_both("fitted_values", "coefficients")
def columns_standardised(X: Floats, y: Floats, penalty: float, l1_ratio: float) -> Record:
    """The columns are standardised inside the fit.

    That is often wise, and glmnet does it unless told not to. But the penalty then acts in other units.
    """
    spread = np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    fit = right.elastic_net(X / spread, y, penalty, l1_ratio)
    return {**fit, "weights": fit["weights"] / spread}


@in_both("fitted_values", "coefficients")
def intercept_is_the_mean(X: Floats, y: Floats, penalty: float, l1_ratio: float) -> Record:
    """The intercept is the mean of the response.

    That is its value for centred columns. Subtract the mean row times the weights.
    """
    return {"weights": right.elastic_net(X, y, penalty, l1_ratio)["weights"], "intercept": y.mean()}


@in_both("consistent")
def intercept_left_out(X: Floats, y: Floats, penalty: float, l1_ratio: float) -> Record:
    """The intercept is fitted, and then left out of the predictions.

    A prediction is the intercept plus the row times the weights.
    """
    fit = right.elastic_net(X, y, penalty, l1_ratio)
    return {**fit, "fitted": X @ fit["weights"]}


@in_both("no_intercept")
def always_centred(X: Floats, y: Floats, penalty: float, l1_ratio: float, fit_intercept: bool) -> Record:
    """The data is centred even when no intercept is wanted.

    Centring fits an intercept. Setting it to 0 afterwards does not give the best fit through the origin.
    """
    fit = right.elastic_net(X, y, penalty, l1_ratio)
    return {"weights": fit["weights"], "intercept": fit["intercept"] * fit_intercept}


@in_both("row_weights", "zero_weights")
def divided_by_the_rows(
    X: Floats, y: Floats, penalty: float, l1_ratio: float, sample_weight: Floats | None
) -> Record:
    """The weighted squares are divided by the number of rows.

    Their mean divides by the total weight, or else a weight of 2 is not the same as two copies.
    """
    total = len(y) if sample_weight is None else sample_weight.sum()
    return right.elastic_net(X, y, penalty * len(y) / total, l1_ratio, sample_weight=sample_weight)


@in_both("exact_zeros")
def no_final_threshold(X: Floats, y: Floats, penalty: float, l1_ratio: float) -> Record:
    """The weights do not end on a soft threshold, so they only come near zero.

    Subgradient steps, as here, hop to and fro across it. A step on the squares,
    and then the soft threshold, stops there.
    """
    fit = right.elastic_net(X, y, penalty, l1_ratio)
    w, slopes = fit["weights"], (y - fit["fitted"]) @ X / len(y)
    w = w + 1e-6 * (slopes - penalty * (l1_ratio * np.sign(w) + (1 - l1_ratio) * w))
    return {"weights": w, "intercept": fit["intercept"]}


@in_both("defaults")
def few_steps_by_default(X: Floats, y: Floats, penalty: float, l1_ratio: float, steps: int = 10) -> Record:
    """The default count of steps is too small to reach the optimum.

    Stop when the duality gap is small, and let the count be only a cap.
    """
    A, z, w = X - X.mean(axis=0), y - y.mean(), np.zeros(X.shape[1])
    step = 0.1 / ((A * A).sum() / len(y) + penalty)
    for _ in range(steps):
        slopes = (A @ w - z) @ A / len(y) + penalty * (1 - l1_ratio) * w
        w = soft(w - step * slopes, step * penalty * l1_ratio)
    return {"weights": w, "intercept": y.mean() - X.mean(axis=0) @ w}


@in_both("offset")
def rows_in_single_precision(X: Floats, y: Floats, penalty: float, l1_ratio: float) -> Record:
    """The rows are stored in single precision before they are centred.

    Far from the origin, that rounds away the differences between them.
    """
    return right.elastic_net(X.astype(np.float32), y, penalty, l1_ratio)


@in_both("scales")
def guarded_division(X: Floats, y: Floats, penalty: float, l1_ratio: float) -> Record:
    """A small constant is added to each column's mean square.

    It acts as a ridge penalty, which swamps a column in small units. Skip the columns that are 0 instead.
    """
    l1, l2 = penalty * l1_ratio, penalty * (1 - l1_ratio)
    return descend(X, y, lambda c, square: soft(c, l1) / (square + l2 + 1e-10))


@lasso.pitfall("fitted_values", "kkt")
def squares_for_absolute_values(X: Floats, y: Floats, penalty: float) -> Record:
    """The penalty's gradient is the weights themselves, which makes it ridge regression.

    The slope of an absolute value is the sign.
    """
    return descend(X, y, lambda c, square: c / (square + penalty))


@elastic_net.pitfall("fitted_values", "kkt")
def ratio_reversed(X: Floats, y: Floats, penalty: float, l1_ratio: float) -> Record:
    """The ratio is taken for the share of the ridge term.

    A ratio of 1 is the lasso, and 0 is ridge regression.
    """
    return right.elastic_net(X, y, penalty, 1 - l1_ratio)


@elastic_net.pitfall("fitted_values", "kkt")
def ridge_term_left_out(X: Floats, y: Floats, penalty: float, l1_ratio: float) -> Record:
    """The ridge term is missing from the update's denominator.

    It adds to the curvature along each column, so it is added to the column's mean square.
    """
    return descend(X, y, lambda c, square: soft(c, penalty * l1_ratio) / square)


@elastic_net.pitfall("fitted_values", "kkt")
def whole_penalty_as_threshold(X: Floats, y: Floats, penalty: float, l1_ratio: float) -> Record:
    """The threshold is the whole penalty.

    Only its share for the absolute values, the penalty times the ratio, is a threshold.
    """
    return descend(X, y, lambda c, square: soft(c, penalty) / (square + penalty * (1 - l1_ratio)))
