"""Generative classifiers."""

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._classes import class_totals, class_weights, predictions
from mlconform_reference._inputs import (
    Floats,
    Record,
    matrix,
    numbers,
    positive,
    query_rows,
    vector,
)


def gaussian_naive_bayes(
    X: ArrayLike,
    y: ArrayLike,
    *,
    var_smoothing: float = 0.0,
    priors: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
) -> Record:
    """Give each class a bell curve of its own in each column."""
    X = matrix("X", X)
    Y, queries = class_weights(y, sample_weight, len(X)), query_rows(queries, X)
    prior, means = _priors(Y, priors), _class_means(X, Y)
    variances = np.array([s @ (X - mean) ** 2 / s.sum() for s, mean in zip(Y.T, means)])
    share = positive("var_smoothing", var_smoothing, or_zero=True)
    variances += share * X.var(axis=0).max()
    # A column that never varies says nothing about the class.
    used = np.ptp(X, axis=0) > 0
    if not variances[:, used].all():
        raise ValueError("a column of X is constant in a class: set var_smoothing")
    gaps, v = (queries[:, None] - means)[:, :, used], variances[:, used]
    # The logarithms are added, since the product of many densities underflows.
    log_densities = -(gaps**2 / v + np.log(2 * np.pi * v)) / 2
    scores = np.log(prior) + log_densities.sum(axis=2)
    fit = {"priors": prior, "means": means, "variances": variances}
    return {**fit, **predictions(scores)}


def _priors(Y: Floats, given: ArrayLike | None, fit_prior: bool = True) -> Floats:
    """Return the priors as given, or else the classes' shares, or else equal ones."""
    if given is None:
        counts = Y.sum(axis=0) if fit_prior else np.ones(Y.shape[1])
        return counts / counts.sum()
    prior = vector("priors", given, Y.shape[1])
    if prior.min() <= 0 or abs(prior.sum() - 1) > 1e-6:
        raise ValueError("priors must be positive, and sum to 1")
    return prior


def _class_means(X: Floats, Y: Floats) -> Floats:
    # Measured from one of its own rows, a constant column has exactly its own mean.
    starts, totals = X[Y.argmax(axis=0)], class_totals(Y)
    return np.array([x + s @ (X - x) / n for x, s, n in zip(starts, Y.T, totals)])


def multinomial_naive_bayes(
    X: ArrayLike,
    y: ArrayLike,
    *,
    smoothing: float = 1.0,
    priors: ArrayLike | None = None,
    fit_prior: bool = True,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
) -> Record:
    """Give each class a die of its own, with one face for each column of counts."""
    X = matrix("X", X)
    Y, queries = class_weights(y, sample_weight, len(X)), query_rows(queries, X)
    if min(X.min(), queries.min()) < 0:
        raise ValueError("X and queries must hold counts, which are not negative")
    prior = _priors(Y, priors, fit_prior)
    counts = Y.T @ X + positive("smoothing", smoothing)
    log_rates = np.log(counts / counts.sum(axis=1, keepdims=True))
    with np.errstate(divide="ignore"):
        scores = np.log(prior) + queries @ log_rates.T
    return {"priors": prior, "log_rates": log_rates, **predictions(scores)}


def bernoulli_naive_bayes(
    X: ArrayLike,
    y: ArrayLike,
    *,
    smoothing: float = 1.0,
    priors: ArrayLike | None = None,
    fit_prior: bool = True,
    binarize: float | None = None,
    sample_weight: ArrayLike | None = None,
    queries: ArrayLike | None = None,
) -> Record:
    """Give each class a coin of its own for each column of ones and zeros."""
    X = matrix("X", X)
    Y, queries = class_weights(y, sample_weight, len(X)), query_rows(queries, X)
    if binarize is not None:
        cut = numbers("binarize", binarize, 0)
        X, queries = 1.0 * (cut < X), 1.0 * (cut < queries)
    if not (np.isin(X, (0, 1)).all() and np.isin(queries, (0, 1)).all()):
        raise ValueError("X and queries must hold 0 or 1, unless binarize is given")
    prior, alpha = _priors(Y, priors, fit_prior), positive("smoothing", smoothing)
    ones, zeros = Y.T @ X + alpha, Y.T @ (1 - X) + alpha
    log_rates, log_misses = (
        np.log(ones / (ones + zeros)),
        np.log(zeros / (ones + zeros)),
    )
    with np.errstate(divide="ignore"):
        scores = np.log(prior) + queries @ log_rates.T + (1 - queries) @ log_misses.T
    return {"priors": prior, "log_rates": log_rates, **predictions(scores)}


def linear_discriminant(
    X: ArrayLike,
    y: ArrayLike,
    *,
    priors: ArrayLike | None = None,
    shrinkage: float = 0.0,
    queries: ArrayLike | None = None,
) -> Record:
    """Give each class a bell of the same shape, around its own mean."""
    X = matrix("X", X)
    Y, queries = class_weights(y, None, len(X)), query_rows(queries, X)
    if not 0 <= shrinkage <= 1:
        raise ValueError(f"shrinkage must lie between 0 and 1, and is {shrinkage}")
    prior, means = _priors(Y, priors), _class_means(X, Y)
    residuals = X - Y @ means
    covariance = residuals.T @ residuals / len(X)
    sphere = covariance.diagonal().mean() * np.eye(X.shape[1])
    covariance = (1 - shrinkage) * covariance + shrinkage * sphere
    # With a unit diagonal, the inverse does not depend on the units of the columns.
    units = np.sqrt(np.where(covariance.diagonal() > 0, covariance.diagonal(), 1))
    inverse = np.linalg.pinv(covariance / np.outer(units, units), 1e-13)
    # Measuring from a mean of the data keeps a large offset out of the products.
    centres, rows = (means - means[0]) / units, (queries - means[0]) / units
    weights = centres @ inverse
    scores = np.log(prior) + rows @ weights.T - (weights * centres).sum(axis=1) / 2
    return {"priors": prior, "means": means, **predictions(scores)}
