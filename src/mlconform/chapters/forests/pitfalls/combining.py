"""Mistakes in drawing samples, and in combining the answers of members."""

import random
from typing import Any

import numpy as np

from mlconform.chapters.forests.operations import average_predictions, bootstrap, majority_vote, stacking
from mlconform.numerics.arrays import Floats, Ints
from mlconform_reference import forests as right
from mlconform_reference.regression import least_squares

Record = dict[str, Any]


@bootstrap.pitfall("replacement")
def shuffled(values: Floats, n_samples: int, seed: int) -> Floats:
    """The rows are drawn without replacement.

    Every sample then holds every row once, and only their order differs.
    """
    return np.random.default_rng(seed).permuted(np.tile(values, (n_samples, 1)), axis=1)


@bootstrap.pitfall("uniform")
def last_row_never_drawn(values: Floats, n_samples: int, seed: int) -> Floats:
    """The last row is never drawn.

    NumPy's upper limit is exclusive, unlike that of `random.randint`, so do not subtract 1.
    """
    return values[np.random.default_rng(seed).integers(0, max(len(values) - 1, 1), (n_samples, len(values)))]


@bootstrap.pitfall("independent")
def reseeded_for_each_sample(values: Floats, n_samples: int, seed: int) -> Floats:
    """The generator is seeded again for each sample, so all samples are equal.

    Seed it once, before the loop.
    """
    return np.array([np.random.default_rng(seed).choice(values, len(values)) for _ in range(n_samples)])


@bootstrap.pitfall("values")
def positions_returned(values: Floats, n_samples: int, seed: int) -> Floats:
    """The positions of the drawn values are returned.

    Index the values with them.
    """
    return 1.0 * np.random.default_rng(seed).integers(0, len(values), (n_samples, len(values)))


@bootstrap.pitfall("repeatable")
def seed_unused(values: Floats, n_samples: int, seed: int) -> Floats:
    """The seed is taken, and the draws come from another generator.

    Seeding `random` does nothing to NumPy, and `np.random.seed` does nothing to `default_rng`.
    """
    random.Random().seed(seed)
    return np.random.default_rng().choice(values, (n_samples, len(values)))


@majority_vote.pitfall("winner")
def rounded_mean(votes: Ints) -> Floats:
    """The labels are averaged and rounded.

    That counts votes only for the labels 0 and 1. Votes for 0, 0, 2 and 2 elect class 1.
    """
    return np.round(votes.mean(axis=0))


@majority_vote.pitfall("winner")
def place_for_label(votes: Ints) -> list[Any]:
    """The winner's place among the labels that got votes is returned, not its label.

    Index the result of `np.unique` with the place of the largest count.
    """
    return [np.unique(column, return_counts=True)[1].argmax() for column in votes.T]


@majority_vote.pitfall("weights")
def whole_weights(votes: Ints, weights: Floats | None) -> Ints:
    """The weights are added up in an array of integers, which drops their fractions.

    Make the tally an array of floats.
    """
    tally = np.zeros((votes.shape[1], votes.max() + 1), dtype=np.int64)
    for ballot, weight in zip(votes, np.ones(len(votes)) if weights is None else weights):
        tally[np.arange(len(ballot)), ballot] += int(weight)
    return tally.argmax(axis=1)


@average_predictions.pitfall("mean")
def running_halves(predictions: Floats) -> Floats:
    """Each member is averaged with the average so far.

    The last member then counts as much as all the others together.
    """
    average = predictions[0]
    for member in predictions[1:]:
        average = (average + member) / 2
    return average


@average_predictions.pitfall("weights")
def divided_by_the_count(predictions: Floats, weights: Floats | None) -> Floats:
    """The weighted sum is divided by the number of members.

    Divide by the sum of the weights.
    """
    return (predictions if weights is None else weights[:, None] * predictions).mean(axis=0)


@average_predictions.pitfall("weight_scale", "weights")
def guarded_division(predictions: Floats, weights: Floats | None) -> Floats:
    """A small constant is added to the sum of the weights.

    It shrinks the average, and badly so when the weights are small. Refuse weights that are all zero.
    """
    weights = np.ones(len(predictions)) if weights is None else weights
    return weights @ predictions / (weights.sum() + 1e-9)


@stacking.pitfall("predictions", "combiner", "out_of_fold")
def in_fold_predictions(X: Floats, y: Floats, n_folds: int, queries: Floats) -> Record:
    """The combiner learns from predictions for rows that the members were fitted on.

    It then trusts most the member that overfits most.
    """
    seen = right.column_lines(X, y, X)
    return {"out_of_fold": seen, **least_squares(seen, y, queries=right.column_lines(X, y, queries))}


@stacking.pitfall("predictions")
def members_of_the_last_fold(X: Floats, y: Floats, n_folds: int, queries: Floats) -> Record:
    """The members that predict are those left over from the last fold.

    Fit them again on all rows.
    """
    fit = right.stacking(X, y, n_folds)
    kept = fit["folds"] != n_folds - 1
    return {
        **fit,
        "predictions": fit["intercept"] + right.column_lines(X[kept], y[kept], queries) @ fit["weights"],
    }


@stacking.pitfall("folds")
def remainder_as_a_fold(X: Floats, y: Floats, n_folds: int, queries: Floats) -> Record:
    """The rows are cut into blocks of n // n_folds, which leaves a remainder as further folds.

    Spread the remainder over the folds that were asked for.
    """
    return right.stacking(X, y, -(-len(y) // (len(y) // n_folds)), queries=queries)
