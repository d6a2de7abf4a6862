"""Votes, averages, stacking, bagging and forests."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..classes import Estimator, binding
from ..errors import Untaken
from ._members import Forecaster, LeastSquares, Voter
from ._reading import linear_coefficients
from ._trees import by_class, tree_of

# Each input goes by scikit-learn's name first, then by the other usual ones.
_NAMES = {
    "n_estimators": ("n_estimators", "n_trees", "num_trees", "n_models"),
    "max_features": ("max_features", "n_features", "n_feature", "n_feats", "num_features", "mtry"),
    "seed": ("random_state", "seed"),
    "n_folds": ("cv", "n_folds", "n_splits"),
    "members": ("estimators", "base_models", "base_estimators", "models"),
    "combiner": ("final_estimator", "meta_model", "meta_estimator"),
    "oob": ("oob_score",),
    "criterion": ("criterion",),
    "max_depth": ("max_depth",),
    "weights": ("weights",),
}
# A class's own limits may be finite, so each that it names is lifted.
_UNLIMITED = {
    "max_depth": 1000,
    "min_samples_leaf": 1,
    "min_samples_split": 2,
    "min_impurity_decrease": 0.0,
    "min_gain": 0.0,
}


def _needs(*inputs: str) -> dict[str, Any]:
    return {name: _NAMES[name] for name in inputs}


def _named(**inputs: Any) -> dict[str, Any]:
    return {theirs: value for name, value in inputs.items() if value is not None for theirs in _NAMES[name]}


def _members(estimator: Estimator, kind: Any, count: int) -> dict[str, Any]:
    members = [kind(column) for column in range(count)]
    if not any(map(estimator.names, _NAMES["members"])):
        raise Untaken("the class takes no members. Name their parameter with --map estimators=NAME")
    if "estimators" in estimator.parameters:
        return {"estimators": [(f"m{member.column}", member) for member in members]}
    return _named(members=members)


@binding(needs=_needs("weights"), sets=[*_NAMES["members"], "voting"])
def majority_vote(estimator: Estimator, votes: Any, weights: Any = None) -> Any:
    labels = np.arange(max(votes.max(), 1) + 1)
    wanted = {**_members(estimator, Voter, len(votes)), "weights": weights, "voting": "hard"}
    return estimator.fit(np.tile(labels[:, None], len(votes)), labels, **wanted).predict(votes.T)


@binding(needs=_needs("weights"), sets=_NAMES["members"])
def average_predictions(estimator: Estimator, predictions: Any, weights: Any = None) -> Any:
    wanted = {**_members(estimator, Forecaster, len(predictions)), "weights": weights}
    return estimator.fit(predictions.T, predictions[0], **wanted).predict(predictions.T)


@binding(needs=_needs("n_folds"), sets=[*_NAMES["members"], *_NAMES["combiner"]])
def stacking(estimator: Estimator, X: Any, y: Any, n_folds: int, queries: Any = None) -> dict[str, Any]:
    wanted = _named(n_folds=n_folds, combiner=LeastSquares())
    model = estimator.fit(X, y, **_members(estimator, LeastSquares, X.shape[1]), **wanted)
    record = linear_coefficients(getattr(model, "final_estimator_", None), X.shape[1])
    return {**record, "predictions": model.predict(X if queries is None else queries)}


def _structure(model: Any, shape: tuple[int, int], classes: int | None) -> dict[str, Any]:
    record: dict[str, Any] = {}
    members = getattr(model, "estimators_", None)
    trees = [tree_of(member, classes) for member in ([] if members is None else members)]
    if trees and all(trees):
        record["trees"] = trees
        for tree, columns in zip(record["trees"], getattr(model, "estimators_features_", ())):
            tree["feature"] = np.where(tree["feature"] < 0, -1, np.asarray(columns)[tree["feature"]])
    drawn = getattr(model, "estimators_samples_", None)
    if drawn is not None and all(np.asarray(rows).dtype.kind in "iu" for rows in drawn):
        record["in_bag"] = [np.bincount(rows, minlength=shape[0]) for rows in drawn]
    return record


def _ensemble(estimator: Estimator, X: Any, y: Any, regression: bool, queries: Any, **wanted: Any) -> Any:
    if regression != any("regress" in base.__name__.lower() for base in estimator.cls.__mro__):
        raise Untaken(f"the class is no {'regressor' if regression else 'classifier'}")
    model = estimator.fit(X, y.astype(float) if regression else y, **{**_UNLIMITED, **wanted})
    at, classes = X if queries is None else queries, None if regression else int(y.max()) + 1
    record = _structure(model, X.shape, classes)
    if hasattr(model, "predict"):
        record["predictions"] = model.predict(at)
    if classes and hasattr(model, "predict_proba"):
        shares = np.asarray(model.predict_proba(at), dtype=float)
        shares = np.column_stack([1 - shares, shares]) if shares.ndim == 1 else shares
        record["probabilities"] = by_class(shares, getattr(model, "classes_", None), classes)
    if wanted.get("oob_score"):
        record["oob_score"] = getattr(model, "oob_score_", None)
        record["oob_predictions"] = getattr(model, "oob_prediction_", None) if regression else None
        record["oob_probabilities"] = getattr(model, "oob_decision_function_", None)
    return record


_BAGGING = {**_needs("n_estimators", "seed", "oob", "criterion"), "with_probabilities": "predict_proba"}


@binding(needs=_BAGGING, sets=list(_UNLIMITED))
def bagging(
    estimator: Estimator,
    X: Any,
    y: Any,
    n_estimators: int,
    regression: bool = False,
    queries: Any = None,
    with_probabilities: bool = True,
    criterion: Any = None,
    seed: Any = None,
    oob: Any = None,
) -> Any:
    wanted = _named(n_estimators=n_estimators, criterion=criterion, seed=seed, oob=oob)
    return _ensemble(estimator, X, y, regression, queries, **wanted)


@binding(needs={**_BAGGING, **_needs("max_features", "max_depth")}, sets=list(_UNLIMITED))
def random_forest(
    estimator: Estimator,
    X: Any,
    y: Any,
    n_estimators: int,
    max_depth: Any = None,
    max_features: Any = None,
    regression: bool = False,
    queries: Any = None,
    with_probabilities: bool = True,
    criterion: Any = None,
    seed: Any = None,
    oob: Any = None,
) -> Any:
    if max_features and isinstance(estimator.value("max_features"), float):
        # A fraction that gives this count whether it is rounded down or to the nearest.
        fraction = max_features / X.shape[1]
        max_features = fraction if fraction * X.shape[1] >= max_features else fraction + 1e-9
    wanted = _named(n_estimators=n_estimators, criterion=criterion, seed=seed, oob=oob)
    wanted.update(_named(max_depth=max_depth, max_features=max_features))
    return _ensemble(estimator, X, y, regression, queries, **wanted)
