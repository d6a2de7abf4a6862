"""Logistic and Poisson regression."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from ..calling.models import Estimator
from ..errors import Untaken
from ._fitting import fit_and_read, holds_fractions
from ._registry import driver


def _declarations(estimator: Estimator) -> dict[str, str]:
    return {"penalized_intercept": "yes"} if estimator.value("solver") == "liblinear" else {}


@functools.lru_cache(maxsize=None)
def _takes_infinite_c(estimator: Estimator) -> bool:
    """A class that multiplies its loss by C is right, and has no unpenalised fit. Find out once."""
    if estimator.value("solver") == "liblinear":
        return False
    X, y = np.repeat([[-1.0], [1.0]], 4, axis=0), np.array([0, 0, 0, 1, 0, 1, 1, 1])
    try:
        record = fit_and_read(estimator, {"X": X, "y": y, "queries": X, "penalty": 0.0})
        shown = [np.squeeze(record[name]) for name in ("scores", "probabilities", "labels") if name in record]
        return all(np.isfinite(value).all() and np.any(value[0] != value[-1]) for value in shown)
    except Exception:
        return False


@driver(sets={"random_state": "=0", "l1_ratio": "l1_ratio"}, declarations=_declarations)
def logistic_regression(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    through_c = "1/penalty" in estimator.binding.all_sources()
    if through_c and not inputs["penalty"] and not _takes_infinite_c(estimator):
        raise Untaken("it does not take an infinite C, so it has no unpenalised fit")
    # New versions of scikit-learn choose the kind of penalty with this, and old ones refuse any value.
    record = fit_and_read(estimator, {**inputs, "l1_ratio": 0.0} if estimator.value("l1_ratio") else inputs)
    # Some classes return probabilities from `predict`.
    if "probabilities" not in record and holds_fractions(record.get("labels")):
        record["probabilities"] = record.pop("labels")
    return record


driver("poisson_regression", sets={"alpha": "penalty/rows"})(fit_and_read)
