from __future__ import annotations

from typing import Any

from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from .losses import DECLARATIONS as _OF_LOSSES

DECLARATIONS = {"cross_entropy.clip": _OF_LOSSES["log_loss.clip"]}

softmax_regression = LogisticRegression


def cross_entropy(y_true: Any, probabilities: Any, sample_weight: Any = None) -> Any:
    classes = list(range(probabilities.shape[1]))
    return metrics.log_loss(y_true, probabilities, sample_weight=sample_weight, labels=classes)
