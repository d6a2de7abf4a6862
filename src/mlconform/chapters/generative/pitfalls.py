"""Plausible wrong implementations."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlconform.chapters.generative.domain import bernoulli, discriminant, gaussian, multinomial
from mlconform.numerics.arrays import Floats, Ints
from mlconform.vocabulary.operation import Operation
from mlconform_reference._classes import predictions
from mlconform_reference.generative import (
    bernoulli_naive_bayes,
    gaussian_naive_bayes,
    linear_discriminant,
    multinomial_naive_bayes,
)

Record = dict[str, Any]


def _groups(X: Floats, y: Ints) -> list[Floats]:
    return [X[y == k] for k in range(y.max() + 1)]


def _shares(y: Ints) -> Floats:
    return np.bincount(y) / len(y)


def _means(X: Floats, y: Ints) -> Floats:
    return np.array([rows.mean(axis=0) for rows in _groups(X, y)])


def _variances(X: Floats, y: Ints) -> Floats:
    return np.array([rows.var(axis=0) for rows in _groups(X, y)])


def _counts(X: Floats, y: Ints) -> Floats:
    return np.array([rows.sum(axis=0) for rows in _groups(X, y)])


def _rows(X: Floats, queries: Floats | None) -> Floats:
    return X if queries is None else queries


def _log_bells(rows: Floats, means: Floats, variances: Floats) -> Floats:
    """Return the log-density of each row, class and column."""
    return -((rows[:, None] - means) ** 2 / variances + np.log(2 * np.pi * variances)) / 2


def _from_bells(rows: Floats, y: Ints, means: Floats, variances: Floats) -> Record:
    scores = np.log(_shares(y)) + _log_bells(rows, means, variances).sum(axis=2)
    return {"means": means, "variances": variances, **predictions(scores)}


def _normalised(joint: Floats) -> Record:
    return {"probabilities": joint / joint.sum(axis=1, keepdims=True), "labels": joint.argmax(axis=1)}


@gaussian.pitfall("posterior", "estimates")
def deviation_as_variance(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """The standard deviation stands where the variance belongs.

    The two agree only at 1.
    """
    deviations = np.array([rows.std(axis=0) for rows in _groups(X, y)])
    return _from_bells(_rows(X, queries), y, _means(X, y), deviations)


@gaussian.pitfall("posterior")
def height_of_the_bell_dropped(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """The factor in front of the exponential is dropped as a constant.

    It holds the variance, which differs between the classes. Without it the widest class wins too often.
    """
    squares = (_rows(X, queries)[:, None] - _means(X, y)) ** 2 / _variances(X, y)
    return predictions(np.log(_shares(y)) - squares.sum(axis=2) / 2)


@gaussian.pitfall("posterior")
def prior_added_without_logarithm(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """The prior itself is added to the log-likelihood.

    A product becomes a sum only if every factor has its logarithm taken.
    """
    return predictions(_shares(y) + _log_bells(_rows(X, queries), _means(X, y), _variances(X, y)).sum(axis=2))


@gaussian.pitfall("posterior")
def prior_in_every_column(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """The prior is counted once for each column.

    It belongs outside the loop over the columns.
    """
    terms = np.log(_shares(y))[:, None] + _log_bells(_rows(X, queries), _means(X, y), _variances(X, y))
    return predictions(terms.sum(axis=2))


@gaussian.pitfall("smoothing")
def smoothing_as_a_floor(X: Floats, y: Ints, var_smoothing: float, queries: Floats | None) -> Record:
    """The smoothing only raises the variances that lie below it.

    It is added to all of them.
    """
    variances = np.maximum(_variances(X, y), var_smoothing * X.var(axis=0).max())
    return _from_bells(_rows(X, queries), y, _means(X, y), variances)


@gaussian.pitfall("many_columns", "far_rows")
def densities_multiplied(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """The densities are multiplied, and the product underflows to 0 in every class.

    Add their logarithms, and subtract the largest sum before exponentiating.
    """
    densities = np.exp(_log_bells(_rows(X, queries), _means(X, y), _variances(X, y)))
    return _normalised(_shares(y) * densities.prod(axis=2))


@gaussian.pitfall("offset")
def mean_square_less_squared_mean(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """The variance is the mean square less the squared mean, and the two cancel.

    Subtract the mean before squaring.
    """
    return _from_bells(_rows(X, queries), y, _means(X, y), _means(X**2, y) - _means(X, y) ** 2)


@gaussian.pitfall("scales")
def floor_in_fixed_units(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """No variance may lie below a fixed number, whatever the unit of its column.

    A column of tiny numbers then counts for nothing.
    """
    return _from_bells(_rows(X, queries), y, _means(X, y), np.maximum(_variances(X, y), 1e-9))


@gaussian.pitfall("idle_columns")
def zero_variance_divides(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """A column that never varies has the variance 0, and dividing by it gives NaN.

    Leave the column out, or add a little to every variance.
    """
    variances = np.array([rows.var(axis=0) for rows in _groups(X, y)])
    return _from_bells(_rows(X, queries), y, _means(X, y), variances)


@multinomial.pitfall("posterior", "estimates")
def denominator_of_a_coin(X: Floats, y: Ints, smoothing: float, queries: Floats | None) -> Record:
    """The smoothing is added to the total twice, as for a coin, and not once for each word.

    A class's rates then do not sum to 1.
    """
    counts = _counts(X, y)
    log_rates = np.log((counts + smoothing) / (counts.sum(axis=1, keepdims=True) + 2 * smoothing))
    return {"log_rates": log_rates, **predictions(np.log(_shares(y)) + _rows(X, queries) @ log_rates.T)}


@multinomial.pitfall("posterior")
def repeats_ignored(X: Floats, y: Ints, smoothing: float, queries: Floats | None) -> Record:
    """A word of a query counts once, however often it occurs.

    Each occurrence is a throw of the die.
    """
    return multinomial_naive_bayes(X, y, smoothing=smoothing, queries=_rows(X, queries) > 0)


@multinomial.pitfall("posterior")
def priors_from_the_words(X: Floats, y: Ints, smoothing: float, queries: Floats | None) -> Record:
    """A class's prior is its share of the words.

    It is its share of the rows. Long documents do not make their class more common.
    """
    log_rates = multinomial_naive_bayes(X, y, smoothing=smoothing)["log_rates"]
    return predictions(np.log(_counts(X, y).sum(axis=1) / X.sum()) + _rows(X, queries) @ log_rates.T)


@multinomial.pitfall("smoothing")
def total_smoothed_by_one(X: Floats, y: Ints, smoothing: float, queries: Floats | None) -> Record:
    """The total grows by the number of words, whatever the smoothing.

    It must grow by that number times the smoothing.
    """
    counts = _counts(X, y)
    rates = (counts + smoothing) / (counts.sum(axis=1, keepdims=True) + X.shape[1])
    return predictions(np.log(_shares(y)) + _rows(X, queries) @ np.log(rates).T)


@multinomial.pitfall("many_columns")
def rates_multiplied(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """The rates are multiplied, and the product underflows to 0 in every class.

    Add their logarithms, and subtract the largest sum before exponentiating.
    """
    rates = np.exp(multinomial_naive_bayes(X, y)["log_rates"])
    return _normalised(_shares(y) * (rates ** _rows(X, queries)[:, None]).prod(axis=2))


@multinomial.pitfall("fractions")
def counts_truncated(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """The counts are stored as integers, which drops their fractions.

    Weighted counts, such as tf-idf, are mostly below 1.
    """
    return multinomial_naive_bayes(X.astype(int), y, queries=queries)


@bernoulli.pitfall("posterior")
def absent_features_ignored(X: Floats, y: Ints, smoothing: float, queries: Floats | None) -> Record:
    """Only the features that are present enter the score.

    A missing feature is evidence too: its factor is 1 less the rate.
    """
    log_rates = bernoulli_naive_bayes(X, y, smoothing=smoothing)["log_rates"]
    return predictions(np.log(_shares(y)) + _rows(X, queries) @ log_rates.T)


def _from_coins(rows: Floats, y: Ints, rates: Floats) -> Record:
    scores = np.log(_shares(y)) + rows @ np.log(rates).T + (1 - rows) @ np.log(1 - rates).T
    return {"log_rates": np.log(rates), **predictions(scores)}


@bernoulli.pitfall("posterior", "estimates", "smoothing")
def denominator_of_a_die(X: Floats, y: Ints, smoothing: float, queries: Floats | None) -> Record:
    """The smoothing is added to the total once for each column, as for a die.

    Each column is a coin of its own, with two sides.
    """
    rates = (_counts(X, y) + smoothing) / (np.bincount(y)[:, None] + X.shape[1] * smoothing)
    return _from_coins(_rows(X, queries), y, rates)


@bernoulli.pitfall("threshold")
def threshold_included(X: Floats, y: Ints, binarize: float | None, queries: Floats | None) -> Record:
    """An entry that equals the threshold counts as present.

    At the usual threshold of 0, every word is then in every document.
    """
    cut = 0.5 if binarize is None else binarize
    return bernoulli_naive_bayes(cut <= X, y, queries=cut <= _rows(X, queries))


@bernoulli.pitfall("many_columns")
def chances_multiplied(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """The chances of the columns are multiplied, and the product underflows to 0 in every class.

    Add their logarithms, and subtract the largest sum before exponentiating.
    """
    rates = np.exp(bernoulli_naive_bayes(X, y)["log_rates"])
    return _normalised(_shares(y) * np.where(_rows(X, queries)[:, None], rates, 1 - rates).prod(axis=2))


def _add_count_pitfalls(target: Operation, right: Callable[..., Record]) -> None:
    @target.pitfall("weightless_class")
    def weightless_class_removed(
        X: Floats, y: Ints, sample_weight: Floats | None, queries: Floats | None
    ) -> Record:
        """A class whose rows all weigh 0 is removed, so the classes after it move down.

        It keeps its column, with the probability 0.
        """
        kept = np.ones(len(y), bool) if sample_weight is None else sample_weight > 0
        return right(X[kept], np.unique(y[kept], return_inverse=True)[1], queries=_rows(X, queries))


def _add_weight_pitfall(target: Operation, right: Callable[..., Record]) -> None:
    @target.pitfall("row_weights")
    def priors_unweighted(X: Floats, y: Ints, sample_weight: Floats | None, queries: Floats | None) -> Record:
        """The row weights reach the features, and not the priors.

        A class's prior is its share of the weight.
        """
        return right(X, y, priors=np.bincount(y) / len(y), sample_weight=sample_weight, queries=queries)


def _add_prior_pitfalls(target: Operation, right: Callable[..., Record]) -> None:
    @target.pitfall("posterior")
    def prior_forgotten(X: Floats, y: Ints, queries: Floats | None) -> Record:
        """The prior is left out, so every class counts as equally common.

        The likelihood alone favours rare classes.
        """
        return predictions(right(X, y, queries=queries)["scores"] - np.log(_shares(y)))

    @target.pitfall("priors")
    def priors_on_top_of_the_shares(
        X: Floats, y: Ints, priors: Floats | None, queries: Floats | None
    ) -> Record:
        """The given priors multiply the classes' shares of the rows.

        They replace them.
        """
        return predictions(right(X, y, queries=queries)["scores"] + (0 if priors is None else np.log(priors)))


def _from_covariance(rows: Floats, y: Ints, means: Floats, covariance: Floats) -> Record:
    weights = np.linalg.solve(covariance, means.T)
    return predictions(np.log(_shares(y)) + rows @ weights - (means * weights.T).sum(axis=1) / 2)


def _within(X: Floats, y: Ints) -> Floats:
    residuals = X - _means(X, y)[y]
    return residuals.T @ residuals / len(y)


@discriminant.pitfall("posterior")
def covariance_of_all_rows(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """The covariance is taken around the mean of all the rows.

    That counts the distance between the classes as noise. Take each row around its own class's mean.
    """
    residuals = X - X.mean(axis=0)
    return _from_covariance(_rows(X, queries), y, _means(X, y), residuals.T @ residuals / len(y))


@discriminant.pitfall("posterior")
def classes_pooled_evenly(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """The classes' covariances are averaged, whatever their sizes.

    A class with more rows says more about the shared covariance.
    """
    each = [np.atleast_2d(np.cov(rows.T, ddof=0)) for rows in _groups(X, y)]
    return _from_covariance(_rows(X, queries), y, _means(X, y), np.mean(each, axis=0))


@discriminant.pitfall("posterior")
def scatter_as_covariance(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """The sum of squares is not divided by the number of rows.

    The direction of a border stays right, but the priors move it too far, and the probabilities are too even.
    """
    residuals = X - _means(X, y)[y]
    return _from_covariance(_rows(X, queries), y, _means(X, y), residuals.T @ residuals)


@discriminant.pitfall("estimates")
def means_stored_centred(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """The means are reported for the centred data.

    Add the centre back to whatever the caller reads.
    """
    return {**linear_discriminant(X, y, queries=queries), "means": _means(X - X.mean(axis=0), y)}


@discriminant.pitfall("shrinkage")
def shrinkage_reversed(X: Floats, y: Ints, shrinkage: float, queries: Floats | None) -> Record:
    """The shrinkage is taken as the share of the covariance to keep.

    It is the share to replace.
    """
    return linear_discriminant(X, y, shrinkage=shrinkage and 1 - shrinkage, queries=queries)


@discriminant.pitfall("offset")
def uncentred_inverse(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """The means go through the inverse covariance as they are, and far from 0 the terms cancel.

    Measure the rows and the means from the middle of the data.
    """
    means = _means(X, y)
    weights = np.linalg.inv(_within(X, y)) @ means.T
    return predictions(np.log(_shares(y)) + _rows(X, queries) @ weights - (means * weights.T).sum(axis=1) / 2)


@discriminant.pitfall("idle_columns")
def zero_eigenvalue_inverted(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """A constant or repeated column leaves an eigenvalue of 0, and dividing by it gives NaN or noise.

    Leave out the directions in which nothing varies, as a pseudo-inverse does.
    """
    variances, axes = np.linalg.eigh(_within(X, y))
    gaps = (_rows(X, queries)[:, None] - _means(X, y)) @ axes
    return predictions(np.log(_shares(y)) - (gaps**2 / variances).sum(axis=2) / 2)


@discriminant.pitfall("scales")
def small_column_cut_off(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """The pseudo-inverse takes a column of tiny numbers for rounding noise, and drops it.

    Scale the covariance to a unit diagonal first.
    """
    gaps = _rows(X, queries)[:, None] - _means(X, y)
    return predictions(np.log(_shares(y)) - (gaps @ np.linalg.pinv(_within(X, y)) * gaps).sum(axis=2) / 2)


@discriminant.pitfall("many_columns", "far_rows")
def full_density(X: Floats, y: Ints, queries: Floats | None) -> Record:
    """The density itself is computed, and its exponential or its determinant underflows.

    The determinant is the same in every class. Leave it out, and work with logarithms.
    """
    gaps, covariance = _rows(X, queries)[:, None] - _means(X, y), _within(X, y)
    squares = (gaps @ np.linalg.inv(covariance) * gaps).sum(axis=2)
    return _normalised(_shares(y) * np.exp(-squares / 2) / np.sqrt(np.linalg.det(2 * np.pi * covariance)))


_RIGHT: dict[Operation, Callable[..., Record]] = {
    gaussian: gaussian_naive_bayes,
    multinomial: multinomial_naive_bayes,
    bernoulli: bernoulli_naive_bayes,
    discriminant: linear_discriminant,
}
for _target, _right in _RIGHT.items():
    _add_prior_pitfalls(_target, _right)
for _target in (gaussian, multinomial, bernoulli):
    _add_weight_pitfall(_target, _RIGHT[_target])
for _target in (multinomial, bernoulli):
    _add_count_pitfalls(_target, _RIGHT[_target])
