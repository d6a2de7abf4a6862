"""Deals calls to child processes in turn, and replaces a child that crashes or hangs."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import replace
from typing import Any

from mlconform.targets.child import Child
from mlconform.targets.protocol import (
    Fault,
    Handshake,
    Reply,
    Returned,
    StartError,
    encode,
    read_handshake,
    read_reply,
)

LONG_SECONDS = 30
# The multiple of the time limit that a first call or a large one is given.
_GRACE = 3
_WINDOW = 64

Request = dict[str, Any]


class _Lane:
    """One child at a time, and its share of the requests."""

    def __init__(self, start: Callable[[], Child], timeout: float) -> None:
        self._start, self._timeout = start, timeout
        self._child: Child | None = None
        self._handshake: Handshake | None = None
        self._warm: set[str] = set()
        self._unsent: deque[Request] = deque()
        self._sent: deque[Request] = deque()

    def child(self) -> Child:
        self._child = self._child or self._start()
        return self._child

    def handshake(self) -> Handshake:
        if self._handshake is None:
            message = self._receive("handshake", max(LONG_SECONDS, self._timeout))
            if isinstance(message, Fault):
                raise StartError(message.message)
            self._handshake = read_handshake(message)
        return self._handshake

    def take(self, requests: Iterable[Request]) -> None:
        if self._handshake and self.child().has_exited:
            self.stop()
        self._unsent = deque(requests)
        self._feed()

    def next_reply(self, patient: bool) -> Reply:
        try:
            self.handshake()
        except StartError as error:
            return self._blame(Fault("crash", f"on starting again: {error}"))
        self._feed()
        request = self._sent[0]
        # A first call may have to compile or load something.
        warm = request["operation"] in self._warm
        limit = self._timeout * (1 if warm and not patient else _GRACE)
        limit = max(limit, LONG_SECONDS) if patient else limit
        started = time.monotonic()
        message = self._receive("reply", limit)
        reply = message if isinstance(message, Fault) else read_reply(message, request["id"])
        if isinstance(reply, Fault):
            return self._blame(replace(reply, waited=limit))
        self._sent.popleft()
        self._warm.add(request["operation"])
        late = warm and time.monotonic() - started > self._timeout
        return replace(reply, late=True) if late and isinstance(reply, Returned) else reply

    def abandon(self) -> None:
        """Drop the requests that are left. A child that is busy with some is ended."""
        if self._sent:
            self.stop()
        self._unsent.clear()

    def stop(self) -> None:
        if self._child:
            self._child.stop()
        self._child, self._handshake, self._warm = None, None, set()
        self._unsent, self._sent = self._sent + self._unsent, deque()

    def _feed(self) -> None:
        if self._unsent and len(self._sent) <= _WINDOW // 2:
            batch = [self._unsent.popleft() for _ in range(min(_WINDOW // 2, len(self._unsent)))]
            self._sent.extend(batch)
            self.child().send(b"".join(map(encode, batch)))

    def _receive(self, wanted: str, seconds: float) -> dict[str, Any] | Fault:
        message = self.child().receive(seconds)
        if isinstance(message, Fault) and message.kind == "timeout":
            late = f"timed out: no {wanted} within {seconds:g} s (--timeout allows more)"
            return replace(message, message=late + message.message)
        return message

    def _blame(self, fault: Fault) -> Fault:
        """Blame the call in progress, and leave the others to the next child."""
        self.stop()
        self._unsent.popleft()
        return fault


class Pool:
    """Which child gets which call depends on neither the machine nor the timing."""

    def __init__(self, start: Callable[[], Child], jobs: int, timeout: float) -> None:
        self.timeout = timeout
        self._lanes = [_Lane(start, timeout) for _ in range(jobs)]
        self._handshake: Handshake | None = None
        self._next_id = 1
        for lane in self._lanes:
            lane.child()

    @property
    def jobs(self) -> int:
        return len(self._lanes)

    @property
    def handshake(self) -> Handshake:
        while self._handshake is None:
            try:
                self._handshake, *_ = [lane.handshake() for lane in self._lanes]
            except StartError:
                if self.jobs == 1:
                    raise
                # The target may be unable to run twice at once, which is no fault of its mathematics.
                self.restart()
        return self._handshake

    def stream(
        self, operation: str, calls: Sequence[dict[str, Any]], patient: bool = False, **envelope: Any
    ) -> Generator[Reply, None, None]:
        requests = [
            {"id": number, "operation": operation, "inputs": inputs, **envelope}
            for number, inputs in enumerate(calls, self._next_id)
        ]
        self._next_id += len(requests)
        try:
            for first, lane in enumerate(self._lanes):
                lane.take(requests[first :: self.jobs])
            for position in range(len(requests)):
                yield self._lanes[position % self.jobs].next_reply(patient)
        finally:
            for lane in self._lanes:
                lane.abandon()

    def restart(self) -> bool:
        for lane in self._lanes:
            lane.stop()
        del self._lanes[1:]
        return True

    def close(self) -> None:
        for lane in self._lanes:
            lane.stop()
