"""The right answers where R's packages go wrong, and the adapter without one of them."""

import shutil
import subprocess

import pytest

import mlconform

PRUNED_LABELS = [1, 0, 1, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1, 1]
LINE = [[x] for x in range(1, 16)]

# The operation, its inputs, the right answer, and R's.
TRACED = {
    "small_class_weight": (
        "decision_tree",
        {"X": [[0], [0]], "y": [0, 1], "sample_weight": [0.8, 0.2], "queries": [[0]]},
        {"probabilities": [[0.8, 0.2]]},
        {"probabilities": [[16 / 17, 1 / 17]]},
    ),
    "entropy_rounding": (
        "decision_tree",
        {
            "X": [[-1], [1], [2]],
            "y": [0, 0, 1],
            "sample_weight": [2, 0.9, 2],
            "criterion": "entropy",
            "max_depth": 1,
        },
        {"predictions": [0, 0, 1]},
        {"predictions": [0, 1, 1]},
    ),
    "pruning": (
        "prune_tree",
        {"X": LINE, "y": PRUNED_LABELS, "penalty": 0.55 / 15, "criterion": "gini"},
        {"predictions": [1, 0, 1, 0, 0, 0, 0, 1, 1, 1, 1, 0, 1, 1, 1]},
        {"predictions": [1] * 15},
    ),
    "aliased_columns": (
        "least_squares",
        {"X": [[1e8], [1e8 + 1], [1e8 + 2]], "y": [0, 1, 2]},
        {"fitted": [0, 1, 2]},
        {"fitted": [1, 1, 1]},
    ),
    "density_threshold": (
        "gaussian_naive_bayes",
        {"X": [[-1], [0], [1], [99], [100], [101]], "y": [0, 0, 0, 1, 1, 1], "queries": [[95]]},
        {"labels": [1]},
        {"labels": [0]},
    ),
    "doubled_neighbours": (
        "knn_regression",
        {"X": [[1], [3]], "y": [0, 6], "k": 2, "queries": [[2]]},
        {"predictions": [3]},
        {"predictions": [2]},
    ),
    "svm_offset": (
        "linear_svm",
        {"X": [[10001], [9999]], "y": [1, 0], "C": 1},
        {"weights": [1], "intercept": -10000},
        {"weights": [2], "intercept": -20000},
    ),
}


@pytest.mark.parametrize(("operation", "inputs", "right", "wrong"), TRACED.values(), ids=TRACED)
def test_the_right_answer_passes_and_that_of_r_fails(operation, inputs, right, wrong):
    assert mlconform.judge(operation, inputs, right)
    assert not mlconform.judge(operation, inputs, wrong)


@pytest.mark.parametrize(
    ("vote", "leaf", "passes"), [("hard", [0, 1], True), ("hard", [1, 0], False), ("soft", [0, 1], False)]
)
def test_a_leaf_may_hold_only_its_most_common_class_under_a_hard_vote(vote, leaf, passes):
    inputs = {"X": [[0, 0, 0]] * 3, "y": [0, 1, 1], "n_estimators": 1}
    tree = {"feature": [-1], "threshold": [0], "left": [-1], "right": [-1], "value": [leaf]}
    answer = {"predictions": [leaf.index(1)] * 3, "trees": [tree], "in_bag": [[1, 1, 1]]}
    judgement = mlconform.judge("bagging", inputs, answer, declare={"vote": vote})
    assert judgement.findings["bagging.leaves"].passed == passes


@pytest.fixture
def hide_package(tmp_path, monkeypatch):
    """Start R with a profile under which the named package is not found."""
    if not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", "library(jsonlite)"]).returncode:
        pytest.skip("R with jsonlite is not installed")

    def hide(name):
        profile = tmp_path / "profile.R"
        profile.write_text(
            f'requireNamespace <- function(x, ...) x != "{name}" && base::requireNamespace(x, ...)\n'
        )
        monkeypatch.setenv("R_PROFILE_USER", str(profile))

    return hide


def test_a_missing_package_drops_only_its_own_operations(hide_package):
    hide_package("pROC")
    report = mlconform.check("r", only=["sigmoid.value", "roc_auc.value"])
    assert report.operations_checked == ["sigmoid"]
    assert any("install.packages('pROC')" in note for note in report.notes)


def test_without_jsonlite_the_adapter_says_how_to_install_it(hide_package):
    hide_package("jsonlite")
    with pytest.raises(mlconform.UsageError, match="r-cran-jsonlite"):
        mlconform.check("r")
