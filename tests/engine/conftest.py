import json
import shlex
import signal
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner

from mlconform.cli import main
from mlconform.targets.system import STOP_SIGNALS


@dataclass
class Run:
    status: int
    output: str
    report: dict | None

    def result(self, requirement):
        return next(result for result in self.report["results"] if result["requirement"] == requirement)

    @property
    def failure(self):
        [only] = self.report["failures"]
        return only


def words_of(line):
    """Split as a shell does, but keep the backslashes of a Windows path."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    return list(lexer)


class Project:
    """A user's folder, with the command line run in it."""

    def write(self, name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(textwrap.dedent(text), encoding="utf-8")

    def module(self, text, name="my_ml.py"):
        self.write(name, "import math, os, sys, time\nimport numpy as np\n" + textwrap.dedent(text))

    def run(self, line):
        handlers = {stop: signal.getsignal(stop) for stop in STOP_SIGNALS}
        result = CliRunner().invoke(main, words_of(line), prog_name="mlconform")
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
        return Run(result.exit_code, result.output, None)

    def check(self, line="my_ml.py"):
        path = Path("report.json")
        path.unlink(missing_ok=True)
        run = self.run(f"check {line} --json {path}")
        run.report = json.loads(path.read_text("utf-8")) if path.exists() else None
        return run


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project()
