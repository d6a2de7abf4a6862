"""`mlconform scan`, from a stranger's folder to each form of the report."""

import contextlib
import csv
import json
import os
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import mlconform
from mlconform.engine import several
from mlconform.engine.options import Options, scan_options
from mlconform.engine.wrapper import wrapper_for
from mlconform.reports.progress import progress_bar

from .conftest import Project

ACCURACY = "def accuracy(y_true, y_pred):\n    return sum(y_true == y_pred) / len(y_true)\n"
ODD_NAME = "-1+1 [b] & é\x07.py" if os.name == "posix" else "-1+1 [b] & é.py"
FILES = {
    ODD_NAME: f"import not_installed\nopen(__file__ + '.ran', 'w')\n{ACCURACY}",
    "bug.py": ACCURACY.replace("len(y_true)", "(len(y_true) + 1)"),
    "raises.py": """
        def accuracy(y_true, y_pred):
            open("litter", "w").close()
            if len(y_true) == 1:
                raise RuntimeError("<script>\\x00\\x1b]0;title\\x07")
            return sum(y_true == y_pred) / len(y_true)
    """,
    "asserts.py": ACCURACY.replace(":\n", ":\n    assert len(y_true) > 1\n"),
    "lessons/nats.ipynb": json.dumps(
        {
            "cells": [
                {"cell_type": "code", "source": "%matplotlib inline\nimport numpy as np"},
                {
                    "cell_type": "code",
                    "source": "def entropy(c):\n p = c[c > 0] / c.sum()\n return -p @ np.log(p)",
                },
            ]
        }
    ),
    "needs.py": "import not_installed\ndef sigmoid(z):\n    return not_installed.expit(z)",
    "exits.py": "import sys\n@sys.exit(3)\ndef sigmoid(z):\n    return z",
    "records.py": """
        def accuracy(outcomes):
            return sum(one["truth"] == one["guess"] for one in outcomes) / len(outcomes)
        input()
    """,
    "other.py": """
        def precision(number, digits):
            return f"{number:.{digits}f}"
        class KMeans:
            def fit(self, X): self.centres = X[:2]
            def predict(self, X): return X[:, 0]
    """,
}
REPORTS = "--json out/r.json --html out/r.html --junit out/r.xml --csv out/r.csv"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("scan")


@pytest.fixture(scope="module")
def scanned(home):
    with contextlib.chdir(home):
        for name, text in FILES.items():
            Project().write(f"repo/{name}", text)
        run = Project().run(f"scan repo --jobs 1 {REPORTS} --write out/found.toml")
    run.report = json.loads((home / "out/r.json").read_text("utf-8"))
    return run


def entry(run, path):
    [only] = [target for target in run.report["targets"] if target["path"] == path]
    return only


def test_the_table_comes_first_with_the_worst_on_top(scanned):
    rows = [re.split(r"  +", line.strip()) for line in scanned.output.split("\n\n")[0].splitlines()[2:]]
    assert [row[3] for row in rows] == [*["fails"] * 2, "incomplete", *["none"] * 3, *["conforms"] * 2]
    assert rows[0][:4] == ["bug.py:1", "accuracy", "accuracy", "fails"]
    assert "n / (n + 1)" in rows[0][4]
    assert rows[-1] == ["lessons/nats.ipynb, cell 2:1", "entropy", "entropy", "conforms", "log_base=e"]
    assert "No module named 'not_installed'" in rows[4][-1]
    assert "They ran with your rights" in scanned.output
    assert scanned.status == 1


def test_a_scan_leaves_nothing_behind(scanned, home):
    files = {path.relative_to(home).as_posix() for path in home.rglob("*") if path.is_file()}
    assert {file for file in files if not file.startswith("out/")} == {f"repo/{name}" for name in FILES}


def test_other_code_is_listed_and_never_judged(scanned):
    assert [one["name"] for one in scanned.report["passed_over"]] == ["precision"]
    assert [one["name"] for one in scanned.report["outside_the_spec"]] == ["KMeans"]
    assert "outside the spec: other.py:KMeans" in scanned.output


@pytest.mark.parametrize(("path", "reason"), [("needs.py", "--python"), ("exits.py", "sys.exit(3)")])
def test_code_that_does_not_load_has_a_reason_and_no_wrapper(scanned, path, reason):
    target = entry(scanned, path)
    assert (target["verdict"], target["wrapper"]) == (None, "")
    assert reason in target["reason"]


def test_the_json_has_what_a_check_has(scanned):
    bug = entry(scanned, "bug.py")
    assert bug["binding"] == {"arguments": {"y_true": "y_true", "y_pred": "y_pred"}}
    assert {result["operation"] for result in bug["results"]} == {"accuracy"}
    assert bug["failures"][0]["rerun"] == f"mlconform scan {Path('repo/bug.py')} --only accuracy.value"
    assert entry(scanned, "lessons/nats.ipynb")["variants"] == {"log_base": "e"}


def test_text_from_the_code_stays_text(scanned, home):
    page, junit, table = ((home / f"out/r.{form}").read_text("utf-8-sig") for form in ("html", "xml", "csv"))
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert not any(set("\x00\x07\x1b") & set(text) for text in (page, junit, table, scanned.output))
    assert next(csv.DictReader(table.splitlines()))["path"].startswith("'-1+1 [b] & é")


def test_junit_fails_only_what_fails(scanned, home):
    suites = ElementTree.parse(home / "out/r.xml").getroot()
    failing = [suite.get("name") for suite in suites if suite.get("failures") + suite.get("errors") != "00"]
    assert len(suites) == 8
    assert failing == [f"mlconform {file} accuracy as accuracy" for file in ("bug.py:1", "raises.py:2")]


def test_the_written_config_gives_the_same_verdicts_from_another_folder(scanned, home, project):
    checked = project.check(f"--config '{home / 'out/found.toml'}'")
    judged = [target for target in scanned.report["targets"] if target["verdict"]]
    assert [one["verdict"] for one in checked.report["targets"]] == [one["verdict"] for one in judged]
    rerun = project.run(checked.report["targets"][2]["failures"][0]["rerun"].removeprefix("mlconform"))
    assert (rerun.status, "expected 1.0, got 0.5" in rerun.output) == (1, True)


def test_the_wrapper_works_as_told(scanned, home, project):
    advice, code = entry(scanned, "records.py")["wrapper"].split("\n", 1)
    mended = code.replace("return accuracy(y_true, y_pred)", "return accuracy(records(y_true, y_pred))")
    helper = "def records(*columns): return [dict(truth=t, guess=g) for t, g in zip(*columns)]"
    project.write("repo/records.py", "\n".join([(home / "repo/records.py").read_text(), mended, helper]))
    run = project.run(advice.partition("run: mlconform")[2])
    assert (run.status, "conforms on 1 of" in run.output) == (0, True)


def test_check_takes_a_name_in_a_notebook(scanned, home, project):
    target = f"'{home / 'repo/lessons/nats.ipynb'}:entropy' --only entropy.value"
    assert project.check(f"{target} --declare log_base=e").report["verdict"] == "conforms"


@pytest.mark.parametrize(
    ("line", "place"), [("", "."), ("my-repo", "my-repo"), ("my-repo/a.py", "my-repo/a.py")]
)
def test_a_check_that_finds_nothing_points_to_scan(project, line, place):
    project.write("my-repo/a.py", "def genauigkeit(a, b): pass")
    run = project.run(f"check {line}")
    assert (run.status, run.output.endswith(f"try: mlconform scan {place}\n")) == (2, True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a.py --only softmax", "0 implementations in 1 file"),
        ("a.py --python absent", "--python names absent"),
        ("a.py --write a.py", "would overwrite a.py"),
        ("absent --write kept.toml", "no file or folder absent"),
    ],
)
def test_a_scan_without_a_verdict(project, line, message):
    project.write("a.py", ACCURACY)
    project.write("kept.toml", "# Written by mlconform scan.")
    run = project.run(f"scan {line}")
    assert (run.status, message in run.output, Path("kept.toml").exists()) == (2, True, True)


def test_a_definition_that_never_ends_gets_a_row(project):
    project.write("a.py", "import itertools\ndef sigmoid(z, last=[0 for _ in itertools.count() if 0]): pass")
    [target] = mlconform.scan("a.py").targets
    assert (target.verdict, "could not be loaded: OutOfTime" in target.reason) == (None, True)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere every file name is Unicode")
def test_a_file_name_in_another_encoding(project):
    project.write(os.fsdecode(b"caf\xe9.py"), ACCURACY)
    run = project.run(f"scan . --only accuracy.value {REPORTS} --write out/found.toml")
    assert (run.status, "caf\\udce9.py:1" in run.output) == (0, True)


def test_a_fault_of_ours_costs_one_row(project, monkeypatch):
    monkeypatch.setattr("mlconform.engine.session.launch", lambda *_: 1 / 0)
    project.write("a.py", ACCURACY)
    for summary in (mlconform.scan("a.py"), mlconform.check(["a.py"])):
        assert summary.targets[0].reason.startswith("This is a fault in mlconform")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_two_jobs_report_their_progress(project):
    for name in ("a.py", "b.py"):
        project.write(name, ACCURACY)
    steps = []
    options = scan_options({"jobs": 2, "only": "accuracy.value"})
    summary = several.scan([Path()], options, lambda _, *counts: steps.append(counts))
    assert steps == [(0, 2), (1, 2), (2, 2)]
    assert (summary.exit_status, summary.summary) == (0, "2 implementations in 2 files: 2 conform")


def test_the_progress_bar_shows_a_name_as_it_is(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with progress_bar(wanted=True) as progress:
        progress("a[/b].py", 1, 2)
    assert "a[/b].py" in capsys.readouterr().err


def test_the_api(project):
    project.write("a.py", FILES["bug.py"])
    summary = mlconform.scan([Path("a.py")], only=["accuracy.value"])
    assert (bool(summary), [target.verdict for target in summary.targets]) == (False, ["fails"])
    assert "FAIL accuracy.value" in str(summary)
    with pytest.raises(mlconform.UsageError, match="no option baseline"):
        mlconform.scan("a.py", baseline="known.json")


def test_the_wrapper_of_a_model_runs_on_cases_without_queries(project):
    project.module("""
        class Line:
            def fit(self, X, y): self.w = np.linalg.lstsq(np.c_[X, np.ones(len(X))], y)[0]
            def predict(self, X): return X @ self.w[:-1] + self.w[-1]
    """)
    code = wrapper_for("my_ml.py:Line", "least_squares", Options()).split("\n", 1)[1]
    project.write("my_ml.py", Path("my_ml.py").read_text() + "\n" + code)
    only = "--only least_squares.fitted_values --only least_squares.predictions"
    run = project.check(f"my_ml.py:wrapped_least_squares --as least_squares --in-process {only}")
    assert [result["status"] for result in run.report["results"]] == ["pass", "pass"]


def test_cases_that_are_left_out_earn_no_pass(project):
    project.write("a.py", ACCURACY.replace(":\n", ":\n    sum(range(10**7))\n"))
    [target] = mlconform.scan("a.py", timeout=1).targets
    assert (target.verdict, target.left_out > 0) == ("incomplete", True)


def test_waiting_is_not_charged_as_time(project):
    project.write(
        "a.py", "import threading\n" + ACCURACY.replace(":\n", ":\n    threading.Event().wait(0.01)\n")
    )
    [target] = mlconform.scan("a.py", timeout=1).targets
    assert (target.verdict, target.left_out) == ("conforms", 0)
