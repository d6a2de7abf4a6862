from __future__ import annotations

from typing import Any

import numpy as np
from statsmodels.discrete.discrete_model import Logit
from statsmodels.tools import add_constant


def design(X: Any, fit_intercept: bool = True) -> Any:
    return add_constant(X, has_constant="add") if fit_intercept else X


def column_penalties(penalty: float, X: Any, fit_intercept: bool) -> Any:
    """Return an `alpha` for each column of the design, which leaves the constant free."""
    return np.r_[[0.0] * fit_intercept, [penalty] * X.shape[1]]


def coefficients(params: Any, fit_intercept: bool) -> dict[str, Any]:
    return {"intercept": params[0], "weights": params[1:]} if fit_intercept else {"weights": params}


def positives_at(margins: Any) -> Any:
    """Return a model of rows of class 1 whose scores, at a weight of 1, are the margins."""
    return Logit(np.ones(len(margins)), margins[:, None], hasconst=False, check_rank=False)
