"""Naive Bayes and the linear discriminant."""

from __future__ import annotations

import re
import sys
from typing import Any

import numpy as np

from ..calling.models import Estimator, Model
from ..errors import Untaken
from ._fitting import answers, derives_from_sklearn, rows_to_predict
from ._registry import driver

_ATTRIBUTES = {
    "priors": ("class_prior_", "priors_"),
    "means": ("theta_", "means_"),
    "variances": ("var_",),
    "log_rates": ("feature_log_prob_",),
}


def _read(estimator: Estimator, model: Model, inputs: dict[str, Any]) -> dict[str, Any]:
    fields, rows, own = estimator.signature["fields"], rows_to_predict(inputs), model.own
    record = answers(model, rows, fields)
    # Elsewhere these names are used loosely, as for a sum that is not yet normalised.
    if not derives_from_sklearn(own):
        return record
    for field, names in _ATTRIBUTES.items():
        for name in names:
            if field in fields and hasattr(own, name):
                record[field] = getattr(own, name)
    if hasattr(own, "class_log_prior_"):
        record["priors"] = np.exp(own.class_log_prior_)
    for field, name in (("log_probabilities", "predict_log_proba"), ("scores", "predict_joint_log_proba")):
        if hasattr(own, name):
            record[field] = getattr(own, name)(rows)
    return record


@driver()
def gaussian_naive_bayes(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    values = dict(inputs)
    # The class's own smoothing is how it gets past a column that never varies.
    if not values.get("var_smoothing") and not np.ptp(inputs["X"], axis=0).all():
        values.pop("var_smoothing", None)
    return _read(estimator, estimator.fit(values), inputs)


@driver(
    "multinomial_naive_bayes", "bernoulli_naive_bayes", sets={"alpha": "smoothing", "class_prior": "priors"}
)
def naive_bayes_on_counts(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    return _read(estimator, estimator.fit(inputs), inputs)


def _pooling(estimator: Estimator) -> dict[str, str]:
    """Say how scikit-learn's solvers pool the covariance. Before 1.9.1, the SVD divided by n - K."""
    solver = estimator.value("solver")
    if solver == "svd" and "sklearn" in sys.modules:
        release = [int(part) for part in re.findall(r"\d+", sys.modules["sklearn"].__version__)[:3]]
        return {"ddof": "1"} if release < [1, 9, 1] else {}
    return {"pooling": "priors"} if solver in ("lsqr", "eigen") else {}


@driver(declarations=_pooling)
def linear_discriminant(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    values = dict(inputs)
    if estimator.value("solver") == "svd" and values.pop("shrinkage", 0):
        raise Untaken("its solver takes no shrinkage")
    return _read(estimator, estimator.fit(values), inputs)
