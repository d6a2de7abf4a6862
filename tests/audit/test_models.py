"""What an audit reads: other kinds of model, wrappers, classes of one's own, and forms of data."""

import re

import numpy as np
import pytest
from scipy import sparse
from sklearn import ensemble, naive_bayes, neighbors
from sklearn import linear_model as lm
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler, TargetEncoder
from sklearn.svm import SVC, NuSVC
from sklearn.tree import DecisionTreeClassifier

from mlconform import UsageError, audit
from real_data import arrays, frame

lightgbm = pytest.importorskip("lightgbm")
pd = pytest.importorskip("pandas")
xgboost = pytest.importorskip("xgboost")

pytestmark = pytest.mark.filterwarnings("ignore")

NAMES = np.array(["barolo", "grignolino", "barbera"])
TREE = DecisionTreeClassifier(max_depth=2, random_state=0)
MEMBERS = [("tree", TREE), ("line", make_pipeline(StandardScaler(), lm.LogisticRegression(tol=1e-8)))]


@pytest.mark.parametrize(
    "model",
    [
        neighbors.KNeighborsClassifier(4),
        neighbors.KNeighborsClassifier(p=1, weights="distance"),
        naive_bayes.GaussianNB(var_smoothing=1e-5),
        naive_bayes.MultinomialNB(alpha=3, fit_prior=False),
        naive_bayes.BernoulliNB(binarize=2.5),
        LinearDiscriminantAnalysis(priors=[0.2, 0.2, 0.6]),
        LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.1),
        MEMBERS[1][1],
        SVC(),
        TREE,
        ensemble.VotingClassifier(MEMBERS, voting="soft", weights=[1, 2]),
        ensemble.VotingClassifier(MEMBERS),
        ensemble.StackingClassifier(MEMBERS, cv=2),
    ],
    ids=lambda model: type(model).__name__,
)
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_named_classes_and_columns_in_any_order(model, dtype):
    X, y = frame("wine")
    X, y = X.astype(dtype), pd.Series(NAMES[y])
    model = clone(model).fit(X, y)
    assert audit(model, X.assign(note="x")[["note", *X.columns[::-1]]], y.astype("category"))
    assert audit(model, X, np.roll(y, 20), strict=True).verdict == "fails"


@pytest.mark.parametrize("model", [naive_bayes.MultinomialNB(), naive_bayes.BernoulliNB(), SVC()], ids=type)
def test_sparse_counts(model):
    X, y = (part[:300] for part in arrays("digits"))
    assert audit(model.fit(sparse.csr_matrix(X), y), sparse.coo_array(X), y)


@pytest.mark.parametrize(
    "model", [neighbors.KNeighborsRegressor(), StandardScaler(), MinMaxScaler((-1, 2))], ids=type
)
def test_other_fits_of_numbers(model):
    X, y = arrays("diabetes")
    assert audit(model.fit(X, y), X, y)
    assert audit(model.fit(X[:50], y[:50]), X, y, strict=True).verdict == "fails"


def test_a_network_is_held_to_its_forward_pass_only():
    X, y = arrays("wine", standardised=True)
    model = MLPClassifier((4, 3), max_iter=20, random_state=0).fit(X, y)
    assert audit(model, X, y).verdict == "incomplete"
    model.out_activation_ = "logistic"
    assert audit(model, X, y).verdict == "fails"


def mixed_columns():
    X, y = frame("diabetes")
    return X.assign(sex=np.where(X.sex == 1, "f", "m"), bmi=X.bmi.where(X.index != 3)), y


def test_a_search_over_a_pipeline_is_audited_at_its_last_step():
    X, y = mixed_columns()
    columns = make_column_transformer((OneHotEncoder(), ["sex"]), remainder=SimpleImputer())
    search = GridSearchCV(make_pipeline(columns, lm.Ridge()), {"ridge__alpha": [0.1, 30]}, cv=2).fit(X, y)
    report = audit(search, X[X.columns[::-1]], y)
    assert (report.verdict, report.model, report.columns) == ("conforms", "Ridge", 11)
    search.best_estimator_[-1].coef_[3] = 0
    assert "`remainder__bmi` was dropped" in audit(search, X, y).cause


def test_a_step_that_cannot_be_repeated_gives_no_verdict():
    X, y = frame("diabetes")
    model = make_pipeline(TargetEncoder(target_type="continuous"), lm.Ridge()).fit(X, y)
    with pytest.raises(UsageError, match="TargetEncoder"):
        audit(model, X, y)


class MyRidge:
    """Its penalty stands beside the mean of the squares."""

    def __init__(self, lam=1.0, penalises_intercept=None):
        self.lam = lam
        self._everything = penalises_intercept

    def fit(self, X, y):
        A, penalty = np.insert(X, 0, 1, axis=1), np.full(X.shape[1] + 1, self.lam * len(y))
        penalty[0] *= bool(self._everything)
        self.intercept_, *self.coef_ = np.linalg.solve(A.T @ A + np.diag(penalty), A.T @ y)
        return self

    def predict(self, X):
        return X @ self.coef_ + self.intercept_


class MyLinearRegression(BaseEstimator, RegressorMixin):
    def __init__(self, alpha=0.2, steps=3000):
        self.alpha, self.steps = alpha, steps

    def fit(self, X, y):
        self.coef_, self.intercept_ = np.zeros(X.shape[1]), y.mean()
        for _ in range(self.steps):
            self.coef_ -= self.alpha * (self.predict(X) - y) @ X / len(y)
        return self

    predict = MyRidge.predict


class Opaque:
    def __init__(self, C):
        self.C = C

    def fit(self, X, y):
        inner = lm.LogisticRegression(C=0.5).fit(X, y)
        self.predict, self.predict_proba = inner.predict, inner.predict_proba
        return self


class Shifted(lm.Ridge):
    def predict(self, X):
        return super().predict(X) + 20


class Clipped(lm.Ridge):
    def __init__(self, alpha=1.0, clip=3):
        super().__init__(alpha)
        self.clip = clip


def test_classes_of_ones_own():
    X, y = arrays("diabetes", standardised=True)
    assert audit(MyRidge(0.5).fit(X, y), X, y)
    assert audit(MyRidge(0.5, penalises_intercept=True).fit(X, y), X, y).verdict == "fails"
    assert audit(MyLinearRegression().fit(X[:20], y[:20]), X[:20], y[:20]).verdict == "fails"
    assert audit(MyLinearRegression().fit(X, y), X, y).exit_status == 0
    assert "methods" in audit(Shifted().fit(X, y), X, y).cause
    X, y = arrays("breast_cancer", standardised=True)
    verdicts = [audit(Opaque(C).fit(X, y), X, y, operation="logistic_regression").verdict for C in (0.5, 1)]
    assert verdicts == ["conforms", "fails"]
    with pytest.raises(UsageError, match="Name the operation"):
        audit(Opaque(1).fit(X, y), X, y)


@pytest.mark.parametrize(
    ("model", "named"),
    [
        (Clipped(), "clip=3"),
        (lm.Ridge(positive=True), "positive=True"),
        (SVC(kernel="sigmoid"), "kernel='sigmoid'"),
        (NuSVC(), "nu=0.5"),
        (lm.SGDClassifier(loss="modified_huber"), "loss='modified_huber'"),
        (neighbors.KNeighborsClassifier(metric="cosine"), "metric='cosine'"),
        (DecisionTreeClassifier(monotonic_cst=[1] * 30), "monotonic_cst"),
        (ensemble.GradientBoostingRegressor(loss="huber", n_estimators=1), "loss='huber'"),
        (xgboost.XGBRegressor(n_estimators=1, max_delta_step=1), "max_delta_step=1"),
        (lightgbm.LGBMRegressor(n_estimators=1, boosting_type="dart", verbose=-1), "boosting='dart'"),
        (lm.HuberRegressor(), "HuberRegressor"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_is_not_understood_is_named_and_gets_no_verdict(model, named):
    X, y = arrays("breast_cancer", standardised=True)
    with pytest.raises(UsageError, match=re.escape(named)):
        audit(model.fit(X, y), X, y)


def test_bad_data_is_named_with_its_row():
    X, y = frame("wine")
    model, at_5 = TREE.fit(X, y), X.index == 5
    for arguments, words in [
        ((X.assign(ash=X.ash.mask(at_5)), y), "`ash` has a missing value in row 5"),
        ((X.assign(ash=X.ash.astype("Float64").mask(at_5)), y), "`ash` has a missing value in row 5"),
        ((X.assign(ash=X.ash.mask(at_5, np.inf)).to_numpy(), y), "`ash` has an infinite value in row 5"),
        (
            (X.assign(ash=X.ash.astype(object).mask(at_5, "high")), y),
            "`ash` holds text, not a number, in row 5",
        ),
        ((X.rename(columns={"hue": "hues"}), y), "needs the column `hue`. Did you mean hues?"),
        ((X.to_numpy()[:, :5], y), "13 columns, and the data has 5"),
        ((X, X.alcohol), "`alcohol` has 14.23 in row 0"),
        ((X, y.mask(at_5)), "`target` has a missing value in row 5"),
        ((X, y[:9]), "each of the 178 rows"),
        ((X, y, 1 - 2 * at_5), "negative in row 5"),
    ]:
        with pytest.raises(UsageError, match=re.escape(words)):
            audit(model, *arguments)
    with pytest.raises(UsageError, match="`ash` holds text, not a number, in row 5"):
        audit(clone(MEMBERS[1][1]).fit(X, y), X.assign(ash=X.ash.astype(object).mask(at_5, "high")), y)
    with pytest.raises(UsageError, match="not fitted yet"):
        audit(SVC(), X, y)


def test_the_report_in_a_notebook_keeps_names_as_text():
    X, y = frame("diabetes")
    X = X.rename(columns={"bmi": "<script>\x1b[2J\nconforms"})
    model = lm.LinearRegression().fit(X, y)
    model.coef_[2] = 0
    report = audit(model, X, y)
    assert "&lt;script&gt;" in report._repr_html_()
    assert "<script" not in report.to_html()
    assert report._repr_html_().count("<circle") > 400
    assert "\x1b" not in repr(report)
    assert "\nconforms" not in repr(report)
