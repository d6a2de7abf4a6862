"""Finds the driver of an operation, and joins it to a target."""

from __future__ import annotations

import importlib
import importlib.util
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ..calling.models import Estimator
from ..errors import Unusable
from ..loading import with_submodules
from ..names import is_fit
from ._fitting import fit_and_read

F = TypeVar("F", bound="Callable[..., Any]")


@dataclass(frozen=True)
class Driver:
    run: Callable[[Estimator, dict[str, Any]], Any] = fit_and_read
    # The inputs that the driver deals with itself, whatever the target takes.
    handles: Sequence[str] = ()
    # Sources for the target's parameters of these names, which turn off what it adds to the spec's problem.
    sets: Mapping[str, str] = field(default_factory=dict)
    # The variants that follow from the target's parameters.
    declarations: Callable[[Estimator], Mapping[str, Any]] = lambda estimator: {}
    # The method that gives the answers, under its usual name.
    call: str = "predict"


_DRIVERS: dict[str, Driver] = {}


def driver(*operations: str, **details: Any) -> Callable[[F], F]:
    """Register `function(estimator, inputs)` for these operations, or for the one of its name."""

    def register(function: F) -> F:
        _DRIVERS.update(dict.fromkeys(operations or [function.__name__], Driver(function, **details)))
        return function

    return register


def driver_for(signature: Mapping[str, Any]) -> Driver | None:
    if importlib.util.find_spec("numpy") is None:
        raise Unusable("A class is given NumPy arrays, so its environment needs NumPy.")
    with_submodules(importlib.import_module(str(__package__)))
    plain = Driver() if is_fit(signature["dimensions"], signature["arguments"]) else None
    return _DRIVERS.get(signature["name"], plain)


class ModelCall:
    def __init__(self, estimator: Estimator, driving: Driver) -> None:
        self.estimator, self._run = estimator, driving.run
        handled = {"queries", *driving.handles}
        handled.update(["with_probabilities"] if estimator.binding.probabilities else [])
        optional = (*estimator.signature["settings"], *estimator.signature["hints"])
        self.takes = [name for name in optional if name in handled or estimator.takes(name)]
        self.declarations = dict(driving.declarations(estimator))

    def __call__(self, inputs: dict[str, Any]) -> Any:
        return self._run(self.estimator, inputs)
