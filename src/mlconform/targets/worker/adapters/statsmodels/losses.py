from __future__ import annotations

from typing import Any

from statsmodels.genmod.families import Binomial
from statsmodels.stats.weightstats import DescrStatsW
from statsmodels.tools import eval_measures

from ._models import positives_at

DECLARATIONS = {"log_loss.clip": "1e-20", "log_loss.reduction": "sum"}


def logistic_loss(margins: Any) -> Any:
    return -positives_at(margins).loglikeobs([1.0])


def logistic_gradient(margins: Any) -> Any:
    return -positives_at(margins).score_factor([1.0])


def log_loss(y_true: Any, p: Any, sample_weight: Any = 1.0, storage: str = "float64") -> Any:
    return -Binomial().loglike(y_true, p.astype(storage), freq_weights=sample_weight)


def mean_squared_error(y_true: Any, y_pred: Any, storage: str = "float64") -> Any:
    return eval_measures.mse(y_true.astype(storage), y_pred.astype(storage))


def mean_absolute_error(y_true: Any, y_pred: Any, storage: str = "float64") -> Any:
    return eval_measures.meanabs(y_true.astype(storage), y_pred.astype(storage))


def root_mean_squared_error(y_true: Any, y_pred: Any) -> Any:
    return eval_measures.rmse(y_true, y_pred)


def weighted_median(values: Any, weights: Any) -> Any:
    return DescrStatsW(values, weights).quantile(0.5, return_pandas=False)[0]
