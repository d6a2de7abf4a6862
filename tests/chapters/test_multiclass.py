"""The oracle minimises the formula, reported faults are caught, and an error is judged by its size."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import mlconform
from mlconform.chapters.iris import flowers
from mlconform.chapters.multiclass import pitfalls
from mlconform.document.exact import formula
from mlconform.oracles.generalised_linear.causes import WRONG_STRENGTH
from mlconform.oracles.generalised_linear.newton import CERTAIN
from mlconform.oracles.softmax.problem import problem_of
from mlconform_reference.multiclass import logsumexp, relative_entropy, softmax_regression
from support import broken, cases, first_rejection, report_of

pytestmark = pytest.mark.chapter("multiclass")


def family(name):
    return [case for case in cases("softmax_regression") if case.family == name]


def test_the_oracle_minimises_the_formula_of_the_spec():
    for inputs in [case.inputs for case in family("weighted") if case.inputs["fit_intercept"]][:4]:

        def exact(table, inputs=inputs):
            data = inputs["X"], inputs["y"], inputs["sample_weight"]
            return formula.softmax_objective(*data, table[:, 1:], table[:, 0], inputs["penalty"])

        best = problem_of(inputs).best
        for nudge in 10 * CERTAIN * np.eye(best.size).reshape(-1, *best.shape):
            assert exact(best - nudge) > exact(best) < exact(best + nudge)


def test_one_separable_class_leaves_no_minimiser():
    X, y = flowers()
    assert not problem_of({"X": X, "y": y, "penalty": 0.0, "fit_intercept": True}).is_certified
    with pytest.warns(RuntimeWarning, match="did not converge"):
        assert not softmax_regression(X, y)["converged"]


def test_a_tiny_log_sum_exp_keeps_its_digits():
    assert logsumexp([0, -50]) == pytest.approx(1.9287498e-22, rel=1e-7, abs=0)
    assert broken(report_of("logsumexp", pitfalls.small_terms_rounded_away)) == ["logsumexp.tails"]


def test_a_share_below_the_normal_numbers_has_a_finite_relative_entropy():
    assert relative_entropy([0.5, 0.5], [2.0**-1040, 1]) == 519
    assert broken(report_of("relative_entropy", pitfalls.overflowing_ratio)) == ["relative_entropy.extremes"]


def test_a_constant_inside_the_logarithm_is_named_as_a_clip():
    def padded(y_true, probabilities):
        return -np.log(probabilities[np.arange(len(y_true)), y_true] + 1e-9).mean()

    assert report_of("cross_entropy", padded, level="core").failures[0].declare == ["cross_entropy.clip=1e-9"]


class ThirdClassMerged(LogisticRegression):
    def fit(self, X, y, sample_weight=None):
        return super().fit(X, y > 0, sample_weight)


def test_a_class_that_fits_only_two_classes_fails():
    X, y = [[0], [1], [10], [11], [20], [21]], [0, 0, 1, 1, 2, 2]
    assert softmax_regression(X, y, penalty=1)["labels"].tolist() == y
    report = report_of("softmax_regression", ThirdClassMerged, level="core", among=family("unpenalised")[:3])
    assert "softmax_regression.optimum" in broken(report)
    assert "two classes" in report.failures[0].error


def test_a_penalty_that_is_slightly_off_is_caught_and_named():
    def stronger(X, y, penalty, tolerance=None, max_iterations=None):
        return softmax_regression(X, y, penalty=1.03 * penalty)

    assert first_rejection("softmax_regression", stronger, among=family("precise"))
    X, y = flowers()
    judged = mlconform.judge("softmax_regression", {"X": X, "y": y, "penalty": 1}, stronger(X, y, 2))
    assert judged.material_error.cause == WRONG_STRENGTH


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("penalty", [0, 1])
@pytest.mark.parametrize("columns", [[0, 1], [0, 1, 1]])
def test_a_fit_of_the_flowers_is_judged_by_the_size_of_its_error(penalty, columns):
    X, y = flowers()
    inputs = {"X": X[:, columns], "y": y, "penalty": penalty}
    assert mlconform.judge("softmax_regression", inputs, softmax_regression(**inputs)).verdict == "conforms"
    wrong = softmax_regression(**{**inputs, "penalty": 3})
    assert mlconform.judge("softmax_regression", inputs, wrong).verdict == "fails"
