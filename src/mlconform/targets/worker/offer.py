"""One function or class, offered as one operation: its possible bindings, and a call under each."""

from __future__ import annotations

import copy
import dataclasses
import functools
import importlib
import inspect
import itertools
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from .binding import Binding
from .calling.functions import FunctionCall
from .calling.literals import replacing
from .calling.models import Estimator
from .calling.sources import value_of
from .clock import CLOCK
from .definitions.former_libraries import restore_former_calls
from .definitions.script_data import answer_unless_it_strays
from .definitions.slips import naming_slips
from .drivers._registry import Driver, ModelCall, driver_for
from .introspection import has_method, parameters_of
from .loading import Either
from .proposing.exploring import explore, progress, samples_for
from .proposing.forms import forms_for, in_form
from .proposing.functions import function_proposals
from .proposing.literals import with_literals
from .proposing.models import model_proposals
from .proposing.proposal import Proposal
from .proposing.wanted import Wanted, has_one_row_of_weights
from .values import numpy

_MOST_SHAPES, _MOST_VARIED, _MOST_PROPOSALS, _MOST_EXPLORED = 2000, 60, 500, 300


class Offer:
    """`method` names the method of a class that is itself the function. `scanning` allows bolder guesses."""

    def __init__(
        self,
        subject: Any,
        module: Any,
        signature: Mapping[str, Any],
        params: Mapping[str, Any],
        renames: Mapping[str, str],
        method: str = "",
        scanning: bool = False,
    ) -> None:
        self.subject, self.method, self.module = subject, method, module
        self.is_class = inspect.isclass(subject)
        is_model = self.is_class and (
            signature["fields"] or hasattr(subject, "fit") or not has_method(subject, "__call__")
        )
        self.driver = driver_for(signature) if is_model and not method else None
        self.wanted = Wanted(signature, params, renames, subject, module, scanning=scanning)
        self.wanted = _driven(self.wanted, self.driver) if self.driver else self.wanted
        self._calls: dict[str, FunctionCall | ModelCall] = {}
        self._sample: dict[str, Any] = {}

    def first_proposal(self) -> Proposal | None:
        return self._as_specified() or next(iter(self._shapes(self.wanted)), None)

    def _as_specified(self) -> Proposal | None:
        """A function whose parameters are all the spec's own is taken at its word, without reading it."""
        wanted = self.wanted
        names = list(parameters_of(self.subject)) if inspect.isfunction(self.subject) else []
        is_plain = names and wanted.is_standard(self.subject) and {*names} <= {*wanted.inputs}
        if not is_plain or wanted.params or wanted.renames or hasattr(self.module, "__definitions__"):
            return None
        return Proposal(Binding({name: name for name in names}))

    def proposals(self) -> list[Proposal]:
        pairs = itertools.product(self._shapes(self.wanted)[:_MOST_VARIED], forms_for(self.wanted))
        likeliest = sorted(pairs, key=lambda pair: pair[0].unlikelihood + pair[1]["cost"])
        found = filter(None, (in_form(self.wanted, shape, form) for shape, form in likeliest))
        return list(itertools.islice(_distinct(found), _MOST_PROPOSALS))

    def explored(self) -> list[Proposal]:
        """Search on with the inputs of an earlier call, which got no answer."""
        wanted = dataclasses.replace(self.wanted, exploring=True)
        shapes = list(itertools.islice(_distinct(self._shapes(wanted)), _MOST_EXPLORED))

        def measure(proposal: Proposal) -> float:
            call = functools.partial(answer_unless_it_strays, self._answer, proposal.binding.table())
            samples = samples_for(proposal.binding.columns, self._sample)
            return max(progress(functools.partial(call, inputs)) for inputs in samples)

        forms = sorted(forms_for(wanted), key=lambda form: form["cost"])
        return explore(shapes, forms, functools.partial(in_form, wanted), measure)

    def _shapes(self, wanted: Wanted) -> list[Proposal]:
        found = (
            one for shape in self._by_signature(wanted) for one in with_literals(wanted, self.subject, shape)
        )
        return sorted(itertools.islice(found, _MOST_SHAPES), key=lambda shape: shape.unlikelihood)

    def _by_signature(self, wanted: Wanted) -> Iterator[Proposal]:
        subject = self.subject
        if self.driver:
            yield from model_proposals(wanted, subject, self.module, self.driver.call)
            return
        trains = wanted.is_fit and inspect.isfunction(subject) and "queries" not in parameters_of(subject)
        driver = driver_for(wanted.signature) if trains and numpy() else None
        for proposal in (
            model_proposals(_driven(wanted, driver), subject, self.module, driver.call) if driver else ()
        ):
            # A function that the user names is first taken as the spec describes it.
            yield proposal.but(0 if wanted.scanning else 1.1)
        for proposal in function_proposals(wanted, subject, self.method):
            yield proposal.but(0.2 * wanted.scanning)

    def call_for(self, table: Mapping[str, Any]) -> FunctionCall | ModelCall:
        key = repr(table)
        if key not in self._calls:
            binding, signature = Binding.read(table), self.wanted.signature
            details = (self.subject, self.module, signature, binding, self.wanted.params)
            if binding.containers == "frames" and hasattr(self.module, "__definitions__"):
                # Code that is handed a data frame need not import pandas itself.
                with CLOCK.paused():
                    importlib.import_module("pandas")
                restore_former_calls()
            has_predictor = not self.is_class and binding.call not in ("", "__call__")
            driver = driver_for(signature) if has_predictor else self.driver
            self._calls[key] = ModelCall(Estimator(*details), driver) if driver else FunctionCall(*details)
        return self._calls[key]

    def answer(self, table: Mapping[str, Any], inputs: dict[str, Any]) -> Any:
        if self.wanted.scanning and len(inputs) > len(self._sample):
            self._sample = copy.deepcopy(inputs)
        return answer_unless_it_strays(self._answer, table, inputs)

    def _answer(self, table: Mapping[str, Any], inputs: dict[str, Any]) -> Any:
        # A constant in the place of a literal holds for every method, and not only during the fit.
        written = table.get("literals", {}).items()
        constants = {number: value_of(source, {}) for number, source in written if source.startswith("=")}
        with naming_slips(self.subject), replacing(self.subject, constants):
            return self.call_for(table)(inputs)

    def with_weights(self, table: Mapping[str, Any]) -> Binding:
        call, binding = self.call_for(table), Binding.read(table)
        linear = "X" in self.wanted.arguments and has_one_row_of_weights(self.wanted)
        if (
            isinstance(call, ModelCall)
            and linear
            and binding.call
            and not (binding.weights or binding.columns)
        ):
            from .proposing.weights import with_weights

            return with_weights(call.estimator)
        return binding


class EitherOffer(Offer):
    """It is described as its first class, and each call goes to the class that the case is for."""

    def __init__(self, either: Either, *details: Any) -> None:
        super().__init__(next(iter(either.classes.values())), *details)
        offers = {value: Offer(cls, *details) for value, cls in either.classes.items()}
        self._by = either.by
        self._each = {
            value: own.call_for(own.proposals()[0].binding.table()) for value, own in offers.items()
        }

    def answer(self, table: Mapping[str, Any], inputs: dict[str, Any]) -> Any:
        return self._each[inputs[self._by]](inputs)


def _driven(wanted: Wanted, driver: Driver) -> Wanted:
    # A scikit-learn estimator has said what its interface is.
    modules = [base.__module__.split(".")[:2] for base in getattr(wanted.subject, "__mro__", ())]
    standard = any(module[0] == "sklearn" and module[1] not in ("base", "utils") for module in modules)
    extra = ["members", "combiner"]
    return dataclasses.replace(
        wanted, sets=driver.sets, extra=extra, handled=driver.handles, standard_only=standard
    )


def _distinct(proposals: Iterable[Proposal]) -> Iterator[Proposal]:
    seen = set()
    for proposal in proposals:
        if (key := json.dumps(proposal.binding.table(), sort_keys=True)) not in seen:
            seen.add(key)
            yield proposal
