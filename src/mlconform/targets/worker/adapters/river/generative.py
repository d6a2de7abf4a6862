from __future__ import annotations

from typing import Any

import numpy as np
from river import naive_bayes

from ._streaming import classified, taught

# The divisor of the variance differs between versions. The values -1 and 1 have the deviation 1 if it is n.
_DEVIATION = taught(naive_bayes.GaussianNB(), np.array([[-1.0], [1.0]]), np.zeros(2)).gaussians[0][0].sigma

# Two of them add 1e-9 inside each logarithm.
DECLARATIONS = {
    "gaussian_naive_bayes.ddof": "0" if _DEVIATION == 1 else "1",
    "gaussian_naive_bayes.guard": "yes",
    "bernoulli_naive_bayes.guard": "yes",
}


def _posterior(model: Any, X: Any, y: Any, queries: Any) -> dict[str, Any]:
    labels, probabilities = classified(taught(model, X, y), y, X if queries is None else queries)
    return {"labels": labels, "probabilities": probabilities}


def gaussian_naive_bayes(X: Any, y: Any, queries: Any = None) -> dict[str, Any]:
    return _posterior(naive_bayes.GaussianNB(), X, y, queries)


def multinomial_naive_bayes(X: Any, y: Any, smoothing: float = 1.0, queries: Any = None) -> dict[str, Any]:
    return _posterior(naive_bayes.MultinomialNB(smoothing), X, y, queries)


def bernoulli_naive_bayes(
    X: Any, y: Any, smoothing: float = 1.0, binarize: float = 0.0, queries: Any = None
) -> dict[str, Any]:
    return _posterior(naive_bayes.BernoulliNB(smoothing, binarize), X, y, queries)
