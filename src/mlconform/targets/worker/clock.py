"""Limits the processor time of calls, which does not depend on how busy the machine is."""

from __future__ import annotations

import math
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from .errors import Untaken

LEFT_OUT = "left out for lack of time (--timeout allows more)"
_GLANCE_SECONDS = 0.05


class OutOfTime(BaseException):
    """One call has had its time. It is no Exception, so that the code's own handlers let it pass."""

    __module__ = "builtins"

    def __str__(self) -> str:
        return "it did not end in the processor time that it was given"


class _Clock:
    # Only a process that is ours starts a thread unasked.
    is_watched = False

    def __init__(self) -> None:
        self._excused = 0.0
        self._paused_at: float | None = None
        self._due: list[Any] | None = None
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def now(self) -> float:
        return (self._paused_at or time.process_time()) - self._excused

    @contextmanager
    def paused(self) -> Iterator[None]:
        """The import of a library is no work of the code's own."""
        started = self.now()
        before, self._paused_at = self._paused_at, self._paused_at or time.process_time()
        try:
            yield
        finally:
            if not before:
                self._excused, self._paused_at = time.process_time() - started, None

    @contextmanager
    def limit(self, seconds: float) -> Iterator[None]:
        if seconds < math.inf and not self._watcher.is_alive():
            self._watcher = threading.Thread(target=self._watch, daemon=True)
            self._watcher.start()
        outer = self._due
        self._due = outer or [threading.get_ident(), self.now() + seconds]
        try:
            yield
        finally:
            self._due = outer

    def _watch(self) -> None:
        """A signal would reach only the main thread, and only on POSIX."""
        import ctypes

        while True:
            time.sleep(_GLANCE_SECONDS)
            due = self._due
            if due and self.now() > due[1] and due is self._due:
                thread = ctypes.c_ulong(due[0])
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(OutOfTime))
                # Once more soon, in case a bare `except` swallows it.
                due[1] = self.now() + _GLANCE_SECONDS


CLOCK = _Clock()
_spent: dict[str, float] = defaultdict(float)


@contextmanager
def allowed(allowance: Mapping[str, Any] | None) -> Iterator[None]:
    """Calls under one `name` share `total` seconds, and none may take more than `each`."""
    if not allowance:
        yield
        return
    if _spent[allowance["name"]] > allowance["total"]:
        raise Untaken(LEFT_OUT)
    started = CLOCK.now()
    try:
        with CLOCK.limit(allowance["each"]):
            yield
    finally:
        _spent[allowance["name"]] += CLOCK.now() - started
