"""Writes what a scan found as a config for `mlconform check`, which then guesses nothing."""

import os
from pathlib import Path

import tomli_w

from mlconform.engine.config import CONFIG_VERSION
from mlconform.engine.options import Options
from mlconform.engine.summary import Summary
from mlconform.targets.worker.loading import split_target

OPENING = "# Written by mlconform scan."


def as_config(summary: Summary, options: Options, home: Path) -> str:
    """`home` is the config's folder."""

    def from_home(path: Path) -> str:
        return Path(os.path.relpath(path, home)).as_posix()

    shared = {
        "version": CONFIG_VERSION,
        "load": "definitions",
        "timeout": options.timeout,
        "budget": options.timeout,
    }
    if options.python:
        shared["python"] = (
            from_home(Path(options.python)) if Path(options.python).exists() else options.python
        )
    targets = [
        {
            "target": f"{from_home(Path(split_target(target.target)[0]))}:{target.name}",
            "as": target.operation,
            **({"declare": target.variants} if target.variants else {}),
            "binding": target.binding,
        }
        for target in summary.targets
        if target.verdict
    ]
    body = tomli_w.dumps({**shared, "targets": targets})
    return f"{OPENING} Check it with: mlconform check --config FILE\n{body}"
