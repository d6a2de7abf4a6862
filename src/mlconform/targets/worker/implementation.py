"""A loaded Python target: its handshake, and its reply to each call."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Mapping
from typing import Any

from ...spelling import suggestion
from .callables import FunctionCall
from .classes import ClassCall, Estimator, binding_for
from .errors import Unusable, describe_error, reply_to
from .loading import (
    bundled_adapters,
    import_adapter,
    import_place,
    likely_operation,
    own_members,
    split_target,
)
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
        self._calls: dict[str, FunctionCall | ClassCall] = {}
        self._notes: list[str] = []
        self._package = ""

    def load(self, subject: Any) -> dict[str, Any]:
        """Find the operations, and return the handshake."""
        target = self._request.get("target", "")
        bundled = subject is None and target in bundled_adapters()
        place, member = split_target(target)
        if bundled:
            homes = import_adapter(target)
        else:
            homes = [import_place(place, self._request.get("foreign", ())) if subject is None else subject]
        self._package = str(getattr(homes[0], "__module__", getattr(homes[0], "__name__", ""))).split(".")[0]
        single = subject if callable(subject) else self._member(homes[0], member) if member else None
        members = self._single(single, member) if single else self._offered(homes, bundled)

        declarations: dict[str, Any] = {}
        for home in homes:
            declared = getattr(home, "DECLARATIONS", {})
            declarations.update(declared(self._request.get("param", {})) if callable(declared) else declared)
        for operation, found in members.items():
            call = self._calls[operation] = self._bind(operation, found)
            declarations.update({f"{operation}.{name}": value for name, value in call.declarations.items()})
            if call.unrecognised and not bundled and operation in self._request["wanted"]:
                advice = "--param sets one and --map renames one"
                listed = ", ".join(call.unrecognised)
                self._notes.append(
                    f"{operation}: not recognised, so left at their defaults: {listed} ({advice})."
                )
        self._refuse_unused_options()
        return {
            "name": str(getattr(homes[0], "NAME", "") if bundled else target),
            "version": str(getattr(homes[0], "VERSION" if bundled else "__version__", "")),
            "operations": {operation: call.takes for operation, call in self._calls.items()},
            "declarations": declarations,
            "notes": self._notes,
        }

    @staticmethod
    def _member(module: Any, path: str) -> Any:
        try:
            found = functools.reduce(getattr, path.split("."), module)
        except AttributeError:
            raise Unusable(f"It has no {path}.{suggestion(path, dir(module))}") from None
        if not callable(found):
            raise Unusable(f"{path} is neither a function nor a class.")
        return found

    def _single(self, found: Any, member: str) -> dict[str, Any]:
        name = member or getattr(found, "__name__", "it")
        operation = self._request.get("operation") or (name if name in self._signatures else None)
        if not operation:
            guess = likely_operation(name, self._signatures) or "OPERATION (mlconform list shows them)"
            raise Unusable(f"Say which operation {name} implements: add --as {guess}")
        return {operation: found}

    def _offered(self, homes: list[Any], bundled: bool) -> dict[str, Any]:
        members = {name: found for home in homes for name, found in own_members(home).items()}
        offered = {name: members[name] for name in self._signatures if name in members}
        target = self._request.get("target", "")
        for name in () if bundled else members.keys() - offered.keys():
            guess = likely_operation(name, self._signatures)
            if guess and guess not in offered:
                self._notes.append(
                    f"{name} was not checked. Rename it {guess}, or check {target}:{name} --as {guess}"
                )
        for name in () if bundled else self._signatures.keys() - offered.keys():
            if callable(getattr(homes[0], name, None)):
                self._notes.append(
                    f"{name} is imported, so it was not checked. List it in __all__ to check it."
                )
        if self._request.get("operation") and not offered:
            self._notes.append(f"--as goes with one function or class: {target}:NAME")
        self._notes.sort()
        return offered

    def _bind(self, operation: str, found: Any) -> FunctionCall | ClassCall:
        params, renames = (_scoped(self._request.get(option, {}), operation) for option in ("param", "map"))
        signature = self._signatures[operation]
        if not inspect.isclass(found):
            return FunctionCall(found, signature, params, renames)
        bound = binding_for(operation)
        if bound and hasattr(found, "fit"):
            return ClassCall(Estimator(found, params, renames), bound, signature)
        if any("__call__" in vars(base) for base in found.__mro__):
            estimator = Estimator(found, params, renames)
            call = FunctionCall(estimator.build(), signature, params, renames)
            call.parameters += estimator.parameters
            return call
        lack = "has no fit method" if bound else f"is a class, and {operation} needs a function"
        raise Unusable(f"{found.__name__} {lack}.")

    def _refuse_unused_options(self) -> None:
        """An option that reaches nothing is a mistake, and a run without it would mislead."""
        for option in ("param", "map"):
            for key, value in self._request.get(option, {}).items():
                scope, _, name = key.rpartition(".")
                calls = [call for operation, call in self._calls.items() if scope in ("", operation)]
                theirs = {parameter for call in calls for parameter in call.parameters}
                ours = {parameter for call in calls for parameter in call.ours}
                if option == "map" and name not in ours:
                    known = ", ".join(sorted(ours)) or "none"
                    raise Unusable(f"--map takes OURS=THEIRS, and {name} is not one of ours ({known}).")
                wanted = value if option == "map" else name
                if wanted not in theirs and not (option == "map" and name == "sample_weight"):
                    raise Unusable(
                        f"It has no parameter {wanted} for --{option}.{suggestion(wanted, theirs)}"
                    )

    def call(self, request: Mapping[str, Any], isolated: bool = False) -> dict[str, Any]:
        operation = request["operation"]
        arrays = self._signatures[operation]["arrays"]
        arguments = {name: to_argument(value, arrays.get(name)) for name, value in request["inputs"].items()}
        before = {name: fingerprint(value) for name, value in arguments.items()}
        try:
            output = to_json(self._calls[operation](arguments))
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and not isolated:
                raise
            return reply_to(error, self._package)
        return {"output": output, "changed": [k for k, v in arguments.items() if fingerprint(v) != before[k]]}


def start(request: Mapping[str, Any], subject: Any = None) -> tuple[Implementation, dict[str, Any]]:
    """Load the target, or take `subject` as loaded. The handshake carries the error if that fails."""
    implementation = Implementation(request)
    try:
        handshake = implementation.load(subject)
    except Unusable as error:
        handshake = {"error": str(error)}
    except (Exception, SystemExit) as error:
        handshake = {"error": describe_error(error), "missing_module": isinstance(error, ModuleNotFoundError)}
    return implementation, {"protocol": PROTOCOL, **handshake}
