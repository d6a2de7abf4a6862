"""The oracle agrees with the spec's formulas, and near misses are caught and explained."""

import warnings

import numpy as np
import pytest
from sklearn.svm import SVC, SVR, LinearSVC

import mlconform
from mlconform.document.exact import formula
from mlconform.engine.conventions import default_conventions
from mlconform.oracles.svm.causes import NOT_CONVERGED
from mlconform.oracles.svm.kernels import Kernel
from mlconform.oracles.svm.problem import optimum_of
from mlconform_reference import svm
from right.svm import AgainstTheRest, RbfLabelsOnly, bare_vector
from support import broken, cases, rejects, report_of, run_of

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
    assert "about 1.1 times" in report.failures[0].cause


@pytest.mark.parametrize(
    ("name", "cls"), [("linear_svm", SVC), ("kernel_svm", SVC), ("linear_svm", LinearSVC), ("svr", SVR)]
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
        ({"y": [-1, 1]}, "labels 0 or more"),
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


def causes_of(operation, implementation):
    small = [case for case in cases(operation) if case.rows < 20 and "class_count" not in case.inputs]
    run = run_of(operation, implementation, level="core", among=small[::2])
    assert run.failing()
    return {finding.cause for own in run.judged().values() for _, finding in own if not finding.passed}


def test_duals_that_stop_short_are_called_not_converged():
    def hasty(X, y, C, gamma, queries):
        with warnings.catch_warnings(action="ignore"):
            return svm.kernel_svm(X, y, C, gamma=gamma, queries=queries, max_iterations=5)

    assert NOT_CONVERGED in causes_of("kernel_svm", hasty)


def weights_ignored(X, y, C, gamma, sample_weight, queries):
    return svm.kernel_svm(X, y, C, gamma=gamma, queries=queries)


def another_kernel(X, y, C, gamma, queries):
    return svm.kernel_svm(X, y, C, kernel="poly", gamma=0.25, degree=2, coef0=1, queries=queries)


def balanced_classes(X, y, C, gamma, queries):
    return svm.kernel_svm(X, y, C, gamma=gamma, sample_weight=1 + y, queries=queries)


@pytest.mark.parametrize("solved", [weights_ignored, another_kernel, balanced_classes])
def test_the_optimum_of_another_problem_is_never_called_not_converged(solved):
    assert not any("converge" in cause for cause in causes_of("kernel_svm", solved))


def test_the_oracle_closes_the_gap_of_the_regression_formulas():
    for case in [case for case in cases("svr") if case.family in ("ordinary", "ties", "no_tube")]:
        X, y, C, epsilon = (case.inputs[name] for name in ("X", "y", "C", "epsilon"))
        if case.inputs["kernel"] == "linear":
            best, fit = optimum_of(case.inputs, default_conventions("svr")), svm.svr(X, y, C, epsilon)
            intercept = best.intercepts[0] + best.scores(np.zeros((1, X.shape[1])))[0]
            primal = formula.svr_primal(X, y, np.ones(len(y)), best.weights, intercept, C, epsilon)
            assert primal == pytest.approx(formula.svr_dual(X @ X.T, y, fit["duals"], epsilon), 1e-5, 1e-9)


def on_several_classes(cls, operation="linear_svm"):
    among = [case for case in cases(operation) if "class_count" in case.inputs]
    report = report_of(operation, cls, level="core", among=among, diagnose=False)
    [winner] = [result for result in report.results if result.requirement == f"{operation}.winner"]
    return winner.status, report.choices.get("machines")


@pytest.mark.parametrize(
    ("cls", "scheme"),
    [(SVC, "one_against_one"), (AgainstTheRest, "one_against_rest"), (LinearSVC, "one_against_rest")],
)
def test_either_scheme_passes_and_is_named(cls, scheme):
    assert on_several_classes(cls) == ("pass", scheme)


class TwoClasses:
    def __init__(self, C=1.0):
        self.C = C

    def fit(self, X, y):
        self.theta = bare_vector(X, y, self.C)

    def predict(self, X):
        return 1 * (X @ self.theta[1:] + self.theta[0] > 0)


class Refuses(TwoClasses):
    def fit(self, X, y):
        assert len(set(y)) == 2
        super().fit(X, y)


class NeverStops(TwoClasses):
    def fit(self, X, y):
        largest = int(y.max())
        while largest > 1:
            largest += 1
        super().fit(X, y)


class PassesScoresOn(TwoClasses):
    def fit(self, X, y):
        self.model = SVC(kernel="linear", C=self.C).fit(X, y)

    def decision_function(self, X):
        return self.model.decision_function(X)

    def predict(self, X):
        return 1 * (self.decision_function(X) > 0)


class Joint(AgainstTheRest):
    def fit(self, X, y):
        model = LinearSVC(C=self.C, multi_class="crammer_singer").fit(X, y)
        self.classes_, self.coef_, self.intercept_ = model.classes_, model.coef_, model.intercept_


@pytest.mark.parametrize("cls", [TwoClasses, Refuses, NeverStops, PassesScoresOn, Joint])
def test_code_without_machines_for_several_classes_is_not_judged_on_them(cls):
    assert on_several_classes(cls)[0] == "unsupported"


class LastClassForgotten(AgainstTheRest):
    def predict(self, X):
        if len(self.classes_) == 2:
            return super().predict(X)
        return self.classes_[self.decision_function(X)[:, :-1].argmax(axis=1)]


class PairsReadAsClasses(SVC):
    def predict(self, X):
        scores = self.decision_function(X)
        return super().predict(X) if scores.ndim == 1 else scores.argmax(axis=1)


@pytest.mark.parametrize("cls", [LastClassForgotten, PairsReadAsClasses])
def test_code_that_claims_several_classes_and_errs_fails(cls):
    assert on_several_classes(cls)[0] == "fail"


def test_a_fit_of_several_classes_is_graded():
    random, y = np.random.default_rng(0), np.arange(45) % 3
    X = np.eye(3, 2)[y] + random.normal(size=(45, 2)) / 2

    def verdict(C):
        model = SVC(kernel="linear", C=C, decision_function_shape="ovo").fit(X, y)
        answer = {"scores": model.decision_function(X), "labels": model.predict(X)}
        return mlconform.judge("linear_svm", (X, y, 1), answer).verdict

    assert (verdict(1), verdict(2)) == ("conforms", "fails")


def test_a_mean_over_all_the_rows_is_an_open_choice():
    among = [case for case in cases("linear_svm") if case.family == "several_classes"]

    class Averaged(SVC):
        def fit(self, X, y):
            self.C /= len(y)
            return super().fit(X, y)

    report = report_of("linear_svm", Averaged, {"loss_scale": "mean"}, "core", among)
    assert not broken(report)
    assert report.choices["mean_over"] == "all_rows"
