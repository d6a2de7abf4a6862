"""The Python API, the pytest plugin and the look-up commands."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import mlconform
from mlconform.document.spec import spec
from mlconform_reference import regression


def test_check_takes_a_name_or_an_object():
    assert mlconform.check("reference", only="softmax.*").verdict == "conforms"
    assert mlconform.check(regression, only=["polynomial_features"]).exit_status == 0
    report = mlconform.check(lambda z: 1 / (1 + np.exp(z)), "sigmoid")
    assert (report.verdict, report.failures[0].pitfall) == ("fails", "flipped_exponent")
    assert "FAIL sigmoid.value (core)" in str(report)
    with pytest.raises(mlconform.UsageError, match="Did you mean timeout"):
        mlconform.check("reference", timout=3)


def test_a_report_is_true_only_if_the_run_passes():
    def naive(z):
        return np.exp(z) / (1 + np.exp(z))

    assert not mlconform.check(np.tanh, "sigmoid")
    assert mlconform.check(naive, "sigmoid")
    assert not mlconform.check(naive, "sigmoid", require="robust")


def test_check_lets_an_interrupt_through():
    def interrupted(scores):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mlconform.check(interrupted, "softmax")


def run_pytest(*arguments):
    return subprocess.run([sys.executable, "-m", "pytest", "-q", *arguments], capture_output=True, text=True)


def test_the_plugin_is_inert_unless_asked(project):
    project.write("test_own.py", "import sys\ndef test_own(): assert 'mlconform.engine' not in sys.modules")
    assert "1 passed" in run_pytest().stdout


@pytest.mark.parametrize("workers", ["0", "2"])
def test_the_plugin_adds_an_item_for_each_requirement(project, workers):
    project.write("test_own.py", "def test_own(): assert 1 + 1 == 2")
    project.module("def odds(p): return (1 - p) / p\ndef softmax(z): return np.exp(z) / np.exp(z).sum()")
    project.write("my_ml.py", Path("my_ml.py").read_text() + "\ndef logit(p): raise NotImplementedError")
    run = run_pytest("--mlconform", "my_ml.py", "-n", workers)
    assert "4 failed, 12 passed, 8 skipped, 4 xfailed" in run.stdout
    assert "odds against the event" in run.stdout
    assert "Declined on" in run.stdout


@pytest.mark.parametrize(
    "option", ["--mlconform=my_ml.py", "--mlconform=my_ml", "--mlconform-config=mlconform.toml"]
)
def test_the_plugin_works_from_below_the_root(project, monkeypatch, option):
    project.write("pytest.ini", f"[pytest]\naddopts = {option}")
    project.write("mlconform.toml", 'target = "my_ml.py"\nonly = "entropy.value"\ndeclare.log_base = "e"')
    project.module("def entropy(c): p = c[c > 0] / c.sum(); return -np.sum(p * np.log(p))")
    project.write("tests/test_own.py", "def test_own(): assert 1 + 1 == 2")
    if option.endswith("my_ml"):
        project.write("mlconform.toml", 'only = "entropy.value"\ndeclare.log_base = "e"')
    monkeypatch.chdir("tests")
    assert "2 passed" in run_pytest().stdout


def test_the_plugin_reports_a_target_that_cannot_start(project):
    run = run_pytest("--mlconform", "missing.py")
    assert run.returncode != 0
    assert "no such Python file" in run.stdout


def test_the_conformance_tests_run_on_any_target(project):
    project.module("def odds(p): return p / (1 - p)\ndef sigmoid(z): return 1 / (1 + np.exp(z))")
    conformance = Path(__file__).parents[1] / "conformance"
    chosen = "[odds.value or [sigmoid.value or [softmax.value"
    assert (
        "1 failed, 1 passed, 1 skipped"
        in run_pytest(conformance, "--target", "my_ml.py", "-k", chosen).stdout
    )


def test_list_explain_and_prove(project):
    listed = project.run("list").output
    assert all(rule in listed for rule in spec().requirements)
    explained = project.run("explain sigmoid.symmetry").output
    assert "sigmoid(z) = 1 / (1 + exp(-z))" in explained
    assert "This is tanh" in explained
    assert "Did you mean sigmoid.symmetry?" in project.run("explain sigmoid.symetry").output
    assert "1 of 1 theorems proved" in project.run("prove sigmoid-inverse").output


def test_every_operation_can_be_explained(project):
    for name in spec().signatures:
        run = project.run(f"explain {name}")
        assert (run.status, "$" in run.output) == (0, False), name
