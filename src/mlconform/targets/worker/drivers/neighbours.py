"""The k nearest neighbours."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from ..calling.models import Estimator, Model
from ..errors import Untaken
from ..introspection import compared_words, parameters_of
from ._fitting import answers
from ._registry import driver

_SETTING = "voter_weights"


def _accepts(estimator: Estimator, word: str) -> bool:
    X = np.arange(6.0)[:, None] + np.zeros(estimator.binding.columns or 1)
    inputs = {"X": X, "y": np.arange(6) % 2, "k": 3, "queries": X + 0.25, _SETTING: word}
    try:
        answers(estimator.fit_afresh(inputs), inputs["queries"], ["predictions", "probabilities"])
    except Exception:
        return False
    return True


@functools.lru_cache(maxsize=32)
def _words_understood(estimator: Estimator) -> set[str]:
    """A parameter called `weights` may as well weigh columns, rows or classes, so it must show its words."""
    if estimator.binding.sources().get("weights") != _SETTING:
        return {"uniform", "distance"}
    words, default = set(compared_words(estimator.subject).get("weights", ())), estimator.value("weights")
    if not isinstance(default, str) or default not in ("uniform", "distance"):
        return words
    if "distance" not in words and _accepts(estimator, "distance") and not _accepts(estimator, "anyhow"):
        words.add("distance")
    return {*words, default, "uniform"}


def _fit(estimator: Estimator, inputs: dict[str, Any]) -> Model:
    word = inputs.get(_SETTING, "uniform")
    if word in _words_understood(estimator):
        return estimator.fit(inputs)
    if word != "uniform":
        raise Untaken("its weights are not known to go by distance")
    return estimator.fit({name: value for name, value in inputs.items() if name != _SETTING})


@driver("knn", "knn_regression", sets={"weights": _SETTING})
def neighbours(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    model, queries = _fit(estimator, inputs), inputs["queries"]
    record = answers(model, queries, estimator.signature["fields"])
    # One number for each query does not say which class it is the share of.
    if np.ndim(record.get("probabilities", 0)) != 2:
        record.pop("probabilities", None)
    if "return_distance" in parameters_of(getattr(model.own, "kneighbors", len)):
        record["distances"], record["neighbours"] = model.own.kneighbors(queries, return_distance=True)
        record["paired"] = True
    return record
