"""An iterative solver is judged by where it is heading."""

import itertools

import numpy as np
import pytest

import mlconform
from mlconform.engine.descent import RUNS_AWAY, UNSETTLED_BY_PENALTY
from right.descent import adam, batch, coordinate_descent, in_batches, one_random_row, solver, until_flat
from right.logistic_regression import sigmoid
from right.regression import householder, with_ones
from support import cases, run_of

LINE, LOGISTIC, SVM = "least_squares", "logistic_regression", "linear_svm"
COUNT_ONLY = {"takes": ["steps"], "defaults": (0.05, 100)}
ENDLESS = """
import numpy as np

def least_squares(X, y, step_size=0.3):
    A = np.column_stack([np.ones(len(X)), X])
    theta, move = np.zeros(A.shape[1]), 1.0
    while not np.abs(move).max() < 1e-4:
        move = step_size * (A @ theta - y) @ A / len(y)
        theta = theta - move
    return theta
"""


def uphill(gradient, rows):
    return -gradient


def no_intercept(gradient, rows):
    return np.append(0, gradient[1:])


def summed_intercept(gradient, rows):
    return np.append(gradient[0] * rows, gradient[1:])


def decay(step):
    return 1 / (1 + step)


RIGHT = {
    "summed loss, random start": (LINE, {"method": batch("sum"), "start": 1}),
    "twice the mean": ("ridge", {"method": batch(2)}),
    "decaying step": (LOGISTIC, {"method": batch(rate=decay)}),
    "vanishing step": (LINE, {"method": batch(rate=lambda step: 0.95**step)}),
    "momentum": (LINE, {"method": batch(momentum=0.9)}),
    "adam": (LINE, {"method": adam}),
    "shuffled batches": (LINE, {"method": in_batches(4, shuffled=True), "start": 1}),
    "one random row": (LINE, {"method": one_random_row}),
    "own stopping rule": (LOGISTIC, {"method": until_flat(1e-4)}),
    "summed intercept": (SVM, {"spoil": summed_intercept}),
    "step size only": (LINE, {"takes": ["step_size"]}),
    "count only": (LINE, COUNT_ONLY),
    "count only, row by row": (LINE, {**COUNT_ONLY, "method": in_batches(1)}),
    "predictions only": ("polynomial_regression", {"shows": "predictions"}),
    "probabilities only": (LOGISTIC, {"shows": "probabilities", "method": batch("sum")}),
    "labels that hide divergence": (SVM, {"shows": "labels"}),
    "labels that creep": (LOGISTIC, {"shows": "labels", "method": batch(rate=decay)}),
}

NO_INTERCEPT = "no intercept is learnt"
WRONG = {
    "uphill": (LINE, {"spoil": uphill}, RUNS_AWAY),
    "uphill from a random start": (LOGISTIC, {"spoil": uphill, "start": 1}, RUNS_AWAY),
    "uphill, count only": (LINE, {**COUNT_ONLY, "spoil": uphill}, RUNS_AWAY),
    "uphill, step size only": (LINE, {"takes": ["step_size"], "spoil": uphill}, RUNS_AWAY),
    "uphill, labels only": (LOGISTIC, {"shows": "labels", "spoil": uphill}, RUNS_AWAY),
    "no intercept": (LINE, {"spoil": no_intercept}, NO_INTERCEPT),
    "no intercept in ridge": ("ridge", {"spoil": no_intercept}, NO_INTERCEPT),
    "no intercept in an svm": (SVM, {"spoil": no_intercept}, NO_INTERCEPT),
    "no intercept, labels only": (LOGISTIC, {"shows": "labels", "spoil": no_intercept}, "fits none"),
    "no intercept, in batches": (LINE, {"method": in_batches(4), "spoil": no_intercept}, NO_INTERCEPT),
    "penalty of the wrong sign": (SVM, {"pull": lambda theta: -np.append(0, theta[1:])}, RUNS_AWAY),
    "penalty 10% off": (LOGISTIC, {"pull": lambda theta: np.append(0, 1.1 * theta[1:])}, "wrong strength"),
    "ridge of the wrong sign": ("ridge", {"pull": lambda theta: -np.append(0, theta[1:])}, "wrong sign"),
    "ridge 10% off": ("ridge", {"pull": lambda theta: np.append(0, 1.1 * theta[1:])}, "wrong strength"),
    "penalty doubled": ("ridge", {"pull": lambda theta: np.append(0, 2 * theta[1:])}, "loss_scale=half_sum"),
    "penalty on the intercept alone": (
        "ridge",
        {"pull": lambda theta: np.append(theta[0], 0 * theta[1:])},
        "",
    ),
    "sigmoid left out": (LOGISTIC, {"residual": lambda z, y: z - y}, ""),
    "hinge at 0": (SVM, {"residual": lambda z, y: (1 - 2 * y) * ((2 * y - 1) * z <= 0)}, ""),
}


@pytest.mark.parametrize("seed", [0, 3])
@pytest.mark.parametrize("name", RIGHT)
def test_a_right_solver_passes_core(name, seed):
    operation, design = RIGHT[name]
    report = mlconform.check(solver(operation, seed=seed, **design), operation, seed=seed)
    assert report.verdict in ("conforms", "fragile"), str(report)


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_solver_fails_and_is_not_called_unconverged(name):
    operation, design, cause = WRONG[name]
    report = mlconform.check(solver(operation, **design), operation)
    assert report.verdict == "fails"
    assert cause in report.failures[0].cause
    assert not any("not converged" in one.cause for one in report.failures if one.level == "core")


def test_timid_defaults_are_fragile_and_the_cause_gives_a_pace_that_works():
    [failure] = mlconform.check(solver(LINE), LINE).failures
    assert failure.requirement == "least_squares.defaults"
    assert "a step size of 0.25 and 192 steps" in failure.cause
    assert mlconform.check(solver(LINE, defaults=(0.25, 192)), LINE).verdict == "conforms"


def test_a_solver_too_slow_to_judge_is_incomplete():
    report = mlconform.check(solver(LINE, takes=["steps"], defaults=(1e-7, 10)), LINE)
    assert report.verdict == "incomplete"


def test_a_solver_that_raises_at_long_steps_or_short_counts_passes():
    def touchy(X, y, step_size=0.1, steps=1000):
        if step_size > 0.5 or steps < 100:
            raise OverflowError
        return solver(LINE)(X, y, step_size=step_size, steps=steps)

    assert mlconform.check(touchy, LINE).verdict == "conforms"


def test_a_solver_that_always_raises_fails():
    def broken(X, y, step_size=0.1, steps=1000):
        raise KeyError("weights")

    assert mlconform.check(broken, LINE).verdict == "fails"


def test_a_penalty_that_stops_the_solver_at_random_places_fails():
    random = np.random.default_rng(0)

    def stops_when_the_loss_rises(X, y, penalty=0.0, step_size=0.5, steps=1000):
        A, theta, before = with_ones(X), random.random(X.shape[1] + 1), np.inf
        for _ in range(steps):
            weights = np.append(0, theta[1:])
            loss = np.logaddexp(0, (1 - 2 * y) * (A @ theta)).sum() + penalty * weights @ weights / 2
            if not loss < before:
                break
            before = loss
            theta = theta - step_size * ((sigmoid(A @ theta) - y) @ A - penalty * weights) / len(y)
        return theta

    assert mlconform.check(stops_when_the_loss_rises, LOGISTIC).failures[0].cause == UNSETTLED_BY_PENALTY


def test_an_l1_penalty_is_named():
    def proximal(X, y):
        A, theta = with_ones(X), np.zeros(X.shape[1] + 1)
        for _ in range(150):
            theta -= (sigmoid(A @ theta) - y) @ A / len(y)
            theta[1:] -= np.clip(theta[1:], -0.05, 0.05)
        return theta

    precise = [case for case in cases(LOGISTIC) if case.family == "precise"]
    run = run_of(LOGISTIC, proximal, among=precise)
    causes = [finding.cause for _, finding in run.judged()["logistic_regression.optimum"]]
    assert 2 * sum(cause.startswith("an L1 penalty") for cause in causes) > len(causes)


def closed_form(X, y, step_size=0.01, steps=50):
    return householder(X, y)


@pytest.mark.parametrize(
    ("implementation", "gets"),
    [
        (householder, {"ordinary", "offset"}),
        (solver(LINE), {"well_scaled"}),
        (coordinate_descent, {"well_scaled", "ordinary", "offset"}),
        (closed_form, {"well_scaled", "ordinary", "offset"}),
    ],
)
def test_each_kind_of_solver_gets_the_cases_that_suit_it(implementation, gets):
    run = run_of(LINE, implementation, level="core")
    put = run.would_put(cases(LINE))
    assert {case.family for case in put} & {"well_scaled", "ordinary", "offset"} == gets
    assert {call.case.id for call in run.calls} == {
        case.id for case in run.would_put(cases(LINE)) if case.level == "core"
    }


def test_the_first_cases_are_small_and_listing_them_costs_no_call():
    calls = []

    def counted(X, y, penalty=0.0, steps=10):
        calls.append(steps)

    run = run_of(LOGISTIC, counted, among=cases(LOGISTIC)[:1], level="robust")
    first = list(itertools.islice(run.would_put(cases(LOGISTIC)), 6))
    assert max(case.rows for case in first) <= 8
    assert {bool(case.inputs["penalty"]) for case in first} == {False, True}
    assert not calls


def test_the_steps_are_budgeted_by_count():
    counts = []

    def counted(X, y, step_size=0.001, steps=1000):
        counts.append(steps)
        return solver(LINE)(X, y, step_size=step_size, steps=steps)

    mlconform.check(counted, LINE)
    assert sum(counts) < 30_000


def test_a_loop_that_never_ends_at_a_long_step_is_not_held_against_it(project):
    project.write("my_ml.py", ENDLESS)
    assert project.check("my_ml.py --timeout 1").status == 0


def test_running_out_of_time_on_an_ordinary_case_is_no_failure(project):
    project.module("""
        def least_squares(X, y, steps=10):
            if len(X) == 3 and steps > 10:
                time.sleep(60)
            A = np.column_stack([np.ones(len(X)), X])
            theta = np.zeros(A.shape[1])
            for _ in range(steps):
                theta += 0.9 * np.linalg.lstsq(A, y - A @ theta)[0]
            return theta
    """)
    run = project.check("my_ml.py --timeout 0.3 --only least_squares.fitted_values")
    assert run.report["verdict"] == "conforms"
    assert "not run, after earlier calls timed out" in run.output
