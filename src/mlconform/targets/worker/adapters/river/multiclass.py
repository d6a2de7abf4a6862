from __future__ import annotations

from typing import Any

from river import metrics

from ._streaming import records

DECLARATIONS = {"cross_entropy.clip": "1e-15"}


def cross_entropy(y_true: Any, probabilities: Any, sample_weight: Any = None) -> Any:
    metric = metrics.CrossEntropy()
    weights = [1.0] * len(y_true) if sample_weight is None else sample_weight.tolist()
    for row in zip(y_true.tolist(), records(probabilities), weights):
        metric.update(*row)
    return metric.get()
