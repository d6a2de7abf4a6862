"""The commands in the docs run, and print what the docs show. Three dots stand for any text."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
FENCE = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
PAGES = [
    "guide/tutorial",
    "guide/scan",
    "guide/audit",
    "guide/ci",
    "reference/bindings",
    "reference/protocol",
]


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_of_a_page(project, page):
    if page == "guide/audit":
        pytest.importorskip("duckdb")
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    ran = 0
    for language, file, body in FENCE.findall((DOCS / f"{page}.md").read_text("utf-8")):
        if file:
            project.write(file, body)
        for session in body.split("$ ")[1:] if language == "console" else ():
            command, _, shown = session.partition("\n")
            if "node" in command and not shutil.which("node"):
                pytest.skip("node is not installed")
            output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
            printed = subprocess.run(command, shell=True, env=environment, **output).stdout
            assert doctest.OutputChecker().check_output(shown, printed, LOOSELY), f"$ {command}\n{printed}"
            ran += 1
    assert ran


def test_the_python_api_page(project):
    outcome = doctest.testfile(str(DOCS / "reference/python.md"), module_relative=False, optionflags=LOOSELY)
    assert (outcome.failed, outcome.attempted > 0) == (0, True)
