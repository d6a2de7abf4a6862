"""A loaded Python target: its handshake, and its reply to each request."""

from __future__ import annotations

import functools
import importlib
import inspect
from collections.abc import Mapping
from typing import Any

from ...spelling import suggestion
from .clock import CLOCK, OutOfTime, allowed
from .describing import answer_to, check_options, describe, why_no_proposal
from .errors import Unusable, describe_error, reply_to
from .given import given_proposal
from .loading import (
    Either,
    bundled_adapters,
    import_adapter,
    import_place,
    likely_operation,
    own_members,
    split_target,
    submodules_defining,
)
from .manners.answering import answer_in, stated_by
from .offer import EitherOffer, Offer
from .values import fingerprint, to_argument, to_json

PROTOCOL = 1


def _scoped(table: Mapping[str, Any], operation: str) -> dict[str, Any]:
    """Keep the entries written `name`, and over them those written `operation.name`."""
    own = {key.partition(".")[2]: value for key, value in table.items() if key.startswith(f"{operation}.")}
    return {**{key: value for key, value in table.items() if "." not in key}, **own}


class Implementation:
    def __init__(self, request: Mapping[str, Any]) -> None:
        self._request = request
        self._signatures = request["signatures"]
        self._target = request.get("target", "")
        self._offers: dict[str, Offer] = {}
        self._bindings: dict[str, dict[str, Any]] = {}
        # Why an operation that is there cannot be checked, and the submodule that each was taken from.
        self._unusable: dict[str, str] = {}
        self._submodules: dict[str, str] = {}
        self._notes: list[str] = []
        self._package = ""

    def load(self, subject: Any) -> dict[str, Any]:
        """Find the operations, and return the handshake."""
        bundled = subject is None and self._target in bundled_adapters()
        place, member = split_target(self._target)
        homes = import_adapter(self._target) if bundled else [self._import(place, member, subject)]
        home = inspect.getmodule(subject) if callable(subject) else homes[0]
        self._package = getattr(home, "__name__", "").split(".")[0]
        if callable(subject) or member:
            self._offer_one(subject if callable(subject) else None, home, member)
        else:
            homes += self._offer_all(homes, bundled)
        check_options(self._offers, self._request.get("param", {}), self._request.get("map", {}))

        declarations: dict[str, Any] = {}
        for declaring in () if self._request.get("ignore_declarations") else reversed(homes):
            declared = getattr(declaring, "DECLARATIONS", {})
            declarations.update(declared(self._request.get("param", {})) if callable(declared) else declared)
        first = {name: self._first(name, bundled) for name in self._offers if name in self._request["wanted"]}
        for name, proposal in first.items():
            declarations.update(
                {f"{name}.{key}": value for key, value in proposal.get("declarations", {}).items()}
            )
        return {
            "name": str(getattr(homes[0], "NAME", "") if bundled else ""),
            "version": str(getattr(homes[0], "VERSION" if bundled else "__version__", "")),
            "operations": {
                name: first.get(name, {}).get("takes", []) for name in (*self._offers, *self._unusable)
            },
            "declarations": declarations,
            "proposals": {name: proposal for name, proposal in first.items() if proposal},
            "unusable": self._unusable,
            "notes": sorted(self._notes),
        }

    def _import(self, place: str, member: str, subject: Any) -> Any:
        if subject is not None:
            return subject
        if self._request.get("load") == "definitions" or place.endswith(".ipynb"):
            from .definitions.modules import load_definitions

            return load_definitions(place, member.split(".")[0])
        return import_place(place, self._request.get("foreign", ()))

    def _first(self, operation: str, bundled: bool) -> dict[str, Any]:
        """Describe the binding that the user gave, or else the likeliest."""
        offer, given = self._offers[operation], self._request.get("binding")
        proposal = given_proposal(offer, given) if given else offer.first_proposal()
        if not proposal:
            self._unusable[operation] = f"it could not be called: {why_no_proposal(offer)}."
            return {}
        first = describe(offer, proposal)
        self._bindings[operation] = first["binding"]
        if bundled:
            return {**first, "plain": True, "notes": []}
        return {
            **first,
            "open": not (offer.wanted.standard_only or given),
            "submodule": self._submodules.get(operation, ""),
        }

    def _add(self, operation: str, found: Any, module: Any, method: str = "") -> None:
        params, renames = (_scoped(self._request.get(option, {}), operation) for option in ("param", "map"))
        scanning = bool(self._request.get("scanning"))
        details = (module, self._signatures[operation], params, renames)
        self._offers[operation] = (
            EitherOffer(found, *details)
            if isinstance(found, Either)
            else Offer(found, *details, method, scanning)
        )

    def _offer_one(self, found: Any, module: Any, path: str) -> None:
        method = ""
        if found is None:
            *owners, name = path.split(".")
            try:
                owner = functools.reduce(getattr, owners, module)
                found = getattr(owner, name)
            except AttributeError:
                raise Unusable(f"It has no {path}.{suggestion(path, dir(module))}") from None
            if inspect.isclass(owner) and inspect.isfunction(found):
                found, method = owner, name
        if not callable(found):
            raise Unusable(f"{path} is neither a function nor a class.")
        name = path or getattr(found, "__name__", "it")
        operation = self._request.get("operation") or (name if name in self._signatures else None)
        if not operation:
            guess = likely_operation(name, self._signatures) or "OPERATION (mlconform list shows them)"
            raise Unusable(f"Say which operation {name} implements: add --as {guess}")
        self._add(operation, found, module, method)

    def _offer_all(self, homes: list[Any], bundled: bool) -> list[Any]:
        """Offer each member that is named like an operation, and return the submodules that gave some."""
        members = {
            name: (found, home)
            for home in homes
            for name, found in own_members(home, self._signatures).items()
        }
        for name in self._signatures:
            if name in members:
                self._add(name, *members[name])
        if bundled:
            return []
        submodules = self._offer_from_submodules(homes[0])
        for name in members.keys() - self._offers.keys():
            guess = likely_operation(name, self._signatures)
            if guess and guess not in self._offers:
                advice = f"Rename it {guess}, or check {self._target}:{name} --as {guess}"
                self._notes.append(f"{name} was not checked. {advice}")
        for name in self._signatures.keys() - self._offers.keys() - self._unusable.keys():
            if callable(vars(homes[0]).get(name)):
                self._notes.append(
                    f"{name} is imported, so it was not checked. List it in __all__ to check it."
                )
        if self._request.get("operation") and not self._offers:
            self._notes.append(f"--as goes with one function or class: {self._target}:NAME")
        return submodules

    def _offer_from_submodules(self, package: Any) -> list[Any]:
        names = [name for name in self._request["wanted"] if name not in self._offers]
        loaded = []
        for name, places in submodules_defining(package, names).items():
            try:
                modules = [importlib.import_module(place) for place in places]
            except (Exception, SystemExit) as error:
                self._unusable[name] = f"its module could not be imported: {describe_error(error)}"
                continue
            found = {id(vars(module)[name]): module for module in modules if callable(vars(module).get(name))}
            if len(found) > 1:
                self._unusable[name] = f"it is defined in {' and '.join(places)}. Export the one to check."
            elif found:
                [module] = found.values()
                self._add(name, vars(module)[name], module)
                self._submodules[name] = module.__name__
                loaded.append(module)
        return loaded

    def call(self, request: Mapping[str, Any], isolated: bool = False) -> dict[str, Any]:
        try:
            with allowed(request.get("allowance")):
                return self._answer(request)
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and not isolated:
                raise
            return reply_to(error, self._package)

    def _answer(self, request: Mapping[str, Any]) -> dict[str, Any]:
        operation = request["operation"]
        if operation in self._unusable:
            return {"unsupported": self._unusable[operation]}
        offer, binding = self._offers[operation], request.get("binding") or self._bindings[operation]
        if request.get("ask", "stated") != "stated":
            return {"output": answer_to(request["ask"], offer, binding)}
        arrays = self._signatures[operation]["arrays"]
        arguments = {name: to_argument(value, arrays.get(name)) for name, value in request["inputs"].items()}
        if request.get("ask") == "stated":
            return {"output": stated_by(offer, binding, arguments)}
        manner, left_alone = request.get("manner", ""), request.get("left_alone", ())
        if manner or left_alone:
            return {"output": to_json(answer_in(manner, left_alone, offer, binding, arguments))}
        before = {name: fingerprint(value) for name, value in arguments.items()}
        output = to_json(offer.answer(binding, arguments))
        return {"output": output, "changed": [k for k, v in arguments.items() if fingerprint(v) != before[k]]}


def start(request: Mapping[str, Any], subject: Any = None) -> tuple[Implementation, dict[str, Any]]:
    """Load the target, or take `subject` as loaded. The handshake carries the error if that fails."""
    implementation = Implementation(request)
    CLOCK.is_watched = bool(request.get("scanning")) and __name__.startswith("mlconform_worker")
    try:
        handshake = implementation.load(subject)
    except Unusable as error:
        handshake = {"error": str(error)}
    except (Exception, SystemExit, OutOfTime) as error:
        handshake = {"error": describe_error(error), "missing_module": isinstance(error, ModuleNotFoundError)}
    return implementation, {"protocol": PROTOCOL, **handshake}
