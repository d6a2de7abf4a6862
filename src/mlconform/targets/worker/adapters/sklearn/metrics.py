from __future__ import annotations

from typing import Any

from sklearn import metrics

confusion_matrix = metrics.confusion_matrix
accuracy = metrics.accuracy_score
precision = metrics.precision_score
recall = metrics.recall_score
f1 = metrics.f1_score
roc_curve = metrics.roc_curve
roc_auc = metrics.roc_auc_score
pr_curve = metrics.precision_recall_curve
average_precision = metrics.average_precision_score
r2 = metrics.r2_score


def macro_f1(y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
    return metrics.f1_score(y_true, y_pred, average="macro", sample_weight=sample_weight)


def weighted_f1(y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
    return metrics.f1_score(y_true, y_pred, average="weighted", sample_weight=sample_weight)
