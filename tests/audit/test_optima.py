"""Linear models and machines: a tight fit conforms, and a material error fails with its cause."""

from copy import deepcopy

import numpy as np
import pytest
from scipy import sparse
from sklearn import linear_model as lm
from sklearn.base import clone
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, SVR, LinearSVC, LinearSVR

from mlconform import UsageError, audit
from mlconform.oracles.generalised_linear.newton import LOGISTIC
from mlconform.oracles.generalised_linear.problem import problem_of
from real_data import arrays, frame

sm = pytest.importorskip("statsmodels.api")
smf = pytest.importorskip("statsmodels.formula.api")

pytestmark = pytest.mark.filterwarnings("ignore")

TIGHT = {"solver": "newton-cholesky", "tol": 1e-12}
PATIENT = {"tol": 1e-10, "max_iter": 100_000}
CLASSIFIERS = [
    lm.LogisticRegression(**TIGHT),
    lm.LogisticRegression(C=0.05, fit_intercept=False, class_weight="balanced", **TIGHT),
    OneVsRestClassifier(lm.LogisticRegression(solver="liblinear", intercept_scaling=3, **PATIENT)),
    lm.LogisticRegression(C=0.1, l1_ratio=0.5, solver="saga", tol=1e-8, max_iter=5000, random_state=0),
    lm.RidgeClassifier(class_weight={0: 3}),
    LinearSVC(class_weight="balanced", **PATIENT),
    LinearSVC(C=0.1, loss="hinge", random_state=0, **PATIENT),
    SVC(kernel="linear", C=0.1, tol=1e-8),
    SVC(C=3, class_weight="balanced"),
    SVC(kernel="poly", degree=2, coef0=1, gamma="auto"),
]
REGRESSORS = [
    lm.LinearRegression(),
    lm.Ridge(30, fit_intercept=False),
    lm.RidgeCV(),
    lm.Lasso(2.0, **PATIENT),
    lm.ElasticNetCV(cv=2, alphas=[0.1, 1]),
    lm.PoissonRegressor(**TIGHT),
    LinearSVR(loss="squared_epsilon_insensitive", epsilon=5, **PATIENT),
    SVR(kernel="linear", tol=1e-8),
    SVR(C=50, epsilon=10),
]
FITS = [(model, name) for model in CLASSIFIERS for name in ("breast_cancer", "wine")]
FITS += [(model, "diabetes") for model in REGRESSORS]


def weights_for(y):
    return np.random.default_rng(0).integers(0, 4, len(y)) * 0.7


def changed(model, **attributes):
    model = deepcopy(model)
    vars(model).update(attributes)
    return model


@pytest.mark.parametrize(("model", "name"), FITS, ids=str)
def test_a_right_fit_conforms_to_its_own_data_only(model, name):
    X, y = arrays(name, standardised=True)
    weights = None if isinstance(model, OneVsRestClassifier) else weights_for(y)
    fitted = clone(model).fit(X, y, **({} if weights is None else {"sample_weight": weights}))
    report = audit(fitted, X, y, weights)
    assert (report.verdict, report.unchecked) == ("conforms", [])
    assert audit(fitted, X[::-1], y[::-1], None if weights is None else weights[::-1])
    other = audit(fitted, X[::2], y[::2], None if weights is None else weights[::2], strict=True)
    assert other.verdict == "fails"
    assert "not fitted to this data" in other.cause


def test_the_figures_are_those_of_the_oracle_that_check_uses():
    X, y = arrays("breast_cancer")
    model = lm.LogisticRegression().fit(X, y)
    problem = problem_of(LOGISTIC, {"X": X, "y": y, "penalty": 1.0})
    best, own = problem.optimum.coefficients, np.append(model.intercept_, model.coef_)
    changes = np.abs(model.predict_proba(X)[:, 1] - LOGISTIC.mean(problem.design @ best))
    report = audit(model, X, y)
    assert (report.verdict, report.cause, report.row) == ("fails", "stopped early", changes.argmax())
    assert report.largest_change == pytest.approx(changes.max(), abs=1e-6)
    assert report.labels_changed == np.sum(model.predict(X) != (problem.design @ best > 0))
    assert report.objective_gap == pytest.approx(problem.objective.value(own) - problem.objective.value(best))


@pytest.mark.parametrize(
    ("model", "name", "setting", "used", "stated"),
    [
        (lm.LogisticRegression(), "breast_cancer", "C", 0.5, 1),
        (lm.LogisticRegression(), "wine", "C", 3, 1),
        (lm.Ridge(), "diabetes", "alpha", 250, 1),
        (lm.Lasso(), "diabetes", "alpha", 4, 1),
        (SVC(kernel="linear"), "breast_cancer", "C", 0.1, 1),
        (SVC(), "breast_cancer", "C", 0.5, 2),
    ],
    ids=str,
)
def test_another_penalty_is_named(model, name, setting, used, stated):
    X, y = arrays(name, standardised=True)
    fitted = clone(model).set_params(**{setting: used}).fit(X, y).set_params(**{setting: stated})
    assert f"this is the optimum for {setting} = {used}," in audit(fitted, X, y).cause


def test_other_causes():
    X, y = frame("diabetes")
    X = X.assign(bmi=X.bmi * 1e-9)
    assert "`bmi` was dropped" in audit(lm.LinearRegression().fit(X, y), X, y).cause
    X, y = arrays("breast_cancer", standardised=True)
    model = lm.LogisticRegression(**TIGHT).fit(X, y)
    assert "without the row weights" in audit(model, X, y, weights_for(y)).cause
    assert "without the class weights" in audit(changed(model, class_weight={0: 9}), X, y).cause
    assert "other way round" in audit(model, X, 1 - y).cause
    assert "the intercept is not" in audit(changed(model, intercept_=model.intercept_ + 1), X, y).cause
    assert "diverged" in audit(changed(model, coef_=model.coef_ * np.nan), X, y).cause
    assert "stopped early" in audit(SVC(max_iter=20).fit(X, y), X, y).cause
    X, y = arrays("breast_cancer")
    assert "single precision" in audit(SVC(kernel="linear", C=0.1, tol=1e-7).fit(X, y), X, y).cause


def test_the_verdict_follows_the_size_of_the_error():
    X, y = arrays("diabetes")
    model = lm.Ridge().fit(X, y)
    verdicts = [audit(changed(model, coef_=model.coef_ * by), X, y).verdict for by in (1 + 1e-13, 1.001, 1.1)]
    assert verdicts == ["conforms", "fragile", "fails"]


def test_separable_classes():
    X, species = arrays("iris")
    for y in (species == 0, species):
        model = lm.LogisticRegression(C=np.inf, max_iter=10_000, tol=1e-10).fit(X, y)
        report = audit(model, X, y)
        assert (report.verdict, "separable" in report.cause) == ("conforms", True)
        assert (
            audit(changed(model, coef_=-model.coef_, intercept_=-model.intercept_), X, y).verdict == "fails"
        )


def test_classes_that_are_separable_in_part():
    X, y = arrays("digits")
    X, y = X[y < 5][:300, 16:32], y[y < 5][:300]
    model = lm.LogisticRegression(C=np.inf, solver="newton-cg", tol=1e-10, max_iter=500).fit(X, y)
    assert "separable" in audit(model, X, y).cause
    assert audit(model.set_params(max_iter=5).fit(X, y), X, y).cause == "stopped early"


def test_any_optimum_conforms():
    X, y = arrays("diabetes", standardised=True)
    X = np.column_stack([X, np.eye(3)[np.arange(len(X)) % 3], X[:, 0], np.ones(len(X))])
    for dtype in (np.float64, np.float32):
        assert audit(lm.LinearRegression().fit(X.astype(dtype), y), X.astype(dtype), y)
    assert audit(lm.LinearRegression().fit(X[:9], y[:9]), X[:9], y[:9])
    assert audit(lm.Lasso(tol=1e-10).fit(X, y), X, y)
    X, y = [[-1.0], [1.0]], [0, 1]
    for kernel in ("linear", "rbf"):
        model = SVC(kernel=kernel, C=0.1).fit(X, y)
        moved = [changed(model, intercept_=np.array([b]), _intercept_=np.array([-b])) for b in (0.7, 1.5)]
        assert [audit(each, X, y).verdict for each in moved] == ["conforms", "fails"]


@pytest.mark.parametrize(
    "model",
    [
        lm.LogisticRegression(tol=1e-9, max_iter=999),
        LinearSVC(**PATIENT),
        lm.Ridge(tol=1e-9),
        lm.Lasso(0.002, **PATIENT),
    ],
    ids=str,
)
def test_wide_sparse_columns(model):
    X = sparse.random(300, 4000, density=0.01, format="csr", random_state=0)
    y = np.digitize(X @ np.cos(np.arange(4000)), [-1, 1])
    fitted = clone(model).fit(X, y)
    assert audit(fitted, X, y)
    assert audit(changed(fitted, coef_=fitted.coef_ * 1.2), X, y).verdict == "fails"


@pytest.mark.parametrize("model", [lm.Ridge(), lm.LogisticRegression(), LinearSVC()], ids=str)
def test_one_odd_row_among_many_is_seen(model):
    random = np.random.default_rng(0)
    X = random.normal(size=(120_001, 3)) * [1, 1, 0]
    X[77_777, 2], y = 5, (X[:, 0] + random.logistic(size=len(X)) > 0) * 1
    fitted = clone(model).set_params(tol=1e-10).fit(X, y)
    assert audit(fitted, X, y)
    report = audit(changed(fitted, coef_=fitted.coef_ * [1, 1, 0]), X, y)
    assert (report.verdict, report.row) == ("fails", 77_777)


def test_several_responses():
    X, y = arrays("diabetes")
    Y = np.column_stack([y, X[:, 0] ** 2 / 20])
    model = lm.Ridge(np.array([1, 5000])).fit(X, Y)
    assert audit(model, X, Y)
    assert audit(model, X, Y[:, ::-1]).verdict == "fails"


def test_a_perceptron_owes_only_to_separate():
    X, species = arrays("iris")
    assert audit(lm.Perceptron().fit(X, species == 0), X, species == 0)
    model = lm.Perceptron().fit(X, species == 0)
    assert audit(changed(model, intercept_=model.intercept_ + 99), X, species == 0).verdict == "fails"
    assert audit(lm.Perceptron().fit(X, species == 1), X, species == 1).verdict == "incomplete"


def test_statsmodels():
    X, y = (part.copy() for part in frame("anes96"))
    design, counts, weights = sm.add_constant(X), X.pop("TVnews"), weights_for(y) + 1
    design = design.drop(columns="TVnews")
    fits = [
        (sm.OLS(counts, design).fit(), counts),
        (sm.WLS(counts, design, weights).fit(), counts),
        (sm.Logit(y, design).fit(disp=0), y),
        (sm.MNLogit(counts // 3, design).fit(disp=0), counts // 3),
        (sm.Poisson(counts, design).fit(disp=0), counts),
        (sm.GLM(y, design, sm.families.Binomial(), var_weights=weights).fit(), y),
        (smf.logit("y ~ C(educ > 3) + np.log(age) * income", X.assign(y=y)).fit(disp=0), y),
    ]
    for results, target in fits:
        assert audit(results, X[X.columns[::-1]], target)
        assert audit(results, design, target)
        assert "not fitted to this data" in audit(results, X, np.roll(target, 1)).cause
    bare = sm.OLS(counts.to_numpy(), design.to_numpy()).fit()
    assert audit(bare, X.to_numpy(), counts) and audit(bare, design.to_numpy(), counts)
    assert audit(sm.Logit(y, design).fit(maxiter=2, disp=0), X, y).cause == "stopped early"
    for results, named in [
        (sm.GLM(y, design, sm.families.Binomial(sm.families.links.Probit())).fit(), "link='probit'"),
        (sm.OLS(counts, design).fit_regularized(alpha=1), "fit_regularized"),
    ]:
        with pytest.raises(UsageError, match=named):
            audit(results, X, counts)
