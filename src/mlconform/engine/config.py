"""Finds a config file, and our table in it."""

import difflib
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from mlconform import UsageError
from mlconform.engine.stored import read_document, require_version

CONFIG_VERSION = 1
_PROJECT_TABLES = ("project", "build-system", "dependency-groups")


def find_config(folder: Path) -> Path | None:
    paths = (folder / name for name in ("mlconform.toml", "pyproject.toml"))
    return next(filter(Path.is_file, paths), None)


def read_config(path: Path, keys: Collection[str]) -> dict[str, Any]:
    """Return [tool.mlconform] with the top-level keys, except that a pyproject.toml's are not ours."""
    document = read_document(path, "TOML", tomllib.loads)
    tools = document.pop("tool", {})
    nested = tools.get("mlconform", {}) if isinstance(tools, dict) else None
    if not isinstance(nested, dict):
        raise UsageError(f"{path}: tool and tool.mlconform must be tables.")
    for name in tools.keys() - {"mlconform"}:
        if difflib.get_close_matches(name.lower(), ["mlconform"], cutoff=0.8):
            raise UsageError(f"{path} has the table [tool.{name}]. Did you mean [tool.mlconform]?")
    # A file that has our table may be shared with other programs.
    top = {
        key: value
        for key, value in document.items()
        if path.name != "pyproject.toml" and (key in keys if nested else key not in _PROJECT_TABLES)
    }
    for key in top.keys() & nested.keys():
        raise UsageError(f"{path} sets {key} twice: at the top, and under [tool.mlconform].")
    table = top | nested
    require_version(path, table.pop("version", CONFIG_VERSION), CONFIG_VERSION)
    return table
