from __future__ import annotations

from typing import Any

import torch
from torch.nn import functional
from torchmetrics.functional import kl_divergence

from ._tensors import tensor

DECLARATIONS = {"cross_entropy.input_form": "scores", "relative_entropy.log_base": "e"}


def logsumexp(scores: Any) -> Any:
    return torch.logsumexp(tensor(scores), dim=0)


def log_softmax(scores: Any) -> Any:
    return torch.log_softmax(tensor(scores), dim=0)


def cross_entropy(y_true: Any, probabilities: Any) -> Any:
    return functional.cross_entropy(tensor(probabilities), tensor(y_true))


def relative_entropy(p: Any, q: Any) -> Any:
    return kl_divergence(tensor(p)[None, :], tensor(q)[None, :])
