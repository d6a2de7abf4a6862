"""Times the suite through each interface, beside what a user would run instead. Run it on an idle machine."""

import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

PYTHON = sys.executable
MLCONFORM = str(Path(PYTHON).with_name("mlconform"))
LOGISTIC = ["sklearn.linear_model:LogisticRegression", "--as", "logistic_regression"]

CHECK_ESTIMATOR = """
from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import check_estimator
check_estimator(LogisticRegression(), on_fail=None)
"""

PLAIN_HYPOTHESIS = """
import time
import numpy as np
from hypothesis import HealthCheck, assume, given, settings, strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.linear_model import LogisticRegression

judged = 0

@settings(max_examples=1000, deadline=None, database=None, suppress_health_check=list(HealthCheck))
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

started = time.perf_counter()
test_gradient_vanishes()
print(judged / (time.perf_counter() - started))
"""

OUR_RATE = """
import sys, time
from mlconform.engine.cases import cases_of
from mlconform.engine.session import Session
from mlconform.engine.options import read_options

given = {"target": sys.argv[1], "as": sys.argv[3], "jobs": int(sys.argv[4])}
with Session(read_options(given)) as session:
    examination = session.examination(sys.argv[3])
    time.sleep(1)  # Let every worker finish starting.
    started = time.perf_counter()
    # The default cases were drawn and solved during start-up. Those of another seed count that work too.
    fresh = sys.argv[5] == "fresh"
    examination.run(cases_of(examination.examiner.operation, 1) if fresh else session.cases(sys.argv[3]))
    print(examination.report(diagnose=False).cases / (time.perf_counter() - started))
"""


def timed(command, repeats):
    """Return the best wall time, and the peak memory in MB of any one process."""
    times, memory = [], 0
    for _ in range(repeats):
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        times.append(time.perf_counter() - started)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            raise click.ClickException(f"{command} exited with {process.returncode}")
        memory = max(memory, usage.ru_maxrss // 1024)
    return min(times), memory


def rate(script, *arguments):
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [PYTHON, "-W", "ignore", "-c", script, *arguments]
    return max(float(subprocess.check_output(command, env=environment)) for _ in range(2))


def row(what, ours, other="", ratio=None):
    click.echo(f"| {what} | {ours} | {other} | {'' if ratio is None else f'{ratio:.2f}'} |")


def against_alternatives(repeats):
    plain = rate(PLAIN_HYPOTHESIS)
    for cases, jobs in itertools.product(("drawn", "fresh"), "12"):
        ours = rate(OUR_RATE, *LOGISTIC, jobs, cases)
        what = f"Cases a second on `LogisticRegression`, {cases}, `--jobs {jobs}`"
        row(what, f"{ours:.0f}", f"{plain:.0f}, a plain Hypothesis test", ours / plain)

    ours = timed([MLCONFORM, "check", *LOGISTIC, "--json", "report.json"], repeats)[0]
    other = timed([PYTHON, "-c", CHECK_ESTIMATOR], repeats)[0]
    what = f"That class, whole process, {json.loads(Path('report.json').read_text())['cases']:,} cases"
    row(what, f"{ours:.2f} s", f"{other:.2f} s, `check_estimator`", ours / other)

    ours = timed([MLCONFORM, "check", "my_ml.py:sigmoid"], repeats)[0]
    other = timed([PYTHON, "-c", "import numpy, sympy"], repeats)[0]
    row(
        "One closed form, whole process",
        f"{ours:.2f} s",
        f"{other:.2f} s, `import numpy, sympy`",
        ours / other,
    )


def whole_runs():
    row("`check reference`", "{:.1f} s, {} MB".format(*timed([MLCONFORM, "check", "reference"], 2)))
    (one, _), (two, memory) = (
        timed([MLCONFORM, "check", "sklearn", "--jobs", jobs, "--json", f"{jobs}.json"], 1) for jobs in "12"
    )
    same = "the same" if Path("1.json").read_text() == Path("2.json").read_text() else "ANOTHER"
    row(
        "`check sklearn --jobs 2`",
        f"{two:.1f} s, {memory} MB",
        f"{one:.1f} s and {same} report, `--jobs 1`",
        one / two,
    )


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
        row(what, f"{timed(command, repeats)[0]:.2f} s")
    for name, *arguments in (["prove"], ["vectors", "vectors"]):
        row(f"`{name}`", f"{timed([MLCONFORM, name, *arguments], 1)[0]:.1f} s")


@click.command(help=__doc__)
@click.option("--repeats", default=3, help="Runs of each short command, of which the best counts.")
def main(repeats):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for language in ("python", "javascript"):
            subprocess.run([MLCONFORM, "init", language], check=True, capture_output=True)
        click.echo("| What | mlconform | Beside | Ratio |\n|---|---|---|---|")
        against_alternatives(repeats)
        whole_runs()
        interfaces(repeats)


if __name__ == "__main__":
    main()
