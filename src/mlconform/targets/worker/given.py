"""Vets a binding from a config. It may be mistyped or older than the code, which is no fault of the code."""

from __future__ import annotations

import inspect
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from ...spelling import suggestion
from .binding import Binding
from .calling.sources import DERIVED, TABLES
from .calling.trees import READERS
from .drivers._registry import driver_for
from .errors import Unusable
from .introspection import REQUIRED, Parameters, method_parameters, parameters_of, takes_any_positions
from .offer import Offer
from .proposing.proposal import Proposal

_OF_A_MODEL = ("X", "y", "queries", "members", "combiner", "result", "model")


def given_proposal(offer: Offer, table: Mapping[str, Any]) -> Proposal:
    binding, subject, wanted = Binding.read(table), offer.subject, offer.wanted
    driver = offer.driver or (driver_for(wanted.signature) if binding.call and wanted.is_fit else None)
    sources = [
        *wanted.inputs,
        "module",
        *DERIVED,
        *TABLES,
        *([*_OF_A_MODEL, *driver.sets.values()] if driver else []),
    ]
    passed = [source.partition(".")[0] for source in binding.all_sources() if not source.startswith("=")]
    _require([*passed, *binding.fixed], sources, f"input of {wanted.name}")
    if binding.columns and "X" not in wanted.inputs:
        raise Unusable(f"Its binding sets columns, and {wanted.name} takes no table X.")
    named = (binding.fit, binding.call, binding.probabilities, binding.scores)
    called = [name for name in named if name not in ("", "__call__", *READERS)]
    beside = [name for name in called if hasattr(offer.module, name)]
    _require(called, [*dir(subject), *beside], "method or function of the code")

    # A helper method is called even if its object cannot be built.
    if not offer.method:
        _vet(subject, parameters_of(subject), binding.arguments, wanted.params)
    for name, arguments in ((binding.fit, binding.fit_arguments), (binding.call, binding.call_arguments)):
        if offer.is_class and name in called and hasattr(subject, name):
            _vet(getattr(subject, name), method_parameters(subject, name), arguments, wanted.params)
    return Proposal(binding)


def _require(names: Iterable[str], known: Collection[str], kind: str) -> None:
    for name in sorted(set(names).difference(known)):
        raise Unusable(f"Its binding names {name}, which is no {kind}.{suggestion(name, known)}")


def _vet(function: Any, parameters: Parameters, arguments: Collection[str], params: Collection[str]) -> None:
    name = getattr(function, "__name__", "the code")
    if takes_any_positions(function):
        return
    if len(inspect.signature(function).parameters) == len(parameters_of(function)):
        _require(arguments, parameters, f"parameter of {name}")
    for own, parameter in parameters.items():
        if parameter.default is REQUIRED and own not in (*arguments, *params):
            raise Unusable(f"Its binding gives no value for the parameter {own} of {name}.")
