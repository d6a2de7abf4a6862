"""The oracle minimises the formula, faults get the right diagnosis, and classes the right parameters."""

import math

import numpy as np
import pytest

from mlconform.document.exact import formula
from mlconform.oracles.generalised_linear.causes import NOT_CONVERGED, WRONG_STRENGTH
from mlconform.oracles.generalised_linear.newton import CERTAIN, LOGISTIC, POISSON
from mlconform.oracles.generalised_linear.problem import problem_of
from mlconform.targets.in_process import InProcess, describe
from mlconform_reference.logistic_regression import logistic_regression
from mlconform_reference.poisson_regression import poisson_regression
from right.logistic_regression import GradientDescent, ProbabilitiesOnly, sigmoid
from right.regression import with_ones
from support import broken, cases, report_of

pytestmark = pytest.mark.chapter("logistic_regression")

X, Y = np.array([[-1.0], [0.0], [0.0], [1.0], [2.0]]), np.array([0, 1, 0, 0, 1])


@pytest.mark.parametrize(("name", "model"), [("logistic", LOGISTIC), ("poisson", POISSON)])
def test_the_oracle_minimises_the_formula_of_the_spec(name, model):
    chosen = [
        c.inputs for c in cases(f"{name}_regression") if c.family == "weighted" and c.inputs["fit_intercept"]
    ]
    for inputs in chosen[:6]:
        problem, s = problem_of(model, inputs), inputs["sample_weight"]

        def exact(theta, inputs=inputs, s=s):
            objective = getattr(formula, f"{name}_objective")
            return objective(inputs["X"], inputs["y"], s, theta[1:], theta[0], inputs["penalty"]) / s.sum()

        best = problem.optimum.coefficients
        assert problem.objective.value(best) == pytest.approx(exact(best), abs=1e-14)
        for nudge in 10 * CERTAIN * np.eye(len(best)):
            assert exact(best - nudge) > exact(best) < exact(best + nudge)


@pytest.mark.parametrize(
    ("model", "fit", "x", "y"),
    [
        (LOGISTIC, logistic_regression, [-1, 1], [0, 1]),
        (LOGISTIC, logistic_regression, [-1, 0, 0, 1], [0, 0, 1, 1]),
        (LOGISTIC, logistic_regression, [0.1, 0.1, 0.1, 0.7], [0, 1, 1, 1]),
        (POISSON, poisson_regression, [0, 0, 1, 1], [2, 3, 0, 0]),
    ],
)
def test_no_minimiser_is_certified_or_claimed_where_none_exists(model, fit, x, y):
    inputs = {"X": np.array(x, dtype=float)[:, None], "y": np.array(y)}
    assert problem_of(model, inputs).optimum is None
    with pytest.warns(RuntimeWarning, match="did not converge"):
        assert not fit(**inputs)["converged"]


def test_the_reference_says_when_its_steps_run_out():
    with pytest.warns(RuntimeWarning, match="did not converge"):
        assert not logistic_regression(X, Y, max_iterations=1)["converged"]


@pytest.mark.parametrize(
    ("fit", "y", "settings", "message"),
    [
        (logistic_regression, 2 * Y - 1, {}, "labels from 0 to 1"),
        (logistic_regression, 0 * Y, {}, "both classes"),
        (logistic_regression, Y, {"sample_weight": Y}, "both classes"),
        (logistic_regression, Y, {"penalty": -1}, "penalty"),
        (poisson_regression, Y - 1, {}, "non-negative"),
        (poisson_regression, Y, {"sample_weight": 1 - Y}, "a count above 0"),
    ],
)
def test_the_reference_refuses_by_name(fit, y, settings, message):
    with pytest.raises(ValueError, match=message):
        fit(X, y, **settings)


class FewSteps(GradientDescent):
    def __init__(self):
        super().__init__(0.2, 30)


class PenaltyTenPercentOff(ProbabilitiesOnly):
    def __init__(self, C=1.0):
        super().__init__(C / 1.1)


class HiddenPenalty(ProbabilitiesOnly):
    def __init__(self):
        super().__init__(C=1.0)


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (FewSteps, NOT_CONVERGED),
        (PenaltyTenPercentOff, WRONG_STRENGTH),
        (HiddenPenalty, "this is the right fit for penalty=1"),
    ],
)
def test_the_cause_is_told(wrong, cause):
    [failure] = report_of("logistic_regression", wrong, level="core").failures
    assert failure.cause[:30] == cause[:30]


def test_a_slow_descent_with_its_own_idea_of_tolerance_is_not_accused():
    class StopsWhenClose(GradientDescent):
        def __init__(self, tol=1e-3, max_iter=10):
            self.tol, self.max_iter = tol, max_iter

        def fit(self, X, y):
            A = with_ones(X)
            self._theta = np.zeros(A.shape[1])
            for _ in range(self.max_iter):
                step = (sigmoid(A @ self._theta) - y) @ A / len(y)
                self._theta -= step
                if np.abs(step).max() < self.tol + 5e-5:
                    break

    assert not broken(report_of("logistic_regression", StopsWhenClose, level="core"))


def parameters_sent(constructor, renames=None, **inputs):
    """Return what the binding passes to a class with this constructor."""
    sent = {}

    class Recorder(ProbabilitiesOnly):
        def __init__(self, **given):
            super().__init__()
            sent.clear()
            sent.update(given)

    Recorder.__init__.__wrapped__ = constructor
    name = "logistic_regression"
    target = InProcess(describe([name], operation=name, map=renames or {}), Recorder)
    taken = {key: value for key, value in inputs.items() if key in target.handshake.takes(name)}
    list(target.stream(name, [{"X": X, "y": Y, **taken}]))
    return sent


@pytest.mark.parametrize(
    ("constructor", "inputs", "expected"),
    [
        (lambda self, penalty="l2", C=1, l1_ratio=None: 0, {"penalty": 4}, {"penalty": "l2", "C": 0.25}),
        (lambda self, penalty="deprecated", C=1, l1_ratio=0.0: 0, {"penalty": 0}, {"C": math.inf}),
        (lambda self, C=1, l1_ratio=0.5: 0, {"penalty": 4}, {"C": 0.25, "l1_ratio": 0}),
        (lambda self, penalty=1.0: 0, {"penalty": 4}, {"penalty": 4}),
        (lambda self, max_iter=50: 0, {"max_iterations": 10}, {}),
        (
            lambda self, tol=1e-15, max_iter=50: 0,
            {"tolerance": 1e-12, "max_iterations": 10},
            {"tol": 1e-15, "max_iter": 60},
        ),
    ],
)
def test_a_class_gets_the_parameters_that_it_names(constructor, inputs, expected):
    assert parameters_sent(constructor, **inputs) == expected


def test_c_may_have_another_name():
    assert parameters_sent(lambda self, c=1: 0, {"C": "c"}, penalty=4) == {"c": 0.25}


@np.errstate(all="ignore")
def test_a_class_that_cannot_take_an_infinite_c_is_judged_with_a_penalty_only():
    class MultipliesByC(ProbabilitiesOnly):
        def fit(self, X, y):
            super().fit(X, y)
            self._theta *= self.C / self.C

    report = report_of("logistic_regression", MultipliesByC, level="core")
    statuses = {result.requirement.partition(".")[2]: result.status for result in report.results}
    assert (statuses["optimum"], statuses["penalty"], broken(report)) == ("unsupported", "pass", [])
