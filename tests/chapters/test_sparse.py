"""The oracle agrees with the spec's formulas, and near misses are caught."""

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet, Lasso, LassoLars

import mlconform
from mlconform.document.exact import formula
from mlconform.engine.conventions import default_conventions
from mlconform.oracles.sparse.problem import optimum_of
from mlconform_reference import sparse
from right.sparse import split_with_no_ridge, subgradient
from support import broken, cases, rejects, report_of

pytestmark = pytest.mark.chapter("sparse")


@pytest.mark.parametrize("name", ["lasso", "elastic_net"])
def test_the_oracle_certifies_every_case_and_attains_the_formula(name):
    for case in cases(name):
        inputs, best = case.inputs, optimum_of(case.inputs, default_conventions(name))
        assert best.gap <= 1e-11 * best.design.spread, case.id
        if case.family in ("ordinary", "weighted", "wide"):
            s = inputs.get("sample_weight", np.ones(case.rows))
            fit = best.weights, best.intercept, inputs["penalty"], inputs.get("l1_ratio", 1)
            value = formula.elastic_objective(inputs["X"], inputs["y"], s, *fit)
            assert best.objective / s.sum() == pytest.approx(value, rel=1e-10)


def test_the_oracle_certifies_designs_full_of_ties():
    random = np.random.default_rng(0)
    for _ in range(200):
        X = random.integers(-1, 2, (random.integers(2, 7), random.integers(1, 12))).astype(float)
        inputs = {"X": X, "y": 1.0 * random.integers(-2, 3, len(X)), "fit_intercept": True, "penalty": 0.01}
        assert optimum_of(inputs, default_conventions("lasso")).gap < 1e-10


@pytest.mark.parametrize(
    ("name", "cls"), [("lasso", Lasso), ("lasso", ElasticNet), ("elastic_net", ElasticNet)]
)
def test_scikit_learn_passes_core(name, cls):
    assert not broken(report_of(name, cls, level="core"))


def test_a_penalty_off_by_a_hundredth_shows_at_a_fine_tolerance():
    class Off(Lasso):
        def fit(self, X, y):
            self.alpha *= 1.01
            return super().fit(X, y)

    assert rejects("lasso.fitted_values", Off)


def test_a_penalty_off_by_a_tenth_shows_with_no_tolerance():
    assert rejects(
        "lasso.fitted_values", lambda X, y, penalty: split_with_no_ridge(X, y, 1.1 * penalty, True, None)
    )


def test_weights_that_cancel_fail_on_the_objective_alone():
    inputs = [[0, 0], [1, 1], [2, 2], [3, 3]], [1, 3, 2, 6], 0.5
    assert mlconform.judge("lasso", inputs, [1.5, 0.25, 0.75])
    found = mlconform.judge("lasso", inputs, [1.5, 2, -1])
    assert found.findings["lasso.fitted_values"].passed
    assert not found.findings["lasso.objective"].passed


def test_subgradient_descent_lacks_only_exact_zeros():
    among = [case for case in cases("lasso") if case.family == "well_scaled_idle_columns"]
    assert broken(report_of("lasso", subgradient, among=among, diagnose=False)) == ["lasso.exact_zeros"]


def test_a_large_fit_is_graded():
    random = np.random.default_rng(0)
    X = random.normal(size=(5000, 30)) * random.uniform(0.5, 50, 30) + 100
    y = X[:, :5] @ random.normal(size=5) + random.normal(size=5000)

    def verdict(penalty):
        model = LassoLars(penalty).fit(X, y)
        return mlconform.judge("lasso", (X, y, 50), (model.coef_, model.intercept_)).verdict

    assert (verdict(50), verdict(150)) == ("conforms", "fails")


def test_the_reference_says_when_it_stops_short():
    with pytest.warns(RuntimeWarning, match="did not converge"):
        assert not sparse.lasso([[0, 1], [1, 3], [2, 2]], [0, 1, 3], 0.01, max_iterations=1)["converged"]


@pytest.mark.parametrize(
    ("change", "message"), [({"penalty": 0}, "penalty must"), ({"l1_ratio": 2}, "l1_ratio must")]
)
def test_the_reference_names_bad_input(change, message):
    with pytest.raises(ValueError, match=message):
        sparse.elastic_net(**{"X": [[0], [1]], "y": [0, 1], "penalty": 1, "l1_ratio": 0.5, **change})
