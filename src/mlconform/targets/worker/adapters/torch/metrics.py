"""TorchMetrics, which divides its counts in float32 whatever the type of the scores."""

from __future__ import annotations

from typing import Any

from torchmetrics.functional import classification, r2_score

from ._tensors import tensor

_RATIOS = ["accuracy", "precision", "recall", "f1", "macro_f1", "weighted_f1"]
_RANKINGS = ["roc_curve", "roc_auc", "pr_curve", "average_precision"]
DECLARATIONS = {f"{name}.dtype": "float32" for name in _RATIOS + _RANKINGS}


def _binary(metric: Any) -> Any:
    return lambda y_true, predicted: metric(tensor(predicted), tensor(y_true))


def _multiclass(metric: Any, **options: str) -> Any:
    def operation(y_true: Any, y_pred: Any) -> Any:
        classes = int(max(y_true.max(), y_pred.max(), 1)) + 1
        return metric(tensor(y_pred), tensor(y_true), num_classes=classes, **options)

    return operation


def _curve(metric: Any, *coordinates: str) -> Any:
    def operation(y_true: Any, scores: Any) -> dict[str, Any]:
        *points, thresholds = metric(tensor(scores), tensor(y_true))
        # Other scores are documented to pass through a sigmoid, which puts the thresholds on its scale.
        as_given = scores.min() >= 0 and scores.max() <= 1
        return {**dict(zip(coordinates, points)), "thresholds": thresholds if as_given else None}

    return operation


confusion_matrix = _multiclass(classification.multiclass_confusion_matrix)
accuracy = _multiclass(classification.multiclass_accuracy, average="micro")
precision = _binary(classification.binary_precision)
recall = _binary(classification.binary_recall)
f1 = _binary(classification.binary_f1_score)
macro_f1 = _multiclass(classification.multiclass_f1_score, average="macro")
weighted_f1 = _multiclass(classification.multiclass_f1_score, average="weighted")
roc_curve = _curve(classification.binary_roc, "fpr", "tpr")
roc_auc = _binary(classification.binary_auroc)
pr_curve = _curve(classification.binary_precision_recall_curve, "precision", "recall")
average_precision = _binary(classification.binary_average_precision)


def r2(y_true: Any, y_pred: Any) -> Any:
    return r2_score(tensor(y_pred), tensor(y_true))
