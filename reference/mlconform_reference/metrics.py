"""Metrics. A ratio that is 0/0 is 0, and an undefined area is NaN."""

import numpy as np
from numpy.typing import ArrayLike

from mlconform_reference._inputs import (
    Floats,
    Ints,
    Record,
    class_labels,
    row_weights,
    vector,
)
from mlconform_reference.losses import mean_squared_error


def _labels(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    sample_weight: ArrayLike | None,
    classes: int | None = None,
) -> tuple[Ints, Ints, Floats]:
    y = class_labels("y_true", y_true, classes=classes)
    return (
        y,
        class_labels("y_pred", y_pred, len(y), classes),
        row_weights(sample_weight, len(y)),
    )


def confusion_matrix(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> Floats:
    """Count the rows of true class j predicted as k, up to the largest label."""
    y, y_hat, s = _labels(y_true, y_pred, sample_weight)
    K = max(y.max(), y_hat.max()) + 1
    counts = np.zeros((K, K))
    np.add.at(counts, (y, y_hat), s)
    return counts


def accuracy(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Return the share of rows that are predicted right."""
    y, y_hat, s = _labels(y_true, y_pred, sample_weight)
    return float(np.average(y == y_hat, weights=s))


def precision(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Return the share of the predicted positives that are positive."""
    TP, FP, _ = _outcomes(*_labels(y_true, y_pred, sample_weight, classes=2))
    return _ratio(TP, TP + FP)


def recall(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Return the share of the positives that are predicted positive."""
    TP, _, FN = _outcomes(*_labels(y_true, y_pred, sample_weight, classes=2))
    return _ratio(TP, TP + FN)


def f1(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Return the harmonic mean of precision and recall."""
    TP, FP, FN = _outcomes(*_labels(y_true, y_pred, sample_weight, classes=2))
    return _ratio(2 * TP, 2 * TP + FP + FN)


def _outcomes(y: Ints, y_hat: Ints, s: Floats) -> tuple[float, float, float]:
    """Return the weights of true positives, false positives and false negatives."""
    return (
        (s * y * y_hat).sum(),
        (s * (1 - y) * y_hat).sum(),
        (s * y * (1 - y_hat)).sum(),
    )


def _ratio(top: float, bottom: float) -> float:
    return float(top / bottom) if bottom else 0.0


def macro_f1(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Return the plain mean of the F1 of each class that occurs."""
    F, _ = _class_f1(*_labels(y_true, y_pred, sample_weight))
    return float(F.mean())


def weighted_f1(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Return the mean F1 of the classes, each weighted by its true size."""
    F, support = _class_f1(*_labels(y_true, y_pred, sample_weight))
    return float(np.average(F, weights=support))


def _class_f1(y: Ints, y_hat: Ints, s: Floats) -> tuple[Floats, Floats]:
    """Return the F1 and the support of each class that occurs, against the rest."""
    K, hit = max(y.max(), y_hat.max()) + 1, y == y_hat
    TP = np.bincount(y, s * hit, K)
    FP = np.bincount(y_hat, s * ~hit, K)
    FN = np.bincount(y, s * ~hit, K)
    occurs = TP + FP + FN > 0
    return 2 * TP[occurs] / (2 * TP + FP + FN)[occurs], (TP + FN)[occurs].astype(float)


@np.errstate(invalid="ignore")
def roc_curve(
    y_true: ArrayLike, scores: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> Record:
    """Return the false and true positive rates of `score >= threshold`, from (0, 0)."""
    t, TP, FP = _sweep(y_true, scores, sample_weight)
    fpr, tpr = np.append(0, FP) / FP[-1], np.append(0, TP) / TP[-1]
    return {"fpr": fpr, "tpr": tpr, "thresholds": np.append(np.inf, t)}


@np.errstate(invalid="ignore")
def pr_curve(
    y_true: ArrayLike, scores: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> Record:
    """Return the precision and recall of `score >= threshold` at each score."""
    t, TP, FP = _sweep(y_true, scores, sample_weight)
    return {"precision": TP / (TP + FP), "recall": TP / TP[-1], "thresholds": t}


def _sweep(
    y_true: ArrayLike, scores: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[Floats, Floats, Floats]:
    """Lower the threshold through the distinct scores. Return them, with TP and FP."""
    y = class_labels("y_true", y_true, classes=2)
    z, s = vector("scores", scores, len(y)), row_weights(sample_weight, len(y))
    y, z, s = y[s > 0], z[s > 0], s[s > 0]
    # Rows with equal scores share a place, so they are flagged together.
    t, place = np.unique(z, return_inverse=True)
    positives, negatives = np.bincount(place, s * y), np.bincount(place, s * (1 - y))
    return t[::-1], np.cumsum(positives[::-1]), np.cumsum(negatives[::-1])


def roc_auc(
    y_true: ArrayLike, scores: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Return the area under the ROC curve. A tie slants it, and so counts half."""
    curve = roc_curve(y_true, scores, sample_weight=sample_weight)
    fpr, tpr = curve["fpr"], curve["tpr"]
    return float(np.sum(np.diff(fpr) * (tpr[:-1] + tpr[1:]) / 2))


def average_precision(
    y_true: ArrayLike, scores: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Return the mean precision, weighted by the recall that each threshold adds."""
    curve = pr_curve(y_true, scores, sample_weight=sample_weight)
    return float(np.sum(np.diff(curve["recall"], prepend=0) * curve["precision"]))


def r2(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Return the share of the mean's squared error that the predictions remove."""
    y = vector("y_true", y_true)
    s = row_weights(sample_weight, len(y))
    error = mean_squared_error(y, y_pred, sample_weight=s)
    # Equal targets are found by comparing them, since their mean may be rounded.
    if np.ptp(y[s > 0]) == 0:
        return float(error == 0)
    mean = np.full(len(y), np.average(y, weights=s))
    return 1 - error / mean_squared_error(y, mean, sample_weight=s)
