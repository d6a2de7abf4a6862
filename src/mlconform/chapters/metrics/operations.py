"""The inputs on which the metrics are checked, and where each open choice matters."""

import itertools
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from mlconform.chapters.common import (
    CORE_MARGIN,
    MARGINS,
    MOST_ROWS,
    OFFSETS,
    is_weighted,
    row_weights,
    valid_weights,
)
from mlconform.chapters.metrics.counts import weighty
from mlconform.chapters.metrics.curves import PR_AXES, ROC_AXES, read_curve
from mlconform.numerics.arrays import Floats, Ints
from mlconform.vocabulary.draws import Draws
from mlconform.vocabulary.operation import Inputs, Operation, Predicate, operation

MULTICLASS = confusion_matrix, accuracy, macro_f1, weighted_f1 = [
    operation(name) for name in ("confusion_matrix", "accuracy", "macro_f1", "weighted_f1")
]
BINARY = precision, recall, f1 = [operation(name) for name in ("precision", "recall", "f1")]
RANKING = roc_curve, roc_auc, pr_curve, average_precision = [
    operation(name) for name in ("roc_curve", "roc_auc", "pr_curve", "average_precision")
]
METRICS = [*MULTICLASS, *BINARY, *RANKING]

CORE_WEIGHTS = (1e-2, 1e2)
CORE_SCORE_GAP = 1e-10
WEIGHT_UNITS = (1e-4, 1e4, 1e-8, 1e8, 1e-12)
SCORE_GAPS = (1e-11, 1e-13, 1e-15)
SCORE_UNITS = (1e-12, 1e-20, 1e-100)
TIED_SCORES: list[list[float]] = [
    [0, 1],
    [0, 0.5, 1],
    [-1, -0.0, 0.0, 2],
    [0.1, 0.2, 0.3, 0.7, 0.9],
    [-10, 10],
]


def labels_in(inputs: Inputs, name: str) -> set[int]:
    return set(weighty(inputs, name).astype(int).tolist())


def no_positives(inputs: Inputs) -> bool:
    return not weighty(inputs, "y_true").any()


def nothing_flagged(inputs: Inputs) -> bool:
    return not weighty(inputs, "y_pred").any()


def no_positive_at_all(inputs: Inputs) -> bool:
    return no_positives(inputs) and nothing_flagged(inputs)


def one_class(inputs: Inputs) -> bool:
    return len(labels_in(inputs, "y_true")) == 1


def has_emptied_class(inputs: Inputs) -> bool:
    return labels_in(inputs, "y_true") != set(inputs["y_true"].tolist())


def _class_count(inputs: Inputs) -> int:
    return int(max(inputs["y_true"].max(), inputs["y_pred"].max(), 1)) + 1


def has_unseen_class(inputs: Inputs) -> bool:
    return len(labels_in(inputs, "y_true") | labels_in(inputs, "y_pred")) < _class_count(inputs)


def has_absent_class(inputs: Inputs) -> bool:
    """Say whether some class is missing from the truth or from the predictions."""
    return len(labels_in(inputs, "y_true") & labels_in(inputs, "y_pred")) < _class_count(inputs)


def _has_weightless_class(inputs: Inputs) -> bool:
    return is_weighted(inputs) and any(
        labels_in(inputs, name) != set(inputs[name].tolist()) for name in ("y_true", "y_pred")
    )


def _is_valid(largest_label: float, inputs: Inputs) -> bool:
    labels = [inputs[name] for name in ("y_true", "y_pred") if name in inputs]
    return valid_weights(inputs) and all(y.min() >= 0 and y.max() <= largest_label for y in labels)


def _is_ordinary(inputs: Inputs) -> bool:
    if is_weighted(inputs):
        weights = weighty(inputs, "sample_weight")
        if weights.min() < CORE_WEIGHTS[0] or weights.max() > CORE_WEIGHTS[1]:
            return False
    if "scores" not in inputs:
        return True
    distinct = np.unique(inputs["scores"])
    return bool(np.abs(distinct).max() <= CORE_MARGIN and np.diff(distinct).min(initial=1) >= CORE_SCORE_GAP)


def _truth(draw: Draws, rows: int, classes: int = 2) -> Ints:
    """Return labels in which each class occurs if there is room, and one is often far the commonest."""
    labels = draw.integers(0, classes - 1, rows)
    labels[draw.integers(0, 9, rows) < draw.choice([0, 4, 8])] = draw.integer(0, classes - 1)
    labels[:classes] = np.arange(classes)[:rows]
    return labels[draw.permutation(rows)]


def _guesses(draw: Draws, rows: int, classes: int) -> Inputs:
    y_true = _truth(draw, rows, classes)
    kept = draw.integers(0, 9, rows) < draw.choice([0, 5, 8])
    return {"y_true": y_true, "y_pred": np.where(kept, y_true, draw.integers(0, classes - 1, rows))}


def _add_shared_families(metric: Operation, sample: Callable[[Draws, int], Inputs]) -> None:
    @metric.family(30)
    def ordinary(draw: Draws) -> Inputs:
        return sample(draw, draw.integer(4, 30))

    @metric.family(30)
    def weighted(draw: Draws) -> Inputs:
        rows = draw.integer(2, 16)
        return {**sample(draw, rows), "sample_weight": row_weights(draw, rows)[draw.permutation(rows)]}

    @metric.family(4)
    def weights_that_sum_to_one(draw: Draws) -> Inputs:
        """As boosting gives them."""
        weights = draw.uniform(1, 4, draw.integer(6, 12))
        return {**sample(draw, len(weights)), "sample_weight": weights / weights.sum()}

    @metric.family(4)
    def longer(draw: Draws) -> Inputs:
        return sample(draw, draw.integer(31, 120))

    @metric.stress(WEIGHT_UNITS, 2)
    def weight_unit(draw: Draws, unit: float) -> Inputs:
        return {**sample(draw, 12), "sample_weight": unit * draw.uniform(0.5, 2, 12)}


def _add_label_families(metric: Operation, most_classes: int) -> None:
    _add_shared_families(metric, lambda draw, rows: _guesses(draw, rows, draw.integer(2, most_classes)))

    @metric.exhaustive
    def tiny() -> Iterator[Inputs]:
        """Yield every binary sample of up to three rows, and every one of two rows and three classes."""
        for rows, classes in ((1, 2), (2, min(most_classes, 3)), (3, 2)):
            cells = itertools.product(range(classes), repeat=2)
            for sample in itertools.combinations_with_replacement(cells, rows):
                yield dict(zip(("y_true", "y_pred"), zip(*sample)))

    @metric.family(10)
    def extreme_predictions(draw: Draws) -> Inputs:
        classes = draw.integer(2, most_classes)
        y_true = _truth(draw, draw.integer(6, 12), classes)
        constant = np.full(len(y_true), draw.integer(0, classes - 1))
        return {"y_true": y_true, "y_pred": draw.choice([y_true, (y_true + 1) % classes, constant])}

    @metric.ladder("rows", top=4096)
    def one_rare_outcome(draw: Draws, size: int) -> Inputs:
        y_true = (np.arange(size) != 2).astype(int)
        return {"y_true": y_true, "y_pred": draw.choice([np.roll(y_true, 3), 1 - np.roll(y_true, 3)])}


def _add_multiclass_families(metric: Operation) -> None:
    @metric.family(16)
    def absent_classes(draw: Draws) -> Inputs:
        rows = draw.integer(3, 12)
        return {name: draw.choices(draw.integers(0, 5, 3), rows) for name in ("y_true", "y_pred")}

    @metric.family(4)
    def many_classes(draw: Draws) -> Inputs:
        classes = draw.choice([11, 17, 34])
        return _guesses(draw, 6 * classes, classes)

    @metric.exhaustive
    def labels_a_power_of_two_apart() -> Iterator[Inputs]:
        """Labels that are packed into too few bits become equal."""
        yield {"y_true": [0, 1, 1, 1, 1, 1, 1], "y_pred": [0, 1, 17, 33, 65, 129, 257]}

    @metric.ladder("classes", top=256)
    def hundreds_of_classes(draw: Draws, size: int) -> Inputs:
        y_true = draw.permutation(size + size // 2) % size
        return {"y_true": y_true, "y_pred": np.concatenate([y_true[:size], np.roll(y_true[size:], 1)])}


def _distinct_scores(draw: Draws, y_true: Ints) -> Floats:
    """Return probabilities or margins, from a ranker that may be good, useless or upside down."""
    rows = len(y_true)
    signal = draw.bell(rows) + draw.choice([-1, 0, 1, 2]) * y_true
    ranks = np.argsort(np.argsort(signal, kind="stable"), kind="stable")
    spread = (ranks + draw.uniform(0.1, 0.9, rows)) / rows
    return draw.choice([spread, spread, 10 * spread - 5, spread - 2])


def _ranked(draw: Draws, rows: int) -> Inputs:
    y_true = _truth(draw, rows)
    scores = _distinct_scores(draw, y_true)
    return {"y_true": y_true, "scores": draw.choice([scores, scores, np.floor(scores * 8) / 10])}


def _add_ranking_families(metric: Operation) -> None:
    _add_shared_families(metric, _ranked)

    def with_truth(draw: Draws, scores: Floats) -> Inputs:
        return {"y_true": _truth(draw, len(scores)), "scores": scores}

    @metric.exhaustive
    def tiny() -> Iterator[Inputs]:
        """Yield every labelling of up to three rows, under every pattern of ties."""
        patterns = [[5], [5, 5], [2, 7], [7, 2], [5, 5, 5], [2, 7, 7], [2, 7, 2], [5, 9, 1]]
        for tenths in patterns:
            for y_true in itertools.product((0, 1), repeat=len(tenths)):
                yield {"y_true": y_true, "scores": np.array(tenths) / 10}

    @metric.family(24)
    def tied(draw: Draws) -> Inputs:
        return with_truth(draw, draw.choices(draw.choice(TIED_SCORES), draw.integer(3, 20)))

    @metric.family(8)
    def nearly_tied(draw: Draws) -> Inputs:
        gap = draw.choice([1e-4, 1e-6, 1e-9, 1e-9])
        return with_truth(draw, draw.choice([0, 0.5, 1 - 8 * gap]) + gap * draw.permutation(8))

    @metric.ladder("scores", top=MOST_ROWS)
    def long_and_distinct(draw: Draws, size: int) -> Inputs:
        return with_truth(draw, draw.permutation(size) / size)

    @metric.family(4)
    def single_class(draw: Draws) -> Inputs:
        inputs = _ranked(draw, draw.integer(4, 8))
        return {**inputs, "y_true": np.full(len(inputs["y_true"]), draw.integer(0, 1))}

    @metric.stress(MARGINS[:3], 2)
    def margin(draw: Draws, size: float) -> Inputs:
        return with_truth(draw, draw.signs(10) * draw.uniform(size / 2, size, 10))

    @metric.stress(OFFSETS[1::2], 2)
    def offset(draw: Draws, size: float) -> Inputs:
        return with_truth(draw, size + draw.permutation(8) / 8)

    @metric.stress(SCORE_GAPS, 2)
    def gap(draw: Draws, size: float) -> Inputs:
        return with_truth(draw, 0.5 + size * draw.permutation(8))

    @metric.stress(SCORE_UNITS, 2)
    def scale(draw: Draws, size: float) -> Inputs:
        return with_truth(draw, size * draw.permutation(8))


def _missing_class(metric: Operation, convention: str, undefined: Predicate) -> None:
    metric.convention(convention, applies=lambda i: undefined(i) and not has_emptied_class(i))
    metric.convention("emptied_class", applies=lambda i: undefined(i) and has_emptied_class(i), lenient=True)


def _undefined_where(metric: Operation, convention: str, undefined: Predicate) -> None:
    def none_is_nan(output: Any, inputs: Inputs) -> Any:
        return math.nan if output is None and undefined(inputs) else output

    if metric in RANKING:
        _missing_class(metric, convention, undefined)
    else:
        metric.convention(convention, applies=undefined)
    metric.reader(none_is_nan)


for _metric in METRICS:
    _metric.preconditions(partial(_is_valid, math.inf if _metric in MULTICLASS else 1))
    _metric.core_domain(_is_ordinary)
for _metric in MULTICLASS:
    _add_label_families(_metric, 5)
    _add_multiclass_families(_metric)
for _metric in BINARY:
    _add_label_families(_metric, 2)
for _metric in RANKING:
    _add_ranking_families(_metric)

_undefined_where(precision, "zero_division", nothing_flagged)
_undefined_where(recall, "zero_division", no_positives)
_undefined_where(f1, "zero_division", no_positive_at_all)
_undefined_where(roc_auc, "undefined_area", one_class)
_undefined_where(average_precision, "undefined_area", no_positives)

f1.convention("undefined_part", applies=lambda i: no_positives(i) != nothing_flagged(i), lenient=True)
macro_f1.convention("undefined_part", applies=has_absent_class, lenient=True)
weighted_f1.convention("undefined_part", applies=has_absent_class, lenient=True)
macro_f1.convention("averaged_classes", applies=has_absent_class)
macro_f1.convention("unseen_f1", applies=has_unseen_class)
macro_f1.convention("weightless_class", applies=_has_weightless_class)
confusion_matrix.convention("matrix_classes", applies=has_unseen_class)
confusion_matrix.convention("unseen_class", applies=has_unseen_class, lenient=True)
confusion_matrix.convention("weightless_class", applies=_has_weightless_class)

roc_curve.reader(partial(read_curve, ROC_AXES))
pr_curve.reader(partial(read_curve, PR_AXES))
_missing_class(roc_curve, "undefined_curve", one_class)
_missing_class(pr_curve, "undefined_curve", no_positives)
