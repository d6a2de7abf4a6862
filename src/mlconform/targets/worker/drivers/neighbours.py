"""The k nearest neighbours."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..calling.models import Estimator
from ..introspection import parameters_of
from ._fitting import answers
from ._registry import driver


@driver()
def knn(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    model, queries = estimator.fit(inputs), inputs["queries"]
    record = answers(model, queries, estimator.signature["fields"])
    # One number for each query does not say which class it is the share of.
    if np.ndim(record.get("probabilities", 0)) != 2:
        record.pop("probabilities", None)
    if "return_distance" in parameters_of(getattr(model.own, "kneighbors", len)):
        record["distances"], record["neighbours"] = model.own.kneighbors(queries, return_distance=True)
    return record
