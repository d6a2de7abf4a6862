"""Times the suite through each interface, beside what a user would run instead. Run it on an idle machine."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import click

PYTHON = sys.executable
MLCONFORM = str(Path(PYTHON).with_name("mlconform"))
LOGISTIC = ["sklearn.linear_model:LogisticRegression", "--as", "logistic_regression"]

# A worker is killed when it is done, so the scripts that are compared with it skip their clean-up too.
IMPORT = "import os; from sklearn.linear_model import LogisticRegression; os._exit(0)"

CHECK_ESTIMATOR = """
from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import check_estimator
check_estimator(LogisticRegression(), on_fail=None)
"""

PLAIN_HYPOTHESIS = """
import os
from pathlib import Path
import numpy as np
from hypothesis import HealthCheck, assume, given, settings, strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.linear_model import LogisticRegression

judged = 0

@settings(max_examples=1000, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(
    arrays(float, (20, 3), elements=st.floats(-3, 3), fill=st.nothing()),
    arrays(int, 20, elements=st.integers(0, 1), fill=st.nothing()),
)
def test_gradient_vanishes(X, y):
    global judged
    assume(0 < y.sum() < 20)
    model = LogisticRegression(tol=1e-10, max_iter=10_000).fit(X, y)
    assert np.abs(X.T @ (model.predict_proba(X)[:, 1] - y) + model.coef_[0]).max() < 1e-3
    judged += 1

test_gradient_vanishes()
Path("judged").write_text(str(judged))
os._exit(0)
"""


@dataclass
class Cost:
    """The best of some runs, in seconds. `cpu` includes the workers, and `memory` is the largest one's MB."""

    wall: float
    cpu: float
    memory: int

    def __str__(self):
        return f"{self.wall:.2f} s, {self.cpu:.2f} s of CPU"


def once(command):
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    # A verdict of `fails` is status 1, and from any other command that is a crash.
    if process.returncode not in ((0, 1) if command[:2] == [MLCONFORM, "check"] else (0,)):
        raise click.ClickException(f"{command} exited with {process.returncode}")
    return wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def timed(repeats, *commands):
    """The commands take turns, so that a busy spell falls on all of them."""
    rounds = [[once(command) for command in commands] for _ in range(repeats)]
    return [Cost(*map(min, zip(*runs))) for runs in zip(*rounds)]


def row(what, ours, other="", ratio=""):
    click.echo(f"| {what} | {ours} | {other} | {ratio} |")


def ratios(first, second):
    return f"{first.wall / second.wall:.2f}, {first.cpu / second.cpu:.2f} by CPU"


def rates(repeats):
    """Both sides are whole processes, less the time that importing the class takes."""
    ours = [[MLCONFORM, "check", *LOGISTIC, "--jobs", jobs, "--json", "report.json"] for jobs in "12"]
    scripts = [[PYTHON, "-c", script] for script in (IMPORT, PLAIN_HYPOTHESIS, CHECK_ESTIMATOR)]
    one, two, library, plain, theirs = timed(repeats, *ours, *scripts)

    def per_case(cost, cases, imports=1):
        return Cost((cost.wall - library.wall) / cases, (cost.cpu - imports * library.cpu) / cases, 0)

    def rate(cost):
        return f"{1 / cost.wall:.0f}, {1 / cost.cpu:.0f} by CPU"

    cases = json.loads(Path("report.json").read_text())["cases"]
    other = per_case(plain, int(Path("judged").read_text()))
    for jobs, cost in ((2, two), (1, one)):
        own = per_case(cost, cases, imports=jobs)
        what = f"Cases a second on `LogisticRegression`, `--jobs {jobs}`"
        row(what, rate(own), f"{rate(other)}, a plain Hypothesis test", ratios(other, own))
    row(f"That class, {cases:,} cases", two, f"{theirs}, `check_estimator`", ratios(two, theirs))
    row("Importing that class", "", library)


def start_up(repeats):
    ours, other = timed(
        repeats, [MLCONFORM, "check", "my_ml.py:sigmoid"], [PYTHON, "-c", "import numpy, sympy"]
    )
    row("One closed form", ours, f"{other}, `import numpy, sympy`", ratios(ours, other))


def reference(repeats):
    [cost] = timed(min(repeats, 2), [MLCONFORM, "check", "reference"])
    row("`check reference`", f"{cost}, {cost.memory} MB")


def sklearn(repeats):
    commands = ([MLCONFORM, "check", "sklearn", "--jobs", jobs, "--json", f"{jobs}.json"] for jobs in "12")
    one, two = timed(1, *commands)
    same = "the same" if Path("1.json").read_text() == Path("2.json").read_text() else "ANOTHER"
    beside = f"{one} and {same} report, `--jobs 1`"
    row("`check sklearn --jobs 2`", f"{two}, {two.memory} MB", beside, ratios(two, one))


def interfaces(repeats):
    large_fit = "X = np.random.default_rng(0).normal(size=({}, 10)); y = X.sum(axis=1)"
    judge = (
        "import mlconform, numpy as np; {}; assert mlconform.judge('least_squares', (X, y), [0] + [1] * 10)"
    )
    commands = {
        "The Python starter: command line": [MLCONFORM, "check", "my_ml.py"],
        "The Python starter: `mlconform.check`": [
            PYTHON,
            "-c",
            "import mlconform; mlconform.check('my_ml.py')",
        ],
        "The Python starter: pytest plugin": [PYTHON, "-m", "pytest", "--mlconform", "my_ml.py"],
        "The JavaScript starter: `--command`": [MLCONFORM, "check", "--command", "node adapter.mjs"],
        "`judge`, least squares at 10,000 x 10": [PYTHON, "-c", judge.format(large_fit.format(10_000))],
        "`judge`, least squares at 100,000 x 10": [PYTHON, "-c", judge.format(large_fit.format(100_000))],
        "`list`": [MLCONFORM, "list"],
        "`explain`": [MLCONFORM, "explain", "roc_auc.ties"],
    }
    for what, command in commands.items():
        row(what, *timed(repeats, command))
    for name, *arguments in (["prove"], ["vectors", "vectors"]):
        row(f"`{name}`", *timed(1, [MLCONFORM, name, *arguments]))


PARTS = {part.__name__: part for part in (rates, start_up, reference, sklearn, interfaces)}


@click.command(help=__doc__)
@click.option("--repeats", default=3, help="Runs of each short command, of which the best counts.")
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(repeats, parts):
    # The cases are tiny, so a library's threads would only add to the CPU time, on either side.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for language in ("python", "javascript"):
            subprocess.run([MLCONFORM, "init", language], check=True, capture_output=True)
        click.echo("| What | mlconform | Beside | Ratio |\n|---|---|---|---|")
        for name in parts or PARTS:
            PARTS[name](repeats)


if __name__ == "__main__":
    main()
