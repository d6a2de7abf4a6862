"""Walks folders for Python files and notebooks, past environments and whatever Git ignores."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

from mlconform import UsageError

_SUFFIXES = (".py", ".ipynb")
_NO_OWN_CODE = {"__pycache__", "node_modules", "site-packages", "dist-packages"}
_MARKS_OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")

Ignores = list[tuple[Path, GitIgnoreSpec]]


def source_files(paths: Sequence[Path]) -> dict[Path, str]:
    """Return each file with the name to show: relative to the folder, if just one is scanned."""
    found: dict[Path, tuple[Path, str]] = {}
    for path in paths:
        if not path.exists():
            raise UsageError(f"There is no file or folder {path}.")
        if not path.is_dir() and path.suffix not in _SUFFIXES:
            raise UsageError(f"{path} is neither a folder, a .py file nor a notebook.")
        for file in _walk(path, [], is_named=True) if path.is_dir() else [path]:
            shown = file if len(paths) > 1 else file.relative_to(path if path.is_dir() else path.parent)
            found.setdefault(file.resolve(), (file, shown.as_posix()))
    return dict(found.values())


def _walk(folder: Path, ignores: Ignores, is_named: bool = False) -> Iterator[Path]:
    try:
        if (rules := folder / ".gitignore").is_file():
            ignores = [*ignores, (folder, _read_rules(rules))]
        entries = sorted(folder.iterdir())
    except PermissionError:
        return
    if not is_named and any(entry.name in _MARKS_OF_AN_ENVIRONMENT for entry in entries):
        return
    for entry in entries:
        if entry.name.startswith(".") or entry.name in _NO_OWN_CODE:
            continue
        if entry.suffix in _SUFFIXES and entry.is_file():
            yield from [] if _is_ignored(entry, "", ignores) else [entry]
        elif entry.is_dir() and not entry.is_symlink() and not _is_ignored(entry, "/", ignores):
            yield from _walk(entry, ignores)


def _read_rules(file: Path) -> GitIgnoreSpec:
    """Git passes over a line that is no pattern."""
    patterns: list[Any] = []
    for line in file.read_text("utf-8-sig", "replace").splitlines():
        with contextlib.suppress(ValueError, re.error):
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(patterns)


def _is_ignored(path: Path, end: str, ignores: Ignores) -> bool:
    """The nearest file that has a rule on it decides."""
    verdicts = (
        rules.check_file(path.relative_to(home).as_posix() + end).include for home, rules in ignores[::-1]
    )
    return next((verdict for verdict in verdicts if verdict is not None), False)
