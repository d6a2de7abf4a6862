"""Everyday code works as it is, and a near miss gets the suggestion that fixes it."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mlconform

SIGMOID = "np.exp(-np.logaddexp(0, -z))"
RIDGE = """
class Shrunk:
    def __init__(self, pull=1.0, rigour=3):
        self.pull, self.rigour = pull, rigour
    def fit(self, X, y):
        centred = X - X.mean(axis=0)
        inverse = np.linalg.inv(centred.T @ centred + self.pull * np.eye(X.shape[1]))
        self.w = inverse @ centred.T @ y * (self.rigour > 5)
        self.b = y.mean() - X.mean(axis=0) @ self.w
    def predict(self, X):
        return X @ self.w + self.b
"""


@pytest.mark.parametrize(
    "body",
    [
        "return 1 / (1 + math.exp(-z))",
        "return 1 / (1 + np.exp(-z)) if z >= 0 else np.exp(z) / (1 + np.exp(z))",
        f"return list({SIGMOID})",
        f"return ({SIGMOID})[:, None]",
        "return (1 / (1 + math.exp(-value)) for value in z)",
        f"print('called', z); os.write(1, b'from C'); return {SIGMOID}",
        f"return type('Tensor', (), {{'tolist': lambda self: ({SIGMOID}).tolist()}})()",
        f"return ({SIGMOID}).astype(np.longdouble)",
    ],
)
def test_everyday_functions(project, body):
    project.module(f"def sigmoid(z):\n    {body}")
    run = project.check("my_ml.py --only sigmoid.value")
    assert (run.status, run.report["verdict"]) == (0, "conforms"), run.output


def test_a_fault_of_the_array_code_is_not_hidden_by_scalar_calls(project):
    project.module(f"def sigmoid(z):\n    assert np.size(z) < 100\n    return {SIGMOID}")
    assert project.check("my_ml.py --only sigmoid.value").status == 1


@pytest.mark.parametrize(
    "target",
    [
        "'내 코드/my ml.py'",
        "'내 코드/helper.py:squash' --as sigmoid",
        "pkg.ml",
        "pkg/ml.py",
        "pkg",
        "pkg.ml:sigmoid",
        "json.py",
    ],
)
def test_ways_to_name_a_target(project, target):
    project.module(f"def squash(z): return {SIGMOID}", "내 코드/helper.py")
    project.module("import helper\ndef sigmoid(z): return helper.squash(z)", "내 코드/my ml.py")
    project.module(f"def squash(z): return {SIGMOID}", "pkg/maths.py")
    project.module("from .maths import squash\nsigmoid = squash", "pkg/ml.py")
    project.module("from .ml import sigmoid", "pkg/__init__.py")
    project.module(f"def sigmoid(z): return {SIGMOID}", "json.py")
    run = project.check(target)
    assert (run.report["verdict"], run.report["operations_checked"]) == ("conforms", ["sigmoid"]), run.output


def test_an_imported_function_is_checked_only_if_it_is_exported(project):
    project.module(f"def softmax(scores): return scores\ndef sigmoid(z): return {SIGMOID}", "other.py")
    project.module("from other import sigmoid, softmax\n__all__ = ['sigmoid']")
    run = project.check()
    assert run.report["operations_checked"] == ["sigmoid"]
    assert "softmax is imported" in run.output
    assert run.result("softmax.value")["status"] == "unsupported"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("my_ml.py", "Rename it sigmoid, or check my_ml.py:Sigmoid --as sigmoid"),
        ("my_ml.py:Sigmoid", "add --as sigmoid"),
        ("my_ml.py:sigmod --as sigmoid", "Did you mean Sigmoid?"),
        ("my_ml.py:Sigmoid --as sigmod", "Did you mean sigmoid?"),
        ("my_mll.py", "Did you mean my_ml.py?"),
        ("sklern", "Did you mean sklearn?"),
        ("reference --onyl x", "--only"),
        ("reference --only sigmoid.symetry", "Did you mean sigmoid.symmetry?"),
        ("reference --declare dtyp=float32", "Did you mean dtype?"),
        ("reference --declare dtype=flaot32", "Did you mean float32?"),
        ("reference --declare dtype", "NAME=VALUE"),
        ("reference --timeout 0", "timeout"),
        ("my_ml.py:Shrunk --as knn --param pull=1 --param rigour=9", "--map k="),
        ("my_ml.py:Shrunk --as ridge --map alpha=pull --param rigor=9", "Did you mean rigour?"),
        ("my_ml.py:Shrunk --as ridge --map alpha=pull --param pull=9", "--param cannot"),
        ("my_ml.py:Shrunk --as sigmoid", "needs a function"),
        ("adapter.mjs", "--command"),
        ("", "Give one thing to check"),
    ],
)
def test_near_misses(project, line, advice):
    project.module(f"def Sigmoid(z): return {SIGMOID}\n{RIDGE}")
    project.write("adapter.mjs", "")
    run = project.check(line)
    assert run.status == 2
    assert advice in run.output


def test_a_misspelt_field_is_pointed_out(project):
    project.module("def least_squares(X, y): return {'weights': X[0], 'intercep': 1}")
    output = project.check("my_ml.py --only least_squares.coefficients").output
    assert "the field intercep is unknown, so it was ignored. Did you mean intercept?" in output


def test_a_class_with_its_own_names(project):
    project.module(RIDGE)
    line = "my_ml.py:Shrunk --as ridge --map alpha=pull --only ridge.fitted_values --only ridge.row_weights"
    default = project.check(line)
    assert default.status == 1
    assert "left at their defaults: rigour" in default.output
    run = project.check(f"{line} --param rigour=9")
    assert (run.status, run.result("ridge.row_weights")["status"]) == (0, "unsupported")
    assert "does not take sample_weight" in run.output


def test_keywords_of_a_base_class_and_of_fit_are_reached(project):
    project.module(f"""{RIDGE}
class Child(Shrunk):
    def __init__(self, **options):
        super().__init__(rigour=9, **options)
class Wrapper:
    def __init__(self, **options):
        self.model = Shrunk(**options)
    def fit(self, X, y, rigour=3):
        self.model.rigour = rigour
        self.model.fit(X, y)
    def predict(self, X):
        return self.model.predict(X)
""")
    line = "--as ridge --map alpha=pull --only ridge.fitted_values"
    assert project.check(f"my_ml.py:Child {line}").status == 0
    assert project.check(f"my_ml.py:Wrapper {line} --param rigour=9").status == 0


@pytest.mark.parametrize("value", ["(1, 2)", "{0: 1}", "'5'", "-1e999", "None"])
def test_a_parameter_arrives_and_is_rerun_as_it_was_written(project, value):
    project.module(f"def odds(p, option=0): raise ValueError(option == {value})")
    failure = project.check(f'my_ml.py --only odds.endpoints --param "option={value}"').failure
    assert "ValueError: True" in failure["error"]
    assert project.check(failure["rerun"].removeprefix("mlconform check")).failure == failure


def test_another_environment_needs_neither_mlconform_nor_numpy(project):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "bare"], check=True)
    project.write("my_ml.py", "import math\ndef sigmoid(z): return [1 / (1 + math.exp(-x)) for x in z]")
    assert project.check("my_ml.py --python bare").report["verdict"] == "fragile"
    missing = project.check("scipy --python bare/bin/python")
    assert missing.status == 2
    assert "bare/bin/python -m pip install 'scipy" in missing.output


def test_the_worker_is_python_3_8():
    for path in (Path(mlconform.__file__).parent / "targets" / "worker").rglob("*.py"):
        tree = ast.parse(path.read_text("utf-8"), feature_version=(3, 8))
        imported = [node.module or "" for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
        assert "mlconform" not in [name.split(".")[0] for name in imported], path


@pytest.mark.parametrize("option", ["--jobs 3", "--in-process"])
def test_how_the_target_runs_does_not_change_the_report(project, option):
    project.module("def log_sigmoid(z): return -np.log(1 + np.exp(-z))")
    assert project.check(f"my_ml.py {option}").report == project.check().report


MORE = {
    "python": ("my_ml.py", "def sigmoid", "def odds(p):\n    return p / (1 - p)\n\n\n"),
    "javascript": ("adapter.mjs", "    sigmoid: (", "    odds: ({ p }) => p.map((x) => x / (1 - x)),\n"),
    "r": ("adapter.R", "    sigmoid = f", "    odds = function(p) { print(p); p / (1 - p) },\n"),
    "rust": (
        "src/main.rs",
        '        ("sigmoid"',
        '("odds", &[], |i| i["p"].vector().iter().map(|p| p / (1.0 - p)).collect::<Vec<_>>().into()),\n',
    ),
}


@pytest.mark.parametrize(
    ("language", "program"),
    [("python", sys.executable), ("javascript", "node"), ("r", "Rscript"), ("rust", "cargo")],
)
def test_a_starter_conforms_and_takes_one_more_operation(project, language, program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    written = project.run(f"init {language} '새 폴더'")
    name, place, glue = MORE[language]
    source = Path("새 폴더", name)
    source.write_text(source.read_text().replace(place, glue + place))
    run = project.check(written.output.rpartition("mlconform check")[2].strip())
    assert run.report["verdict"] == "conforms", run.output
    assert run.report["operations_checked"] == ["odds", "sigmoid", "entropy"]

    assert project.run(f"init {language} '새 폴더'").status == 2
    assert glue in source.read_text()
