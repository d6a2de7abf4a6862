"""Gaussian naive Bayes and the linear discriminant. Each returns None where its posterior is undefined."""

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.numerics.budgets import PRECISIONS
from mlconform.numerics.rank import NumericalRank
from mlconform.oracles.generative.posterior import Classes, Posterior, floor_of
from mlconform.vocabulary.inputs import queries_of, weights_of
from mlconform.vocabulary.operation import Trial

# What an implementation may add to the variances so as to get past a column that never varies.
USUAL_FLOOR = 1e-9


def _largest_variance(trial: Trial) -> float:
    X = trial["X"]
    weights = (
        weights_of(trial.inputs, len(X)) if trial.conventions["largest_variance"] == "weighted" else None
    )
    return float(np.average((X - np.average(X, 0, weights)) ** 2, 0, weights).max())


def naive(trial: Trial) -> Posterior | None:
    X, classes, rounding = trial["X"], Classes(trial), trial.precision.rounding
    divisors = classes.totals - int(trial.conventions["ddof"])
    if divisors.min() <= 0:
        return None
    means, residuals = classes.centred()
    spreads = np.array([s @ own**2 for s, own in zip(classes.weights, residuals)]) / divisors[:, None]
    largest, used = _largest_variance(trial), np.ptp(X, axis=0) > 0
    added = trial["var_smoothing"] * (1 if trial.conventions["smoothing_unit"] == "absolute" else largest)
    variances = spreads + added
    if not variances[:, used].all():
        return None

    # The mean of the squares less the square of the mean is a textbook route, and it cancels.
    core, size = trial.level == "core", np.abs(X).max(axis=0)
    mean_doubt = rounding(size, len(X)) + 0 * means
    variance_doubt = rounding(variances + size * (size if core else np.sqrt(spreads)), len(X)) + mean_doubt**2
    floor = max(floor_of(trial), 0 if used.all() or added else USUAL_FLOOR)
    variance_doubt += floor * (max(1, largest) + 2 * np.sqrt(variances) + floor)
    estimates = {
        "priors": classes.prior_estimate,
        "means": (means, mean_doubt),
        "variances": (variances, variance_doubt),
    }

    queries = queries_of(trial.inputs)
    scores, doubt = np.empty((2, len(queries), len(means)))
    for k, (mean, v, off, v_off) in enumerate(
        zip(*(a[:, used] for a in (means, variances, mean_doubt, variance_doubt)))
    ):
        rows, logs = queries[:, used], np.log(2 * np.pi * v)
        gaps = np.abs(rows - mean)
        squares = gaps**2 / v
        scores[:, k] = -(squares + logs).sum(axis=1) / 2
        sizes = ((np.abs(rows) + np.abs(mean)) ** 2 / v if core else squares) + np.abs(logs) + 1
        # A variance that is off by the share r moves its logarithm and its inverse by r / (1 - r) at most.
        share = np.where(v_off < v / 2, v_off / np.maximum(v - v_off, v / 2), np.inf)
        moves = (gaps + off) * off / v + (1 + squares) * share / 2
        doubt[:, k] = moves.sum(axis=1) + rounding(1 + sizes.sum(axis=1), X.shape[1])
    # With a floor, a column that never varied gives every class the same term, which may be huge.
    strays = np.abs(queries - X[0])[:, ~used] + mean_doubt[0, ~used]
    least = added or min(floor, 1e-15) * min(1, largest or 1)
    if strays.size:
        terms = strays**2 / least + abs(np.log(least))
        doubt += (rounding(terms) + strays * mean_doubt[0, ~used] / least).sum(axis=1, keepdims=True)
    return Posterior(np.log(classes.priors) + scores, doubt, estimates)


def _pooled(trial: Trial, classes: Classes, residuals: list[Floats]) -> Floats | None:
    """Return a matrix R whose product R^T R is the shared covariance."""
    ddof, sizes = trial.conventions["ddof"], classes.totals
    if trial.conventions["pooling"] == "priors":
        divisors = (sizes - (ddof != "0")) / classes.priors
    else:
        divisors = np.full(len(sizes), sizes.sum() - {"0": 0, "1": len(sizes), "overall": 1}[ddof])
    if divisors.min() <= 0:
        return None
    root = np.concatenate([own / np.sqrt(divisor) for own, divisor in zip(residuals, divisors)])
    if not (amount := trial["shrinkage"]):
        return root
    variances, target = (root**2).sum(axis=0), trial.conventions["shrinkage_target"]
    diagonal = {"mean_variance": variances.mean(), "diagonal": variances}.get(target, 1) * np.ones(
        len(variances)
    )
    kept = 1 if target == "added" else 1 - amount
    return np.concatenate([np.sqrt(kept) * root, np.diag(np.sqrt(amount * diagonal))])


def discriminant(trial: Trial) -> Posterior | None:
    X, classes, rounding = trial["X"], Classes(trial), trial.precision.rounding
    means, residuals = classes.centred()
    if (root := _pooled(trial, classes, residuals)) is None:
        return None
    rank, origin = NumericalRank(root, PRECISIONS["float64"]), means[0]
    # Means that differ where no class varies make the classes infinitely far apart.
    if not rank.rank or not rank.spans(means - origin).all():
        return None
    # In these coordinates the covariance is the identity.
    queries = queries_of(trial.inputs) - origin
    centres, rows = (means - origin) @ rank.basis, queries @ rank.basis
    scores = np.log(classes.priors) + rows @ centres.T - (centres**2).sum(axis=1) / 2

    size, terms = np.abs(X).max(axis=0), sum(X.shape)
    far, apart = np.linalg.norm(rows, axis=1, keepdims=True), np.linalg.norm(centres, axis=1).max()
    # How many deviations the data lie from 0, which is what rounding the data themselves costs.
    remote = float(np.linalg.norm(size @ np.abs(rank.basis)))
    if trial.level == "core":
        doubt = rounding(rank.condition**2 + remote**2, terms) * (1 + far + apart) * (1 + apart)
        doubt += rounding(rank.condition**2, terms) * (far + apart + remote) ** 2
    else:
        doubt = rounding(rank.condition**2 + remote, terms) * (1 + far + apart) ** 2
    # A floor changes the covariance by this share of its least eigenvalue.
    floor = floor_of(trial) * max(1, (root**2).sum()) * np.linalg.norm(rank.basis, 2) ** 2
    doubt = np.where(rank.spans(queries)[:, None], doubt + floor * (far + apart) * apart, np.inf)
    estimates = {"priors": classes.prior_estimate, "means": (means, rounding(size, len(X)) + 0 * means)}
    return Posterior(scores, doubt + 0 * scores, estimates)
