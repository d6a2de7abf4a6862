"""The settings of a run, from the command line, the Python API or a config file."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from mlconform import UsageError
from mlconform.document.spec import spec
from mlconform.engine.config import find_config, read_config
from mlconform.spelling import suggestion
from mlconform.targets.launch import TargetOptions
from mlconform.targets.system import join_command, split_command
from mlconform.targets.worker.literals import write_literal
from mlconform.targets.worker.loading import split_target

_SHARED_KEYS = ("require", "search", "seed", "jobs", "timeout")


class Options(TargetOptions, frozen=True, kw_only=True):
    only: list[str] = msgspec.field(default_factory=list)
    declare: dict[str, Any] = msgspec.field(default_factory=dict)
    require: Literal["core", "robust"] = "core"
    search: Annotated[float, Meta(ge=0, le=86_400)] = 0
    seed: Annotated[int, Meta(ge=0)] = 0
    baseline: str = ""
    # The config file that was read.
    config: str = ""

    def rerun(self, requirement: str) -> str:
        """Return the command line that checks one requirement again."""
        return join_command([*self.command_line(), "--only", requirement])

    def updating_command(self) -> str:
        only = [word for pattern in self.only for word in ("--only", pattern)]
        return join_command([*self.command_line(), *only, "--baseline", self.baseline, "--update-baseline"])

    def files_read(self) -> list[Path]:
        words = [split_target(self.target)[0], *split_command(self.command), self.baseline, self.config]
        return [Path(word) for word in words if word]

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


_INTERNAL = ("config", "folder")
KEYS = [entry.encode_name for entry in msgspec.structs.fields(Options) if entry.name not in _INTERNAL]


def read_options(given: dict[str, Any], config: str | Path | None = None, home: Path = Path()) -> Options:
    """Lay the given options over the config file, which is looked for in `home`."""
    path = Path(config) if config else find_config(home)
    stored = _normalised(read_config(path, KEYS), f"{path}: ") if path else {}
    _validated(stored, f"{path}: ")
    given = _normalised(given, "")
    merged = _carried_over(_relative_to(stored, path.parent) if path else {}, given)
    for key, value in given.items():
        merged[key] = {**merged.get(key, {}), **value} if isinstance(value, dict) else value
    options = _validated({**merged, "config": str(path or "")}, "")
    if bool(options.target) == bool(options.command):
        raise UsageError("Give one thing to check: a TARGET such as my_ml.py or sklearn, or --command.")
    return options


def _carried_over(stored: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """Most keys describe the config's own target, so they do not carry over to another."""
    (place, member), (own_place, own_member) = _place(given), _place(stored)
    if not place or not own_place or (place, member) == (own_place, own_member):
        return stored
    if place != own_place:
        return {key: value for key, value in stored.items() if key in _SHARED_KEYS}
    particular = ("as", "baseline", *(("param", "map") if own_member else ()))
    return {key: value for key, value in stored.items() if key not in particular}


def _place(table: dict[str, Any]) -> tuple[str, str]:
    """Return the command, or the target's file or module in one spelling, and the member of it."""
    place, member = split_target(str(table.get("target", "")))
    return table.get("command") or (place and str(Path(place).resolve())), member


def _relative_to(table: dict[str, Any], folder: Path) -> dict[str, Any]:
    """A path in a config file is relative to the file."""
    paths = {
        key: table[key] for key in ("target", "baseline", "python") if table.get(key) and folder != Path()
    }
    return table | {
        key: str(folder / value)
        for key, value in paths.items()
        if key == "baseline" or (folder / split_target(value)[0]).exists()
    }


def _normalised(table: dict[str, Any], source: str) -> dict[str, Any]:
    table = {key.replace("-", "_"): value for key, value in table.items() if value is not None}
    for key in table.keys() - set(KEYS):
        raise UsageError(f"{source}There is no option {key}.{suggestion(key, KEYS)}")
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
        choices = "" if table.get("require", "core") in ("core", "robust") else " It is core or robust."
        raise UsageError(f"{source}{str(error).replace('- at `$.', 'for the option `')}.{choices}") from None
