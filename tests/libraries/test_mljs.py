"""The right values behind the findings on ml.js, and what its adapter does when packages are missing."""

import json
import shutil

import pytest

from mlconform import UsageError, check, judge

YEARS = list(range(2000, 2011))
CUBIC = [(year - 2005) ** 3 for year in YEARS]
STEP = [0, 0, 0, 0, 10, 10, 10, 10]
EIGHT_ROWS = [[x] for x in range(8)]
MIXED = [0, 1, 0, 0, 1, 1, 0, 1]
THIRD_COLUMN = [[0, 0, 0], [1, 1, 1], [0, 0, 10], [1, 1, 11]]
RECTIFIER_OFF = {"X": [[0]], "y": [0], "W": [[0]], "b": [-1], "v": [1], "c": 0, "activation": "relu"}
OTHER_GRADIENTS = {"W": [[0]], "v": [0], "c": 0.5}

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")


@pytest.mark.parametrize(
    ("operation", "inputs", "field", "right", "got"),
    [
        ("regression_tree", (EIGHT_ROWS, STEP), "predictions", STEP, [5] * 8),
        (
            "decision_tree",
            ([[0], [0], [0], [1], [1]], [0, 0, 1, 1, 1]),
            "predictions",
            [0, 0, 0, 1, 1],
            [1] * 5,
        ),
        ("decision_tree", (EIGHT_ROWS, MIXED), "predictions", MIXED, [0, 0, 0, 0, 1, 1, 1, 1]),
        ("least_squares", ([[10000], [10002]], [2, -2]), "fitted", [2, -2], [-0.0002, -0.0002]),
        ("polynomial_regression", (YEARS, CUBIC, 3), "fitted", CUBIC, [*CUBIC[:-1], 88.1]),
        ("linear_svm", ([[20], [-30]], [1, 0], 0.0001), "scores", [0.125, -0.125], [0, 0]),
        ("linear_svm", ([[1], [1], [1]], [1, 0, 1], 1), "scores", [1, 1, 1], [0, 0, 0]),
        ("gaussian_naive_bayes", (THIRD_COLUMN, [0, 0, 1, 1]), "labels", [0, 0, 1, 1], [0] * 4),
        ("k_fold", ([0, 1, 2], 2), "validation", [[0], [1, 2]], [[0], [1]]),
    ],
)
def test_the_right_fit_is_told_from_the_librarys(operation, inputs, field, right, got):
    assert judge(operation, inputs, {field: right})
    assert not judge(operation, inputs, {field: got})


def test_a_unanimous_forest_is_certain():
    rows, labels = [[0, 0, 0]] * 12 + [[1, 1, 1]] * 12, [0] * 12 + [1] * 12
    inputs = {"X": rows, "y": labels, "n_estimators": 4, "queries": [[1, 1, 1]]}
    hard = {"bagging.vote": "hard"}
    assert judge("bagging", inputs, {"probabilities": [[0, 1]]}, declare=hard)
    assert not judge("bagging", inputs, {"probabilities": [[0.000001, 0.750001]]}, declare=hard)


def test_a_rectifier_that_is_off_passes_no_gradient():
    assert judge("mlp_gradient", RECTIFIER_OFF, {**OTHER_GRADIENTS, "b": [0]})
    assert not judge("mlp_gradient", RECTIFIER_OFF, {**OTHER_GRADIENTS, "b": [0.5]})


@pytest.fixture
def empty_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NODE_PATH", raising=False)
    return tmp_path


@needs_node
def test_with_no_package_the_error_has_the_install_command(empty_project):
    with pytest.raises(UsageError, match=r"npm install .*ml-cart"):
        check("mljs")


@needs_node
def test_a_missing_package_drops_only_its_own_operations(empty_project):
    package = empty_project / "node_modules" / "ml-array-mode"
    package.mkdir(parents=True)
    (package / "package.json").write_text(json.dumps({"version": "9.9.9"}))
    (package / "index.js").write_text("module.exports = (values) => values[0];")
    report = check("mljs")
    assert list(report.operations_checked) == ["majority_vote"]
    assert report.version == "ml-array-mode 9.9.9"
    [advice] = [note for note in report.notes if "npm install" in note]
    assert "ml-cart" in advice
    assert "ml-array-mode" not in advice
