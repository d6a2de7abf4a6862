"""The laws of the metrics."""

import numpy as np
from hypothesis import given

from laws import law
from mlconform.strategies import labels, numbers, scores, sizes, vectors

n = sizes(2, 10)
both_classes = labels(n, all_present=True)


@law("f1-harmonic-mean", rejects="f1.arithmetic_mean")
@given(y=both_classes, predicted=both_classes)
def test_f1_is_the_harmonic_mean_of_precision_and_recall(ml, y, predicted):
    precision, recall = ml.precision(y, predicted), ml.recall(y, predicted)
    assert ml.f1(y, predicted) * (precision + recall) == 2 * precision * recall


@law("f1-bounds", rejects="precision.recall_instead")
@given(y=both_classes, predicted=both_classes)
def test_precision_is_recall_with_the_roles_swapped(ml, y, predicted):
    assert ml.precision(y, predicted) == ml.recall(predicted, y)


@law("f1-bounds", rejects="f1.arithmetic_mean")
@given(y=both_classes, predicted=both_classes)
def test_f1_falls_short_of_the_plain_mean_by_a_square(ml, y, predicted):
    precision, recall = ml.precision(y, predicted), ml.recall(y, predicted)
    shortfall = (precision + recall) / 2 - ml.f1(y, predicted)
    assert 2 * (precision + recall) * shortfall == (precision - recall) ** 2


@law("micro-average", rejects="accuracy.balanced_accuracy")
@given(y=both_classes, predicted=labels(n))
def test_accuracy_is_the_recall_weighted_by_support(ml, y, predicted):
    of_ones, of_zeros = ml.recall(y, predicted), ml.recall(1 - y, 1 - predicted)
    assert ml.accuracy(y, predicted) == y.mean() * of_ones + (1 - y.mean()) * of_zeros


@law("four-counts", rejects="confusion_matrix.buffered_increment")
@given(y=both_classes, predicted=labels(n))
def test_a_row_of_the_confusion_matrix_sums_to_the_size_of_its_class(ml, y, predicted):
    assert ml.confusion_matrix(y, predicted).sum(axis=1) == np.bincount(y)


@law("micro-average", rejects="macro_f1.f1_of_the_means")
@given(y=both_classes, predicted=both_classes)
def test_macro_f1_counts_each_class_equally(ml, y, predicted):
    assert ml.macro_f1(y, predicted) == (ml.f1(y, predicted) + ml.f1(1 - y, 1 - predicted)) / 2


@law("micro-average", rejects="weighted_f1.weighted_by_predictions")
@given(y=both_classes, predicted=both_classes)
def test_weighted_f1_counts_each_class_by_its_true_size(ml, y, predicted):
    of_ones, of_zeros = ml.f1(y, predicted), ml.f1(1 - y, 1 - predicted)
    assert ml.weighted_f1(y, predicted) == y.mean() * of_ones + (1 - y.mean()) * of_zeros


@law("rates-ignore-class-sizes", rejects="roc_auc.balanced_classes_assumed")
@given(y=both_classes, z=scores(n))
def test_the_auc_does_not_depend_on_how_common_the_classes_are(ml, y, z):
    assert ml.roc_auc(np.repeat(y, 1 + y), np.repeat(z, 1 + y)) == ml.roc_auc(y, z)


@law("auc-is-pair-count", rejects="roc_curve.swapped_rates")
@given(y=both_classes, z=scores(n))
def test_the_area_under_the_roc_curve_is_the_share_of_pairs_in_order(ml, y, z):
    curve = ml.roc_curve(y, z)
    order = np.argsort(curve.fpr.value + curve.tpr.value)
    fpr, tpr = (rates[order].between(0, 1) for rates in (curve.fpr, curve.tpr))
    area = ((fpr[1:] - fpr[:-1]) * (tpr[1:] + tpr[:-1]) / 2).sum()
    assert area == np.mean((1 + np.sign(z[y == 1, None] - z[y == 0])) / 2)


@law("auc-reflection", rejects="roc_auc.ties_win")
@given(y=both_classes, z=scores(n))
def test_negating_the_scores_reflects_the_auc(ml, y, z):
    assert ml.roc_auc(y, -z) == 1 - ml.roc_auc(y, z)


@law("auc-reflection", rejects="roc_auc.hard_predictions")
@given(y=both_classes, z=scores(n))
def test_the_auc_sees_only_the_order_of_the_scores(ml, y, z):
    ranks = np.searchsorted(np.sort(z), z)
    assert ml.roc_auc(y, ranks) == ml.roc_auc(y, z)


@law("average-precision-steps", rejects="average_precision.mean_over_thresholds")
@given(y=both_classes, z=scores(n))
def test_average_precision_is_the_mean_precision_at_the_positives(ml, y, z):
    precisions = [y[z >= threshold].mean() for threshold in z[y == 1]]
    assert ml.average_precision(y, z) == np.mean(precisions)


@law("average-precision-steps", rejects="pr_curve.swapped_axes")
@given(y=both_classes, z=scores(n))
def test_the_pr_curve_reaches_full_recall_at_the_lowest_positive(ml, y, z):
    curve, precision = ml.pr_curve(y, z), y[z >= z[y == 1].min()].mean()
    assert any(point == (1, precision) for point in zip(curve.recall, curve.precision))


varying = vectors(n).filter(lambda y: np.ptp(y) >= 1)


@law("r2-range", rejects="r2.baseline_of_zero")
@given(y=varying)
def test_the_mean_scores_0_and_the_truth_1(ml, y):
    assert ml.r2(y, np.full(len(y), y.mean())) == 0
    assert ml.r2(y, y) == 1


@law("r2-of-the-best-line", rejects="r2.sample_variance")
@given(x=varying, y=varying)
def test_the_best_line_scores_the_square_of_the_correlation(ml, x, y):
    fitted = np.polyval(np.polyfit(x, y, 1), x)
    assert ml.r2(y, fitted) == np.corrcoef(x, y)[0, 1] ** 2


@law("r2-range", rejects="r2.residuals_centred")
@given(y=varying, shift=numbers())
def test_a_constant_error_costs_its_square_over_the_variance(ml, y, shift):
    assert ml.r2(y, y + shift) == 1 - shift**2 / y.var()
