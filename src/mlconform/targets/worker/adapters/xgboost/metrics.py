"""The evaluation metrics, on a model with no trees whose starting scores are the given predictions."""

from __future__ import annotations

from typing import Any

import numpy as np
import xgboost

DECLARATIONS = {"log_loss.clip": "1e-16", "cross_entropy.clip": "1e-16", "cross_entropy.input_form": "scores"}


def _evaluate(metric: str, y_true: Any, scores: Any, sample_weight: Any, **options: Any) -> float:
    rows = xgboost.DMatrix(np.zeros((len(y_true), 1)), y_true, weight=sample_weight, base_margin=scores)
    booster = xgboost.Booster({"eval_metric": metric, "base_score": 0.5, **options}, [rows])
    return float(booster.eval(rows).rpartition(":")[2])


def log_loss(y_true: Any, p: Any, sample_weight: Any = None) -> float:
    return _evaluate("logloss", y_true, p, sample_weight)


def cross_entropy(y_true: Any, probabilities: Any, sample_weight: Any = None) -> float:
    options = {"objective": "multi:softprob", "num_class": probabilities.shape[1]}
    return _evaluate("mlogloss", y_true, probabilities, sample_weight, **options)


def root_mean_squared_error(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    return _evaluate("rmse", y_true, y_pred, sample_weight)


def mean_squared_error(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    return root_mean_squared_error(y_true, y_pred, sample_weight) ** 2


def mean_absolute_error(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    return _evaluate("mae", y_true, y_pred, sample_weight)


def accuracy(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    classes = int(max(y_true.max(), y_pred.max(), 1)) + 1
    scores = np.equal.outer(y_pred, np.arange(classes)) * 1.0
    return 1 - _evaluate(
        "merror", y_true, scores, sample_weight, objective="multi:softprob", num_class=classes
    )


def roc_auc(y_true: Any, scores: Any, sample_weight: Any = None) -> float:
    return _evaluate("auc", y_true, scores, sample_weight)
