"""Mistakes in the metrics of predicted labels."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlconform.chapters.metrics import operations as ops
from mlconform.numerics.arrays import Floats, Ints
from mlconform_reference import metrics as right


@ops.confusion_matrix.pitfall("counts")
def buffered_increment(y_true: Ints, y_pred: Ints) -> Floats:
    """Each cell is raised once at the most.

    In NumPy, `C[y_true, y_pred] += 1` does not accumulate over repeated indices. Use `np.add.at`.
    """
    C = np.zeros_like(right.confusion_matrix(y_true, y_pred))
    C[y_true, y_pred] += 1
    return C


@ops.confusion_matrix.pitfall("absent_classes")
def classes_from_truth(y_true: Ints, y_pred: Ints) -> Floats:
    """The classes are taken from the true labels alone.

    A row that is predicted as any other class is lost, so the counts no longer sum to $n$.
    """
    classes = np.unique(y_true)
    return right.confusion_matrix(y_true, y_pred)[np.ix_(classes, classes)]


@ops.confusion_matrix.pitfall("counts")
def two_by_two(y_true: Ints, y_pred: Ints) -> Any:
    """Only the classes 0 and 1 are counted.

    The matrix has a row and a column for every class.
    """
    return [[np.sum((y_true == j) & (y_pred == k)) for k in (0, 1)] for j in (0, 1)]


@ops.confusion_matrix.pitfall("counts")
def positives_first(y_true: Ints, y_pred: Ints) -> Floats:
    """The classes are listed from the largest down.

    Many books print TP at the top left. Here a label is an index, so TP is at (1, 1).
    """
    return right.confusion_matrix(y_true, y_pred)[::-1, ::-1]


@ops.accuracy.pitfall("value")
def error_rate(y_true: Ints, y_pred: Ints) -> Any:
    """This is the error rate.

    The accuracy is 1 minus that.
    """
    return np.mean(y_true != y_pred)


@ops.accuracy.pitfall("value")
def balanced_accuracy(y_true: Ints, y_pred: Ints) -> Any:
    """The recall of each class is averaged.

    That is the balanced accuracy. It equals the accuracy when the classes are of one size.
    """
    return np.mean([np.mean(y_pred[y_true == k] == k) for k in np.unique(y_true)])


@ops.accuracy.pitfall("value")
def two_classes_only(y_true: Ints, y_pred: Ints) -> Any:
    """Only hits on the classes 0 and 1 are counted.

    $(TP + TN) / n$ is the accuracy for two classes only.
    """
    return np.mean((y_true == y_pred) & (y_true < 2))


@ops.precision.pitfall("value")
def recall_instead(y_true: Ints, y_pred: Ints) -> float:
    """This is the recall.

    Swapping the two arguments, or FP with FN, turns one into the other.
    """
    tp, fn = np.sum(y_true & y_pred), np.sum(y_true > y_pred)
    return float(tp / (tp + fn)) if tp else 0.0


@ops.recall.pitfall("value")
def precision_instead(y_true: Ints, y_pred: Ints) -> float:
    """This is the precision.

    Recall divides by the rows that are truly positive.
    """
    tp, fp = np.sum(y_true & y_pred), np.sum(y_true < y_pred)
    return float(tp / (tp + fp)) if tp else 0.0


@ops.precision.pitfall("undefined", "value")
def smoothed_precision(y_true: Ints, y_pred: Ints) -> Any:
    """One hit and one miss are added to avoid 0/0.

    That pulls every result towards 1/2. Test for the empty case instead.
    """
    return (np.sum(y_true & y_pred) + 1) / (np.sum(y_pred) + 2)


@ops.recall.pitfall("undefined")
def positive_class_guessed(y_true: Ints, y_pred: Ints) -> Any:
    """The largest true label is taken as the positive class.

    In a sample with no positives, that is the negative class.
    """
    return np.mean(y_pred[y_true == y_true.max()] == y_true.max())


@ops.f1.pitfall("value")
def arithmetic_mean(y_true: Ints, y_pred: Ints) -> float:
    """Precision and recall are averaged arithmetically.

    Flagging every row would then score at least 1/2. The harmonic mean stays near the smaller one.
    """
    return (right.precision(y_true, y_pred) + right.recall(y_true, y_pred)) / 2


@ops.f1.pitfall("no_hits")
def unguarded_harmonic_mean(y_true: Ints, y_pred: Ints) -> Any:
    """The harmonic mean is 0/0 when precision and recall are both 0.

    The form $2TP / (2TP + FP + FN)$ gives 0 there.
    """
    p, r = right.precision(y_true, y_pred), right.recall(y_true, y_pred)
    return np.divide(2 * p * r, p + r)


@ops.f1.pitfall("undefined")
def negative_sentinel(y_true: Ints, y_pred: Ints) -> float:
    """An undefined score is reported as -1.

    It looks like a number, and drags down any mean that it enters.
    """
    return right.f1(y_true, y_pred) if y_true.any() or y_pred.any() else -1.0


def _each_class(metric: Callable[..., float], y_true: Ints, y_pred: Ints) -> Floats:
    return np.array([metric(y_true == k, y_pred == k) for k in np.union1d(y_true, y_pred)])


@ops.macro_f1.pitfall("value")
def f1_of_the_means(y_true: Ints, y_pred: Ints) -> Any:
    """Precision and recall are averaged over the classes first, and then combined.

    That is never less than the mean of the F1 scores, and is usually more.
    """
    p, r = (_each_class(metric, y_true, y_pred).mean() for metric in (right.precision, right.recall))
    return 2 * p * r / (p + r) if p + r else 0.0


@ops.macro_f1.pitfall("value")
@ops.weighted_f1.pitfall("value")
def micro_average(y_true: Ints, y_pred: Ints) -> float:
    """The counts of all classes are pooled.

    That is the micro average, which equals the accuracy.
    """
    tp, fp, fn = np.sum(y_true == y_pred), np.sum(y_true != y_pred), np.sum(y_true != y_pred)
    return float(2 * tp / (2 * tp + fp + fn))


@ops.macro_f1.pitfall("absent_classes")
def unpredicted_classes_skipped(y_true: Ints, y_pred: Ints) -> Any:
    """A class that is never predicted is left out of the mean.

    Its F1 is 0, and showing that is what the macro average is for.
    """
    return np.mean([right.f1(y_true == k, y_pred == k) for k in np.unique(y_pred)])


@ops.weighted_f1.pitfall("value", "absent_classes")
def weighted_by_predictions(y_true: Ints, y_pred: Ints) -> Any:
    """Each class is weighted by how often it is predicted.

    The weights are the true sizes. Otherwise a model could hide a class by never predicting it.
    """
    sizes = np.bincount(y_pred, minlength=y_true.max() + 1)[np.union1d(y_true, y_pred)]
    return np.average(_each_class(right.f1, y_true, y_pred), weights=sizes)
