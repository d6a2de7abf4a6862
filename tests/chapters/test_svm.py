"""The oracle agrees with the spec's formulas, and near misses are caught and explained."""

import numpy as np
import pytest
from sklearn.svm import SVC, LinearSVC

from mlconform.document.exact import formula
from mlconform.engine.conventions import default_conventions
from mlconform.oracles.svm.kernels import Kernel
from mlconform.oracles.svm.problem import optimum_of
from mlconform_reference import svm
from right.svm import RbfLabelsOnly, Subgradient, bare_vector
from support import broken, cases, rejects, report_of

pytestmark = pytest.mark.chapter("svm")


@pytest.mark.parametrize(
    ("kernel", "exact"),
    [
        (Kernel(), formula.linear_kernel),
        (Kernel("rbf", 0.3), lambda u, v: formula.rbf_kernel(u, v, 0.3)),
        (Kernel("poly", 0.3, 3, 2), lambda u, v: formula.polynomial_kernel(u, v, 3, 0.3, 2)),
    ],
)
def test_the_vectorised_kernels_are_the_formulas(kernel, exact):
    X = np.random.default_rng(0).normal(size=(4, 3))
    expected = np.array([[exact(u, v) for v in X] for u in X])
    assert kernel(X, X) == pytest.approx(expected, rel=1e-13)
    assert kernel.diagonal(X) == pytest.approx(expected.diagonal(), rel=1e-13)


def test_the_oracle_closes_the_gap_of_the_formulas():
    for case in [case for case in cases("linear_svm") if case.family in ("ordinary", "weighted")]:
        X, signs, C = case.inputs["X"], 2 * case.inputs["y"] - 1, case.inputs["C"]
        row_weights = case.inputs.get("sample_weight", np.ones(len(X)))
        best = optimum_of(case.inputs, default_conventions("linear_svm"))
        dual = formula.svm_dual(best.rows @ best.rows.T, best.dual.signs, best.duals)
        for shift in best.intercepts:
            intercept = shift + best.scores(np.zeros((1, X.shape[1])))[0]
            primal = formula.svm_primal(X, signs, row_weights, best.weights, intercept, C)
            assert primal == pytest.approx(dual, rel=1e-5)
        assert best.objective == pytest.approx(dual, rel=1e-9)


def test_the_oracle_finds_the_whole_interval_of_intercepts():
    inputs = {"X": np.array([[-1.0], [1]]), "y": np.array([0, 1]), "C": 0.1}
    assert optimum_of(inputs, default_conventions("linear_svm")).intercepts == pytest.approx((-0.8, 0.8))


@pytest.mark.parametrize("factor", [0.9, 1.1])
@pytest.mark.parametrize("name", ["C", "gamma"])
def test_a_parameter_off_by_a_tenth_shows_in_the_labels_alone(name, factor):
    class Off(RbfLabelsOnly):
        def fit(self, X, y):
            vars(self)[name] *= factor
            super().fit(X, y)

    assert rejects("kernel_svm.labels", Off)


def test_a_wrong_c_is_named():
    report = report_of("linear_svm", lambda X, y, C: bare_vector(X, y, 1.1 * C), level="core")
    assert "linear_svm.weights" in broken(report)
    assert "wrong size" in report.failures[0].cause


def test_too_few_steps_are_called_not_converged():
    class Hasty(Subgradient):
        def __init__(self, C):
            super().__init__(C, n_iters=30)

    assert "not converged" in report_of("linear_svm", Hasty, level="core").failures[0].cause


@pytest.mark.parametrize(
    ("name", "cls"), [("linear_svm", SVC), ("kernel_svm", SVC), ("linear_svm", LinearSVC)]
)
def test_scikit_learn_passes_core(name, cls):
    assert not broken(report_of(name, cls, level="core"))


def test_the_reference_admits_a_stall_in_a_flat_valley_and_is_close():
    X = [
        [-8e-5, 7e-4],
        [7e-5, 3e-5],
        [-2e-3, 0.96],
        [-3e-3, 2e-3],
        [-2e-5, 0.015],
        [-0.87, 9e-4],
        [4e-4, -0.017],
    ]
    inputs = {"X": np.array([*X, [-3e-6, -1]]), "y": np.array([1, 0, 1, 1, 1, 1, 0, 1]), "C": 1}
    with pytest.warns(RuntimeWarning, match="did not converge"):
        fit = svm.linear_svm(**inputs, max_iterations=1000)
    best = optimum_of(inputs, default_conventions("linear_svm"))
    assert fit["weights"] == pytest.approx(best.weights, abs=1e-3)


def test_the_reference_says_when_it_stops_short():
    X, y = [[0, 1], [1, 3], [2, 0], [3, 2]], [0, 1, 0, 1]
    with pytest.warns(RuntimeWarning, match="did not converge"):
        assert not svm.kernel_svm(X, y, 10, max_iterations=1)["converged"]
    assert svm.kernel_svm(X, y, 10)["converged"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": [1, 1]}, "both classes"),
        ({"y": [-1, 1]}, "labels from 0 to 1"),
        ({"sample_weight": [0, 1]}, "both classes"),
        ({"C": 0}, "C must"),
        ({"gamma": -1}, "gamma must"),
        ({"kernel": "sigmoid"}, "kernel must"),
        ({"queries": [[0, 1]]}, "queries must"),
    ],
)
def test_the_reference_names_bad_input(change, message):
    with pytest.raises(ValueError, match=message):
        svm.kernel_svm(**{"X": [[0], [1]], "y": [0, 1], "C": 1, **change})


def test_the_reference_does_not_drift_on_a_long_fit():
    random = np.random.RandomState(0)
    for _ in range(6):
        X = random.normal(size=(40, 2))
        y = X[:, 0] + random.normal(size=40) > 0
        fit = svm.kernel_svm(X, y, 300)
        assert abs(fit["duals"] @ (2 * y - 1)) < 1e-8
