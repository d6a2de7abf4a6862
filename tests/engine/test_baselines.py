"""A baseline notices any change but rounding, and survives our own upgrades."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

CLIPPED = "def sigmoid(z): return 1 / (1 + np.exp(-np.clip(z, -{0}, {0})))\n"
ODDS = "def odds(p): return p / (1 - p)\n"
# A baseline sees only the replies, so most of these tests can spare themselves a worker.
KNOWN = "my_ml.py --baseline known.json --in-process"
# Release 0.1.0 wrote each of these baselines, for the code beside it.
RELEASED = Path(__file__).with_name("released")


def test_a_baseline_holds_exactly_the_known_failures(project):
    project.module(CLIPPED.format(9) + ODDS)
    assert project.check("my_ml.py --baseline known.json").status == 2
    assert project.check(f"{KNOWN} --update-baseline").status == 0
    known = json.loads(Path("known.json").read_text())
    known["failures"]["sigmoid.value"]["reason"] = "Clipped on purpose."
    Path("known.json").write_text(json.dumps(known), encoding="utf-8-sig")

    run = project.check(KNOWN)
    assert (run.status, run.report["verdict"]) == (0, "fails")
    assert run.result("sigmoid.value")["status"] == "expected-failure"
    assert project.check(f"{KNOWN} --only odds").status == 0
    project.check(f"{KNOWN} --update-baseline --only odds")
    project.check(f"{KNOWN} --update-baseline")
    assert json.loads(Path("known.json").read_text()) == known

    for source, problem in [
        (CLIPPED.format(8) + ODDS, "new case"),
        (CLIPPED.format(700) + ODDS, "sigmoid.value is stale"),
        (CLIPPED.format(9) + "def odds(p): return p", "odds.value is a new failure"),
        (CLIPPED.format(9), "odds is no longer checked"),
    ]:
        project.module(source)
        run = project.check(KNOWN)
        assert run.status == 1
        assert problem in run.output


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('{"format_version": 3}', "format version 3"),
        ("{", "as JSON"),
        ("[]", "not a baseline"),
        ('{"format_version": 1, "operations": ["sigmod"], "failures": {}}', "Did you mean sigmoid?"),
    ],
)
def test_a_bad_baseline_is_refused_and_kept(project, text, named):
    project.write("known.json", text)
    run = project.check("reference --only odds --baseline known.json --update-baseline")
    assert (run.status, Path("known.json").read_text()) == (2, text)
    assert named in run.output


def test_an_update_keeps_the_entries_that_were_not_run(project):
    project.module(CLIPPED.format(700))
    project.check("my_ml.py --baseline known.json --update-baseline")
    project.module("def sigmoid(z): os.abort()")
    project.check("my_ml.py --baseline known.json --update-baseline")
    assert "sigmoid.tails" in json.loads(Path("known.json").read_text())["failures"]


RECORDED = {}


def after(project, before, now):
    """Check `now` against the baseline of `before`, which is recorded and tried once for all tests."""
    if before not in RECORDED:
        project.module(before)
        assert project.check(f"{KNOWN} --update-baseline").status == 0
        assert project.check(KNOWN).status == 0
        RECORDED[before] = Path("known.json").read_bytes()
    Path("known.json").write_bytes(RECORDED[before])
    project.module(now)
    return project.check(KNOWN)


HALVED = """def mean_squared_error(y, p, sample_weight=None):
    return np.average((y - p) ** 2, weights=sample_weight) / 2"""
RBF = "def rbf_kernel(X, Z, g): xx, zz, xz = (X * X).sum(1)[:, None], (Z * Z).sum(1), X @ Z.T; return {}"
SOFTMAX = "def softmax(z): return np.exp(z - z.max()) / np.exp(z - z.max()).sum() if z.max() < 700 else {}"
LINE = "def least_squares(X, y):\n    A = np.c_[np.ones(len(y)), X]\n    w = {}\n    return {}"
SOLVED = "np.linalg.lstsq(A, y)[0]"


@pytest.mark.parametrize(
    ("before", "now", "problem"),
    [
        (HALVED, HALVED.replace("/ 2", "* 1000"), "another wrong answer"),
        (HALVED, HALVED.replace("/ 2", "/ 2.0001"), "another wrong answer"),
        (HALVED, HALVED.replace("/ 2", "/ {}[0]"), "another wrong answer"),
        (SOFTMAX.format("0 * z + 2"), SOFTMAX.format("0 * z + 3"), "another wrong answer"),
        (
            HALVED,
            "def mean_squared_error(y, p): return np.mean((y - p) ** 2) / 2",
            "no longer takes sample_weight",
        ),
        (
            LINE.format(SOLVED, "dict(intercept=w[0], weights=w[1:], fitted=A @ w)"),
            LINE.format(SOLVED, "dict(fitted=A @ w)"),
            "no longer shows intercept, weights",
        ),
        (
            ODDS,
            "def odds(p):\n    if len(p) == 3: raise NotImplementedError\n    return p / (1 - p)",
            "newly declines",
        ),
        (
            "def logit(p): raise NotImplementedError",
            "def logit(p): return np.log(p / (1 - p))",
            "no longer declines",
        ),
    ],
)
def test_a_change_is_noticed(project, before, now, problem):
    run = after(project, before, now)
    assert run.status == 1
    assert problem in run.output
    assert project.check(run.report["baseline_update"].removeprefix("mlconform check")).status == 0
    assert project.check(KNOWN).status == 0


@pytest.mark.parametrize(
    ("before", "now"),
    [
        (HALVED, HALVED.replace("(y - p) ** 2", "((y - p) / 3) ** 2 * 9")),
        (RBF.format("np.exp(-g * (xx + zz - 2 * xz))"), RBF.format("np.exp(-g * (zz - 2 * xz + xx))")),
        (
            LINE.format("np.linalg.pinv(A.T @ A) @ A.T @ y", "w"),
            LINE.format("np.linalg.pinv(A.T @ A) @ (A.T @ y)", "w"),
        ),
    ],
)
def test_rounding_is_not(project, before, now):
    run = after(project, before, now)
    assert run.status == 0, run.output
    assert json.loads(Path("known.json").read_text())["failures"]


def test_known_failures_stay_known_under_another_seed(project):
    assert after(project, HALVED, HALVED).status == 0
    assert project.check(f"{KNOWN} --seed 1").status == 0
    project.module(f"{HALVED}\ndef odds(p): return p")
    assert project.check(f"{KNOWN} --seed 1").status == 1


def test_a_baseline_accepts_an_absent_operation(project):
    project.module(ODDS)
    line = f"{KNOWN} --only odds --only softmax"
    project.check(f"{line} --update-baseline")
    run = project.check(line)
    assert (run.status, run.report["verdict"]) == (0, "incomplete")


@pytest.mark.parametrize(
    ("name", "options", "has_finds_until"),
    [
        ("halved", "", "0.2.0"),
        ("halved", "--only mean_squared_error.value", ""),
        ("slip", "", "0.1.0"),
        ("stubs", "", "0.3.0"),
        ("halved", "--only mean_squared_error --only softmax", "0.3.0"),
    ],
)
@pytest.mark.parametrize("release", ["0.1.0", "0.2.0", "0.3.0"])
def test_unchanged_code_stays_green_on_a_released_baseline(project, release, name, options, has_finds_until):
    shutil.copy(RELEASED / f"{name}.py", "my_ml.py")
    shutil.copy(RELEASED / f"{name}-{release}.json", "known.json")
    reasons = {
        rule: known["reason"]
        for rule, known in json.loads(Path("known.json").read_text())["failures"].items()
    }
    run = project.check(f"{KNOWN} {options} --junit junit.xml")
    finds = release <= has_finds_until
    assert (run.status, bool(run.report["baseline_finds"])) == (0, finds), run.output
    assert ("--update-baseline" in run.output) == finds
    assert ElementTree.parse("junit.xml").getroot().get("failures") == "0"

    project.check(f"{KNOWN} {options} --update-baseline")
    updated = json.loads(Path("known.json").read_text())
    assert reasons.items() <= {rule: known["reason"] for rule, known in updated["failures"].items()}.items()
    again = project.check(f"{KNOWN} {options}")
    assert (updated["format_version"], again.status, again.report["baseline_finds"]) == (2, 0, [])


@pytest.mark.parametrize("change", ["def sigmoid(z): return z", "def odds(p): return p", "del sigmoid"])
def test_a_released_baseline_still_catches_a_regression(project, change):
    project.write("my_ml.py", f"{(RELEASED / 'halved.py').read_text()}\n{change}")
    shutil.copy(RELEASED / "halved-0.1.0.json", "known.json")
    assert project.check(KNOWN).status == 1


def test_new_cases_can_only_make_finds(project, monkeypatch):
    from mlconform.chapters import load
    from mlconform.vocabulary.operation import Family

    source = "def odds(p): return p / (1 - p) * (len(p) != 17)\n" + CLIPPED.format(9)
    assert after(project, source, source).status == 0
    for name, inputs in (("odds", {"p": [0.5] * 17}), ("sigmoid", {"z": [9.5]})):
        added = Family("added", "core", 1, lambda draw, inputs=inputs: inputs)
        monkeypatch.setattr(load(name), "families", [*load(name).families, added])
    run = project.check(KNOWN)
    assert (run.status, run.report["baseline_finds"]) == (0, ["odds.value is a new failure."])
    project.module(source.replace("9", "8"))
    assert project.check(KNOWN).status == 1


def test_concurrent_updates_keep_each_others_entries(project):
    names = ["odds", "logit", "sigmoid", "hinge_loss"]
    project.module("".join(f"def {name}(x): return x\n" for name in names))
    command = [sys.executable, "-m", "mlconform", "check", *KNOWN.split(), "--update-baseline", "--only"]
    running = [subprocess.Popen([*command, name], stdout=subprocess.DEVNULL) for name in names]
    assert [process.wait() for process in running] == [0] * len(names)
    assert json.loads(Path("known.json").read_text())["operations"] == sorted(names)


@pytest.mark.skipif(os.name != "posix", reason="a link needs special rights on Windows")
def test_a_link_to_a_baseline_stays_a_link(project):
    project.module(HALVED)
    project.write("shared/real.json", "")
    Path("known.json").symlink_to("shared/real.json")
    project.check(f"{KNOWN} --update-baseline")
    assert Path("known.json").is_symlink()
    assert "mean_squared_error.value" in Path("shared/real.json").read_text()


def test_the_page_tells_known_failures_from_new_ones(project):
    after(project, HALVED, f"{HALVED}\ndef odds(p): return p")
    project.check(f"{KNOWN} --html report.html")
    page = Path("report.html").read_text("utf-8")
    new, _, known = page.partition("<h2>Failures</h2>")[2].partition("<h2>Known failures")
    assert ("FAIL odds" in new, "FAIL mean_squared" in new, "FAIL mean_squared" in known) == (
        True,
        False,
        True,
    )
