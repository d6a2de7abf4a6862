"""Pipelines calls through child processes, and replaces a child that crashes or hangs."""

import select
import time
from collections import deque
from collections.abc import Generator, Sequence
from typing import Any

from mlconform.targets.child import Child
from mlconform.targets.protocol import (
    Fault,
    Handshake,
    Reply,
    StartError,
    encode,
    read_handshake,
    read_reply,
)

START_SECONDS = 30
_WINDOW = 32


class Pool:
    def __init__(self, command: Sequence[str], greeting: bytes, jobs: int, timeout: float) -> None:
        self._command, self._greeting, self._jobs, self._timeout = command, greeting, jobs, timeout
        self._children: list[Child] = []
        self._handshake: Handshake | None = None
        self._next_id = 1
        self._requests: dict[int, dict[str, Any]] = {}
        self._waiting: deque[int] = deque()
        self._done: dict[int, Reply] = {}
        self._fill()

    @property
    def handshake(self) -> Handshake:
        while self._handshake is None:
            self._exchange(wait=True)
        return self._handshake

    def stream(self, operation: str, calls: Sequence[dict[str, Any]]) -> Generator[Reply, None, None]:
        ids = range(self._next_id, self._next_id + len(calls))
        self._next_id = ids.stop
        self._requests = {
            n: {"id": n, "operation": operation, "inputs": inputs} for n, inputs in zip(ids, calls)
        }
        self._waiting, self._done = deque(ids), {}
        try:
            for number in ids:
                # Keep the children fed while the caller judges what they have already answered.
                if number % 4 == 0 and number in self._done and self._waiting:
                    self._exchange(wait=False)
                while number not in self._done:
                    self._exchange(wait=True)
                yield self._done.pop(number)
        finally:
            self._waiting.clear()
            for child in [child for child in self._children if child.pending]:
                self._remove(child)

    def restart(self) -> bool:
        self.close()
        return True

    def close(self) -> None:
        for child in list(self._children):
            self._remove(child)

    def _fill(self) -> None:
        wanted = self._jobs if self._handshake is None else min(self._jobs, len(self._waiting))
        while len(self._children) < wanted:
            self._children.append(Child(self._command, self._greeting))

    def _remove(self, child: Child) -> None:
        self._children.remove(child)
        child.stop()

    def _feed(self) -> None:
        share = min(_WINDOW, 1 + len(self._waiting) // (2 * self._jobs))
        for child in self._children:
            if child.ready and self._waiting and len(child.pending) <= share // 2:
                batch = [self._waiting.popleft() for _ in range(min(share, len(self._waiting)))]
                child.pending.extend(batch)
                child.send(b"".join(encode(self._requests[number]) for number in batch))

    def _exchange(self, wait: bool) -> None:
        self._fill()
        self._feed()
        poller = select.poll()
        for child in self._children:
            for descriptor in child.readable:
                poller.register(descriptor, select.POLLIN)
            if child.unsent:
                poller.register(child.stdin, select.POLLOUT)
        # Only time spent here counts against a call: while the suite judges, a child may be blocked on it.
        started = time.monotonic()
        poller.poll(50 if wait else 0)
        for child in list(self._children):
            if child.unsent:
                child.send()
            busy = bool(child.pending) or not child.ready
            fault = next(filter(None, (self._accept(child, message) for message in child.receive())), None)
            child.waited += (time.monotonic() - started) * busy
            limit = self._timeout if child.ready else max(START_SECONDS, self._timeout)
            if not fault and child.waited > limit:
                fault = child.timed_out(limit)
            if fault:
                self._fail(child, fault)

    def _accept(self, child: Child, message: dict[str, Any] | Fault) -> Fault | None:
        if isinstance(message, Fault):
            return message
        if not child.ready:
            try:
                self._handshake = read_handshake(message)
            except StartError as error:
                if self._handshake is None:
                    raise
                return Fault("crash", str(error))
            child.ready = True
            return None
        due = child.pending[0] if child.pending else None
        if message.get("id") != due or due is None:
            found = str(message.get("id", "none"))[:40]
            advice = "Each request needs one reply, in order, and nothing else may read stdin."
            return Fault("protocol", f"malformed reply: it has the wrong id ({found}). {advice}")
        outcome = read_reply(message)
        if isinstance(outcome, Fault):
            return outcome
        self._done[child.pending.popleft()] = outcome
        return None

    def _fail(self, child: Child, fault: Fault) -> None:
        """Blame the call in progress, and give the child's other calls to its successor."""
        self._remove(child)
        if self._handshake is None:
            raise StartError(fault.message)
        if child.pending:
            self._done[child.pending.popleft()] = fault
            self._waiting = deque(sorted([*child.pending, *self._waiting]))
        elif not child.ready and self._children:
            # The target cannot run twice at once, which is no fault of its mathematics.
            self._jobs = len(self._children)
        elif self._waiting and not self._children:
            stage = "between calls" if child.ready else "on starting again"
            self._done[self._waiting.popleft()] = Fault(fault.kind, f"{stage}: {fault.message}")
