"""Serves one Python target. The first line on stdin says which."""

from __future__ import annotations

import contextlib
import faulthandler
import gc
import importlib
import importlib.util
import json
import os
import sys
import warnings
from pathlib import Path
from typing import Any

_PACKAGE = "mlconform_worker"


def _load_package(folder: Path) -> None:
    """Make the package importable under another name, without running its __init__.py."""
    found = importlib.util.spec_from_file_location(_PACKAGE, folder / "__init__.py")
    assert found is not None
    sys.modules[_PACKAGE] = importlib.util.module_from_spec(found)


def main() -> None:
    # The protocol keeps private copies of the pipes, so the target may print and read as it likes.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # The C stack would push the target's last words out of the message.
    quiet: dict[str, Any] = {"c_stack": False} if sys.version_info >= (3, 14) else {}
    faulthandler.enable(**quiet)
    warnings.simplefilter("ignore")

    folder = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != folder]
    _load_package(folder.parents[1])
    importlib.import_module(f"{_PACKAGE}.targets.worker.sources").import_from_source()
    start = importlib.import_module(f"{_PACKAGE}.targets.worker.implementation").start
    read_literal = importlib.import_module(f"{_PACKAGE}.targets.worker.literals").read_literal

    def send(message: object) -> None:
        with contextlib.suppress(Exception):
            sys.stdout.flush()
        replies.write(json.dumps(message).encode() + b"\n")
        replies.flush()

    target = json.loads(requests.readline())
    target["param"] = {name: read_literal(text) for name, text in target["param"].items()}
    implementation, handshake = start(target)
    send(handshake)
    # A library leaves a great many objects that live to the end. Each full collection would walk them all.
    gc.freeze()
    for line in requests:
        request = json.loads(line)
        send({"id": request["id"], **implementation.call(request, isolated=True)})


if __name__ == "__main__":
    main()
