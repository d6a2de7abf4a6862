"""The settings of a run, from the command line, the Python API or a config file."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from mlconform import UsageError
from mlconform.document.spec import spec
from mlconform.engine.config import find_config, read_config
from mlconform.engine.selection import select
from mlconform.spelling import suggestion
from mlconform.targets.launch import TargetOptions
from mlconform.targets.system import join_command, split_command
from mlconform.targets.worker.binding import Binding
from mlconform.targets.worker.errors import Unusable
from mlconform.targets.worker.literals import write_literal
from mlconform.targets.worker.loading import split_target

Table = dict[str, Any]

_TABLES = ("declare", "param", "map")
_SCAN_KEYS = ("python", "only", "jobs", "timeout", "ignore_declarations")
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
    # Whether code that asserts a limit of its own has declined what lies beyond it, as in a scan.
    limits: Literal["fail", "decline"] = "fail"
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
        words += ["--config", self.config] * bool(self.binding and self.config)
        words += ["--ignore-declarations"] * self.ignore_declarations
        defaults = Options()
        for name, flag in (
            ("operation", "as"),
            *((n, n) for n in ("python", "load", "require", "seed", "timeout", "search")),
        ):
            if getattr(self, name) != getattr(defaults, name):
                words += [f"--{flag}", str(getattr(self, name))]
        for flag in ("declare", "param", "map"):
            for name, value in getattr(self, flag).items():
                words += [f"--{flag}", f"{name}={write_literal(value) if flag == 'param' else value}"]
        return words


class _WithBinding(msgspec.Struct):
    binding: Binding


_INTERNAL = ("config", "folder", "scanning")
KEYS = [entry.encode_name for entry in msgspec.structs.fields(Options) if entry.name not in _INTERNAL]


def read_targets(given: Table, config: str | Path | None = None, home: Path = Path()) -> list[Options]:
    """Lay the given options over the config file, which is looked for in `home`, for each target."""
    path = Path(config) if config else find_config(home)
    shared, listed = _stored_targets(path) if path else ({}, [])
    named = given.get("target")
    names = list(named) if isinstance(named, list | tuple) and named else [named or None]
    targets = [
        _laid_over(_carried_over(table, own), own, path)
        for name in names
        for table, own in _paired(_normalised({**given, "target": name}, ""), shared, listed)
    ]
    if len(targets) > 1:
        targets = [options for options in targets if _is_selected(options)] or targets
    baselines = [Path(options.baseline).resolve() for options in targets if options.baseline]
    if len(set(baselines)) < len(baselines):
        raise UsageError(
            "Each target needs a baseline of its own. Name them under [[targets]] in the config."
        )
    return targets


def read_options(given: Table, config: str | Path | None = None, home: Path = Path()) -> Options:
    first, *others = read_targets(given, config, home)
    if others:
        raise UsageError("Name one target here, and not several.")
    return first


def scan_options(given: Table) -> Options:
    """A scan reads no config, since the code is not the user's."""
    options = _validated(_normalised(given, "", _SCAN_KEYS), "")
    return msgspec.structs.replace(options, load="definitions", budget=options.timeout, limits="decline")


def _paired(given: Table, shared: Table, listed: list[Table]) -> list[tuple[Table, Table]]:
    """Return each table of the config that is meant, with the options to lay over it."""
    place, member = _place(given)
    there = [table for table in listed if place in ("", _place(table)[0])]
    meant = [
        table
        for table in there
        if member in ("", _place(table)[1]) and given.get("as") in (None, table.get("as"))
    ]
    if meant:
        # A file stands for each of the config's targets in it.
        unnamed = {key: value for key, value in given.items() if key != "target"}
        return [(table, unnamed) for table in meant]
    if listed and not place:
        raise UsageError(f"None of the config's targets is checked as {given['as']}.")
    return [(next((table for table in there if not _place(table)[1]), shared), given)]


def _is_selected(options: Options) -> bool:
    wanted = {spec().requirements[rule].operation for rule in select(options.only)}
    return options.operation in wanted or options.operation not in spec().signatures


def _stored_targets(path: Path) -> tuple[Table, list[Table]]:
    """Return the keys at the top of the file, and each of its [[targets]] laid over them."""
    top = read_config(path, [*KEYS, "targets"])
    tables = top.pop("targets", [])
    if not (isinstance(tables, list) and all(isinstance(table, dict) for table in tables)):
        raise UsageError(f"{path}: write each of the targets as a table, under [[targets]].")
    if tables and _place(top)[0]:
        raise UsageError(
            f"{path} names a target at the top, and others under [[targets]]. Move it there too."
        )
    shared = _normalised(top, f"{path}: ")
    _validated(shared, f"{path}: ")
    listed = []
    for number, own in enumerate(tables, 1):
        source = f"{path}, target {number}: "
        listed.append(_merged(shared, _normalised(own, source)))
        options = _validated(listed[-1], source)
        if bool(options.target) == bool(options.command):
            raise UsageError(f"{source}Give it either a target or a command.")
    return _relative_to(shared, path.parent), [_relative_to(table, path.parent) for table in listed]


def _merged(below: Table, above: Table) -> Table:
    """Tables of names are merged, and anything else is replaced."""
    both = [key for key in _TABLES if isinstance(below.get(key), dict) and isinstance(above.get(key), dict)]
    return below | above | {key: below[key] | above[key] for key in both}


def _laid_over(stored: Table, given: Table, path: Path | None) -> Options:
    options = _validated({**_merged(stored, given), "config": str(path or "")}, "")
    if bool(options.target) == bool(options.command):
        advice = "\nTo find what there is to check in this folder, try: mlconform scan ." * (
            not options.label
        )
        raise UsageError(
            f"Give one thing to check: a TARGET such as my_ml.py or sklearn, or --command.{advice}"
        )
    if options.binding and not split_target(options.target)[1]:
        raise UsageError(
            f"A binding goes with one function or class, as in my_ml.py:name, and not {options.label}."
        )
    return options


def _carried_over(stored: Table, given: Table) -> Table:
    """Most keys describe the config's own target, so they do not carry over to another."""
    (place, member), (own_place, own_member) = _place(given), _place(stored)
    if not place or not own_place or (place, member) == (own_place, own_member):
        return stored
    if place != own_place:
        return {key: value for key, value in stored.items() if key in _SHARED_KEYS}
    particular = ("as", "baseline", "binding", *(("param", "map") if own_member else ()))
    return {key: value for key, value in stored.items() if key not in particular}


def _place(table: Table) -> tuple[str, str]:
    """Return the command, or the target's file or module in one spelling, and the member of it."""
    place, member = split_target(str(table.get("target", "")))
    return table.get("command") or (place and str(Path(place).resolve())), member


def _relative_to(table: Table, folder: Path) -> Table:
    """A path in a config file is relative to the file."""
    paths = {
        key: table[key] for key in ("target", "baseline", "python") if table.get(key) and folder != Path()
    }
    return table | {
        key: str(folder / value)
        for key, value in paths.items()
        if key == "baseline" or (folder / split_target(value)[0]).exists()
    }


def _normalised(table: Table, source: str, keys: Collection[str] = KEYS) -> Table:
    table = {key.replace("-", "_"): value for key, value in table.items() if value is not None}
    for key in table.keys() - set(keys):
        raise UsageError(f"{source}There is no option {key}.{suggestion(key, keys)}")
    if isinstance(table.get("only"), str):
        table["only"] = [table["only"]]
    for key in _TABLES:
        if isinstance(table.get(key), dict):
            table[key] = _dotted(table[key])
    return table


def _dotted(table: Table) -> Table:
    """TOML reads `entropy.log_base = "e"` as a table inside a table."""
    flat: Table = {}
    for key, value in table.items():
        scoped = isinstance(value, dict) and key in spec().signatures
        flat |= {f"{key}.{name}": inner for name, inner in value.items()} if scoped else {key: value}
    return flat


def _validated(table: Table, source: str) -> Options:
    try:
        options = msgspec.convert(table, Options, strict=False)
        Binding.read(options.binding)
        msgspec.convert({"binding": options.binding}, _WithBinding)
        return options
    except Unusable as error:
        raise UsageError(f"{source}{error}") from None
    except msgspec.ValidationError as error:
        choices = "" if table.get("require", "core") in ("core", "robust") else " It is core or robust."
        raise UsageError(f"{source}{str(error).replace('- at `$.', 'for the option `')}.{choices}") from None
