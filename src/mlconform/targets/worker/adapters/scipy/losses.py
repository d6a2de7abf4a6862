from __future__ import annotations

from typing import Any

import numpy as np
from scipy import special


def logistic_loss(margins: Any) -> Any:
    return -special.log_expit(margins)


def logistic_gradient(margins: Any) -> Any:
    return -special.expit(-margins)


if np.lib.NumpyVersion(np.__version__) >= "2.0.0":

    def weighted_median(values: Any, weights: Any) -> Any:
        return np.quantile(values, 0.5, weights=weights, method="inverted_cdf")
