import numpy as np
import pytest

from mlconform_reference.linear_classifiers import boundary_distance, sentiment_score
from right.linear_classifiers import Perceptron
from support import broken, report_of

pytestmark = pytest.mark.chapter("linear_classifiers")


class PrivateCopy(Perceptron):
    def fit(self, X, y):
        self.coef_, self.intercept_ = np.ones(X.shape[1]), 0.0
        self._weights = self.coef_.copy()

    def decision_function(self, X):
        return X @ self._weights


class OtherNames(PrivateCopy):
    def fit(self, X, y):
        self._weights = np.ones(X.shape[1])


class NoIntercept(Perceptron):
    def decision_function(self, X):
        return X @ self.coef_


@pytest.mark.parametrize("operation", ["linear_score", "linear_predict"])
@pytest.mark.parametrize("model", [PrivateCopy, OtherNames])
def test_a_class_that_cannot_be_given_weights_is_not_judged(model, operation):
    report = report_of(operation, model)
    assert {result.status for result in report.results} == {"unsupported"}


def test_a_class_that_takes_the_weights_and_misuses_them_fails():
    assert "linear_score.value" in broken(report_of("linear_score", NoIntercept, diagnose=False))


@pytest.mark.parametrize(("test", "choice"), [(np.greater, "0"), (np.greater_equal, "1")])
def test_the_class_at_zero_is_reported(test, choice):
    report = report_of("linear_predict", lambda X, w, b: test(X @ w + b, 0))
    assert (broken(report), report.choices) == ([], {"class_at_zero": choice})


def test_a_class_at_zero_that_varies_fails():
    def by_the_intercept(X, w, b):
        return X @ w + b >= 0 if b > 0 else X @ w + b > 0

    report = report_of("linear_predict", by_the_intercept, diagnose=False)
    assert broken(report) == ["linear_predict.on_the_boundary"]


def test_the_reference_refuses_what_has_no_meaning():
    with pytest.raises(ValueError, match="no boundary"):
        boundary_distance([[1, 2]], [0, 0], 1)
    with pytest.raises(ValueError, match="from -1 to 1"):
        sentiment_score([0, 2], [1, 1])
