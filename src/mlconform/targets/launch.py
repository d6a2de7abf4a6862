"""Starts whatever the options name: a bundled adapter, Python code, or a command."""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from mlconform import UsageError
from mlconform.document.spec import spec
from mlconform.spelling import suggestion
from mlconform.targets import system
from mlconform.targets.child import Child
from mlconform.targets.in_process import InProcess, describe
from mlconform.targets.pool import Pool
from mlconform.targets.protocol import Handshake, StartError, Target
from mlconform.targets.worker.literals import read_literal, write_literal
from mlconform.targets.worker.loading import bundled_adapters, split_target

_HERE = Path(__file__).parent
_INTERPRETERS = {".mjs": "node", ".R": "Rscript"}
LIBRARY_JOBS = 2


class TargetOptions(Struct, frozen=True, kw_only=True):
    """The options that say what the target is and how it runs."""

    target: str = ""
    command: str = ""
    operation: str = field(default="", name="as")
    python: str = ""
    param: dict[str, Any] = {}
    map: dict[str, str] = {}
    jobs: Annotated[int, Meta(ge=1, le=64)] | None = None
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = 10
    in_process: bool = False
    load: Literal["module", "definitions"] = "module"
    binding: dict[str, Any] = {}
    ignore_declarations: bool = False
    # Whether the guess at the operation is ours, as in a scan.
    scanning: bool = False
    # The target's working folder, if it is not ours.
    folder: str = ""

    @property
    def label(self) -> str:
        return self.command or self.target


def foreign_adapters() -> dict[str, list[str]]:
    """Return the command of each bundled adapter that is not written in Python."""
    scripts = sorted(_HERE.glob("foreign/*/adapter.*"))
    return {script.parent.name: [_INTERPRETERS[script.suffix], str(script)] for script in scripts}


def is_adapter(name: str) -> bool:
    return name in bundled_adapters() or name in foreign_adapters()


def launch(options: TargetOptions, wanted: Sequence[str], subject: object = None) -> Target:
    if options.operation and options.operation not in spec().signatures:
        hint = suggestion(options.operation, spec().signatures)
        raise UsageError(f"The spec has no operation {options.operation}.{hint}")
    place = Path(options.folder, split_target(options.target)[0])
    is_folder = options.target and place.is_dir() and not (place / "__init__.py").exists()
    is_importable = options.target.isidentifier() and any(place.glob("*.py"))
    if is_folder and not is_importable and not is_adapter(options.target):
        problem = f"{options.target} is a folder, and no package."
        raise UsageError("\n".join([problem, *advice_to_scan(options)]))
    with _explained(options):
        if command := system.split_command(options.command) or foreign_adapters().get(options.target):
            if any((options.operation, options.python, options.param, options.map, options.in_process)):
                raise UsageError("--as, --python, --param, --map and --in-process are for Python targets.")
            return _Started(options, command, b"", options.jobs or 1)
        names = ("target", "operation", "param", "map", "load", "binding", "ignore_declarations", "scanning")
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
        worker = [interpreter(options.python), str(_HERE / "worker" / "__main__.py")]
        if scratch := options.load == "definitions" or place.suffix == ".ipynb":
            request["target"] = str(Path(options.folder, options.target).absolute())
        # A file's name need not be Unicode, and only the standard library's JSON carries such a one.
        greeting = json.dumps(request).encode() + b"\n"
        jobs = options.jobs or (1 if scratch else _default_jobs(options))
        return _Started(options, worker, greeting, jobs, scratch)


class _Started(Pool):
    def __init__(
        self,
        options: TargetOptions,
        command: Sequence[str],
        greeting: bytes,
        jobs: int,
        scratch: bool = False,
    ) -> None:
        self._scratch = (
            TemporaryDirectory(prefix="mlconform-", ignore_cleanup_errors=True) if scratch else None
        )
        folder = self._scratch.name if self._scratch else options.folder

        def start() -> Child:
            child = Child(command, folder)
            child.send(greeting)
            return child

        super().__init__(start, jobs, options.timeout)
        self._options = options

    @property
    def handshake(self) -> Handshake:
        with _explained(self._options):
            return super().handshake

    def close(self) -> None:
        super().close()
        if self._scratch:
            self._scratch.cleanup()


@contextmanager
def _explained(options: TargetOptions) -> Iterator[None]:
    try:
        yield
    except StartError as error:
        advice = _install_advice(options) if error.missing_module else ""
        if options.scanning:
            raise UsageError(f"it could not be loaded: {error}") from None
        raise UsageError(f"{options.label} did not start: {error}{advice}") from None


def advice_to_scan(options: TargetOptions) -> list[str]:
    place = split_target(options.target)[0]
    command = system.join_command(["mlconform", "scan", place])
    return [f"To find code under any name or interface, try: {command}"] * bool(
        place and Path(place).exists()
    )


def _install_advice(options: TargetOptions) -> str:
    from importlib.metadata import requires

    extra = re.compile(rf"extra == .{re.escape(options.target)}.$")
    needed = [line.split(";")[0].strip() for line in requires("mlconform") or [] if extra.search(line)]
    command = system.join_command([options.python or sys.executable, "-m", "pip", "install", *needed])
    return f"\nInstall what it needs with: {command}" if needed else ""


def interpreter(given: str) -> str:
    """Accept a virtual environment's folder for its interpreter."""
    path = system.interpreter_of(Path(given)) if Path(given).is_dir() else Path(given)
    # The target may run in another folder. A link is not followed, since it is what names the environment.
    return sys.executable if not given else str(path.absolute()) if path.exists() else given


def _default_jobs(options: TargetOptions) -> int:
    """The user's own code gets one process, which sees every call. A library's fits are worth two."""
    if options.target in bundled_adapters():
        return LIBRARY_JOBS
    place = split_target(options.target)[0]
    fits = options.operation and spec().signatures[options.operation].fields
    local = (Path(options.folder, name) for name in (place, place.split(".")[0], f"{place}.py"))
    return LIBRARY_JOBS if fits and not any(map(Path.exists, local)) else 1
