"""A target whose operations are called by chosen bindings."""

import math
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any

import msgspec
from msgspec.structs import replace

from mlconform.targets.protocol import Declined, Handshake, Proposal, Reply, Returned, Target, Untaken

TOO_SLOW = Untaken("left out for lack of time (--timeout allows more)")


class Bound:
    def __init__(self, target: Target, chosen: Mapping[str, Proposal] | None = None) -> None:
        self._target = target
        self._chosen = dict(chosen or {})
        self._unusable: dict[str, str] = {}
        self._deadline = math.inf

    @contextmanager
    def within(self, seconds: float) -> Iterator[None]:
        """Put no more calls after this time. One case of an iterative solver can take many."""
        self._deadline = time.monotonic() + seconds
        try:
            yield
        finally:
            self._deadline = math.inf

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
        patient = patient and self._deadline == math.inf
        return self._in_time(self._target.stream(operation, calls, patient, **envelope), len(calls))

    def _in_time(self, replies: Generator[Reply, None, None], count: int) -> Generator[Reply, None, None]:
        with closing(replies):
            for _ in range(count):
                yield next(replies) if time.monotonic() < self._deadline else TOO_SLOW

    def restart(self) -> bool:
        return self._target.restart()

    def close(self) -> None:
        self._target.close()
