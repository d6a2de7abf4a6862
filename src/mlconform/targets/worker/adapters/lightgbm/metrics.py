"""The evaluation metrics, before the first round, with the given predictions as the starting scores."""

from __future__ import annotations

from typing import Any

import lightgbm
import numpy as np

DECLARATIONS = {"log_loss.clip": "1e-15", "cross_entropy.clip": "1e-15"}


def _evaluate(metric: str, y_true: Any, scores: Any, sample_weight: Any, classes: int = 1) -> float:
    # With a custom objective, the scores reach the metric as they are.
    options = {"objective": "custom", "metric": metric, "num_class": classes, "verbosity": -1}
    data = {"weight": sample_weight, "init_score": scores, "params": options}
    booster = lightgbm.Booster(options, lightgbm.Dataset(np.zeros((len(y_true), 1)), y_true, **data))
    return booster.eval_train()[0][2]


def log_loss(y_true: Any, p: Any, sample_weight: Any = None) -> float:
    return _evaluate("binary_logloss", y_true, p, sample_weight)


def cross_entropy(y_true: Any, probabilities: Any, sample_weight: Any = None) -> float:
    return _evaluate("multi_logloss", y_true, probabilities, sample_weight, probabilities.shape[1])


def mean_squared_error(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    return _evaluate("l2", y_true, y_pred, sample_weight)


def root_mean_squared_error(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    return _evaluate("rmse", y_true, y_pred, sample_weight)


def mean_absolute_error(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    return _evaluate("l1", y_true, y_pred, sample_weight)


def accuracy(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    one_hot = np.eye(2 + max(y_true.max(), y_pred.max()))[y_pred]
    return 1 - _evaluate("multi_error", y_true, one_hot, sample_weight, one_hot.shape[1])


def roc_auc(y_true: Any, scores: Any, sample_weight: Any = None) -> float:
    return _evaluate("auc", y_true, scores, sample_weight)


def average_precision(y_true: Any, scores: Any, sample_weight: Any = None) -> float:
    return _evaluate("average_precision", y_true, scores, sample_weight)


if tuple(map(int, lightgbm.__version__.split(".")[:2])) >= (4, 7):

    def r2(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
        return _evaluate("r2", y_true, y_pred, sample_weight)
