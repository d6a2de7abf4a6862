"""Asks a class for the absolute error, in its own word for it."""

from __future__ import annotations

import dataclasses
from functools import lru_cache
from typing import Any

import numpy as np

from ..calling.models import Estimator
from ..errors import Untaken
from ..introspection import compared_words
from ..names import is_called

_PARAMETERS = r"(?:split_)?(?:criteri(?:on|a)|impurity|metric)|loss(?:_(?:type|name|func\w*))?|objective"
_ABSOLUTE = r"(?:mean_|least_)?abs(?:olute)?(?:_(?:error|loss|deviation))?|mae|lad|l_?1"
# A class that passes its word on to a library names only the default.
_COUNTERPARTS = {
    "squared_error": "absolute_error",
    "mse": "mae",
    "ls": "lad",
    "l2": "l1",
    "squared": "absolute",
}
_PROBE = {
    "X": np.repeat([[0.0], [1.0]], 3, axis=0),
    "y": np.array([0.0, 1, 9, 20, 21, 40]),
    **{"rounds": 2, "learning_rate": 0.5, "max_depth": 1},
    **{"min_samples_leaf": 1, "min_samples_split": 2, "min_gain": 0.0},
}


def _told(estimator: Estimator, name: str, word: str) -> Estimator:
    arguments = {theirs: source for theirs, source in estimator.binding.arguments.items() if theirs != name}
    binding = dataclasses.replace(estimator.binding, arguments=arguments)
    params = {**estimator.invoker.params, name: word}
    return Estimator(estimator.subject, estimator.module, estimator.signature, binding, params)


def _answers_otherwise(estimator: Estimator, told: Estimator) -> bool:
    try:
        first, second = (one.fit(dict(_PROBE)).predictions(_PROBE["X"]) for one in (estimator, told))
        return not np.allclose(first, second)
    except Exception:
        return False


@lru_cache(maxsize=None)
def _with_absolute_error(estimator: Estimator) -> Estimator | None:
    compared = compared_words(estimator.subject)
    for name in estimator.parameters:
        if not is_called(name, _PARAMETERS) or name in estimator.invoker.params:
            continue
        for word in compared.get(name, ()):
            if is_called(word, _ABSOLUTE):
                return _told(estimator, name, word)
        word = _COUNTERPARTS.get(str(estimator.value(name)), "")
        if word and _answers_otherwise(estimator, told := _told(estimator, name, word)):
            return told
    return None


def for_its_error(estimator: Estimator, inputs: dict[str, Any]) -> Estimator:
    if not inputs.get("absolute_error"):
        return estimator
    told = _with_absolute_error(estimator)
    if told is None:
        raise Untaken("it has no criterion or loss that stands for the absolute error")
    return told
