"""One child process that speaks the protocol, and everything that can go wrong with it.

Each pipe has a thread, since no other way to wait on pipes works on every system.
"""

import codecs
import contextlib
import io
import json
import os
import subprocess
import threading
import time
from collections.abc import Sequence
from queue import Empty, Queue, SimpleQueue
from typing import Any

from mlconform.targets import system
from mlconform.targets.protocol import MOST_BYTES, Fault, StartError

# Tiny problems run several times slower when each worker starts a pool of threads.
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_KEPT_BYTES = 1500
_MOST_UNREAD = 256
_GLANCE_SECONDS = 0.2
_LIMIT = f"{MOST_BYTES // 2**20} MiB"


def thread_limits() -> dict[str, str]:
    """Return the variables to set, which are none if the user has set any."""
    return {} if any(name in os.environ for name in _THREAD_LIMITS) else dict.fromkeys(_THREAD_LIMITS, "1")


class Child:
    def __init__(self, command: Sequence[str], folder: str) -> None:
        try:
            self._process = process = system.start(command, os.environ | thread_limits(), folder)
        except OSError as error:
            raise StartError(f"Cannot run {command[0]}: {error.strerror}.") from None
        self._tree = system.ProcessTree(process.pid)
        self._unsent: SimpleQueue[bytes | None] = SimpleQueue()
        self._unread: Queue[bytes | Fault | None] = Queue(_MOST_UNREAD)
        self._printed = self._stray_line = b""
        self._noise = 0
        jobs = ((self._write, process.stdin), (self._read, process.stdout), (self._drain, process.stderr))
        self._threads = [threading.Thread(target=job, args=[pipe], daemon=True) for job, pipe in jobs]
        for thread in self._threads:
            thread.start()

    @property
    def has_exited(self) -> bool:
        return self._process.poll() is not None

    def send(self, data: bytes) -> None:
        self._unsent.put(data)

    def receive(self, seconds: float) -> dict[str, Any] | Fault:
        """Wait for the next message. After a fault, the process is of no more use."""
        deadline = time.monotonic() + seconds
        while True:
            # A grandchild may hold stdout open, so its end does not show every exit.
            exited = self.has_exited
            try:
                line = self._unread.get(timeout=max(min(deadline - time.monotonic(), _GLANCE_SECONDS), 0))
            except Empty:
                if exited:
                    return self._ending()
                if time.monotonic() >= deadline:
                    return Fault("timeout", self._last_words())
                continue
            return self._ending() if line is None else line if isinstance(line, Fault) else _parse(line)

    def stop(self) -> None:
        """End the process and any that it started."""
        self._tree.kill()
        self._process.kill()
        self._process.wait()
        self._unsent.put(None)

    def _write(self, stdin: io.BufferedWriter) -> None:
        with contextlib.suppress(OSError), stdin:
            for data in iter(self._unsent.get, None):
                stdin.write(data)
                stdin.flush()

    def _read(self, stdout: io.BufferedReader) -> None:
        with stdout:
            while self._noise <= MOST_BYTES and (line := stdout.readline(MOST_BYTES + 1)):
                if len(line) > MOST_BYTES:
                    too_long = f"a reply, or other line on stdout, is longer than the limit of {_LIMIT}"
                    self._unread.put(Fault("flood", too_long))
                    return
                text = line.removeprefix(codecs.BOM_UTF8).strip()
                if text.startswith(b"{") and any(
                    key in text for key in (b'"id"', b'"protocol"', b'"output"')
                ):
                    self._noise, self._stray_line = 0, b""
                    self._unread.put(text)
                else:
                    self._stray_line = text[:200] or self._stray_line
                    self._count_noise(line)
        self._unread.put(None)

    def _drain(self, stderr: io.BufferedReader) -> None:
        with stderr:
            while self._noise <= MOST_BYTES and (data := stderr.read1()):
                self._printed = (self._printed + data)[-_KEPT_BYTES:]
                self._count_noise(data)

    def _count_noise(self, data: bytes) -> None:
        self._noise += len(data)
        if self._noise > MOST_BYTES:
            flood = f"a flood of output: more than {_LIMIT} on stdout or stderr in one call"
            self._unread.put(Fault("flood", flood))

    def _ending(self) -> Fault:
        try:
            how = system.describe_exit(self._process.wait(timeout=1))
        except subprocess.TimeoutExpired:
            how = "the process closed its stdout"
        self._threads[-1].join(_GLANCE_SECONDS)
        return Fault("crash", how + self._last_words())

    def _last_words(self) -> str:
        stray, printed = (text.decode(errors="replace").strip() for text in (self._stray_line, self._printed))
        lines = [stray and f"Its last line on stdout is malformed as a message: {stray}", printed]
        return "".join(f"\n{line}" for line in lines if line)


def _parse(line: bytes) -> dict[str, Any] | Fault:
    text = line.decode(errors="replace")
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        return Fault("protocol", f"malformed reply, not valid JSON ({error}): {text[:200]}")
