"""Writes what a scan found as a config for `mlconform check`, which then guesses nothing."""

import os
from pathlib import Path

import tomli_w

from mlconform.engine.config import CONFIG_VERSION
from mlconform.engine.options import Options
from mlconform.engine.summary import Summary
from mlconform.reports.destinations import CONFIG_OPENING


def as_config(summary: Summary, options: Options, home: Path) -> str:
    """`home` is the config's folder."""

    def from_home(path: Path) -> str:
        return Path(os.path.relpath(path.parent.resolve() / path.name, home.resolve())).as_posix()

    keys = ("load", "timeout", "budget", "limits", "only", "ignore_declarations")
    shared = {"version": CONFIG_VERSION} | {key: value for key in keys if (value := getattr(options, key))}
    if options.python:
        shared["python"] = (
            from_home(Path(options.python)) if Path(options.python).exists() else options.python
        )
    targets = [
        {
            "target": f"{from_home(Path(target.file))}:{target.name}",
            "as": target.operation,
            **({"declare": target.variants} if target.variants else {}),
            "binding": target.binding,
        }
        for target in summary.targets
        if target.verdict
    ]
    body = tomli_w.dumps({**shared, "targets": targets})
    return f"{CONFIG_OPENING} Check it with: mlconform check --config FILE\n{body}"
