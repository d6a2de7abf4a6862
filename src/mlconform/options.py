"""The settings of a run, from the command line, the Python API or a config file."""

import shlex
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from mlconform import UsageError
from mlconform.document.spec import spec
from mlconform.spelling import suggestion
from mlconform.stored import read_document, require_version
from mlconform.targets.worker.literals import write_literal

CONFIG_VERSION = 1
_Seconds = Annotated[float, Meta(gt=0, le=86_400)]


class Options(Struct, frozen=True, kw_only=True):
    target: str = ""
    command: str = ""
    operation: str = field(default="", name="as")
    only: list[str] = []
    python: str = ""
    declare: dict[str, Any] = {}
    param: dict[str, Any] = {}
    map: dict[str, str] = {}
    require: Literal["core", "robust"] = "core"
    search: Annotated[float, Meta(ge=0, le=86_400)] = 0
    seed: Annotated[int, Meta(ge=0)] = 0
    jobs: Annotated[int, Meta(ge=1, le=64)] | None = None
    timeout: _Seconds = 10
    in_process: bool = False
    baseline: str = ""

    @property
    def label(self) -> str:
        return self.command or self.target

    def rerun(self, requirement: str) -> str:
        """Return the command line that checks one requirement again."""
        return shlex.join([*self.command_line(), "--only", requirement])

    def command_line(self) -> list[str]:
        """Return the words that name the target and decide how it is judged."""
        words = ["mlconform", "check", *(["--command", self.command] if self.command else [self.target])]
        defaults = Options()
        for name, flag in (
            ("operation", "as"),
            *((n, n) for n in ("python", "require", "seed", "timeout", "search")),
        ):
            if getattr(self, name) != getattr(defaults, name):
                words += [f"--{flag}", str(getattr(self, name))]
        for flag in ("declare", "param", "map"):
            for name, value in getattr(self, flag).items():
                words += [f"--{flag}", f"{name}={write_literal(value) if flag == 'param' else value}"]
        return words


class _Tools(Struct):
    mlconform: dict[str, Any] = {}


class _Project(Struct):
    tool: _Tools = field(default_factory=_Tools)


_KEYS = [entry.encode_name for entry in msgspec.structs.fields(Options)]


def read_options(given: dict[str, Any], config: str | Path | None = None) -> Options:
    """Lay the given options over the config file. Tables are merged, and anything else is replaced."""
    merged = _read_config(config)
    given = _normalised(given, "")
    if _place(given) and _place(merged):
        # Most keys describe the config's own target, so they do not carry over to another.
        carried = (
            _KEYS if _place(given) == _place(merged) else ("require", "search", "seed", "jobs", "timeout")
        )
        whole = given.get("target", "").partition(":")[2] == merged.get("target", "").partition(":")[2]
        merged = {k: v for k, v in merged.items() if k in carried and (whole or k not in ("as", "baseline"))}
    for key, value in given.items():
        merged[key] = {**merged.get(key, {}), **value} if isinstance(value, dict) else value
    options = _validated(merged, "")
    if bool(options.target) == bool(options.command):
        raise UsageError("Give one thing to check: a TARGET such as my_ml.py or sklearn, or --command.")
    return options


def _place(table: dict[str, Any]) -> str:
    """Return the command, or the target's file or module in one spelling."""
    place = str(table.get("target", "")).partition(":")[0]
    return table.get("command") or (place and str(Path(place).resolve()))


def _read_config(named: str | Path | None) -> dict[str, Any]:
    found = (path for path in (Path("mlconform.toml"), Path("pyproject.toml")) if path.is_file())
    path = Path(named) if named else next(found, None)
    if path is None:
        return {}
    document = read_document(path, "TOML", tomllib.loads)
    nested = path.name == "pyproject.toml" or "tool" in document
    try:
        table = msgspec.convert(document, _Project).tool.mlconform if nested else document
    except msgspec.ValidationError as error:
        raise UsageError(f"{path}: {error}") from None
    require_version(path, table.pop("version", CONFIG_VERSION), CONFIG_VERSION)
    table = _normalised(table, f"{path}: ")
    _validated(table, f"{path}: ")
    # A path in the file is relative to the file.
    for key in ("target", "baseline", "python"):
        value = table.get(key, "")
        if (
            value
            and path.parent != Path()
            and (key == "baseline" or (path.parent / value.split(":")[0]).exists())
        ):
            table[key] = str(path.parent / value)
    return table


def _normalised(table: dict[str, Any], source: str) -> dict[str, Any]:
    table = {key.replace("-", "_"): value for key, value in table.items() if value is not None}
    for key in table.keys() - set(_KEYS):
        raise UsageError(f"{source}There is no option {key}.{suggestion(key, _KEYS)}")
    if isinstance(table.get("only"), str):
        table["only"] = [table["only"]]
    for key in ("declare", "param", "map"):
        if isinstance(table.get(key), dict):
            table[key] = _dotted(table[key])
    return table


def _dotted(table: dict[str, Any]) -> dict[str, Any]:
    """TOML reads `entropy.log_base = "e"` as a table inside a table."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        scoped = isinstance(value, dict) and key in spec().signatures
        flat |= {f"{key}.{name}": inner for name, inner in value.items()} if scoped else {key: value}
    return flat


def _validated(table: dict[str, Any], source: str) -> Options:
    try:
        return msgspec.convert(table, Options, strict=False)
    except msgspec.ValidationError as error:
        choices = " It is core or robust." if "$.require" in str(error) else ""
        raise UsageError(f"{source}{str(error).replace('- at `$.', 'for the option `')}.{choices}") from None
