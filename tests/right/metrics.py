import itertools
import math

import numpy as np

from right import right


def ones(y, weights, dtype=float):
    return np.ones(len(y), dtype) if weights is None else weights.astype(dtype)


@right("confusion_matrix")
def over_seen_classes(y_true, y_pred, sample_weight=None):
    classes = np.union1d(y_true, y_pred)
    return ((y_true == classes[:, None]) * ones(y_true, sample_weight)) @ (y_pred[:, None] == classes)


@right("confusion_matrix")
def sized_by_distinct_labels(y_true, y_pred):
    size = len({*y_true, *y_pred})
    table = [[0] * size for _ in range(size)]
    for true, predicted in zip(y_true, y_pred):
        table[true][predicted] += 1
    return table


@right("confusion_matrix", matrix_rows="predicted")
def predictions_down(y_true, y_pred):
    size = max(*y_true, *y_pred, 1) + 1
    return np.histogram2d(y_pred, y_true, np.arange(size + 1))[0]


@right("accuracy")
def one_minus_error(y_true, y_pred):
    return 1 - sum((a != b) / len(y_true) for a, b in zip(y_true, y_pred))


@right("accuracy", dtype="float32")
def single_accuracy(y_true, y_pred, sample_weight=None):
    s = ones(y_true, sample_weight, np.float32)
    return sum(s[y_true == y_pred]) / sum(s)


@right("precision")
def raising_precision(y_true, y_pred):
    return int(y_true @ y_pred) / int(y_pred.sum())


@right("precision")
def by_subtraction(y_true, y_pred, sample_weight=None):
    s = ones(y_true, sample_weight)
    return s @ (y_true * y_pred) / (s.sum() - s @ (1 - y_pred)) if s @ y_pred else 1.0


@right("recall")
def recall_or_none(y_true, y_pred):
    return y_pred[y_true == 1].mean() if y_true.any() else None


@right("f1")
def harmonic(y_true, y_pred):
    hits = np.float64(y_true @ y_pred)
    p, r = hits / y_pred.sum(), hits / y_true.sum()
    return 0.0 if p + r == 0 else 2 * p * r / (p + r)


@right("f1", dtype="float32")
def dice(y_true, y_pred, sample_weight=None):
    s = ones(y_true, sample_weight, np.float32)
    return 2 * s[y_true + y_pred == 2].sum() / (s[y_true == 1].sum() + s[y_pred == 1].sum())


@right("macro_f1")
def over_true_classes(y_true, y_pred, sample_weight=None):
    scores = [dice_of(y_true == k, y_pred == k, ones(y_true, sample_weight), 0) for k in set(y_true)]
    return np.mean(scores)


def dice_of(true, predicted, s, empty):
    size = s @ true + s @ predicted
    return 2 * (s @ (true & predicted)) / size if size else empty


@right("macro_f1")
def empty_classes_perfect(y_true, y_pred, sample_weight=None):
    classes = range(max(*y_true, *y_pred) + 1)
    return np.mean([dice_of(y_true == k, y_pred == k, ones(y_true, sample_weight), 1) for k in classes])


@right("macro_f1")
def nan_spreads(y_true, y_pred):
    return np.mean([harmonic(1 * (y_true == k), 1 * (y_pred == k)) for k in np.union1d(y_true, y_pred)])


@right("weighted_f1")
def mean_over_rows(y_true, y_pred):
    scores = {k: harmonic(1 * (y_true == k), 1 * (y_pred == k)) for k in set(y_true)}
    return np.mean([scores[k] for k in y_true])


@right("roc_curve")
def rising_strict_thresholds(y_true, scores):
    t = np.unique(scores)
    flagged = scores > t[:, None]
    return flagged @ (1 - y_true) / (1 - y_true).sum(), flagged @ y_true / y_true.sum(), t


@right("roc_curve")
def list_of_points(y_true, scores):
    positives, negatives = int(y_true.sum()), int((1 - y_true).sum())
    points, counts = [(0, 0)], [0, 0]
    for _, tied in itertools.groupby(sorted(zip(-scores, y_true)), lambda row: row[0]):
        for _, label in tied:
            counts[label] += 1
        points.append((counts[0] / negatives, counts[1] / positives))
    return points


@right("roc_curve")
def corners_at_midpoints(y_true, scores):
    distinct = np.unique(scores)
    t = np.concatenate([[-np.inf], (distinct[1:] + distinct[:-1]) / 2, [np.inf]])
    fp, tp = ((scores > t[:, None]) @ (y_true == label).astype(int) for label in (0, 1))
    turns = np.diff(fp)[1:] * np.diff(tp)[:-1] != np.diff(fp)[:-1] * np.diff(tp)[1:]
    kept = np.concatenate([[True], turns, [True]])
    return {"fpr": fp[kept] / max(fp[0], 1), "tpr": tp[kept] / max(tp[0], 1), "thresholds": t[kept]}


def single_counts(y_true, scores, sample_weight):
    s, t = ones(y_true, sample_weight, np.float32), np.sort(scores)[::-1]
    flagged = (scores >= t[:, None]).astype(np.float32)
    return flagged @ (s * (y_true == 0)), flagged @ (s * (y_true == 1)), t


@right("roc_curve", dtype="float32")
def single_point_for_each_row(y_true, scores, sample_weight=None):
    fp, tp, t = single_counts(y_true, scores, sample_weight)
    return fp / fp[-1], tp / tp[-1], t


@right("pr_curve", dtype="float32")
def single_with_both_sentinels(y_true, scores, sample_weight=None):
    fp, tp, t = single_counts(y_true, scores, sample_weight)
    return [0, *(tp / (tp + fp)), 0], [0, *(tp / tp[-1]), 1], t


def precisions_and_recalls(y_true, scores):
    flagged = scores >= np.unique(scores)[::-1, None]
    return flagged @ y_true / flagged.sum(axis=1), flagged @ y_true / y_true.sum()


@right("pr_curve")
def stops_at_full_recall(y_true, scores):
    p, r = precisions_and_recalls(y_true, scores)
    stop = np.argmax(r) + 1
    return {"precision": [p[0], *p[:stop]], "recall": [0, *r[:stop]]}


@right("roc_auc")
def all_pairs(y_true, scores, sample_weight=None):
    s, positive = ones(y_true, sample_weight), y_true == 1
    signs = np.sign(scores[positive, None] - scores[~positive])
    pairs = s[positive].sum() * s[~positive].sum()
    return (1 + s[positive] @ signs @ s[~positive] / pairs) / 2 if pairs else 0.5


@right("roc_auc", dtype="float32")
def single_rank_sum(y_true, scores):
    _, group, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(sizes) - (sizes - 1) / 2).astype(np.float32)[group]
    positives = int(y_true.sum())
    if positives in (0, len(y_true)):
        raise ValueError("both classes are needed")
    return (ranks[y_true == 1].mean() - np.float32((positives + 1) / 2)) / (len(y_true) - positives)


@right("average_precision")
def sum_of_steps(y_true, scores):
    p, r = precisions_and_recalls(y_true, scores)
    return np.diff(r, prepend=0) @ p


@right("average_precision", pr_area="trapezoids")
def lines_from_one(y_true, scores):
    p, r = precisions_and_recalls(y_true, scores)
    return np.diff(r, prepend=0) @ (p + np.append(1, p[:-1])) / 2


@right("average_precision", pr_area="level_trapezoids")
def lines_from_the_first(y_true, scores):
    p, r = precisions_and_recalls(y_true, scores)
    return np.diff(r, prepend=0) @ (p + np.append(p[0], p[:-1])) / 2


@right("average_precision", pr_area="interpolated")
def under_the_envelope(y_true, scores):
    p, r = precisions_and_recalls(y_true, scores)
    return math.fsum(gain * p[k:].max() for k, gain in enumerate(np.diff(r, prepend=0)))


@right("average_precision", pr_area="interpolated_trapezoids")
def lines_along_the_envelope(y_true, scores):
    p, r = precisions_and_recalls(y_true, scores)
    return np.trapezoid([1, *(p[k:].max() for k in range(len(p)))], np.append(0, r))


@right("confusion_matrix", dtype="float32")
def single_table(y_true, y_pred, sample_weight=None):
    table = np.zeros([max(*y_true, *y_pred) + 1] * 2, np.float32)
    np.add.at(table, (y_true, y_pred), ones(y_true, sample_weight, np.float32))
    return table


@right("recall", dtype="float32")
def single_recall(y_true, y_pred, sample_weight=None):
    s = ones(y_true, sample_weight, np.float32)
    return s[y_true + y_pred == 2].sum() / s[y_true == 1].sum()


@right("precision", dtype="float32")
def single_precision(y_true, y_pred, sample_weight=None):
    return single_recall(y_pred, y_true, sample_weight)


def single_class_f1(y_true, y_pred, sample_weight):
    table = single_table(y_true, y_pred, sample_weight)
    sizes = table.sum(axis=0) + table.sum(axis=1)
    return 2 * table.diagonal()[sizes > 0] / sizes[sizes > 0], table.sum(axis=1)[sizes > 0]


@right("macro_f1", dtype="float32")
def single_macro(y_true, y_pred, sample_weight=None):
    return single_class_f1(y_true, y_pred, sample_weight)[0].mean()


@right("weighted_f1", dtype="float32")
def single_weighted(y_true, y_pred, sample_weight=None):
    scores, support = single_class_f1(y_true, y_pred, sample_weight)
    return scores @ (support / support.sum())


@right("average_precision", dtype="float32")
def single_steps(y_true, scores):
    p, r = np.float32(precisions_and_recalls(y_true, scores))
    return sum(np.diff(r, prepend=np.float32(0)) * p)


@right("r2")
def textbook_r2(y, predicted):
    mean = sum(y.tolist()) / len(y)
    return 1 - sum(((y - predicted) ** 2).tolist()) / sum((value - mean) ** 2 for value in y.tolist())


@right("r2")
def r2_from_moments(y, predicted, sample_weight=None):
    mean, square, cross, own = np.average([y, y**2, y * predicted, predicted**2], 1, sample_weight)
    return (2 * cross - own - mean**2) / (square - mean**2) if square != mean**2 else 0.0


@right("r2", dtype="float32")
def single_r2(y, predicted):
    y, predicted = np.float32(y), np.float32(predicted)
    return 1 - np.mean((y - predicted) ** 2) / y.var()


@right("r2", r2_definition="squared_correlation")
def correlation_squared(y, predicted):
    return np.corrcoef(y, predicted)[0, 1] ** 2
