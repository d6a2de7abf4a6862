"""Which files a scan reads, and how it loads their definitions without running the script."""

import inspect
import json
import sys
import textwrap
from pathlib import Path

import pytest

from mlconform import UsageError
from mlconform.targets.discovery.candidates import find_candidates
from mlconform.targets.worker.definitions.modules import load_definitions
from mlconform.targets.worker.errors import FromScript

HALF = "def sigmoid(z):\n    return z / 2\n"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(project):
    known = set(sys.modules)
    yield
    for name in sys.modules.keys() - known:
        if "__definitions__" in vars(sys.modules[name]):
            del sys.modules[name]


def notebook(*cells):
    code = [{"cell_type": "code", "source": textwrap.dedent(cell).splitlines(True)} for cell in cells]
    return json.dumps({"nbformat": 4, "cells": [{"cell_type": "markdown", "source": "# Title"}, *code]})


def loaded(file, text=None):
    if text is not None:
        Path(file).write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
    return load_definitions(file, "sigmoid").sigmoid


def paths_found(*paths):
    return [candidate.path for candidate in find_candidates([Path(path) for path in paths]).candidates]


def test_environments_and_ignored_files_are_skipped(project):
    project.write(".gitignore", "build/\n!\nends in a backslash\\\n[z-a]\nold_*.py\n")
    project.write("src/.gitignore", "!old_but_kept.py")
    project.write("any_name/pyvenv.cfg", "")
    project.write("conda/conda-meta/history", "")
    skipped = ["any_name", "conda", "build", "lib/site-packages", ".ipynb_checkpoints", "node_modules"]
    for file in ["a.py", "old_a.py", "src/old_but_kept.py", *(f"{folder}/a.py" for folder in skipped)]:
        project.write(file, HALF)
    assert paths_found(".") == ["a.py", "src/old_but_kept.py"]
    assert paths_found("old_a.py", "any_name", "./any_name/a.py") == ["old_a.py", "any_name/a.py"]


@pytest.mark.parametrize(
    ("path", "message"), [("absent", "no file or folder"), ("a.txt", "neither a folder")]
)
def test_a_path_that_cannot_be_scanned(project, path, message):
    project.write("a.txt", HALF)
    with pytest.raises(UsageError, match=message):
        paths_found(path)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty"),
        (notebook(HALF)[:-9], "JSON is broken"),
        ('{"cells": 3}', "no list of cells"),
        ("[]", "no list"),
    ],
)
def test_a_corrupt_notebook_is_named_and_stops_nothing(project, text, reason):
    project.write("bad.ipynb", text)
    project.write("good.py", HALF)
    found = find_candidates([Path()])
    assert reason in found.unreadable["bad.ipynb"]
    assert [candidate.path for candidate in found.candidates] == ["good.py"]


@pytest.mark.parametrize(
    ("encoding", "first_line", "newline"),
    [
        ("utf-8-sig", "", "\r\n"),
        ("utf-8", "", "\r"),
        ("utf-16", "", "\r\n"),
        ("cp1251", "# -*- coding: cp1251 -*-", "\n"),
        ("gbk", "# coding=gbk", "\r\n"),
        ("utf-8", "# coding: no-such-encoding", "\n"),
    ],
)
def test_a_file_as_an_editor_saves_it(encoding, first_line, newline):
    text = f"{first_line}\nимя = 'да'\ndef sigmoid(z):\n    return имя\n"
    assert loaded("a.py", text.replace("\n", newline).encode(encoding))(0) == "да"
    assert [candidate.guess.line for candidate in find_candidates([Path()]).candidates] == [3]


def test_a_comment_in_an_undeclared_encoding():
    assert loaded("a.py", f"# Größe\n{HALF}".encode("latin-1"))(3) == 1.5


def test_a_page_break_shifts_no_line():
    assert inspect.getsource(loaded("a.py", f"x = 1\n\f\n# a\u2028b\n{HALF}".encode())) == HALF


def worksheets(*sources):
    return json.dumps({"worksheets": [{"cells": [{"cell_type": "code", "input": one}]} for one in sources]})


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(worksheets("x = 1", HALF.splitlines(True)).encode(), id="format 3"),
        pytest.param(worksheets(HALF.splitlines()).encode(), id="format 2"),
        pytest.param(notebook("len?\r\n" + HALF.replace("\n", "\r\n")).encode("utf-8-sig"), id="Windows"),
        pytest.param(notebook(HALF).encode("utf-16"), id="UTF-16"),
        pytest.param(worksheets(textwrap.indent(HALF, "  ")).encode(), id="indented"),
    ],
)
def test_a_notebook_as_it_was_saved(saved):
    assert loaded("a.ipynb", saved)(3) == 1.5
    assert paths_found(".") == ["a.ipynb"]


SCRIPT = """
    import os, shutil
    import matplotlib.pyplot as plt
    import not_installed
    from helpers import TWO
    open("written", "w").close()
    os.remove("kept")
    answer = input()
    data = open("written", "w")
    def sigmoid(z):
        plt.plot(z)
        return z / TWO
    for _ in range(3):
        shutil.move("kept", "written")
    if __name__ == "__main__":
        raise SystemExit
"""
MAGICS = ["!touch written", "%%bash\nrm kept", "%matplotlib inline\nfiles = !rm kept", "def broken(:"]


@pytest.mark.parametrize(("file", "text"), [("a.py", SCRIPT), ("a.ipynb", notebook(*MAGICS, SCRIPT))])
def test_the_script_part_never_runs(project, file, text):
    project.write("kept", "")
    project.write("helpers.py", "open('written', 'w').close()\nTWO = 2")
    assert loaded(file, text)(3) == 1.5
    assert sorted(path.name for path in Path().iterdir()) == [file, "helpers.py", "kept"]


def test_a_broken_statement_spoils_only_what_it_defines():
    text = f"print 'old'\ndef softmax(z:\n    pass\n{HALF}"
    assert loaded("a.py", text)(3) == 1.5
    with pytest.raises(SyntaxError):
        load_definitions("a.py", "softmax").softmax  # noqa: B018


def test_a_line_that_starts_with_an_operator_is_no_magic():
    cell = "%%time\ndef sigmoid(z):\n    !ls\n    return (z\n        % 2\n        != 0)"
    assert [loaded("a.ipynb", notebook(cell))(z) for z in (3, 4)] == [True, False]


def test_a_notebook_reads_a_name_as_it_was_at_the_first_use():
    cells = ["scale = 2", "def sigmoid(z): return z / scale", "sigmoid(1)", "scale = 10"]
    assert loaded("a.ipynb", notebook(*cells))(3) == 1.5


def test_a_table_of_settings_is_filled_in():
    text = """
        SETTINGS = {"scale": 1}
        SETTINGS["scale"] = 2
        data = open("absent")
        SETTINGS["data"] = data
        def sigmoid(z): return z / SETTINGS["scale"]
    """
    assert loaded("a.py", text)(3) == 1.5


def test_what_ipython_and_python_2_define_is_no_slip():
    assert loaded("a.py", "def sigmoid(z):\n    display(z)\n    return sum(xrange(z))")(4) == 6


def test_a_value_that_only_the_script_computes_is_named():
    with pytest.raises(FromScript, match="it reads scale"):
        loaded("a.py", "scale = float(input())\ndef sigmoid(z): return z / scale")(3)
