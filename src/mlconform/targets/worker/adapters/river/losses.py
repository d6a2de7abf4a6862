"""The metrics, and for single margins the losses that the linear models minimise."""

from __future__ import annotations

from typing import Any

from river import metrics
from river.optim import losses

from ._streaming import streamed

DECLARATIONS = {"log_loss.clip": "1e-15"}


def _of_positives(function: Any) -> Any:
    return lambda margins: [function(True, margin) for margin in margins.tolist()]


hinge_loss = _of_positives(losses.Hinge())
hinge_subgradient = _of_positives(losses.Hinge().gradient)
logistic_loss = _of_positives(losses.Log())
logistic_gradient = _of_positives(losses.Log().gradient)
log_loss = streamed(metrics.LogLoss)
mean_squared_error = streamed(metrics.MSE)
mean_absolute_error = streamed(metrics.MAE)
root_mean_squared_error = streamed(metrics.RMSE)
