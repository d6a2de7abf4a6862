"""Scaling, splitting, and choosing on held-out data."""

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._inputs import (
    Ints,
    Record,
    class_labels,
    matrix,
    positive,
    vector,
    whole,
)


def standardize(X: ArrayLike, *, queries: ArrayLike | None = None) -> Record:
    """Give each column of X mean 0 and variance 1, and map the queries likewise."""
    X = matrix("X", X)
    # Averaging the differences from one row gives a constant column its exact value.
    mean = X[0] + (X - X[0]).mean(axis=0)
    centred = X - mean
    scale = np.sqrt((centred**2).mean(axis=0))
    scale[scale == 0] = 1
    result = {"standardized": centred / scale, "mean": mean, "scale": scale}
    result["restored"] = result["standardized"] * scale + mean
    if queries is not None:
        result["transformed"] = (matrix("queries", queries, X.shape[1]) - mean) / scale
    return result


def min_max_scale(
    X: ArrayLike,
    *,
    ends: ArrayLike = (0, 1),
    queries: ArrayLike | None = None,
) -> Record:
    """Make each column of X run from 0 to 1, and map the queries likewise."""
    X = matrix("X", X)
    low, high = vector("ends", ends, 2)
    if low >= high:
        raise ValueError(f"ends must rise, and is ({low}, {high})")
    least, greatest = X.min(axis=0), X.max(axis=0)
    stretch = (high - low) / np.where(greatest > least, greatest - least, 1)
    result = {
        "scaled": low + stretch * (X - least),
        "minimum": least,
        "maximum": greatest,
    }
    result["restored"] = least + (result["scaled"] - low) / stretch
    if queries is not None:
        queries = matrix("queries", queries, X.shape[1])
        result["transformed"] = low + stretch * (queries - least)
    return result


def _row_numbers(rows: ArrayLike) -> Ints:
    rows = class_labels("rows", rows)
    if not np.diff(np.sort(rows)).all():
        raise ValueError("rows must be distinct")
    return rows


def _shuffled(rows: Ints, seed: int | None) -> Ints:
    random = np.random.default_rng(None if seed is None else whole("seed", seed, 0))
    return random.permutation(rows)


def split(
    rows: ArrayLike,
    validation_share: float,
    test_share: float,
    *,
    seed: int | None = None,
) -> Record:
    """Deal the row numbers at random into a training, a validation and a test set."""
    rows = _row_numbers(rows)
    test = round(len(rows) * positive("test_share", test_share))
    held_out = test + round(len(rows) * positive("validation_share", validation_share))
    if not 0 < test < held_out < len(rows):
        raise ValueError(
            "validation_share and test_share "
            f"leave a part of the {len(rows)} rows empty"
        )
    dealt = _shuffled(rows, seed)
    return {
        "train": dealt[held_out:],
        "validation": dealt[test:held_out],
        "test": dealt[:test],
    }


def k_fold(
    rows: ArrayLike, n_folds: int, *, shuffle: bool = False, seed: int | None = None
) -> Record:
    """Cut the row numbers into folds, and list the other rows beside each."""
    rows = _row_numbers(rows)
    if (n_folds := whole("n_folds", n_folds, 2)) > len(rows):
        raise ValueError(
            f"n_folds must be at most the number of rows, {len(rows)}, and is {n_folds}"
        )
    folds = np.array_split(_shuffled(rows, seed) if shuffle else rows, n_folds)
    return {
        "validation": folds,
        "train": [rows[~np.isin(rows, fold)] for fold in folds],
    }


def generalization_gap(train_losses: ArrayLike, test_losses: ArrayLike) -> float:
    """Return the mean loss on the test rows less that on the training rows."""
    return float(
        vector("test_losses", test_losses).mean()
        - vector("train_losses", train_losses).mean()
    )


def select_hyperparameter(
    validation_errors: ArrayLike,
    *,
    train_errors: ArrayLike | None = None,
    test_errors: ArrayLike | None = None,
) -> Record:
    """Choose the least validation error. The other errors are only reported."""
    validation_errors = vector("validation_errors", validation_errors)
    choice: Record = {"index": int(validation_errors.argmin())}
    for field, errors in (("train_error", train_errors), ("test_error", test_errors)):
        if errors is not None:
            choice[field] = vector(f"{field}s", errors, len(validation_errors))[
                choice["index"]
            ]
    return choice
