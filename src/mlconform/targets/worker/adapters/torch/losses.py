"""The losses of torch.nn.functional. Slopes come from autograd."""

from __future__ import annotations

import math
from typing import Any

import torch
import torchmetrics.functional as metrics
from torch.nn import functional

from ...errors import Untaken
from ._tensors import tensor, variable

# The logarithms are clamped at -100. The weighted mean would divide by the number of rows, so take the sum.
DECLARATIONS = {"log_loss.clip": repr(math.exp(-100)), "log_loss.reduction": "sum"}


def _hinge(margins: Any) -> Any:
    zeros, ones = torch.zeros_like(margins), torch.ones_like(margins)
    return functional.margin_ranking_loss(margins, zeros, ones, margin=1, reduction="none")


def _logistic(margins: Any, function: str) -> Any:
    return getattr(functional, function)(margins, torch.ones_like(margins), reduction="none")


def hinge_loss(margins: Any) -> Any:
    return _hinge(tensor(margins))


def hinge_subgradient(margins: Any) -> Any:
    leaf = variable(margins)
    return torch.autograd.grad(_hinge(leaf).sum(), leaf)[0]


def logistic_loss(margins: Any, function: str = "soft_margin_loss") -> Any:
    return _logistic(tensor(margins), function)


def logistic_gradient(margins: Any, function: str = "soft_margin_loss") -> Any:
    leaf = variable(margins)
    return torch.autograd.grad(_logistic(leaf, function).sum(), leaf)[0]


def log_loss(y_true: Any, p: Any, sample_weight: Any = None, storage: str = "float64") -> Any:
    predicted, true = tensor(p.astype(storage)), tensor(y_true.astype(storage))
    return functional.binary_cross_entropy(predicted, true, tensor(sample_weight), reduction="sum")


def _residual_mean(loss: Any, metric: Any) -> Any:
    def operation(
        y_true: Any,
        y_pred: Any,
        sample_weight: Any = None,
        storage: str = "float64",
        torchmetrics: bool = False,
    ) -> Any:
        predicted, true = tensor(y_pred.astype(storage)), tensor(y_true.astype(storage))
        if torchmetrics:
            if sample_weight is not None:
                raise Untaken("TorchMetrics takes no row weights")
            return metric(predicted, true)
        if not predicted.is_floating_point():
            raise Untaken("PyTorch's losses refuse integer tensors")
        return loss(predicted, true, weight=tensor(sample_weight))

    return operation


mean_squared_error = _residual_mean(functional.mse_loss, metrics.mean_squared_error)
mean_absolute_error = _residual_mean(functional.l1_loss, metrics.mean_absolute_error)


def root_mean_squared_error(y_true: Any, y_pred: Any) -> Any:
    return metrics.mean_squared_error(tensor(y_pred), tensor(y_true), squared=False)
