"""A right fit of inputs that the audit was not given is not accused, and a wrong fit still fails."""

from copy import deepcopy

import numpy as np
import pytest
from sklearn import ensemble, naive_bayes, svm
from sklearn import linear_model as lm
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils.class_weight import compute_sample_weight

from mlconform import UsageError, audit
from real_data import arrays

lightgbm = pytest.importorskip("lightgbm")
sm = pytest.importorskip("statsmodels.api")
xgboost = pytest.importorskip("xgboost")

pytestmark = pytest.mark.filterwarnings("ignore")

XGB = {"n_estimators": 4, "n_jobs": 1}
LGBM = {**XGB, "verbose": -1}
BOOSTERS = [
    (xgboost.XGBRegressor(**XGB), "diabetes"),
    (xgboost.XGBRegressor(tree_method="exact", gamma=900, reg_alpha=30, **XGB), "diabetes"),
    (xgboost.XGBClassifier(**XGB), "breast_cancer"),
    (xgboost.XGBClassifier(**XGB), "wine"),
    (lightgbm.LGBMRegressor(reg_lambda=5, min_split_gain=9, **LGBM), "diabetes"),
    (lightgbm.LGBMClassifier(**LGBM), "breast_cancer"),
    (lightgbm.LGBMClassifier(**LGBM), "wine"),
]
LINEAR = [
    (lm.LinearRegression(), "diabetes"),
    (lm.Ridge(), "diabetes"),
    (lm.Lasso(), "diabetes"),
    (lm.PoissonRegressor(solver="newton-cholesky"), "diabetes"),
    (lm.LogisticRegression(tol=1e-8, max_iter=999), "breast_cancer"),
    (lm.LogisticRegression(tol=1e-8), "wine"),
    (svm.LinearSVC(tol=1e-8), "breast_cancer"),
]
WEIGHTED = [
    *BOOSTERS,
    *LINEAR,
    (svm.SVC(), "breast_cancer"),
    (svm.SVC(kernel="linear"), "breast_cancer"),
    (svm.SVR(C=50), "diabetes"),
    (DecisionTreeClassifier(max_depth=4), "breast_cancer"),
    (DecisionTreeRegressor(max_depth=4), "diabetes"),
    (ensemble.ExtraTreesRegressor(2, max_depth=3), "diabetes"),
    (ensemble.AdaBoostClassifier(n_estimators=4), "breast_cancer"),
    (ensemble.GradientBoostingRegressor(n_estimators=4), "diabetes"),
    (ensemble.HistGradientBoostingClassifier(max_iter=4), "breast_cancer"),
    (naive_bayes.GaussianNB(), "wine"),
]


def short(each):
    return str(each).partition("(")[0]


def offset_for(y, name):
    shape, size = (len(y), 3) if name == "wine" else len(y), 30 if name == "diabetes" else 1
    return np.random.default_rng(0).normal(0, size, shape)


def weights_for(y, kind):
    random = np.random.default_rng(0)
    if kind == "by class":
        return compute_sample_weight("balanced", y > np.quantile(y, 0.8, method="lower") - (y.max() < 3))
    weights = random.integers(0, 4, len(y)) * 7.0 if kind == "counts" else random.exponential(size=len(y))
    return weights if kind == "counts" else weights / weights.mean()


@pytest.mark.parametrize(("model", "name"), BOOSTERS, ids=short)
def test_the_offset_of_a_booster(model, name):
    X, y = arrays(name)
    word, offset = "base_margin" if "XGB" in short(model) else "init_score", offset_for(y, name)
    fitted = clone(model).fit(X, y, **{word: offset})
    assert audit(fitted, X, y, **{word: offset})
    assert audit(fitted.get_booster() if word == "base_margin" else fitted.booster_, X, y, offset=offset)
    unstated = audit(fitted, X, y)
    assert (unstated.verdict, unstated.problems, word in unstated.remedy) == ("incomplete", [], True)
    assert audit(fitted, X, y, strict=True).verdict == "fails"
    missed = audit(clone(model).fit(X, y), X, y, offset=offset)
    assert (missed.verdict, "without the offset" in missed.cause) == ("fails", True)


@pytest.mark.parametrize(("model", "name"), WEIGHTED, ids=short)
@pytest.mark.parametrize("kind", ["counts", "mean of 1", "by class"])
def test_row_weights_that_are_not_passed_on(model, name, kind):
    X, y = arrays(name, standardised=True)
    weights = weights_for(y, kind)
    fitted = clone(model).fit(X, y, sample_weight=weights)
    strict = audit(fitted, X, y, strict=True)
    assert audit(fitted, X, y).verdict == ("incomplete" if strict.verdict == "fails" else strict.verdict)
    assert strict.verdict == "fails" or kind == "by class"


@pytest.mark.parametrize(("model", "name"), WEIGHTED, ids=short)
def test_row_weights_that_the_fit_missed(model, name):
    X, y = arrays(name, standardised=True)
    assert audit(clone(model).fit(X, y), X, y, weights_for(y, "counts")).verdict == "fails"


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (DecisionTreeClassifier(), "a tree counted 400 rows, and this data gives it 169"),
        (ensemble.RandomForestClassifier(2), "fitted to 400 rows, and the data has 169"),
        (lightgbm.LGBMClassifier(**LGBM), "a tree counted 400 rows"),
        (xgboost.XGBClassifier(**XGB), "other weights at their nodes"),
        (svm.SVC(), "support vectors"),
        (KNeighborsClassifier(), "fitted to 400 rows"),
        (naive_bayes.GaussianNB(), "other totals"),
        (StandardScaler(), "weighed 400 in all"),
        (lm.LinearRegression(), "singular values"),
    ],
    ids=short,
)
def test_records_of_other_rows(model, words):
    X, y = arrays("breast_cancer", standardised=True)
    report = audit(clone(model).fit(X[:400], y[:400]), X[400:], y[400:])
    assert (report.verdict, "not fitted to this data" in report.cause) == ("incomplete", True)
    assert words in report.unchecked[0]


def test_a_forest_whose_rows_come_in_another_order():
    X, y = arrays("wine")
    report = audit(ensemble.RandomForestClassifier(3, random_state=0).fit(X, y), X[::-1], y[::-1])
    assert (report.verdict, "same order" in report.remedy) == ("incomplete", True)


@pytest.mark.parametrize(("model", "name"), LINEAR, ids=short)
def test_a_changed_linear_model_still_fails(model, name):
    X, y = arrays(name, standardised=True)
    right = clone(model).fit(X, y)
    weights, size = right.coef_, np.abs(right.coef_).max()
    noise = np.random.default_rng(0).normal(0, size / 10, weights.shape)
    for coef, intercept in [
        (weights * 1.1, right.intercept_),
        (weights * 1.1, right.intercept_ * 1.1),
        (weights + noise, right.intercept_),
        (weights + size / 4 * (np.arange(weights.size) == 2).reshape(weights.shape), right.intercept_),
        (weights, right.intercept_ + size / 2 * np.arange(1, np.size(right.intercept_) + 1).squeeze()),
        (weights + 30 * noise, right.intercept_ * 1.1),
    ]:
        wrong = deepcopy(right)
        wrong.coef_, wrong.intercept_ = coef, intercept
        assert audit(wrong, X, y).verdict == "fails"


def test_a_linear_model_of_another_kind_of_penalty_still_fails():
    X, y = arrays("diabetes")
    assert audit(lm.ElasticNet(5, l1_ratio=0.1).fit(X, y).set_params(l1_ratio=1), X, y).verdict == "fails"
    X, y = arrays("breast_cancer", standardised=True)
    model = lm.LogisticRegression(C=0.1, solver="newton-cholesky", tol=1e-8).fit(X, y)
    assert audit(model.set_params(l1_ratio=1), X, y).verdict == "fails"


def test_weights_on_one_column_are_not_taken_for_another_penalty():
    X, y = arrays("diabetes", standardised=True)
    X = X[:, 2:3]
    for seed in range(10):
        weights = np.random.default_rng(seed).uniform(0.2, 3, len(y))
        assert audit(lm.Ridge().fit(X, y, weights), X, y).verdict != "fails"
    assert "alpha = 50," in audit(lm.Ridge(50).fit(X, y).set_params(alpha=1), X, y).cause


def test_a_class_of_ones_own_is_never_excused():
    class Halving(DecisionTreeClassifier):
        def fit(self, X, y):
            return super().fit(X[::2], y[::2])

    X, y = arrays("breast_cancer")
    assert audit(Halving().fit(X, y), X, y).verdict == "fails"


def test_a_changed_tree_still_fails():
    X, y = arrays("diabetes")
    for model in (DecisionTreeRegressor(max_depth=3), ensemble.GradientBoostingRegressor(n_estimators=3)):
        first = np.ravel(getattr(model.fit(X, y), "estimators_", model))[0]
        first.tree_.threshold[0] *= 0.9
        assert audit(model, X, y).verdict == "fails"
    for tree in (0, 2):
        booster = lightgbm.LGBMRegressor(**LGBM).fit(X, y).booster_
        assert audit(booster.set_leaf_output(tree, 1, 50.0), X, y).verdict == "fails"
    for setting in ({"learning_rate": 0.2}, {"reg_lambda": 20}, {"max_depth": 3}, {"n_estimators": 5}):
        assert audit(xgboost.XGBRegressor(**XGB).fit(X, y).set_params(**setting), X, y).verdict == "fails"


def test_a_schedule_of_learning_rates():
    X, y = arrays("diabetes")
    rates = [0.3, 0.2, 0.1, 0.05]
    schedules = xgboost.callback.LearningRateScheduler(rates), lightgbm.reset_parameter(learning_rate=rates)
    for booster in (
        xgboost.train({"nthread": 1}, xgboost.DMatrix(X, y), 4, callbacks=schedules[:1]),
        lightgbm.train({"verbose": -1, "num_threads": 1}, lightgbm.Dataset(X, y), 4, callbacks=schedules[1:]),
    ):
        report = audit(booster, X, y)
        assert (report.verdict, "learning rate changed" in report.cause) == ("incomplete", True)


def test_training_that_went_on_from_an_earlier_model():
    X, y = arrays("diabetes")
    first = xgboost.XGBRegressor(**XGB).fit(X, y), lightgbm.LGBMRegressor(**LGBM).fit(X, y)
    assert audit(xgboost.XGBRegressor(**XGB).fit(X, y, xgb_model=first[0]), X, y)
    warm = ensemble.GradientBoostingRegressor(n_estimators=2, warm_start=True).fit(X, y)
    for model in (
        xgboost.XGBRegressor(max_depth=2, **XGB).fit(X, y, xgb_model=first[0]),
        lightgbm.LGBMRegressor(num_leaves=3, **LGBM).fit(X, y, init_model=first[1]),
        warm.set_params(n_estimators=4, max_depth=1).fit(X, y),
    ):
        with pytest.raises(UsageError, match="earlier"):
            audit(model, X, y)


def test_statsmodels_keeps_its_offset_and_exposure():
    X, y = arrays("diabetes", standardised=True)
    design, offset, high = sm.add_constant(X), offset_for(y, "") / 3, 1 * (y > 150)
    for results, target in [
        (sm.Poisson(y, design, offset=offset, exposure=np.exp(np.roll(offset, 1))).fit(disp=0), y),
        (sm.GLM(y, design, sm.families.Poisson(), exposure=np.exp(offset)).fit(), y),
        (sm.GLM(y, design, offset=30 * offset).fit(), y),
        (sm.Logit(high, design, offset=offset).fit(disp=0), high),
    ]:
        report = audit(results, X, target)
        assert (report.verdict, report.columns) == ("conforms", 10)
        assert audit(results, X[::-1], target[::-1]).verdict == "incomplete"
        results.params[3] *= 1.5
        assert audit(results, X, target).verdict == "fails"


def test_an_offset_that_cannot_be_used():
    X, y = arrays("wine")
    booster = xgboost.XGBClassifier(**XGB).fit(X, y)
    for model, offset, words in [
        (lm.Ridge().fit(X, y), y, "Ridge takes no offset"),
        (booster, y, "should have 3 columns, one for each score, and has 1"),
        (booster, X[:9, :3], "each of the 178 rows"),
        (booster, np.where(X[:, :3] > 14.3, np.nan, 0), "offset has a missing value in row 3"),
    ]:
        with pytest.raises(UsageError, match=words):
            audit(model, X, y, offset=offset)
