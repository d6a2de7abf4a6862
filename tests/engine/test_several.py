"""`check` on several targets, each with its own settings."""

import csv
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import mlconform
from mlconform.engine.options import read_targets

RIGHT = "def odds(p, scale=1):\n    return scale * p / (1 - p)\n"
WRONG = "def odds(p):\n    return (1 - p) / p\n"
NATS = "def entropy(c):\n    p = c[c > 0] / c.sum()\n    return -p @ np.log(p)\n"
CONFIG = """
    seed = 7
    declare.inputs = "in_place"
    [[targets]]
    target = "a.py:odds"
    as = "odds"
    timeout = 3
    param.scale = 2
    [[targets]]
    target = "a.py:entropy"
    as = "entropy"
    declare.log_base = "e"
    [[targets]]
    target = "b.py"
    map.C = "cost"
"""


def verdicts(run):
    return [target["verdict"] for target in run.report["targets"]]


def test_each_target_has_its_own_settings(project):
    project.write("mlconform.toml", CONFIG)
    assert [(one.seed, one.timeout, one.param, list(one.declare), one.map) for one in read_targets({})] == [
        (7, 3, {"scale": 2}, ["inputs"], {}),
        (7, 10, {}, ["inputs", "log_base"], {}),
        (7, 10, {}, ["inputs"], {"C": "cost"}),
    ]


@pytest.mark.parametrize("target", ["c.py", "a.py:logit"])
def test_an_unlisted_target_gets_only_the_keys_at_the_top(project, target):
    project.write("mlconform.toml", CONFIG)
    [one] = read_targets({"target": target})
    assert (one.seed, one.timeout, one.param, list(one.declare)) == (7, 10, {}, ["inputs"])


@pytest.mark.parametrize(
    ("given", "chosen"),
    [
        ({"target": "./a.py"}, ["a.py:odds", "a.py:entropy"]),
        ({"target": ["b.py", "a.py:entropy"]}, ["b.py", "a.py:entropy"]),
        ({"as": "entropy"}, ["a.py:entropy"]),
        ({"only": ["odds.*"]}, ["a.py:odds", "b.py"]),
    ],
)
def test_the_command_line_chooses_among_the_targets(project, given, chosen):
    project.write("mlconform.toml", CONFIG)
    assert [one.target for one in read_targets(given)] == chosen


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("timout = 3", "target 1: There is no option timout. Did you mean timeout?"),
        ("[[targets]]\nseed = 1", "target 2: Give it either a target or a command"),
        ("binding = 3", "for the option `binding`"),
        ("binding.container = 'lists'", "target 1: A binding has no key container. Did you mean containers?"),
        ("binding.containers = 'list'", "It is arrays, lists"),
        ("binding.arguments.p = 3", "Expected `str`, got `int`"),
        ("binding.arguments.p = 'q'", "names q, which is no input of odds"),
        ("binding.arguments.q = 'p'", "names q, which is no parameter of odds"),
        ("binding.containers = 'lists'", "gives no value for the parameter p of odds"),
        ("binding = {arguments = {p = 'p'}, call = 'run'}", "names run, which is no method or function"),
        ("binding = {arguments = {p = 'p'}, columns = 1}", "odds takes no table"),
        ("[[targets]]\ntarget = 'a.py'\nbinding.y = 'row'", "A binding goes with one function or class"),
    ],
)
def test_a_bad_table_is_an_error_and_accuses_nobody(project, lines, message):
    project.write("a.py", RIGHT)
    project.write("mlconform.toml", f"[[targets]]\ntarget = 'a.py:odds'\n{lines}")
    run = project.run("check --in-process --only odds.value")
    assert (run.status, message in run.output) == (2, True), run.output


def test_grading_gives_one_row_a_submission(project):
    project.module(RIGHT, "=right.py")
    project.module(f"DECLARATIONS = {{'log_base': 'e'}}\n{RIGHT}{NATS}", "declares.py")
    project.write("slip.py", "def odds(p)\n    return p")
    reports = "--csv marks.csv --junit marks.xml --html marks.html"
    run = project.check(f"=right.py declares.py slip.py --only '*.value' --ignore-declarations {reports}")
    rows = list(csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["path"], row["verdict"], row["odds"], row["entropy"]) for row in rows] == [
        ("'=right.py", "conforms", "conforms", ""),
        ("declares.py", "fails", "conforms", "fails"),
        ("slip.py", "none", "", ""),
    ]
    assert "SyntaxError" in rows[2]["why"]
    assert (run.status, verdicts(run)) == (1, ["conforms", "fails", None])
    suites = ElementTree.parse("marks.xml").getroot()
    assert [(one.get("failures"), one.get("errors")) for one in suites] == [
        ("0", "0"),
        ("1", "0"),
        ("0", "1"),
    ]
    assert "3 targets: 1 fails, 1 conforms, 1 with no verdict" in Path("marks.html").read_text("utf-8")
    assert project.check("declares.py --only entropy.value --in-process").status == 0


def test_each_target_has_its_own_baseline(project):
    project.write("right.py", RIGHT)
    project.write("wrong.py", WRONG)
    top = "only = 'odds.value'\nin_process = true\n"
    project.write("mlconform.toml", top)
    assert "a baseline of its own" in project.run("check right.py wrong.py --baseline both.json").output
    assert "needs a baseline" in project.run("check right.py wrong.py --update-baseline").output
    targets = "targets = [{target = 'right.py'}, {target = 'wrong.py', baseline = 'known.json'}]"
    project.write("mlconform.toml", top + targets)
    assert verdicts(project.check("--update-baseline")) == ["conforms", "fails"]
    known = project.check("")
    assert (known.status, "as in the baseline" in known.output) == (0, True)
    project.write("wrong.py", RIGHT)
    stale = project.check("")
    assert (stale.status, "differs from the baseline" in stale.output) == (1, True)


def test_the_api_takes_a_list(project):
    project.write("right.py", RIGHT)
    project.write("wrong.py", WRONG)
    summary = mlconform.check([Path("right.py"), "wrong.py"], only="odds.value", in_process=True)
    assert (bool(summary), [target.verdict for target in summary.targets]) == (False, ["conforms", "fails"])
    assert str(summary).endswith("2 targets: 1 fails, 1 conforms\n")


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-rA", "-p", "no:cacheprovider", *arguments]
    return subprocess.run(command, capture_output=True, text=True).stdout


def test_the_plugin_runs_every_target(project):
    project.write("a.py", RIGHT)
    tables = "{target = 'absent.py'}, {target = 'a.py'}, {target = 'a.py', param = {scale = 2}}"
    project.write("mlconform.toml", f"only = 'odds.value'\ntargets = [{tables}]")
    output = run_pytest("--mlconform-config", "mlconform.toml")
    assert "2 failed, 1 passed" in output
    assert "FAILED mlconform::absent.py::starts" in output
    assert "PASSED mlconform::a.py::odds.value" in output
    assert "FAILED mlconform::a.py[2]::odds.value" in output


def test_the_laws_call_code_as_check_does(project):
    project.write("a.py", "def odds(p):\n    return [x / (1 - x) for x in p.__add__([]) + []]")
    laws = Path(__file__).parents[1] / "laws" / "test_odds.py"
    output = run_pytest(laws, "--target", "a.py", "--examples", "2")
    assert ("passed" in output, "failed" in output) == (True, False), output


def test_a_package_need_not_export_its_functions(project):
    project.write("course/__init__.py", "")
    project.write("course/week1/chances.py", RIGHT)
    project.write("course/tests/test_chances.py", WRONG)
    assert project.check("course --only odds.value").report["verdict"] == "conforms"


NEAREST = """
    class Base:
        def predict_proba(self, X):
            raise NotImplementedError

    class Nearest(Base):
        def __init__(self, howmany, power=1):
            self.howmany, self.power = howmany, power

        def fit(self, X, y, order=-1):
            self.X, self.y, self.order = X, y, order

        def predict(self, queries):
            distances = self.order * (abs(queries[:, None] - self.X) ** self.power).sum(axis=2)
            nearest = np.argsort(distances, kind="stable")[:, : self.howmany]
            return [np.bincount(self.y[rows]).argmax() for rows in nearest]
"""


def test_param_and_map_reach_a_class_whose_stub_is_no_method(project):
    project.module(NEAREST)
    line = "my_ml.py:Nearest --as knn --map n_neighbors=howmany --param power=2 --param order=1"
    report = project.check(line).report
    assert report["verdict"] in ("conforms", "fragile")
    assert (report["declined"], report["bindings"]["knn"].get("probabilities")) == (0, None)


def test_a_misspelt_parameter_is_an_error(project):
    project.write("a.py", RIGHT)
    run = project.run("check a.py --param scael=2 --in-process")
    assert (run.status, "no parameter scael for --param. Did you mean scale?" in run.output) == (2, True)
