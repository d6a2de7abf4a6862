from __future__ import annotations

from typing import Any

import numpy as np
from sklearn import ensemble
from sklearn.utils import resample

from ...loading import Either

majority_vote = ensemble.VotingClassifier
average_predictions = ensemble.VotingRegressor
stacking = ensemble.StackingRegressor


def bootstrap(values: Any, n_samples: int, seed: int | None = None) -> Any:
    stream = np.random.RandomState(seed)
    samples = [resample(values, random_state=stream)]
    if n_samples > 1:
        # One long draw gives the same values as a call for each sample, whose overhead would dwarf it.
        rest = resample(values, n_samples=(n_samples - 1) * len(values), random_state=stream)
        samples += np.split(rest, n_samples - 1)
    return samples


bagging = Either("regression", {False: ensemble.BaggingClassifier, True: ensemble.BaggingRegressor})
random_forest = Either(
    "regression", {False: ensemble.RandomForestClassifier, True: ensemble.RandomForestRegressor}
)
