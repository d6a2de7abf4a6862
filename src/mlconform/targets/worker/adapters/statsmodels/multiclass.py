from __future__ import annotations

from typing import Any

import numpy as np
from statsmodels.discrete.discrete_model import MNLogit

from ._models import coefficients, design


def softmax_regression(X: Any, y: Any, fit_intercept: bool = True, queries: Any = None) -> dict[str, Any]:
    fit = MNLogit(y, design(X, fit_intercept)).fit(disp=False)
    # Class 0 has no column of parameters, since its score is held at 0.
    found = coefficients(np.pad(fit.params, ((0, 0), (1, 0))), fit_intercept)
    return {
        **{name: values.T for name, values in found.items()},
        "probabilities": fit.predict(design(X if queries is None else queries, fit_intercept)),
        "converged": fit.converged,
    }
