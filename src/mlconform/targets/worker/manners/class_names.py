"""Gives a classifier other labels than 0 to K-1, and reads its answers back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from ..calling.models import Estimator, Model
from ..errors import Unreadable, Untaken
from ..values import numpy, to_json

# All keep the classes in order. No code is -1, 0, 1 or a position, which a model might answer by itself.
# The signs are for a model that has shown that it takes codes.
_NAMES: dict[str, Callable[[int], Any]] = {
    "class_codes": lambda number: 60 + 3 * number,
    "class_signs": lambda number: 2 * number - 1,
    "class_names": lambda number: f"{number:02}" + "x" * (number % 3 * 2 + 1),
}


class WrongLabel(Unreadable):
    """A model that takes any labels has predicted one that it was not given."""


class _Named(Model):
    """It hides the model's attributes, which speak of the other labels."""

    def __init__(self, model: Model, labels: list[Any]) -> None:
        self.own, self._model, self._labels = None, model, labels
        self._in_order = to_json(getattr(model.own, "classes_", None)) == labels

    def predictions(self, rows: Any) -> Any:
        answers = to_json(numpy().ravel(self._model.predictions(rows)))
        strangers = [answer for answer in answers if answer not in self._labels]
        if strangers and isinstance(strangers[0], str):
            raise WrongLabel(f"it predicts {strangers[0]!r}, and the labels are {self._labels}")
        if strangers and self._in_order:
            raise WrongLabel(f"it predicts {strangers[0]!r}, and its own classes_ are {self._labels}")
        if strangers:
            raise Untaken("it answers with labels of its own")
        return [self._labels.index(answer) for answer in answers]

    def probabilities(self, rows: Any) -> Any:
        return self._model.probabilities(rows) if self._in_order else None

    def scores(self, rows: Any) -> Any:
        return self._model.scores(rows) if self._in_order else None

    def coefficients(self, columns: int) -> dict[str, Any]:
        return {}


def _keeps(model: Any, labels: list[Any]) -> bool:
    kept = (value for value in getattr(model, "__dict__", {}).values() if hasattr(value, "__len__"))
    short = (value for value in kept if getattr(value, "shape", (len(labels),)) == (len(labels),))
    return any(set(map(str, value)) == set(map(str, labels)) for value in short)


def _naming(name: Callable[[int], Any]) -> Callable[[Estimator, Mapping[str, Any]], Model]:
    def fit(estimator: Estimator, values: Mapping[str, Any]) -> Model:
        y, binding = values["y"], estimator.binding
        in_one_table = not binding.all_sources().isdisjoint({"X_with_y", "n_classes"})
        if y.dtype.kind != "i" or binding.labels != "zero_one" or binding.y == "one_hot" or in_one_table:
            raise Untaken("it takes labels of one form only")
        labels = [name(number) for number in range(y.max() + 1)]
        model = estimator.fit_afresh({**values, "y": numpy().array(labels)[y]})
        # Code that counts its classes by the largest label is right for the spec's labels alone.
        if not isinstance(labels[0], str) and not _keeps(model.own, labels):
            raise Untaken("it keeps no list of its classes")
        return _Named(model, labels)

    return fit


FITS = {manner: _naming(name) for manner, name in _NAMES.items()}
