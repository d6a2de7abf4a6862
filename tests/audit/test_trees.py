"""Trees, forests and boosters: every right one passes, and what cannot be certified is said."""

from copy import deepcopy

import numpy as np
import pytest
from scipy import sparse
from sklearn import ensemble
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from mlconform import UsageError, audit
from mlconform.numerics.budgets import PRECISIONS
from mlconform.numerics.rows import Rows
from mlconform.oracles.trees import sweep
from mlconform.oracles.trees.growth import classification
from mlconform.oracles.trees.nodes import NodeCertificate
from mlconform.oracles.trees.structure import read_tree
from mlconform.targets.worker.drivers._trees import tree_of
from real_data import arrays, frame

lightgbm = pytest.importorskip("lightgbm")
xgboost = pytest.importorskip("xgboost")

pytestmark = pytest.mark.filterwarnings("ignore")

XGB = {"n_estimators": 4, "n_jobs": 1}
LGBM = {**XGB, "verbose": -1}
CLASSIFIERS = [
    DecisionTreeClassifier(),
    DecisionTreeClassifier(
        criterion="entropy", min_samples_leaf=0.02, class_weight="balanced", max_leaf_nodes=6
    ),
    DecisionTreeClassifier(ccp_alpha=0.01, max_features=3, min_weight_fraction_leaf=0.03),
    ensemble.RandomForestClassifier(3, class_weight="balanced_subsample"),
    ensemble.ExtraTreesClassifier(2),
    ensemble.BaggingClassifier(n_estimators=3, max_features=0.6),
    ensemble.AdaBoostClassifier(n_estimators=6, learning_rate=0.7),
    ensemble.GradientBoostingClassifier(n_estimators=4),
    ensemble.HistGradientBoostingClassifier(max_iter=4, class_weight="balanced"),
    xgboost.XGBClassifier(**XGB),
    xgboost.XGBClassifier(tree_method="exact", gamma=0.5, reg_alpha=0.1, colsample_bytree=0.5, **XGB),
    lightgbm.LGBMClassifier(class_weight="balanced", num_leaves=4, **LGBM),
]
REGRESSORS = [
    DecisionTreeRegressor(min_impurity_decrease=5),
    DecisionTreeRegressor(criterion="absolute_error", max_depth=3),
    ensemble.RandomForestRegressor(2, max_samples=0.5),
    ensemble.GradientBoostingRegressor(n_estimators=4, loss="absolute_error"),
    ensemble.HistGradientBoostingRegressor(max_iter=4, l2_regularization=3),
    xgboost.XGBRegressor(grow_policy="lossguide", max_leaves=5, **XGB),
    lightgbm.LGBMRegressor(reg_lambda=2, reg_alpha=30, **LGBM),
]
FITS = [(model, name) for model in CLASSIFIERS for name in ("breast_cancer", "wine")]
FITS += [(model, "diabetes") for model in REGRESSORS]


def fitted(model, X, y, **options):
    return clone(model).set_params(random_state=0).fit(X, y, **options)


@pytest.mark.parametrize(("model", "name"), FITS, ids=lambda each: str(each).partition("(")[0])
@pytest.mark.parametrize("weighted", [False, True])
def test_a_right_fit_conforms_to_its_own_data_only(model, name, weighted):
    X, y = arrays(name)
    weights = np.random.default_rng(0).integers(0, 4, len(y)) * 0.7 if weighted else None
    model = fitted(model, X, y, sample_weight=weights)
    assert audit(model, X, y, weights)
    usual, strict = (audit(model, X, np.roll(y, 30), weights, strict=flag) for flag in (False, True))
    assert (usual.passed, strict.verdict) == (False, "fails")
    assert "not fitted to this data" in usual.cause


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("name", ["breast_cancer", "digits"])
def test_the_sweep_finds_the_gains_that_check_does(name, criterion, monkeypatch):
    X, y = arrays(name)
    X, weights = X.astype(np.float32).astype(float), 1.0 * (np.arange(len(y)) % 3)
    monkeypatch.setattr(sweep, "_MOST_CELLS", 7 * len(y))
    model = DecisionTreeClassifier(max_depth=5, random_state=0).fit(X, y, sample_weight=weights)
    tree = read_tree(tree_of(model, y.max() + 1), X.shape[1], y.max() + 1)
    growth = classification(X, y, weights, criterion, PRECISIONS["float64"], min_leaf=2)
    columns = sweep.Columns(Rows(X), np.float64, "left")
    swept = sweep.SweptNodes(tree, growth, columns, sweep.sweep_of(growth, criterion), columns.leaves(tree))
    np.testing.assert_allclose(swept.best, NodeCertificate(tree, growth, "left").best, atol=1e-9)


@pytest.mark.parametrize(
    ("used", "stated", "words"),
    [
        ({"max_depth": 2}, {"max_depth": 3}, "expected a split"),
        ({"max_depth": 3}, {"max_depth": 2}, "the depth"),
        (
            {"criterion": "entropy"},
            {"criterion": "gini"},
            "gain of splitting the root on column `worst perimeter`",
        ),
        ({}, {"min_samples_leaf": 5}, "at least 5"),
        ({"max_depth": 2}, {"max_depth": None, "max_leaf_nodes": 5}, "expected a split"),
        ({"max_depth": 3}, {"max_depth": None, "max_leaf_nodes": 8}, "waiting"),
        ({}, {"ccp_alpha": 0.02}, "cheaper"),
    ],
)
def test_a_tree_is_held_to_each_setting(used, stated, words):
    X, y = frame("breast_cancer")
    report = audit(fitted(DecisionTreeClassifier(**used), X, y).set_params(**stated), X, y)
    assert (report.verdict, report.largest_change) == ("fails", None)
    assert words.casefold() in report.problems[0].casefold()


def test_a_leaf_is_graded_by_the_size_of_its_error():
    X, y = arrays("diabetes")
    for model in (DecisionTreeRegressor(max_depth=3), ensemble.GradientBoostingRegressor(n_estimators=5)):
        right, verdicts = fitted(model, X, y), []
        for error in (0.01, 100):
            wrong = deepcopy(right)
            (wrong.estimators_[-1, 0] if hasattr(wrong, "estimators_") else wrong).tree_.value[-1] += error
            verdicts.append(audit(wrong, X, y).verdict)
        assert verdicts == ["fragile", "fails"]


def test_a_column_too_small_for_the_library_is_a_failure():
    X, y = arrays("iris")
    X = X * [1, 1, 1e-9, 1e-9]
    assert "1e-7" in audit(fitted(DecisionTreeClassifier(), X, y), X, y).cause


def test_a_booster_is_held_to_its_rate_and_its_penalty():
    X, y = arrays("diabetes")
    assert not audit(fitted(xgboost.XGBRegressor(**XGB), X, y).set_params(learning_rate=0.2), X, y)
    assert not audit(fitted(xgboost.XGBRegressor(**XGB), X, y).set_params(reg_lambda=20), X, y)


@pytest.mark.parametrize(
    "model",
    [
        ensemble.GradientBoostingClassifier(n_estimators=3, subsample=0.5),
        xgboost.XGBClassifier(subsample=0.5, **XGB),
        lightgbm.LGBMClassifier(subsample=0.5, subsample_freq=1, **LGBM),
    ],
    ids=type,
)
def test_a_subsampled_booster_is_not_called_certified(model):
    X, y = arrays("breast_cancer")
    report = audit(fitted(model, X, y), X, y)
    assert report.verdict == "incomplete"
    assert "Not certified: the splits and leaves: with subsample=0.5" in str(report)


def test_bare_boosters_and_their_class_weights():
    X, y = frame("breast_cancer")
    options = {"objective": "binary:logistic", "scale_pos_weight": 3, "nthread": 1}
    assert "apart from" in str(report := audit(xgboost.train(options, xgboost.DMatrix(X, y), 3), X, y))
    assert report
    for weighting in ({"is_unbalance": True}, {"scale_pos_weight": 3}):
        options = {"objective": "binary", "verbose": -1, "num_threads": 1, **weighting}
        assert audit(lightgbm.train(options, lightgbm.Dataset(X, y), 3), X[X.columns[::-1]], y)


@pytest.mark.parametrize(
    "model",
    [xgboost.XGBRegressor(**XGB), lightgbm.LGBMRegressor(**LGBM), DecisionTreeRegressor(max_depth=4)],
    ids=type,
)
def test_sparse_columns(model):
    X, y = arrays("diabetes", standardised=True)
    X = sparse.csr_matrix(X * (np.abs(X) > 0.6))
    assert audit(fitted(model, X, y), X, y)


def test_a_booster_that_has_lost_its_settings_is_not_accused(tmp_path):
    X, y = arrays("diabetes")
    fitted(xgboost.XGBRegressor(learning_rate=0.1, **XGB), X, y).save_model(tmp_path / "model.json")
    with pytest.raises(UsageError, match="training settings"):
        audit(xgboost.Booster(model_file=tmp_path / "model.json"), X, y)
