"""AdaBoost, gradient boosting and second-order boosting."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from ..calling.models import Estimator, Model
from ..errors import Untaken
from ._fitting import answers, rows_to_predict
from ._registry import driver
from ._trees import tree_of

_PLAIN = {
    "min_samples_split": "=2",
    "min_samples_leaf": "=1",
    "max_leaf_nodes": "=None",
    "subsample": "=1.0",
    "early_stopping": "=False",
    "random_state": "=0",
}


def _member_trees(model: Any) -> list[Any] | None:
    members = getattr(model, "estimators_", None)
    if not isinstance(members, (list, np.ndarray)):
        return None
    trees = [tree_of(member) for member in (members.ravel() if isinstance(members, np.ndarray) else members)]
    return trees if trees and all(trees) else None


@driver(sets={"algorithm": "=SAMME", "random_state": "=0"})
def adaboost(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    fitted = estimator.fit(inputs)
    model = fitted.own
    record = {
        "trees": _member_trees(model),
        **answers(fitted, rows_to_predict(inputs), ["predictions", "scores"]),
    }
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
    if estimator.binding.probabilities or estimator.binding.scores:
        return "logistic"
    X, y = np.repeat([[0.0], [1.0]], 3, axis=0), np.array([0, 0, 1, 0, 1, 1])
    modest = {"rounds": 2, "learning_rate": 0.5, "max_depth": 1, "penalty": 1.0, "split_cost": 0.0}
    try:
        predictions = estimator.fit({"X": X, "y": y * 1.0, **modest}).predictions(X)
    except (TypeError, IndexError):
        # Only a classifier insists on whole numbers.
        return "logistic"
    return "logistic" if np.isin(predictions, (0, 1)).all() else "squared"


def _fit_sum(estimator: Estimator, inputs: dict[str, Any]) -> Model:
    loss = inputs["loss"]
    if loss != _loss_of(estimator):
        raise Untaken(f"{estimator.subject.__name__} is not for {loss} loss")
    labels = inputs["y"].astype(np.int64) if loss == "logistic" else inputs["y"]
    return estimator.fit({**inputs, "y": labels})


def _answers(model: Model, inputs: dict[str, Any]) -> dict[str, Any]:
    record = answers(model, rows_to_predict(inputs), ["predictions", "scores", "probabilities"])
    if np.ndim(record.get("probabilities", 0)) == 2:
        record["probabilities"] = np.asarray(record["probabilities"])[:, -1]
    return record


def _initial_score(model: Any) -> Any:
    start: Any = getattr(model, "init_", None)
    if hasattr(start, "class_prior_"):
        return np.log(start.class_prior_[1] / start.class_prior_[0])
    return getattr(start, "constant_", None)


@driver(handles=["loss"], sets=_PLAIN)
def gradient_boosting(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    fitted = _fit_sum(estimator, inputs)
    model, record = fitted.own, _answers(fitted, inputs)
    trees, start = _member_trees(model), _initial_score(model)
    # Only scikit-learn's own layout says for sure that the leaves hold the steps, before the rate.
    if trees and start is not None and hasattr(model, "learning_rate"):
        scaled = [{**tree, "value": tree["value"] * model.learning_rate} for tree in trees]
        record.update(trees=scaled, initial_score=start)
    return record


def _histogram_precision(estimator: Estimator) -> dict[str, str]:
    """scikit-learn's histogram boosting keeps its gradients in float32."""
    inherits = any("._hist_gradient" in base.__module__ for base in getattr(estimator.subject, "__mro__", ()))
    return {"dtype": "float32"} if inherits else {}


@driver(handles=["loss"], sets={**_PLAIN, "max_bins": "=255"}, declarations=_histogram_precision)
def newton_boosting(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    return _answers(_fit_sum(estimator, inputs), inputs)
