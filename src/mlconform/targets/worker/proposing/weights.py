"""Finds where a linear model keeps its weights, which tell more than its predictions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..binding import Binding
from ..calling.models import Estimator, Model
from ..calling.records import coefficients
from ..introspection import returned_names

# Uneven columns, so that weights for internally rescaled data do not pass for the real ones.
_X = np.array(
    [[1, 0, 2], [2, 1, -1], [0, 2, 1], [3, -1, 0], [-1, 1, 0], [0, -2, 1], [1, 1, 1], [2, 0, 0]]
) * [1, 0.6, 1.3]
_Y = np.array([1, 1, 0, 1, 0, 0, 0, 1])
_MODEST = {
    "penalty": 1.0,
    "C": 1.0,
    "epsilon": 0.1,
    "l1_ratio": 0.5,
    "kernel": "linear",
    "fit_intercept": True,
    "step_size": 0.01,
    "steps": 50,
}


def _places(estimator: Estimator, own: Any) -> Iterator[tuple[str, Any]]:
    if estimator.is_class:
        yield from vars(own).items()
    elif returned_names(estimator.subject):
        yield from ((str(index), part) for index, part in enumerate(own))
    else:
        yield "all", own


def with_weights(estimator: Estimator) -> Binding:
    """Accept numbers as the weights only if the model's own predictions follow from them."""
    binding, columns = estimator.binding, _X.shape[1]
    classifies = "labels" in estimator.signature["fields"]
    model = estimator.fit({"X": _X.copy(), "y": _Y.copy() if classifies else _Y + 0.5, **_MODEST})
    sizes = {name: np.size(value) for name, value in _places(estimator, model.own) if _is_numbers(value)}
    scalars = [name for name, size in sizes.items() if size == 1]
    layouts = {columns: ["", *scalars, *(f"-{name}" for name in scalars)], columns + 1: ["first", "last"]}
    for name, size in sizes.items() if not model.coefficients(columns) else ():
        for intercept in layouts.get(size, ()):
            found = binding.but(weights=name, intercept=intercept)
            record = coefficients(model.own, found, columns)
            weights = record["weights"].astype(float)
            scores = _X @ weights + (np.sum(record["intercept"]) if intercept else 0)
            if (
                _flips_at_zero(model, weights, scores)
                if classifies
                else np.allclose(np.ravel(model.predictions(_X)), scores, 1e-9, 0)
            ):
                return found
    return binding


def _flips_at_zero(model: Model, weights: Any, scores: Any) -> bool:
    on_boundary = _X - np.outer(scores, weights) / (weights @ weights)
    above, below = (np.ravel(model.predictions(on_boundary + sign * 1e-6 * weights)) for sign in (1, -1))
    return bool((above > 0.5).all() and (below < 0.5).all())


def _is_numbers(value: Any) -> bool:
    if isinstance(value, list):
        return all(isinstance(item, float) for item in value)
    return isinstance(value, (float, int, np.ndarray)) and np.asarray(value).dtype.kind in "fi"
