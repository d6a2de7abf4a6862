"""Gives a fitted model the suite's weights in the place of its own."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ..calling.models import Estimator
from ..errors import Untaken


def fitted_on_anything(estimator: Estimator, columns: int, **wanted: Any) -> Any:
    """Fit two classes, only so that the model has all its attributes in their shapes."""
    X = np.outer([-1.0, 1, -2, 2, 1, -1], np.ones(columns)) + np.eye(6, columns) / 4
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return estimator.fit({"X": X, "y": np.array([0, 1, 0, 1, 0, 1]), **wanted}).own


def _shaped_like(old: Any, new: Any) -> Any:
    if isinstance(old, list) and isinstance(new, list):
        return [_shaped_like(*pair) for pair in zip(old, new)]
    return np.array(new, dtype=float).reshape(np.shape(old))


def plant(model: Any, attributes: Mapping[str, Any]) -> Any:
    try:
        for name, value in attributes.items():
            setattr(model, name, _shaped_like(getattr(model, name), value))
    except (AttributeError, ValueError):
        raise Untaken(f"the class has no {' and '.join(attributes)} to replace") from None
    return model


def require_effect(model: Any, ask: Callable[[Any], Any], probes: Sequence[Mapping[str, Any]]) -> None:
    """A model that answers from a private copy of its weights never receives ours, and is not judged."""
    first, second = (np.array(ask(plant(model, attributes))) for attributes in probes)
    if np.array_equal(first, second):
        raise Untaken(f"the class does not predict from {' and '.join(probes[0])}")
