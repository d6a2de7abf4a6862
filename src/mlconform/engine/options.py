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

_TABLES = ("declare", "param", "map")
_SHARED_KEYS = ("require", "search", "seed", "jobs", "timeout", "ignore_declarations")


class Options(TargetOptions, frozen=True, kw_only=True):
    only: list[str] = msgspec.field(default_factory=list)
    declare: dict[str, Any] = msgspec.field(default_factory=dict)
    require: Literal["core", "robust"] = "core"
    search: Annotated[float, Meta(ge=0, le=86_400)] = 0
    seed: Annotated[int, Meta(ge=0)] = 0
    baseline: str = ""
    # The seconds to spend on an operation, if they are limited.
    budget: Annotated[float, Meta(ge=0, le=86_400)] = 0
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
        if self.binding and self.config:
            return [*words, "--as", self.operation, "--config", self.config]
        words += ["--ignore-declarations"] * self.ignore_declarations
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


_INTERNAL = ("config", "folder", "scanning")
KEYS = [entry.encode_name for entry in msgspec.structs.fields(Options) if entry.name not in _INTERNAL]


def read_targets(
    given: dict[str, Any], config: str | Path | None = None, home: Path = Path()
) -> list[Options]:
    """Lay the given options over the config file, which is looked for in `home`, for each target."""
    path = Path(config) if config else find_config(home)
    stored = _stored_targets(path) if path else [{}]
    named = given.get("target")
    names = list(named) if isinstance(named, list | tuple) and named else [named or None]
    pairs = []
    for own in (_normalised({**given, "target": name}, "") for name in names):
        same = [table for table in stored if _place(own)[0] in ("", _place(table)[0])]
        same = [table for table in same if not _place(own)[1] or _place(table) == _place(own)]
        same = [table for table in same if own.get("as") in (None, table.get("as")) or not _place(own)[0]]
        if len(stored) > 1 and same and not _place(own)[1]:
            # A file stands for each of the config's targets in it.
            own = {key: value for key, value in own.items() if key != "target"}
        pairs += [(table, own) for table in (same if len(stored) > 1 and same else stored[:1])]
    targets = [_laid_over(_carried_over(table, own), own, path) for table, own in pairs]
    baselines = [Path(options.baseline).resolve() for options in targets if options.baseline]
    if len(set(baselines)) < len(baselines):
        raise UsageError(
            "Each target needs a baseline of its own. Name them under [[targets]] in the config."
        )
    return targets


def read_options(given: dict[str, Any], config: str | Path | None = None, home: Path = Path()) -> Options:
    first, *others = read_targets(given, config, home)
    if others:
        raise UsageError("Name one target here, and not several.")
    return first


def scan_options(given: dict[str, Any]) -> Options:
    """A scan reads no config, since the code is not the user's."""
    return _validated(_normalised(given, ""), "")


def _stored_targets(path: Path) -> list[dict[str, Any]]:
    """The keys at the top of the file apply to each of its [[targets]]."""
    shared = read_config(path, [*KEYS, "targets"])
    tables = shared.pop("targets", None)
    if tables is not None and not (isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
        raise UsageError(f"{path}: write each of the targets as a table, under [[targets]].")
    if tables and _place(shared)[0]:
        raise UsageError(
            f"{path} names a target at the top, and others under [[targets]]. Move it there too."
        )
    merged = [
        _merged(_normalised(shared, f"{path}: "), _normalised(own, f"{path}: ")) for own in tables or [{}]
    ]
    for table in merged:
        _validated(table, f"{path}: ")
    return [_relative_to(table, path.parent) for table in merged]


def _merged(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    """Tables of names are merged, and anything else is replaced."""
    both = [key for key in _TABLES if isinstance(below.get(key), dict) and isinstance(above.get(key), dict)]
    return below | above | {key: below[key] | above[key] for key in both}


def _laid_over(stored: dict[str, Any], given: dict[str, Any], path: Path | None) -> Options:
    options = _validated({**_merged(stored, given), "config": str(path or "")}, "")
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
    particular = ("as", "baseline", "binding", *(("param", "map") if own_member else ()))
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
    for key in _TABLES:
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
