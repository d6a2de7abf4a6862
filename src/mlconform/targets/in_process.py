"""Runs a Python target inside the suite's own process, for debuggers, notebooks and pitfalls."""

import math
import warnings
from collections.abc import Generator, Sequence
from contextlib import nullcontext
from typing import Any

from mlconform.document.signatures import Signature
from mlconform.document.spec import spec
from mlconform.targets.protocol import Reply, read_handshake, read_reply
from mlconform.targets.worker.implementation import start
from mlconform.targets.worker.sources import fresh_imports


def describe(operations: Sequence[str], **request: Any) -> dict[str, Any]:
    """Return what the Python worker must know to load a target and call it."""
    named = [request["operation"]] if request.get("operation") else spec().signatures
    signatures = {name: _as_data(spec().signatures[name]) for name in named}
    return {"signatures": signatures, "wanted": list(operations), **request}


def _as_data(signature: Signature) -> dict[str, Any]:
    dimensions = {name: slot.dimensions for name, slot in signature.inputs.items() if slot.dimensions}
    result = signature.returns.dimensions if signature.returns else ("q",) * ("queries" in dimensions)
    # The dimensions of the result whose entries can be had one call at a time.
    items = [name for name in result if name in ("n", "q", "n_samples")][: 1 + ("Z" in dimensions)]
    return {
        "name": signature.name,
        **{kind: list(getattr(signature, kind)) for kind in ("arguments", "settings", "hints", "fields")},
        "arrays": {
            name: signature.inputs[name].element
            for name in dimensions
            if signature.inputs[name].element != "json"
        },
        "dimensions": dimensions,
        "items": items,
        "flat": len(result) == 1 and not signature.fields,
        "elementwise": signature.block.elementwise,
        "aliases": signature.block.aliases,
    }


class InProcess:
    jobs = 1
    timeout = math.inf

    def __init__(self, request: dict[str, Any], subject: object = None) -> None:
        with fresh_imports() if subject is None else nullcontext():
            self._implementation, greeting = start(request, subject)
        self.handshake = read_handshake(greeting)

    @classmethod
    def of(cls, subject: object, operation: str) -> "InProcess":
        return cls(describe([operation], operation=operation), subject)

    def stream(
        self, operation: str, calls: Sequence[dict[str, Any]], patient: bool = False, **envelope: Any
    ) -> Generator[Reply, None, None]:
        for inputs in calls:
            with warnings.catch_warnings(action="ignore"):
                reply = self._implementation.call({"operation": operation, "inputs": inputs, **envelope})
            yield read_reply(reply)

    def restart(self) -> bool:
        return False

    def close(self) -> None:
        pass
