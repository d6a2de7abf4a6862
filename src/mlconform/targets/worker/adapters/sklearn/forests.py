from __future__ import annotations

import inspect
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
    # The decorator checks the same arguments on each call, which takes as long as the draw.
    draw = inspect.unwrap(resample)
    return [draw(values, random_state=stream) for _ in range(n_samples)]


bagging = Either("regression", {False: ensemble.BaggingClassifier, True: ensemble.BaggingRegressor})
random_forest = Either(
    "regression", {False: ensemble.RandomForestClassifier, True: ensemble.RandomForestRegressor}
)
