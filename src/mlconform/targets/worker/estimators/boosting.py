"""AdaBoost, gradient boosting and second-order boosting."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from ..classes import Estimator, binding
from ..errors import Untaken
from ._trees import tree_of

_ROUNDS = ("n_estimators", "max_iter")
_PENALTY = ("l2_regularization", "reg_lambda")
_SPLIT_COST = ("gamma", "min_split_gain")
_SHARED = {"rounds": _ROUNDS, "learning_rate": "learning_rate", "sample_weight": "sample_weight"}

# These turn off whatever a library adds to the spec's problem by default.
_PLAIN = {
    "min_samples_split": 2,
    "min_samples_leaf": 1,
    "min_impurity_decrease": 0.0,
    "max_leaf_nodes": None,
    "subsample": 1.0,
    "early_stopping": False,
    "random_state": 0,
}


def _member_trees(model: Any) -> list[Any] | None:
    members = getattr(model, "estimators_", None)
    if not isinstance(members, (list, np.ndarray)):
        return None
    trees = [tree_of(member) for member in (members.ravel() if isinstance(members, np.ndarray) else members)]
    return trees if trees and all(trees) else None


@binding(needs=_SHARED, sets=["algorithm", "random_state"])
def adaboost(
    estimator: Estimator,
    X: Any,
    y: Any,
    rounds: int,
    learning_rate: float = 1.0,
    sample_weight: Any = None,
    queries: Any = None,
) -> dict[str, Any]:
    wanted = {"learning_rate": learning_rate, "sample_weight": sample_weight, "random_state": 0}
    model = estimator.fit(X, y, algorithm="SAMME", **dict.fromkeys(_ROUNDS, rounds), **wanted)
    rows = X if queries is None else queries
    record = {"trees": _member_trees(model)}
    for field, method in (("predictions", "predict"), ("scores", "decision_function")):
        if hasattr(model, method):
            record[field] = getattr(model, method)(rows)
    for tree, member in zip(record["trees"] or (), getattr(model, "estimators_", ())):
        tree["value"] = member.classes_[member.tree_.value[:, 0].argmax(axis=1)]
    # scikit-learn pads these lists when the rounds end early.
    count = len(model.estimators_) if hasattr(model, "estimators_") else None
    for field, name in (("member_weights", "estimator_weights_"), ("member_errors", "estimator_errors_")):
        if hasattr(model, name):
            record[field] = getattr(model, name)[:count]
    return record


@lru_cache(maxsize=None)
def _loss_of(estimator: Estimator) -> str:
    """Tell a classifier from a regressor, if need be by whether it predicts labels for mixed rows."""
    if hasattr(estimator.cls, "predict_proba") or hasattr(estimator.cls, "decision_function"):
        return "logistic"
    X, y = np.repeat([[0.0], [1.0]], 3, axis=0), np.array([0, 0, 1, 0, 1, 1])
    model = estimator.fit(X, y * 1.0, **dict.fromkeys(_ROUNDS, 2))
    return "logistic" if np.isin(model.predict(X), (0, 1)).all() else "squared"


def _fit_sum(estimator: Estimator, X: Any, y: Any, rounds: int, loss: str, **wanted: Any) -> Any:
    if loss != _loss_of(estimator):
        raise Untaken(f"{estimator.cls.__name__} is not for {loss} loss")
    labels = y.astype(np.int64) if loss == "logistic" else y
    given = {name: value for name, value in wanted.items() if value is not None}
    return estimator.fit(X, labels, **dict.fromkeys(_ROUNDS, rounds), **_PLAIN, **given)


def _answers(model: Any, rows: Any) -> dict[str, Any]:
    record = {}
    if hasattr(model, "predict"):
        record["predictions"] = model.predict(rows)
    if hasattr(model, "decision_function"):
        record["scores"] = model.decision_function(rows)
    if hasattr(model, "predict_proba"):
        shares = np.asarray(model.predict_proba(rows))
        record["probabilities"] = shares[:, -1] if shares.ndim == 2 else shares
    return record


def _initial_score(model: Any) -> Any:
    start: Any = getattr(model, "init_", None)
    if hasattr(start, "class_prior_"):
        return np.log(start.class_prior_[1] / start.class_prior_[0])
    return getattr(start, "constant_", None)


@binding(needs={**_SHARED, "max_depth": "max_depth"}, sets=list(_PLAIN))
def gradient_boosting(
    estimator: Estimator,
    X: Any,
    y: Any,
    rounds: int,
    loss: str = "squared",
    learning_rate: float | None = None,
    max_depth: int | None = None,
    sample_weight: Any = None,
    queries: Any = None,
) -> dict[str, Any]:
    wanted = {"learning_rate": learning_rate, "max_depth": max_depth, "sample_weight": sample_weight}
    model = _fit_sum(estimator, X, y, rounds, loss, **wanted)
    record = _answers(model, X if queries is None else queries)
    trees, start = _member_trees(model), _initial_score(model)
    # Only scikit-learn's own layout says for sure that the leaves hold the steps, before the rate.
    if trees and start is not None and hasattr(model, "learning_rate"):
        scaled = [{**tree, "value": tree["value"] * model.learning_rate} for tree in trees]
        record.update(trees=scaled, initial_score=start)
    return record


def _histogram_precision(estimator: Estimator) -> dict[str, str]:
    """scikit-learn's histogram boosting keeps its gradients in float32."""
    inherits = any("._hist_gradient" in base.__module__ for base in estimator.cls.__mro__)
    return {"dtype": "float32"} if inherits else {}


@binding(
    needs={
        **_SHARED,
        "max_depth": "max_depth",
        "penalty": _PENALTY,
        "split_cost": _SPLIT_COST,
        "min_child_weight": "min_child_weight",
    },
    sets=[*_PLAIN, "max_bins"],
    declarations=_histogram_precision,
)
def newton_boosting(
    estimator: Estimator,
    X: Any,
    y: Any,
    rounds: int,
    penalty: float,
    loss: str = "squared",
    split_cost: float = 0.0,
    min_child_weight: float = 0.0,
    learning_rate: float | None = None,
    max_depth: int | None = None,
    sample_weight: Any = None,
    queries: Any = None,
) -> dict[str, Any]:
    wanted = {"learning_rate": learning_rate, "max_depth": max_depth, "sample_weight": sample_weight}
    wanted.update(dict.fromkeys(_PENALTY, penalty), **dict.fromkeys(_SPLIT_COST, split_cost))
    model = _fit_sum(estimator, X, y, rounds, loss, min_child_weight=min_child_weight, max_bins=255, **wanted)
    return _answers(model, X if queries is None else queries)
