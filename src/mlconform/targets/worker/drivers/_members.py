"""The small models that an ensemble class is given to combine. They work with and without scikit-learn."""

from __future__ import annotations

import functools
import importlib
from typing import Any

import numpy as np


@functools.lru_cache(maxsize=None)
def _plain_estimator(kind: str) -> Any:
    """scikit-learn inspects the methods of each new subclass, so make it once."""
    base = importlib.import_module("sklearn.base")
    return type("Tagged", (getattr(base, f"{kind.title()}Mixin"), base.BaseEstimator), {})()


class _Member:
    _estimator_type = "regressor"

    def __init__(self, column: int | None = None) -> None:
        self.column = column

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"column": self.column}

    def __sklearn_tags__(self) -> Any:
        return _plain_estimator(self._estimator_type).__sklearn_tags__()


class Forecaster(_Member):
    """Predicts the value in its column."""

    def fit(self, X: Any, y: Any) -> Any:
        self.fitted_ = True
        return self

    def predict(self, X: Any) -> Any:
        return np.asarray(X)[:, self.column]


class Voter(Forecaster):
    _estimator_type = "classifier"


class LeastSquares(_Member):
    """Fits a line on its column, or a plane on all columns if it has none."""

    def _columns(self, X: Any) -> Any:
        return np.asarray(X) if self.column is None else np.asarray(X)[:, [self.column]]

    def fit(self, X: Any, y: Any) -> Any:
        design = np.column_stack([np.ones(len(y)), self._columns(X)])
        solution = np.linalg.lstsq(design, np.ravel(y), rcond=None)[0]
        self.intercept_, self.coef_ = solution[0], solution[1:]
        return self

    def predict(self, X: Any) -> Any:
        return self.intercept_ + self._columns(X) @ self.coef_
