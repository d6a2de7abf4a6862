from __future__ import annotations

from typing import Any

import numpy as np
from scipy import stats


def bootstrap(values: Any, n_samples: int, seed: int | None = None) -> Any:
    """The statistic is the sample itself, so its bootstrap distribution holds the samples."""
    if len(values) < 2:
        raise NotImplementedError("scipy.stats.bootstrap needs two values or more")
    result = stats.bootstrap(
        (values,),
        lambda sample, axis: np.moveaxis(sample, axis, 0),
        n_resamples=n_samples,
        method="percentile",
        random_state=np.random.default_rng(seed),
    )
    return result.bootstrap_distribution.T


def majority_vote(votes: Any) -> Any:
    return stats.mode(votes, axis=0).mode


def average_predictions(predictions: Any, weights: Any = None) -> Any:
    return np.average(predictions, axis=0, weights=weights)
