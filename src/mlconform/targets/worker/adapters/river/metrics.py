from __future__ import annotations

from typing import Any

from river import metrics

from ._streaming import fed, streamed

accuracy = streamed(metrics.Accuracy)
precision = streamed(metrics.Precision)
recall = streamed(metrics.Recall)
f1 = streamed(metrics.F1)
macro_f1 = streamed(metrics.MacroF1)
weighted_f1 = streamed(metrics.WeightedF1)
r2 = streamed(metrics.R2)

# Before 0.28 it is an estimate on a grid of thresholds, and says so. It does not claim to be the area.
if not getattr(metrics.ROCAUC(), "n_thresholds", None):
    roc_auc = streamed(metrics.ROCAUC)


def confusion_matrix(y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
    matrix = fed(metrics.ConfusionMatrix(), y_true, y_pred, sample_weight)
    classes = sorted(matrix.classes)
    return [[matrix[true][predicted] for predicted in classes] for true in classes]


if hasattr(metrics, "RollingPRAUC"):
    DECLARATIONS = {"average_precision.pr_area": "interpolated_trapezoids"}

    def average_precision(y_true: Any, scores: Any) -> Any:
        return fed(metrics.RollingPRAUC(window_size=len(scores)), y_true, scores).get()
