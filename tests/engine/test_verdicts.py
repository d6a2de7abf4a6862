"""Green is earned, and red is deserved."""

import os
import py_compile
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import mlconform
from mlconform.targets.protocol import Declined, Raised, Returned, read_reply

SIGMOID = "def sigmoid(z): return np.exp(-np.logaddexp(0, -z))\n"
PRECISION = """
def precision(y_true, y_pred):
    if not y_pred.any():
        {}
    return (y_true * y_pred).sum() / y_pred.sum()
"""
SCRATCH = """
class Line:
    def fit(self, X, y):
        np.save("rows.npy", np.c_[np.ones(len(y)), X])
        time.sleep(0.001)
        self.w = np.linalg.lstsq(np.load("rows.npy"), y)[0]
    def predict(self, X):
        return self.w[0] + X @ self.w[1:]
"""


def test_a_declined_core_case_makes_a_run_incomplete(project):
    project.module(f"""{SIGMOID}
def accuracy(y_true, y_pred):
    if len(y_true) > 3:
        raise NotImplementedError("only three rows so far")
    return np.mean(y_true == y_pred)
def softmax(scores): raise NotImplementedError
""")
    run = project.check("my_ml.py --junit junit.xml")
    assert (run.status, run.report["verdict"]) == (1, "incomplete")
    assert f"{run.report['declined']} declined" in run.output.splitlines()[-1]
    assert run.result("accuracy.value")["message"] == "only three rows so far"
    assert run.result("softmax.value")["status"] == "incomplete"
    assert ElementTree.parse("junit.xml").find(".//testcase[@name='softmax.value']/failure") is not None


def test_a_decline_is_not_blamed_on_a_setting(project):
    project.module("def accuracy(y_true, y_pred): raise NotImplementedError('later')")
    run = project.check()
    blamed = [
        result["requirement"] for result in run.report["results"] if "sample_weight" in result["message"]
    ]
    assert (run.report["verdict"], blamed) == ("incomplete", ["accuracy.row_weights", "accuracy.weight_unit"])


def test_declining_only_under_stress_is_fragile(project):
    project.module("""
    def sigmoid(z):
        if abs(z).max() > 100:
            raise NotImplementedError
        return np.exp(-np.logaddexp(0, -z))
    """)
    assert (project.check().report["verdict"], project.check("my_ml.py --require robust").status) == (
        "fragile",
        1,
    )


def test_not_implemented_inside_a_library_is_a_crash(project):
    project.module("import pathlib\ndef softmax(scores): return list(pathlib.Path().glob('/absolute'))")
    run = project.check()
    assert (run.report["verdict"], run.report["declined"]) == ("fails", 0)
    assert "NotImplementedError" in run.output


@pytest.mark.parametrize(
    ("only", "verdict"),
    [
        ("softmax", "incomplete"),
        ("softmax.*", "incomplete"),
        ("softmax.value", "incomplete"),
        ("*.value", "conforms"),
    ],
)
def test_an_operation_that_is_asked_for_by_name_must_be_there(project, only, verdict):
    project.module(SIGMOID)
    run = project.check(f"my_ml.py --only sigmoid --only '{only}'")
    assert (run.report["verdict"], run.status) == (verdict, int(verdict != "conforms"))


@pytest.mark.parametrize(
    ("line", "verdict", "shown"),
    [
        ("return 1 / 0", "conforms", "zero_division=raise rests on ZeroDivisionError"),
        ("raise RuntimeError('no positives')", "conforms", "RuntimeError: no positives"),
        ("return zeor", "fails", "NameError"),
        ("return np.zeor", "fails", "AttributeError"),
        ("return len(0)", "fails", "TypeError"),
        ("return object()", "fails", "no number"),
        ("sys.exit(1)", "fails", "SystemExit"),
    ],
)
def test_only_a_refusal_counts_as_the_choice_to_raise(project, line, verdict, shown):
    project.module(PRECISION.format(line))
    run = project.check()
    assert run.report["verdict"] == verdict
    assert shown in run.output


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ({"output": 1, "error": ""}, Returned(1)),
        ({"output": 0, "error": False, "unsupported": False}, Returned(0)),
        ({"output": [1], "error": None, "unsupported": ""}, Returned([1])),
        ({"output": None, "error": ""}, Raised("an error with no message", "an error with no message", True)),
        ({"output": 0, "error": "", "unsupported": "later"}, Declined("later")),
        (
            {"error": "ReferenceError: x is not defined"},
            Raised("ReferenceError: x is not defined", "ReferenceError", False),
        ),
    ],
)
def test_an_empty_key_of_a_reply_says_nothing(message, reply):
    assert read_reply(message) == reply


@pytest.mark.parametrize("option", ["", "--jobs 2"])
def test_processes_that_disturb_each_other_accuse_no_one(project, option):
    project.module(SCRATCH)
    assert project.check(f"my_ml.py:Line --as least_squares --only '*.fitted_values' {option}").status == 0


def test_one_process_sees_every_call_of_the_users_code(project):
    project.module(
        f"{SCRATCH}        print(os.getpid(), file=open('pids', 'a'))".replace("return self", "self")
    )
    project.check("my_ml.py:Line --as least_squares --only '*.inputs_unchanged'")
    assert len(set(Path("pids").read_text().split())) == 1


@pytest.mark.parametrize("in_process", [False, True])
@pytest.mark.parametrize("target", ["edited", "importer.py"])
def test_an_edit_of_the_same_size_and_time_is_seen(project, monkeypatch, target, in_process):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    project.module("import edited\nsigmoid = edited.sigmoid", "importer.py")
    project.module(SIGMOID, "edited.py")
    py_compile.compile("edited.py")
    assert mlconform.check(target, in_process=in_process)
    times = Path("edited.py").stat()
    project.module(SIGMOID.replace("-z", "+z"), "edited.py")
    os.utime("edited.py", ns=(times.st_atime_ns, times.st_mtime_ns))
    assert not mlconform.check(target, in_process=in_process)


@pytest.mark.parametrize(
    ("operation", "field"),
    [("knn", "labels"), ("decision_tree", "labels"), ("logistic_regression", "predictions")],
)
def test_predicted_classes_go_by_either_name(operation, field):
    inputs = {"X": [[0], [1], [2], [3]], "y": [0, 0, 1, 1], "queries": [[0], [3]]}
    inputs |= {"knn": {"k": 1}, "logistic_regression": {"penalty": 1}}.get(operation, {})
    assert mlconform.judge(operation, inputs, {field: [0, 1]})
    assert not mlconform.judge(operation, inputs, {field: [1, 0]})
