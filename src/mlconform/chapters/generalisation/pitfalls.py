"""Plausible wrong implementations."""

import math
from typing import Any

import numpy as np

from mlconform.chapters.generalisation.operations import (
    generalization_gap,
    k_fold,
    select_hyperparameter,
    split,
)
from mlconform.chapters.generalisation.scalers import min_max_scale, standardize
from mlconform.numerics.arrays import Floats, Ints


def _spread(X: Floats) -> Floats:
    return np.where(np.ptp(X, axis=0) == 0, 1, X.std(axis=0))


@standardize.pitfall("columns")
def divided_by_variance(X: Floats) -> Any:
    """The columns are divided by the variance.

    Only its square root has the unit of the column.
    """
    return (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) == 0, 1, X.var(axis=0))


@standardize.pitfall("columns", "constant_column")
def whole_matrix(X: Floats) -> Any:
    """One mean and one deviation are taken over the whole matrix.

    The columns then keep their different scales. Pass `axis=0`.
    """
    return (X - X.mean()) / X.std()


@standardize.pitfall("columns", "scales")
def padded_deviation(X: Floats) -> Any:
    """A small constant is added to the deviation.

    The result then depends on the unit of the column. Test for a constant column instead.
    """
    return (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-8)


@standardize.pitfall("training_statistics")
def refitted_on_queries(X: Floats, queries: Floats) -> Any:
    """New rows are standardised with their own statistics.

    A row's value then depends on its neighbours in the batch, and a single row always becomes 0.
    """
    return [(rows - rows.mean(axis=0)) / _spread(rows) for rows in (X, queries)]


@standardize.pitfall("training_statistics", "columns")
def fitted_on_everything(X: Floats, queries: Floats) -> Any:
    """The statistics are taken over the training rows and the new rows together.

    The test set then leaks into the model. Split first, and standardise afterwards.
    """
    both = np.vstack([X, queries])
    return [(rows - both.mean(axis=0)) / _spread(both) for rows in (X, queries)]


@standardize.pitfall("statistics")
def variance_reported(X: Floats) -> Any:
    """The variance is reported as the scale.

    Whoever stores it and applies it to new rows gets other numbers than in training.
    """
    return (X - X.mean(axis=0)) / _spread(X), X.mean(axis=0), X.var(axis=0)


@standardize.pitfall("offset")
def one_pass_variance(X: Floats) -> Any:
    """The variance is the mean of the squares minus the square of the mean.

    Far from zero the two agree in nearly every digit. Subtract the mean before squaring.
    """
    variance = (X**2).mean(axis=0) - X.mean(axis=0) ** 2
    return (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) == 0, 1, np.sqrt(variance))


@standardize.pitfall("inexact_constant")
def deviation_compared_with_zero(X: Floats) -> Any:
    """A constant column is recognised only by a deviation of exactly 0.

    The mean of three copies of 0.1 is rounded, so the deviation is tiny and the column becomes all 1 or
    all -1. Compare the column's largest value with its smallest.
    """
    return (X - X.mean(axis=0)) / np.where(X.std(axis=0) == 0, 1, X.std(axis=0))


@standardize.pitfall("inverse")
def undone_in_the_same_order(X: Floats) -> Any:
    """The inverse adds the mean before it multiplies by the deviation.

    Steps are undone in the opposite order: the division was last, so the product comes first.
    """
    Z = (X - X.mean(axis=0)) / _spread(X)
    return {"standardized": Z, "restored": (Z + X.mean(axis=0)) * _spread(X)}


def _range(X: Floats) -> Floats:
    return np.where(np.ptp(X, axis=0) == 0, 1, np.ptp(X, axis=0))


@min_max_scale.pitfall("columns")
def divided_by_the_maximum(X: Floats) -> Any:
    """The columns are divided by their greatest value.

    After the least is subtracted, the greatest is the range. The two agree only if the least is 0.
    """
    return (X - X.min(axis=0)) / X.max(axis=0)


@min_max_scale.pitfall("columns", "constant_column")
def extremes_of_the_matrix(X: Floats) -> Any:
    """One least and one greatest value are taken over the whole matrix.

    The columns then keep their different scales. Pass `axis=0`.
    """
    return (X - X.min()) / (X.max() - X.min())


@min_max_scale.pitfall("columns")
def search_starts_at_zero(X: Floats) -> Any:
    """The search for the greatest value starts from 0.

    In a negative column it never leaves 0. Start from the first row.
    """
    greatest = X.max(axis=0, initial=0)
    return (X - X.min(axis=0)) / (greatest - X.min(axis=0))


@min_max_scale.pitfall("scales", "columns")
def padded_range(X: Floats) -> Any:
    """A small constant is added to the range.

    The greatest value then falls short of 1, far short in small units. Test for equal extremes instead.
    """
    return (X - X.min(axis=0)) / (np.ptp(X, axis=0) + 1e-8)


@min_max_scale.pitfall("feature_range")
def stretched_by_the_upper_end(X: Floats, ends: Any = (0, 1)) -> Any:
    """The share is multiplied by the upper end, not by the width of the range.

    That is right only when the lower end is 0.
    """
    low, high = ends
    return low + high * (X - X.min(axis=0)) / _range(X)


@min_max_scale.pitfall("training_statistics")
def extremes_of_the_queries(X: Floats, queries: Floats) -> Any:
    """New rows are scaled with their own least and greatest values.

    A row's value then depends on its neighbours in the batch. Keep the extremes of the training rows.
    """
    return [(rows - rows.min(axis=0)) / _range(rows) for rows in (X, queries)]


@min_max_scale.pitfall("statistics")
def range_reported_as_maximum(X: Floats) -> Any:
    """The greatest value is read after the least has been subtracted.

    What is stored is then the range, and whoever applies it to new rows subtracts the least twice.
    """
    moved = X - X.min(axis=0)
    return moved / _range(X), X.min(axis=0), moved.max(axis=0)


@min_max_scale.pitfall("inverse")
def inverse_forgets_the_range(X: Floats, ends: Any = (0, 1)) -> Any:
    """The inverse takes its input to run from 0 to 1.

    The stretch to the range that was asked for must be undone first.
    """
    low, high = ends
    Z = low + (high - low) * (X - X.min(axis=0)) / _range(X)
    return {"scaled": Z, "restored": X.min(axis=0) + Z * _range(X)}


@min_max_scale.pitfall("offset")
def close_counts_as_constant(X: Floats) -> Any:
    """A column counts as constant if its extremes are close, relative to their size.

    Timestamps then all become 0. The extremes are not rounded, so compare them exactly.
    """
    is_constant = np.isclose(X.min(axis=0), X.max(axis=0))
    return np.where(is_constant, 0, (X - X.min(axis=0)) / _range(X))


def _cut(dealt: Ints, validation_share: float, test_share: float) -> list[Ints]:
    test, validation = round(len(dealt) * test_share), round(len(dealt) * validation_share)
    return np.split(dealt, [len(dealt) - test - validation, len(dealt) - test])


@split.pitfall("partition")
def drawn_with_replacement(rows: Ints, validation_share: float, test_share: float, seed: int) -> Any:
    """The rows are drawn with replacement.

    Some test rows are then training rows too, and the test error flatters the model.
    """
    return _cut(np.random.default_rng(seed).choice(rows, len(rows)), validation_share, test_share)


@split.pitfall("sizes")
def share_of_the_remainder(rows: Ints, validation_share: float, test_share: float, seed: int) -> Any:
    """The validation share is applied to what the test set leaves.

    When splitting in two stages, divide it by 1 minus the test share.
    """
    return _cut(
        np.random.default_rng(seed).permutation(rows), validation_share * (1 - test_share), test_share
    )


@split.pitfall("shuffled", "uniform")
def shuffled_after_cutting(rows: Ints, validation_share: float, test_share: float, seed: int) -> Any:
    """The test set is cut off before the rows are shuffled.

    Data often come sorted by class or by date, and then the last rows are no fair sample.
    """
    kept = len(rows) - round(len(rows) * test_share)
    dealt = np.concatenate([np.random.default_rng(seed).permutation(rows[:kept]), rows[kept:]])
    return _cut(dealt, validation_share, test_share)


@split.pitfall("uniform")
def never_stays_in_place(rows: Ints, validation_share: float, test_share: float, seed: int) -> Any:
    """The shuffle swaps each row with a strictly earlier one.

    No row can then keep its place. A fair shuffle may swap a row with itself.
    """
    dealt, random = rows.copy(), np.random.default_rng(seed)
    for i in range(len(rows) - 1, 0, -1):
        j = random.integers(i)
        dealt[i], dealt[j] = dealt[j], dealt[i]
    return _cut(dealt, validation_share, test_share)


@split.pitfall("seed")
def seed_zero_lost(rows: Ints, validation_share: float, test_share: float, seed: int) -> Any:
    """The seed 0 is taken to mean no seed.

    Test `seed is None`, since 0 is false.
    """
    return _cut(np.random.default_rng(seed or None).permutation(rows), validation_share, test_share)


@k_fold.pitfall("partition")
def remainder_dropped(rows: Ints, n_folds: int) -> Any:
    """Every fold gets the same whole number of rows, and the rest are left over.

    Those rows are never validated. Give one of them to each of the first folds.
    """
    size = len(rows) // n_folds
    return [rows[fold * size : (fold + 1) * size] for fold in range(n_folds)]


@k_fold.pitfall("sizes")
def size_rounded_up(rows: Ints, n_folds: int) -> Any:
    """The size of a fold is rounded up, so the last folds run short.

    Of 6 rows in 4 folds, the last gets none, and its error is 0/0.
    """
    size = math.ceil(len(rows) / n_folds)
    return [rows[fold * size : (fold + 1) * size] for fold in range(n_folds)]


@k_fold.pitfall("partition")
def shuffled_for_each_fold(rows: Ints, n_folds: int, seed: int = 0) -> Any:
    """The rows are shuffled anew for each fold.

    Some are then validated twice, and others never. Shuffle once, before cutting.
    """
    random = np.random.default_rng(seed)
    return [np.array_split(random.permutation(rows), n_folds)[fold] for fold in range(n_folds)]


@k_fold.pitfall("training_rows")
def fold_ends_too_early(rows: Ints, n_folds: int) -> Any:
    """The training rows resume at the fold's last row.

    That row is then on both sides, and the error flatters the model.
    """
    folds = np.array_split(np.arange(len(rows)), n_folds)
    return [(np.append(rows[: fold[0]], rows[fold[-1] :]), rows[fold]) for fold in folds]


@k_fold.pitfall("shuffled", "uniform")
def shuffled_within_folds(rows: Ints, n_folds: int, shuffle: bool = False, seed: int = 0) -> Any:
    """The folds are cut first, and shuffled afterwards.

    That changes the order of the rows, and not which of them share a fold.
    """
    folds = np.array_split(rows, n_folds)
    return [np.random.default_rng(seed).permutation(fold) for fold in folds] if shuffle else folds


@k_fold.pitfall("seed")
def zero_means_no_seed(rows: Ints, n_folds: int, seed: int = 1) -> Any:
    """The seed 0 is taken to mean no seed.

    Two models are then compared on different folds. Test `seed is None`, since 0 is false.
    """
    return np.array_split(np.random.default_rng(seed or None).permutation(rows), n_folds)


@generalization_gap.pitfall("value", "negative")
def reversed_difference(train_losses: Floats, test_losses: Floats) -> Any:
    """The test error is subtracted from the training error.

    That is the order for accuracies. With losses, the test set comes first.
    """
    return train_losses.mean() - test_losses.mean()


@generalization_gap.pitfall("value")
def summed_losses(train_losses: Floats, test_losses: Floats) -> Any:
    """The losses are summed and not averaged.

    The larger set then seems to have the larger error.
    """
    return test_losses.sum() - train_losses.sum()


@generalization_gap.pitfall("negative")
def absolute_gap(train_losses: Floats, test_losses: Floats) -> Any:
    """The sign of the gap is dropped.

    A test set that happens to be easy then looks like overfitting.
    """
    return abs(test_losses.mean() - train_losses.mean())


@select_hyperparameter.pitfall("validation")
def largest_value(validation_errors: Floats) -> Any:
    """The candidate with the largest error is chosen.

    Scores are maximised, and errors minimised.
    """
    return validation_errors.argmax()


@select_hyperparameter.pitfall("validation")
def chosen_on_training_rows(validation_errors: Floats, train_errors: Floats) -> Any:
    """The candidate with the least training error is chosen.

    That is nearly always the most flexible one, whether or not it generalises.
    """
    return train_errors.argmin()


@select_hyperparameter.pitfall("validation", "blind_to_test")
def chosen_on_test_rows(validation_errors: Floats, test_errors: Floats) -> Any:
    """The candidate with the least test error is chosen.

    Its test error is then the luckiest of many, and no longer an estimate.
    """
    return test_errors.argmin()


@select_hyperparameter.pitfall("blind_to_test")
def ties_broken_on_test_rows(validation_errors: Floats, test_errors: Floats) -> Any:
    """Ties are broken by the test error.

    Error rates on a small validation set tie often, so this is choosing on the test set by the back door.
    """
    return np.lexsort([test_errors, validation_errors])[0]


@select_hyperparameter.pitfall("reported_errors")
def best_test_error_reported(validation_errors: Floats, test_errors: Floats) -> Any:
    """The least test error of any candidate is reported.

    It belongs to a model that was not chosen.
    """
    return {"index": validation_errors.argmin(), "test_error": test_errors.min()}
