"""Runs a Python target inside the suite's own process, for debuggers, notebooks and pitfalls."""

import math
import warnings
from collections.abc import Generator, Sequence
from contextlib import nullcontext
from typing import Any

from mlconform.document.spec import spec
from mlconform.targets.protocol import Reply, read_handshake, read_reply
from mlconform.targets.worker.implementation import start
from mlconform.targets.worker.sources import fresh_imports


def describe(operations: Sequence[str], **request: Any) -> dict[str, Any]:
    """Return what the Python worker must know to load a target and call it."""
    signatures = {
        name: {
            "arguments": list(signature.arguments),
            "settings": list(signature.settings),
            "hints": list(signature.hints),
            "arrays": {
                k: s.element for k, s in signature.inputs.items() if s.dimensions and s.element != "json"
            },
            "elementwise": signature.block.elementwise,
            "aliases": signature.block.aliases,
        }
        for name, signature in spec().signatures.items()
        if request.get("operation") in ("", None, name)
    }
    return {"signatures": signatures, "wanted": list(operations), **request}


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
