"""The counts behind every metric, in whole numbers, so that a ratio of them is rounded only once."""

import math
from collections import Counter
from itertools import accumulate, pairwise

import numpy as np

from mlconform.chapters.common import is_weighted
from mlconform.numerics.arrays import Floats
from mlconform.numerics.budgets import VACUOUS
from mlconform.vocabulary.operation import Inputs, Trial


def _whole_weights(inputs: Inputs) -> tuple[list[int], int]:
    """Return the row weights as whole numbers over one denominator, which is a power of two."""
    if not is_weighted(inputs):
        return [1] * len(inputs["y_true"]), 1
    ratios = [weight.as_integer_ratio() for weight in inputs["sample_weight"].tolist()]
    common = max(bottom for _, bottom in ratios)
    return [top * (common // bottom) for top, bottom in ratios], common


def weighty(inputs: Inputs, name: str) -> Floats:
    """Return an input without the rows of weight 0."""
    return inputs[name][inputs["sample_weight"] > 0] if is_weighted(inputs) else inputs[name]


def ratio_budget(trial: Trial, total: int, *denominators: int) -> float | None:
    """Return the budget of a ratio of counts, or None if it is too wide to tell right from wrong.

    Whole counts are exact. A weighted one may come from a subtraction, and so be rounded against the total.
    """
    scale = total / min(filter(None, denominators), default=total) if is_weighted(trial.inputs) else 1.0
    budget: float = trial.precision.rounding(scale, len(trial["y_true"]))
    return budget if budget <= VACUOUS else None


class Tally:
    """The confusion matrix and its margins."""

    def __init__(self, inputs: Inputs) -> None:
        weights, self.unit = _whole_weights(inputs)
        self.total = sum(weights)
        self.cells: Counter[tuple[int, int]] = Counter()
        for true, predicted, weight in zip(inputs["y_true"].tolist(), inputs["y_pred"].tolist(), weights):
            self.cells[true, predicted] += weight
        self.support: Counter[int] = Counter()
        self.predicted: Counter[int] = Counter()
        for (true, predicted), weight in self.cells.items():
            self.support[true] += weight
            self.predicted[predicted] += weight

    def outcomes(self, label: int) -> tuple[int, int, int]:
        """Return TP, FP and FN with this class as the positive one."""
        hits = self.cells[label, label]
        return hits, self.predicted[label] - hits, self.support[label] - hits

    def matrix(self, classes: list[int]) -> Floats:
        place = {label: index for index, label in enumerate(classes)}
        matrix = np.zeros((len(classes), len(classes)))
        for (true, predicted), weight in self.cells.items():
            if weight:
                matrix[place[true], place[predicted]] = weight / self.unit
        return matrix


class Sweep:
    """TP and FP as the threshold falls. Entry k flags the k highest distinct scores."""

    def __init__(self, inputs: Inputs) -> None:
        by_score: dict[float, list[int]] = {}
        weights, _ = _whole_weights(inputs)
        for label, score, weight in zip(inputs["y_true"].tolist(), inputs["scores"].tolist(), weights):
            if weight:
                by_score.setdefault(score, [0, 0])[label] += weight
        self.rows = sum(map(bool, weights))
        self.scores = sorted(by_score, reverse=True)
        self.fp, self.tp = (
            list(accumulate((by_score[score][label] for score in self.scores), initial=0)) for label in (0, 1)
        )
        self.negatives, self.positives = self.fp[-1], self.tp[-1]
        self.total = self.negatives + self.positives

    def rates(self, counts: list[int]) -> list[float]:
        return [count / counts[-1] if counts[-1] else math.nan for count in counts]

    def precisions(self) -> list[float]:
        """Start from 1, where nothing is flagged."""
        return [tp / (tp + fp) if tp + fp else 1.0 for tp, fp in zip(self.tp, self.fp)]

    def auc(self) -> float:
        strips = zip(pairwise(self.fp), pairwise(self.tp))
        twice = sum((right - left) * (low + high) for (left, right), (low, high) in strips)
        return twice / (2 * self.positives * self.negatives)

    def pr_area(self, rule: str) -> float:
        precisions = self.precisions()
        heights = precisions[1:]
        if rule.startswith("interpolated"):
            heights = list(accumulate(heights[::-1], max))[::-1]
        if rule.endswith("trapezoids"):
            start = heights[0] if rule == "level_trapezoids" else 1.0
            heights = [(left + right) / 2 for left, right in pairwise([start, *heights])]
        widths = ((after - before) / self.positives for before, after in pairwise(self.tp))
        return math.fsum(width * height for width, height in zip(widths, heights))
