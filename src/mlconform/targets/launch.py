"""Starts whatever the options name: a bundled adapter, Python code, or a command."""

import os
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from mlconform import UsageError
from mlconform.document.spec import spec
from mlconform.options import Options
from mlconform.spelling import suggestion
from mlconform.targets.in_process import InProcess, describe
from mlconform.targets.pool import Pool
from mlconform.targets.protocol import Handshake, StartError, Target, encode
from mlconform.targets.worker.literals import read_literal, write_literal
from mlconform.targets.worker.loading import bundled_adapters

_HERE = Path(__file__).parent
_INTERPRETERS = {".mjs": "node", ".R": "Rscript"}
_MOST_DEFAULT_JOBS = 4


def foreign_adapters() -> dict[str, list[str]]:
    """Return the command of each bundled adapter that is not written in Python."""
    scripts = sorted(_HERE.glob("foreign/*/adapter.*"))
    return {script.parent.name: [_INTERPRETERS[script.suffix], str(script)] for script in scripts}


def launch(options: Options, wanted: Sequence[str], subject: object = None) -> Target:
    if options.operation and options.operation not in spec().signatures:
        hint = suggestion(options.operation, spec().signatures)
        raise UsageError(f"The spec has no operation {options.operation}.{hint}")
    with _explained(options):
        if command := _split(options.command) or foreign_adapters().get(options.target):
            if any((options.operation, options.python, options.param, options.map, options.in_process)):
                raise UsageError("--as, --python, --param, --map and --in-process are for Python targets.")
            return _Started(options, command, b"", options.jobs or 1)
        names = ("target", "operation", "param", "map")
        request = describe(wanted, **{name: getattr(options, name) for name in names})
        request["foreign"] = list(foreign_adapters())
        if options.in_process or subject is not None:
            if options.python:
                raise UsageError(
                    "--python names another interpreter, so the target cannot run in this process."
                )
            return InProcess(request, subject)
        request["param"] = {name: write_literal(value) for name, value in options.param.items()}
        for name, text in request["param"].items():
            if not isinstance(options.param[name], str) and isinstance(read_literal(text), str):
                raise UsageError(f"The parameter {name} is no Python literal, so it needs in_process=True.")
        worker = [_interpreter(options.python), str(_HERE / "worker" / "__main__.py")]
        return _Started(options, worker, encode(request), options.jobs or _default_jobs(options))


class _Started(Pool):
    def __init__(self, options: Options, command: Sequence[str], greeting: bytes, jobs: int) -> None:
        super().__init__(command, greeting, jobs, options.timeout)
        self._options = options

    @property
    def handshake(self) -> Handshake:
        with _explained(self._options):
            return super().handshake


@contextmanager
def _explained(options: Options) -> Iterator[None]:
    try:
        yield
    except StartError as error:
        advice = _install_advice(options) if error.missing_module else ""
        raise UsageError(f"{options.label} did not start: {error}{advice}") from None


def _install_advice(options: Options) -> str:
    from importlib.metadata import requires

    extra = re.compile(rf"extra == .{re.escape(options.target)}.$")
    needed = [line.split(";")[0].strip() for line in requires("mlconform") or [] if extra.search(line)]
    command = shlex.join([options.python or sys.executable, "-m", "pip", "install", *needed])
    return f"\nInstall what it needs with: {command}" if needed else ""


def _split(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError as error:
        raise UsageError(f"Cannot split the command into words: {error}.") from None


def _interpreter(given: str) -> str:
    """Accept a virtual environment's folder for its interpreter."""
    return str(Path(given, "bin", "python")) if given and Path(given).is_dir() else given or sys.executable


def _default_jobs(options: Options) -> int:
    """A second process pays for its start only when there are models to fit."""
    fits = options.operation and spec().signatures[options.operation].fields
    heavy = fits or options.target in bundled_adapters()
    return min(os.cpu_count() or 1, _MOST_DEFAULT_JOBS) if heavy else 1
