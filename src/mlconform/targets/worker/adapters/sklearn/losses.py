"""The public metrics, and for single margins the private loss objects that the estimators minimise."""

from __future__ import annotations

import inspect
from typing import Any

import numpy as np
from sklearn import metrics
from sklearn._loss import HalfBinomialLoss
from sklearn.dummy import DummyRegressor
from sklearn.linear_model._sgd_fast import Hinge

# Before version 1.2 the clip was a number. Since then it follows the type of the probabilities.
_CLIP = getattr(inspect.signature(metrics.log_loss).parameters.get("eps"), "default", None)
DECLARATIONS = {"log_loss.clip": repr(_CLIP) if isinstance(_CLIP, float) else "eps"}


def hinge_loss(margins: Any) -> Any:
    return [Hinge().py_loss(margin, 1.0) for margin in margins]


def hinge_subgradient(margins: Any) -> Any:
    return [Hinge().py_dloss(margin, 1.0) for margin in margins]


def _positives_at(margins: Any) -> tuple[Any, Any]:
    """The compiled loss is private, and the estimators hand it only contiguous arrays of their own."""
    return np.ones_like(margins), margins.copy()


def logistic_loss(margins: Any) -> Any:
    return HalfBinomialLoss().loss(*_positives_at(margins))


def logistic_gradient(margins: Any) -> Any:
    return HalfBinomialLoss().gradient(*_positives_at(margins))


def log_loss(y_true: Any, p: Any, sample_weight: Any = None, storage: str = "float64") -> Any:
    return metrics.log_loss(y_true, p.astype(storage), sample_weight=sample_weight, labels=[0, 1])


def mean_squared_error(y_true: Any, y_pred: Any, sample_weight: Any = None, storage: str = "float64") -> Any:
    return metrics.mean_squared_error(
        y_true.astype(storage), y_pred.astype(storage), sample_weight=sample_weight
    )


def mean_absolute_error(y_true: Any, y_pred: Any, sample_weight: Any = None, storage: str = "float64") -> Any:
    return metrics.mean_absolute_error(
        y_true.astype(storage), y_pred.astype(storage), sample_weight=sample_weight
    )


def root_mean_squared_error(y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
    # It has had a function of its own since version 1.4.
    if hasattr(metrics, "root_mean_squared_error"):
        return metrics.root_mean_squared_error(y_true, y_pred, sample_weight=sample_weight)
    return metrics.mean_squared_error(y_true, y_pred, sample_weight=sample_weight, squared=False)


def brier_score(y_true: Any, p: Any, sample_weight: Any = None) -> Any:
    return metrics.brier_score_loss(y_true, p, sample_weight=sample_weight)


def weighted_median(values: Any, weights: Any) -> Any:
    model = DummyRegressor(strategy="median").fit(values[:, None], values, sample_weight=weights)
    return model.predict([[0]])[0]
