"""Mistakes in the curves of a ranking, and in their areas."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlconform.chapters.metrics import operations as ops
from mlconform.numerics.arrays import Floats, Ints
from mlconform.vocabulary.operation import Operation
from mlconform_reference import metrics as right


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


for _metrics, _add in (
    ([ops.roc_curve, ops.pr_curve], _add_curve_pitfalls),
    ([ops.roc_auc, ops.average_precision], _add_area_pitfalls),
    (ops.RANKING, _add_ranking_pitfalls),
):
    for _metric in _metrics:
        _add(_metric, getattr(right, _metric.name))
