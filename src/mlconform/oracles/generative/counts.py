"""Naive Bayes on counts, and on ones and zeros."""

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.oracles.generative.posterior import Classes, Posterior, smoothing_of
from mlconform.vocabulary.inputs import queries_of
from mlconform.vocabulary.operation import Trial


def _posterior(
    trial: Trial, classes: Classes, terms: Floats, sizes: Floats, rates: tuple[Floats, Floats]
) -> Posterior:
    """`sizes` is the scale of the rounding of `terms`. `rates` are the log-rates with their own scale."""
    length, log_priors = sum(trial["X"].shape), np.log(classes.priors)
    doubt = trial.precision.rounding(1 + sizes - np.where(classes.priors > 0, log_priors, 0), length)
    log_rates = rates[0], trial.precision.rounding(rates[1], length)
    return Posterior(log_priors + terms, doubt, {"priors": classes.prior_estimate, "log_rates": log_rates})


def _log_share(counts: Floats, totals: Floats) -> tuple[Floats, Floats]:
    """Return the logarithm, and its scale if it is taken as a difference of two."""
    return np.log(counts / totals), 1 + np.abs(np.log(counts)) + np.abs(np.log(totals))


@np.errstate(divide="ignore")
def multinomial(trial: Trial) -> Posterior:
    classes, queries = Classes(trial), queries_of(trial.inputs)
    counts = np.array([s @ rows for s, rows in zip(classes.weights, classes.rows)]) + smoothing_of(trial)
    logs, scale = _log_share(counts, counts.sum(axis=1, keepdims=True))
    return _posterior(trial, classes, queries @ logs.T, queries @ scale.T, (logs, scale))


@np.errstate(divide="ignore")
def bernoulli(trial: Trial) -> Posterior:
    classes, cut, alpha = Classes(trial), trial.inputs.get("binarize", 0), smoothing_of(trial)
    ones = np.array([s @ (rows > cut) for s, rows in zip(classes.weights, classes.rows)]) + alpha
    zeros = np.array([s @ (rows <= cut) for s, rows in zip(classes.weights, classes.rows)]) + alpha
    (logs, scale), (misses, _) = (_log_share(counts, ones + zeros) for counts in (ones, zeros))
    present = queries_of(trial.inputs) > cut
    # The textbook 1 - rate cancels, and may enter the score of every row through a common sum.
    sizes = (scale * (ones + zeros) / zeros - misses).sum(axis=1) + np.zeros((len(present), 1))
    return _posterior(trial, classes, present @ logs.T + ~present @ misses.T, sizes, (logs, scale))
