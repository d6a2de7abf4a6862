"""The messages between the suite and a target, and the outcomes of a call."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import msgspec

from mlconform import UsageError
from mlconform.text import printable

VERSION = 1
MOST_BYTES = 16 * 2**20


@dataclass(frozen=True)
class Returned:
    output: Any
    changed: list[str] | None = None


@dataclass(frozen=True)
class Raised:
    message: str


@dataclass(frozen=True)
class Declined:
    message: str


@dataclass(frozen=True)
class Fault:
    """The process had to be replaced."""

    kind: Literal["timeout", "crash", "protocol", "flood"]
    message: str


Reply = Returned | Raised | Declined | Fault


class StartError(UsageError):
    def __init__(self, message: str, missing_module: bool = False) -> None:
        super().__init__(printable(message))
        self.missing_module = missing_module


class Handshake(msgspec.Struct):
    operations: list[str] | dict[str, list[str]]
    name: str = ""
    version: str = ""
    declarations: dict[str, Any] = {}
    notes: list[str] = []

    def takes(self, operation: str) -> frozenset[str]:
        """Return the settings and hints that the target wants to be sent."""
        return frozenset(self.operations[operation] if isinstance(self.operations, dict) else ())


class Target(Protocol):
    @property
    def handshake(self) -> Handshake: ...

    def stream(self, operation: str, calls: Sequence[dict[str, Any]]) -> Generator[Reply, None, None]:
        """Yield one outcome for each call, in order."""

    def restart(self) -> bool:
        """Discard any state that earlier calls left, and say whether that was possible."""

    def close(self) -> None: ...


def read_handshake(message: dict[str, Any]) -> Handshake:
    if message.get("protocol") != VERSION:
        found = message.get("protocol", "none")
        raise StartError(f'Its first message must have "protocol": {VERSION}, and has {found!r}.')
    if "error" in message:
        raise StartError(str(message["error"]), bool(message.get("missing_module")))
    # Some JSON writers cannot tell an empty object from an empty list.
    filled = {key: value for key, value in message.items() if value or key == "operations"}
    try:
        return msgspec.convert(filled, Handshake)
    except msgspec.ValidationError as error:
        raise StartError(f"Its handshake is malformed: {error}") from None


def read_reply(message: dict[str, Any]) -> Reply:
    if message.get("error") is not None:
        return Raised(str(message["error"]) or "an error with no message")
    if message.get("unsupported") is not None:
        return Declined(f"declined by the target: {message['unsupported']}")
    if "output" not in message:
        return Fault("protocol", 'malformed reply: it has none of "output", "error" and "unsupported"')
    changed = message.get("changed")
    return Returned(message["output"], [str(name) for name in changed] if isinstance(changed, list) else None)


_ENCODER = msgspec.json.Encoder(enc_hook=lambda array: array.tolist())


def encode(message: dict[str, Any]) -> bytes:
    return _ENCODER.encode(message) + b"\n"
