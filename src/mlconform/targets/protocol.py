"""The messages between the suite and a target, and the kinds of reply to a call."""

import re
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeGuard

import msgspec

from mlconform import UsageError
from mlconform.text import printable

VERSION = 1
MOST_BYTES = 16 * 2**20

# These come from a slip in the program's text, whatever the input.
_SLIPS = ("NameError", "UnboundLocalError", "ReferenceError", "AttributeError", "ImportError", "SyntaxError")


@dataclass(frozen=True)
class Returned:
    output: Any
    changed: list[str] | None = None
    late: bool = False


@dataclass(frozen=True)
class Raised:
    """A `refusal` is an exception that the input can explain. Any other is a bug."""

    message: str
    type: str
    refusal: bool
    # Whether the target's own `raise` statement threw it.
    deliberate: bool = False


@dataclass(frozen=True)
class Declined:
    message: str


@dataclass(frozen=True)
class Untaken:
    """The case needs a value of an optional setting that the target does not take, which is no decline."""

    message: str


@dataclass(frozen=True)
class Fault:
    """The process had to be replaced. A "hang" is a timeout that slowness cannot explain."""

    kind: Literal["timeout", "hang", "crash", "protocol", "flood"]
    message: str
    waited: float = 0.0


Reply = Returned | Raised | Declined | Untaken | Fault


def is_timeout(reply: Reply) -> TypeGuard[Fault]:
    return isinstance(reply, Fault) and reply.kind == "timeout"


class StartError(UsageError):
    def __init__(self, message: str, missing_module: bool = False) -> None:
        super().__init__(printable(message))
        self.missing_module = missing_module


class Proposal(msgspec.Struct):
    """A binding that the Python worker offers to try, and what follows from it.

    A `plain` one is the spec's own way to call. An `open` one has alternatives. `guesses` counts the
    parameters whose names told nothing, and a `fallback` counts only if nothing else runs.
    """

    binding: dict[str, Any] = {}
    takes: list[str] = []
    declarations: dict[str, Any] = {}
    own_intercept: bool = False
    plain: bool = True
    open: bool = False
    guesses: int = 0
    fallback: bool = False
    submodule: str = ""
    notes: list[str] = []


class Handshake(msgspec.Struct):
    operations: list[str] | dict[str, list[str]]
    name: str = ""
    version: str = ""
    declarations: dict[str, Any] = {}
    notes: list[str] = []
    proposals: dict[str, Proposal] = {}
    unusable: dict[str, str] = {}

    @property
    def bindings(self) -> dict[str, dict[str, Any]]:
        """Return how each operation is reached, where that is not as the spec would lead anyone to expect."""
        found = {
            name: {
                **({} if one.plain else one.binding),
                **({"module": one.submodule} if one.submodule else {}),
            }
            for name, one in self.proposals.items()
        }
        return {name: binding for name, binding in found.items() if binding}

    def takes(self, operation: str) -> frozenset[str]:
        """Return the settings and hints that the target wants to be sent."""
        return frozenset(self.operations.get(operation, ()) if isinstance(self.operations, dict) else ())


class Target(Protocol):
    @property
    def handshake(self) -> Handshake: ...

    @property
    def jobs(self) -> int: ...

    @property
    def timeout(self) -> float: ...

    def stream(
        self, operation: str, calls: Sequence[dict[str, Any]], patient: bool = False, **envelope: Any
    ) -> Generator[Reply, None, None]:
        """Yield one reply for each call, in order. `patient` waits past the time limit."""

    def restart(self) -> bool:
        """Go on in one fresh process, and say whether that was possible."""

    def close(self) -> None: ...


def read_handshake(message: dict[str, Any]) -> Handshake:
    if message.get("protocol") != VERSION:
        found = message.get("protocol", "none")
        raise StartError(f'Its first message must have "protocol": {VERSION}, and has {found!r}.')
    if message.get("error"):
        raise StartError(str(message["error"]), bool(message.get("missing_module")))
    # Some JSON writers cannot tell an empty object from an empty list.
    filled = {key: value for key, value in message.items() if value or key == "operations"}
    try:
        return msgspec.convert(filled, Handshake)
    except msgspec.ValidationError as error:
        raise StartError(f"Its handshake is malformed: {error}") from None


def read_reply(message: dict[str, Any], due: int | None = None) -> Reply:
    if message.get("id") != due:
        found = str(message.get("id", "none"))[:40]
        advice = "Each request needs one reply, in order, and nothing else may read stdin."
        return Fault("protocol", f"malformed reply: it has the wrong id ({found}). {advice}")
    # Many JSON writers send every key of a record, with an empty value for those that do not apply.
    said = [key for key in ("error", "unsupported", "untaken") if message.get(key)]
    said += ["output"] * (message.get("output") is not None)
    said += [key for key in ("error", "unsupported") if message.get(key) == ""]
    said += ["output"] * ("output" in message)
    match said[:1]:
        case ["output"]:
            changed = message.get("changed")
            return Returned(message["output"], list(map(str, changed)) if isinstance(changed, list) else None)
        case ["error"]:
            text = str(message["error"]) or "an error with no message"
            kind = str(message.get("type") or re.sub(r"[-\d.]+", "", text.partition(":")[0]))
            refusal = bool(message.get("refusal", kind not in _SLIPS))
            return Raised(text, kind, refusal, bool(message.get("deliberate")))
        case ["unsupported"]:
            return Declined(str(message["unsupported"]) or "no reason was given")
        case ["untaken"]:
            return Untaken(str(message["untaken"]))
    return Fault("protocol", 'malformed reply: it has none of "output", "error" and "unsupported"')


_ENCODER = msgspec.json.Encoder(enc_hook=lambda array: array.tolist())


def encode(message: dict[str, Any]) -> bytes:
    return _ENCODER.encode(message) + b"\n"
