"""Plausible wrong implementations."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlconform.chapters.metrics import operations as ops
from mlconform.chapters.metrics.determination import r2
from mlconform.numerics.arrays import Floats, Ints
from mlconform.vocabulary.operation import Operation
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


@ops.roc_auc.pitfall("ties")
def ties_win(y_true: Ints, scores: Floats) -> Any:
    """Tied scores are counted as wins.

    A model that gives every row the same score then looks perfect.
    """
    wins = scores[y_true == 1, None] >= scores[y_true == 0]
    return np.divide(wins.sum(), wins.size)


@ops.roc_auc.pitfall("ties")
def ties_lose(y_true: Ints, scores: Floats) -> Any:
    """Tied scores are counted as losses.

    Summing rectangles under the curve, where trapezoids are due, does the same.
    """
    wins = scores[y_true == 1, None] > scores[y_true == 0]
    return np.divide(wins.sum(), wins.size)


@ops.roc_auc.pitfall("value")
def direction_guessed(y_true: Ints, scores: Floats) -> float:
    """An area below 1/2 is flipped.

    A model that ranks backwards then looks good, and noise looks better than chance.
    """
    area = right.roc_auc(y_true, scores)
    return max(area, 1 - area)


@ops.roc_auc.pitfall("undefined")
def accuracy_as_fallback(y_true: Ints, scores: Floats) -> float:
    """With one class, the accuracy at threshold 1/2 is returned instead.

    That is another quantity, and averaging it with areas from other folds means nothing.
    """
    return right.roc_auc(y_true, scores) if np.ptp(y_true) else right.accuracy(y_true, scores > 0.5)


@ops.average_precision.pitfall("value")
def mean_over_thresholds(y_true: Ints, scores: Floats) -> Any:
    """The precision is averaged over all thresholds.

    Only a threshold that gains recall counts, in proportion to the gain.
    """
    return right.pr_curve(y_true, scores)["precision"].mean()


@ops.average_precision.pitfall("undefined")
def sentinel_area(y_true: Ints, scores: Floats) -> float:
    """With no positives, the result is -1.

    A mean over classes or queries then silently includes it.
    """
    return right.average_precision(y_true, scores) if y_true.any() else -1.0


@ops.roc_curve.pitfall("points")
def swapped_rates(y_true: Ints, scores: Floats) -> Any:
    """The true positive rate comes first.

    A tuple is read as `(fpr, tpr, thresholds)`. A record with named fields has no order to get wrong.
    """
    curve = right.roc_curve(y_true, scores)
    return curve["tpr"], curve["fpr"]


@ops.pr_curve.pitfall("points")
def swapped_axes(y_true: Ints, scores: Floats) -> Any:
    """The recall comes first.

    It is drawn across, but a tuple is read as `(precision, recall, thresholds)`.
    """
    curve = right.pr_curve(y_true, scores)
    return curve["recall"], curve["precision"]


@ops.pr_curve.pitfall("points")
def upper_envelope(y_true: Ints, scores: Floats) -> Any:
    """Each precision is raised to the best one at any higher recall.

    That interpolated curve is smoother, but its points are not those of the thresholds.
    """
    curve = right.pr_curve(y_true, scores)
    return np.maximum.accumulate(curve["precision"][::-1])[::-1], curve["recall"]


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


def _add_curve_pitfalls(curve: Operation, correct: Callable[..., Any]) -> None:
    @curve.pitfall("ties")
    def steps_through_ties(y_true: Ints, scores: Floats) -> Any:
        """The curve takes one step for each row, even inside a tie.

        No threshold separates tied rows. Keep only the last point of each run of equal scores.
        """
        ranks = scores.argsort(kind="stable").argsort()
        return {**correct(y_true, ranks), "thresholds": None}

    @curve.pitfall("thresholds")
    def thresholds_backwards(y_true: Ints, scores: Floats) -> Any:
        """The thresholds run in the opposite direction to the points.

        Whoever picks a point then deploys the threshold of another.
        """
        points = correct(y_true, scores)
        return {**points, "thresholds": points["thresholds"][::-1]}

    @curve.pitfall("undefined")
    def diagonal_as_fallback(y_true: Ints, scores: Floats) -> Any:
        """With no positives, an invented diagonal is returned.

        It looks like a measurement of a useless model, when nothing was measured.
        """
        return correct(y_true, scores) if y_true.any() else [np.linspace(0, 1, 5)] * 2


def _add_area_pitfalls(area: Operation, correct: Callable[..., Any]) -> None:
    @area.pitfall("ties", "row_order")
    def ties_broken_by_position(y_true: Ints, scores: Floats) -> Any:
        """Tied rows are ranked in the order in which they come.

        The result then changes when the rows are shuffled. Treat a run of equal scores as one step.
        """
        ranks = scores.argsort(kind="stable").argsort()
        return correct(y_true, ranks)

    @area.pitfall("value")
    def hard_predictions(y_true: Ints, scores: Floats) -> Any:
        """The scores are turned into labels first.

        That leaves one threshold, and throws the ranking away.
        """
        return correct(y_true, scores > 0.5)


def _add_ranking_pitfalls(metric: Operation, correct: Callable[..., Any]) -> None:
    @metric.pitfall("order_only")
    def rounded_scores(y_true: Ints, scores: Floats) -> Any:
        """Scores that are close are treated as tied.

        Rounding, a tolerance or a squashing function merges scores that a threshold can separate.
        """
        return correct(y_true, scores.round(10))


def _add_weight_pitfalls(metric: Operation, correct: Callable[..., Any]) -> None:
    @metric.pitfall("row_weights")
    def weights_ignored(y_true: Ints, output: Floats, sample_weight: Floats | None = None) -> Any:
        """The row weights are accepted and then ignored.

        Every count is a sum of weights, above the line and below it.
        """
        return correct(y_true, output)

    @metric.pitfall("row_weights", "weight_unit")
    def weights_rounded_up(y_true: Ints, output: Floats, sample_weight: Floats | None = None) -> Any:
        """The row weights are rounded up to whole numbers.

        Repeating rows is right for whole weights only. Add the weights up as floats.
        """
        whole = None if sample_weight is None else np.ceil(sample_weight)
        return correct(y_true, output, sample_weight=whole)


for _metrics, _add in (
    ([ops.roc_curve, ops.pr_curve], _add_curve_pitfalls),
    ([ops.roc_auc, ops.average_precision], _add_area_pitfalls),
    (ops.RANKING, _add_ranking_pitfalls),
    (ops.METRICS, _add_weight_pitfalls),
):
    for _metric in _metrics:
        _add(_metric, getattr(right, _metric.name))
