"""Mistakes in the coefficient of determination."""

from typing import Any

import numpy as np

from mlconform.chapters.metrics.determination import r2
from mlconform.numerics.arrays import Floats


@r2.pitfall("value")
def arguments_swapped(y_true: Floats, y_pred: Floats) -> Any:
    """The error is compared with the spread of the predictions.

    The baseline is the mean of the targets. Unlike the squared error, $R^2$ is not symmetric.
    """
    return 1 - np.sum((y_true - y_pred) ** 2) / np.sum((y_pred - y_pred.mean()) ** 2)


@r2.pitfall("value")
def explained_over_total(y_true: Floats, y_pred: Floats) -> Any:
    """The spread of the predictions is divided by that of the targets.

    That equals $R^2$ only for a least-squares fit on its own rows. Wild predictions score above 1.
    """
    return np.sum((y_pred - y_true.mean()) ** 2) / np.sum((y_true - y_true.mean()) ** 2)


@r2.pitfall("value")
def residuals_centred(y_true: Floats, y_pred: Floats) -> Any:
    """The variance of the residuals stands in for their mean square.

    That is the explained variance, which forgives a constant error.
    """
    return 1 - np.var(y_true - y_pred) / np.var(y_true)


@r2.pitfall("value")
def baseline_of_zero(y_true: Floats, y_pred: Floats) -> Any:
    """The targets are not centred.

    The baseline then predicts 0, and any model looks good on targets that lie far from 0.
    """
    return 1 - np.sum((y_true - y_pred) ** 2) / np.sum(y_true**2)


@r2.pitfall("value")
def sample_variance(y_true: Floats, y_pred: Floats) -> Any:
    """A mean over $n$ rows is divided by a variance over $n - 1$.

    Divide one sum by the other. The variance of pandas takes $n - 1$ unless told otherwise.
    """
    return 1 - np.mean((y_true - y_pred) ** 2) / np.var(y_true, ddof=1)


@r2.pitfall("negative")
def floored_at_zero(y_true: Floats, y_pred: Floats) -> Any:
    """A negative result is raised to 0.

    A model that is far worse than the mean then looks no worse, and a mean over folds is too high.
    """
    return max(1 - np.mean((y_true - y_pred) ** 2) / np.var(y_true), 0)


@r2.pitfall("row_weights")
def unweighted_mean(y_true: Floats, y_pred: Floats, sample_weight: Floats | None = None) -> Any:
    """The squares are weighted, and the mean of the targets is not.

    The baseline is then not the best constant, which flatters the model.
    """
    error = np.average((y_true - y_pred) ** 2, weights=sample_weight)
    return 1 - error / np.average((y_true - y_true.mean()) ** 2, weights=sample_weight)


@r2.pitfall("scales", "value", "constant_targets")
def padded_baseline(y_true: Floats, y_pred: Floats) -> Any:
    """A small constant is added to the baseline's error.

    The result then depends on the unit of the targets. Test for equal targets instead.
    """
    return 1 - np.sum((y_true - y_pred) ** 2) / (np.sum((y_true - y_true.mean()) ** 2) + 1e-8)


@r2.pitfall("inexact_constant")
def variance_compared_with_zero(y_true: Floats, y_pred: Floats) -> Any:
    """Equal targets are recognised only by a variance of exactly 0.

    The mean of three copies of 0.1 is rounded, so the variance is tiny and the result is hugely negative.
    """
    error = np.mean((y_true - y_pred) ** 2)
    return float(error == 0) if np.var(y_true) == 0 else 1 - error / np.var(y_true)


@r2.pitfall("offset")
def one_pass_baseline(y_true: Floats, y_pred: Floats) -> Any:
    """The baseline's error is the mean of the squares minus the square of the mean.

    Far from zero the two agree in nearly every digit. Subtract the mean before squaring.
    """
    return 1 - np.mean((y_true - y_pred) ** 2) / (np.mean(y_true**2) - y_true.mean() ** 2)
