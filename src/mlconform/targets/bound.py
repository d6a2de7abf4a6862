"""A target whose operations are called by chosen bindings."""

import itertools
import math
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any

import msgspec
from msgspec.structs import replace

from mlconform.targets.pool import LONG_SECONDS
from mlconform.targets.protocol import (
    Declined,
    Fault,
    Handshake,
    Proposal,
    Raised,
    Reply,
    Returned,
    Target,
    Untaken,
)
from mlconform.targets.worker.clock import LEFT_OUT, OutOfTime

TOO_SLOW = Untaken(LEFT_OUT)
# The share of the limit on one call that it may spend computing. The rest is for a busy machine.
COMPUTING = 1 / 3

_UNCHARGED = ("clock", "proposals", "explored", "traits")
_names = itertools.count()


class Traits(msgspec.Struct):
    """What the text of the code shows, and its answers do not."""

    # The literals of a binding that take out its guards against 0.
    exact_numbers: dict[str, str] = {}
    # Those that lift what its author chose and the spec has no setting for: a large guard, or a low tree.
    own_choices: dict[str, str] = {}
    approximates: bool = False
    is_empty: bool = False
    resamples: bool = False
    rescales: bool = False
    takes_steps: bool = False
    is_python2: bool = False


class Bound:
    def __init__(self, target: Target, chosen: Mapping[str, Proposal] | None = None) -> None:
        self._target = target
        self._chosen = dict(chosen or {})
        self._unusable: dict[str, str] = {}
        self._deadline = math.inf
        self.allowance: dict[str, Any] = {}
        self.is_spent = False

    def allow(self, seconds: float) -> None:
        """Leave out all calls after this much more time. One case of an iterative solver can take many.

        Python code is charged its processor time, so that a busy machine changes no verdict.
        """
        self.is_spent = False
        if self._target.handshake.proposals:
            self.allowance = {"name": next(_names), "total": seconds, "each": COMPUTING * self.timeout}
        else:
            self._deadline = time.monotonic() + seconds

    @contextmanager
    def within(self, seconds: float) -> Iterator[None]:
        """The same for a while."""
        before = self.allowance, self._deadline, self.is_spent
        self.allow(seconds)
        try:
            yield
        finally:
            self.allowance, self._deadline, self.is_spent = before

    def clock(self, operation: str) -> float:
        """Return a reading of the time that calls are charged."""
        return (self.allowance and self._ask(operation, "clock")) or time.monotonic()

    def traits(self, operation: str) -> Traits:
        is_python = operation in self.handshake.proposals
        return msgspec.convert((is_python and self._ask(operation, "traits")) or {}, Traits)

    @property
    def jobs(self) -> int:
        return self._target.jobs

    @property
    def timeout(self) -> float:
        return self._target.timeout

    @property
    def handshake(self) -> Handshake:
        own = self._target.handshake
        if not (self._chosen or self._unusable):
            return own
        takes = {name: list(own.takes(name)) for name in own.operations}
        return replace(
            own,
            operations=takes | {name: proposal.takes for name, proposal in self._chosen.items()},
            proposals=own.proposals | self._chosen,
            unusable=own.unusable | self._unusable,
        )

    def choose(self, operation: str, proposal: Proposal) -> None:
        self._chosen[operation] = replace(proposal, submodule=self.handshake.proposals[operation].submodule)

    def trying(self, operation: str, proposal: Proposal) -> "Bound":
        return Bound(self, {operation: proposal})

    def give_up(self, operation: str, reason: str) -> None:
        self._unusable[operation] = reason

    def proposals(self, operation: str) -> list[Proposal]:
        """Ask the worker for the bindings that are worth trying, likeliest first."""
        return msgspec.convert(self._ask(operation, "proposals") or [], list[Proposal])

    def explored(self, operation: str) -> list[Proposal]:
        """Ask the worker for bindings under which the code runs, or else for the one that gets furthest."""
        return msgspec.convert(self._ask(operation, "explored") or [], list[Proposal])

    def with_weights(self, operation: str, proposal: Proposal) -> Proposal:
        """Ask the worker to add where the model keeps its weights, if it can tell."""
        found = self.trying(operation, proposal)._ask(operation, "weights")
        better = found and found["binding"] != proposal.binding
        return replace(proposal, binding=found["binding"], plain=False) if better else proposal

    def _ask(self, operation: str, question: str) -> Any:
        [reply] = self.stream(operation, [{}], ask=question)
        return reply.output if isinstance(reply, Returned) else None

    def stream(
        self, operation: str, calls: Sequence[dict[str, Any]], patient: bool = False, **envelope: Any
    ) -> Generator[Reply, None, None]:
        if operation in self._unusable:
            return (Declined(self._unusable[operation]) for _ in calls)
        if operation in self._chosen:
            envelope.setdefault("binding", self._chosen[operation].binding)
        if self.allowance and envelope.get("ask") not in _UNCHARGED:
            envelope["allowance"] = self.allowance | envelope.get("allowance", {})
        patient = patient and self._deadline == math.inf
        waited = max(LONG_SECONDS, 3 * self.timeout) if patient else self.timeout
        return self._in_time(self._target.stream(operation, calls, patient, **envelope), len(calls), waited)

    def _in_time(
        self, replies: Generator[Reply, None, None], count: int, waited: float
    ) -> Generator[Reply, None, None]:
        with closing(replies):
            for _ in range(count):
                reply = next(replies) if time.monotonic() < self._deadline else TOO_SLOW
                self.is_spent |= reply == TOO_SLOW
                if isinstance(reply, Raised) and reply.type == OutOfTime.__name__:
                    reply = Fault("timeout", f"timed out: {OutOfTime()} (--timeout allows more)", waited)
                yield reply

    def restart(self) -> bool:
        return self._target.restart()

    def close(self) -> None:
        self._target.close()
