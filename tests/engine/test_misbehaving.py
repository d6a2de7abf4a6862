"""Whatever an implementation does, the cause is named, the run goes on and no process is left."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs signals or the C library")

RIGHT_SOFTMAX = """
def softmax(scores):
    return np.exp(scores - scores.max()) / np.exp(scores - scores.max()).sum()
"""


def alive(pid):
    """Allow a process that was killed a moment to go."""
    try:
        process = psutil.Process(int(pid))
        for _ in range(200):
            if process.status() == psutil.STATUS_ZOMBIE:
                return False
            time.sleep(0.05)
    except psutil.NoSuchProcess:
        return False
    return True


@pytest.mark.parametrize(
    ("misdeed", "named"),
    [
        ("raise ValueError('no good')", "ValueError: no good (at my_ml.py:"),
        ("sys.exit(3)", "sys.exit(3)"),
        pytest.param(
            "os.kill(os.getpid(), 36)",
            "signal 36",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux has this signal"),
        ),
        ("os._exit(4)", "exited with status 4"),
        pytest.param("import ctypes; ctypes.string_at(0)", "SIGSEGV", marks=posix_only),
        pytest.param("import ctypes; ctypes.PyDLL(None).sleep(1000)", "timed out", marks=posix_only),
        ("input()", "reads stdin"),
        ("while True: print('x' * 100_000)", "flood"),
        ("while True: os.write(2, b'x' * 100_000)", "flood"),
        ("return np.append(z, 1)", "should have shape (1), and has shape (2)"),
        ("return None", "return statement"),
        ("return 'high'", "should be numbers"),
        ("return object()", "no number, list or record"),
        ("return z * 1j", "complex"),
        ("return 'x' * 20_000_000", "limit of 16 MiB"),
        ("z = []; z.append(z); return z", "RecursionError"),
    ],
)
def test_one_bad_call_is_an_error(project, misdeed, named):
    project.module(f"""{RIGHT_SOFTMAX}
def sigmoid(z):
    open("pids", "a").write(f"{{os.getpid()}} ")
    if list(z) == [10]:
        {misdeed}
    return 1 / (1 + np.exp(-z))
""")
    timeout = 1 if "sleep" in misdeed else 10
    run = project.check(f"my_ml.py --only sigmoid.value --only softmax.value --timeout {timeout}")
    assert (run.status, run.report["verdict"]) == (1, "fails")
    assert run.result("sigmoid.value")["status"] == "error"
    assert len(run.result("sigmoid.value")["failing_cases"]) == 1
    assert run.result("sigmoid.value")["cases"] > 50
    assert run.result("softmax.value")["status"] == "pass"
    assert named in run.output
    assert not any(map(alive, set(Path("pids").read_text().split())))


def test_nan_everywhere(project):
    project.module("def softmax(scores): return scores * np.nan")
    assert "NaN" in project.check().failure["cause"]


def test_changed_inputs(project):
    project.module("""
    def softmax(scores):
        scores -= scores.max()
        return np.exp(scores) / np.exp(scores).sum()
    """)
    failure = project.check().failure
    assert (failure["requirement"], failure["got"]) == ("softmax.inputs_unchanged", "changes to scores")


@pytest.mark.parametrize(
    "body",
    [
        "return memory.setdefault(len(z), 1 / (1 + np.exp(-z)))",
        "memory[len(memory)] = 1; return 1 / (1 + np.exp(-z)) + 1e-3 * (len(memory) > 20)",
    ],
)
def test_state_kept_between_calls(project, body):
    project.module(f"memory = {{}}\ndef sigmoid(z):\n    {body}")
    assert "state is kept between calls" in project.check().report["failures"][0]["cause"]


def test_a_target_that_always_hangs_is_given_three_calls(project):
    hang = "    open('calls', 'a').write('.'); time.sleep(1000)\n"
    project.module("".join(f"def {name}(x):\n{hang}" for name in ("odds", "logit", "sigmoid", "softmax")))
    run = project.check("my_ml.py --timeout 0.5")
    assert (run.status, Path("calls").read_text()) == (1, "...")
    assert "not run" in run.result("softmax.value")["message"]
    assert "softmax.*" in run.output


def test_a_hanging_operation_does_not_hide_the_next(project):
    project.module(f"def odds(p): time.sleep(1000)\n{RIGHT_SOFTMAX}")
    run = project.check("my_ml.py --timeout 1")
    assert (run.result("odds.value")["status"], run.result("softmax.value")["status"]) == ("error", "pass")


@pytest.mark.parametrize(
    ("pause", "verdict", "named"),
    [
        ("1000 * (len(scores) > 1000)", "fails", "it hangs"),
        ("1.2 * (len(scores) > 1000)", "conforms", "Checked to"),
        ("(len(scores) / 600) ** 3", "conforms", "Checked to"),
    ],
)
def test_a_hang_on_a_large_input_fails_and_slowness_does_not(project, monkeypatch, pause, verdict, named):
    monkeypatch.setattr("mlconform.targets.pool.LONG_SECONDS", 3)
    project.module(f"""
    def softmax(scores):
        time.sleep({pause})
        return np.exp(scores - scores.max()) / np.exp(scores - scores.max()).sum()
    """)
    run = project.check("my_ml.py --timeout 1")
    assert run.report["verdict"] == verdict
    assert named in run.output


def test_a_first_call_may_warm_up(project):
    project.module(f"""{RIGHT_SOFTMAX}
right, pauses = softmax, [1.5]
def softmax(scores):
    time.sleep(pauses.pop() if pauses else 0)
    return right(scores)
""")
    assert project.check("my_ml.py --timeout 1").report["verdict"] == "conforms"


def test_crashes_under_stress_do_not_hide_a_core_failure(project):
    project.module("""
    def sigmoid(z):
        if np.abs(z).max() > 10:
            os.abort()
        return 1 / (1 + np.exp(-z)) * (len(z) < 1000)
    """)
    assert project.check().report["verdict"] == "fails"


def test_raising_passes_no_requirement(project):
    project.module("def sigmoid(z): raise RuntimeError")
    assert project.check("my_ml.py --only sigmoid.large_inputs").status == 2


def test_grandchildren_are_stopped(project):
    spawn = """
import subprocess
open("pid", "w").write(str(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(1000)"]).pid))
"""
    project.module(spawn + RIGHT_SOFTMAX)
    assert project.check().status == 0
    assert not alive(Path("pid").read_text())


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("def sigmoid(z:", "SyntaxError"),
        ("import no_such_package", "No module named 'no_such_package'"),
        ("sys.exit(0)", "called sys.exit(0)"),
        ("print('last words', file=sys.stderr); os.abort()", "last words"),
        ("def unrelated(): pass", "Nothing was checked"),
    ],
)
def test_a_target_that_cannot_start_gets_one_message(project, source, named):
    project.module(source)
    run = project.check()
    assert (run.status, run.output.count(named), run.report) == (2, 1, None)


@pytest.mark.parametrize(
    ("reply", "named"),
    [
        ("""print('{"id": 1, "output": [')""", "not valid JSON"),
        ("""print(json.dumps({"id": -5, "output": [0.5]}))""", "wrong id"),
        ("""print(json.dumps({"id": request["id"]}))""", "none of"),
        ("print('gibberish')", "malformed as a message: gibberish"),
        ("time.sleep(3)", "timed out"),
        ("os.close(1); time.sleep(1000)", "closed its stdout"),
        ("while True: print('chatter ' * 10_000)", "flood"),
    ],
)
def test_a_program_that_breaks_the_protocol(project, monkeypatch, reply, named):
    # Each fault costs a new process, and the second shows that it is replaced.
    monkeypatch.setattr("mlconform.engine.run._MOST_FAULTS", 2)
    project.write("adapter.py", f"""
    import json, os, sys, time
    print(json.dumps({{"protocol": 1, "operations": ["sigmoid"]}}))
    for line in sys.stdin:
        request = json.loads(line)
        {reply}
    """)  # fmt: skip
    timeout = 0.3 if "timed out" in named or "gibberish" in named else 10
    run = project.check(f"--command '{sys.executable} -u adapter.py' --timeout {timeout}")
    assert (run.status, run.result("sigmoid.value")["status"]) == (1, "error")
    assert named in run.output


@pytest.mark.parametrize(
    ("said", "named"),
    [
        (None, "Cannot run no-such-program"),
        ('{"protocol": 2, "operations": []}', '"protocol": 1'),
        ('{"protocol": 1}', "operations"),
        ("hello", "as a message: hello"),
    ],
)
def test_a_bad_handshake_is_a_usage_error(project, said, named):
    project.write("adapter.py", f"print({said!r})")
    command = f'"{sys.executable}" adapter.py' if said else "no-such-program"
    project.write("mlconform.toml", f"command = {json.dumps(command)}")
    run = project.check("")
    assert run.status == 2
    assert named in run.output.partition("did not start")[2]


def heed_signals():
    """A shell ignores these in a job that it runs in the background."""
    for name in ("SIGINT", "SIGHUP"):
        signal.signal(signal.Signals[name], signal.SIG_DFL)


@posix_only
def test_no_process_outlives_a_suite_that_is_killed(project):
    project.module("""
    import subprocess
    def softmax(scores):
        open("pid.new", "w").write(str(subprocess.Popen(["sleep", "1000"]).pid))
        os.rename("pid.new", "pid")
        time.sleep(1000)
    """)
    with subprocess.Popen(
        [sys.executable, "-m", "mlconform", "check", "my_ml.py", "--timeout=1000"]
    ) as process:
        while not Path("pid").exists() and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    assert not alive(Path("pid").read_text())


@posix_only
@pytest.mark.parametrize("sent", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interrupt_keeps_the_partial_report(project, sent):
    project.module("""
    def odds(p): return p / (1 - p)
    def softmax(scores):
        open("pid.new", "w").write(str(os.getpid()))
        os.rename("pid.new", "pid")
        time.sleep(1000)
    """)
    command = [sys.executable, "-m", "mlconform", "check", "my_ml.py", "--json=report.json", "--timeout=1000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=heed_signals) as process:
        while not Path("pid").exists() and process.poll() is None:
            time.sleep(0.02)
        os.kill(process.pid, signal.Signals[sent])
        output = process.communicate(timeout=60)[0]
    report = json.loads(Path("report.json").read_text())
    assert (process.returncode, report["partial"], report["verdict"]) == (130, True, None)
    assert report["operations_checked"] == ["odds"]
    assert "partial" in output
    assert not alive(Path("pid").read_text())
