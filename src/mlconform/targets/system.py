"""All that differs between POSIX systems and Windows."""

import contextlib
import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any

from mlconform import UsageError

if sys.platform == "win32":
    STOP_SIGNALS = (signal.SIGTERM, signal.SIGBREAK)
    _INTERPRETER = "Scripts/python.exe"
    _OWN_GROUP: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}

    def split_command(command: str) -> list[str]:
        """Split at spaces outside quotes. A backslash separates folders here, and escapes nothing."""
        return _split(command.replace("\\", "\\\\").replace("'", "\\'"))

    def join_command(words: Sequence[str]) -> str:
        return subprocess.list2cmdline(words)

    class ProcessTree:
        def __init__(self, root: int) -> None:
            self._root = root

        def kill(self) -> None:
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(self._root)], stdout=DEVNULL, stderr=DEVNULL)

else:
    STOP_SIGNALS = (signal.SIGTERM, signal.SIGHUP)
    _INTERPRETER = "bin/python"
    _OWN_GROUP: dict[str, Any] = {"start_new_session": True}

    def split_command(command: str) -> list[str]:
        return _split(command)

    def join_command(words: Sequence[str]) -> str:
        return " ".join(shlex.quote(word) if word.isprintable() else _escaped(word) for word in words)

    def _escaped(word: str) -> str:
        return "$'" + "".join(f"\\x{byte:02x}" for byte in os.fsencode(word)) + "'"

    class ProcessTree:
        def __init__(self, root: int) -> None:
            self._root = root
            # However the suite ends, its end of this pipe closes, and the shell goes on to the kill.
            script = f"read line; kill -s KILL -- -{root}"
            self._guard = subprocess.Popen(
                ["/bin/sh", "-c", script], stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, **_OWN_GROUP
            )

        def kill(self) -> None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._root, signal.SIGKILL)
            self._guard.kill()
            self._guard.communicate()


def _split(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError as error:
        raise UsageError(f"Cannot split the command into words: {error}.") from None


def start(command: Sequence[str], environment: Mapping[str, str], folder: str) -> "subprocess.Popen[bytes]":
    """Start a process in a group of its own, so that it can be ended with all that it starts."""
    return subprocess.Popen(
        command, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment, cwd=folder or None, **_OWN_GROUP
    )


def leave_signals_to_the_parent() -> None:
    """The parent ends a job with SIGTERM, and the job then removes its scratch folder."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for stop in STOP_SIGNALS:
        signal.signal(stop, lambda *_: sys.exit(1))


def interpreter_of(environment: Path) -> Path:
    return environment / _INTERPRETER


def describe_exit(status: int) -> str:
    if status >= 0:
        return f"the process exited with status {status}"
    name = {known.value: known.name for known in signal.Signals}.get(-status, f"signal {-status}")
    return f"the process crashed with {name} ({signal.strsignal(-status)})"
