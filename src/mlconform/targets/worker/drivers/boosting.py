"""AdaBoost, gradient boosting and second-order boosting."""

from __future__ import annotations

import itertools
from functools import lru_cache
from typing import Any

import numpy as np

from ..calling.models import Estimator, Model
from ..errors import Untaken
from ..values import to_json
from ._absolute import for_its_error
from ._fitting import answers, rows_to_predict, takes_one_argument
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

_MODEST = {"rounds": 2, "learning_rate": 0.5, "max_depth": 1, "penalty": 1.0, "split_cost": 0.0}
_STAGED = {
    "predictions": "staged_predict",
    "scores": "staged_decision_function",
    "probabilities": "staged_predict_proba",
}
# Staged answers are long, so they are asked for only where the rounds times the queries are at most this.
_MOST_STAGED = 150


def _takes_only_rows(estimator: Estimator, model: Model, method: str) -> bool:
    has_it = estimator.is_class and hasattr(model.own, method) and hasattr(estimator.subject, method)
    return has_it and takes_one_argument(estimator, method)


def _answers(estimator: Estimator, model: Model, inputs: dict[str, Any]) -> dict[str, Any]:
    rows, binding = rows_to_predict(inputs), estimator.binding
    record = answers(model, rows, _STAGED)
    is_short = 1 < inputs["rounds"] <= _MOST_STAGED / len(rows)
    if not is_short or binding.at_a_time != "all" or binding.transposed:
        return record
    methods = {field: name for field, name in _STAGED.items() if _takes_only_rows(estimator, model, name)}
    staged = {field: to_json(model._ask(name, rows)) for field, name in methods.items()}
    staged = {field: stages for field, stages in staged.items() if isinstance(stages, list)}
    stages = [dict(zip(staged, stage)) for stage in itertools.zip_longest(*staged.values())]
    return {**record, "staged": stages or None}


@lru_cache(maxsize=None)
def _takes_several_classes(estimator: Estimator) -> bool:
    """Code for two classes refuses a third, or has no column or label for it."""
    y = np.repeat([0, 1, 2], [5, 4, 3])
    X = np.column_stack([y, y == 1, np.arange(len(y))]).astype(float)
    try:
        model = estimator.fit({**_MODEST, "X": X, "y": y, "rounds": 6, "min_child_weight": 0.0})
        record = {field: np.asarray(to_json(one)) for field, one in answers(model, X, _STAGED).items()}
    except Exception:
        return False
    tables = [record[field] for field in ("scores", "probabilities") if field in record]
    if tables:
        return all(table.shape == (len(y), 3) for table in tables)
    return set(record["predictions"].ravel().tolist()) == {0, 1, 2}


def _fit(estimator: Estimator, inputs: dict[str, Any]) -> Model:
    if "class_count" in inputs and not _takes_several_classes(estimator):
        raise Untaken("it is for two classes only")
    return estimator.fit(inputs)


def _member_trees(model: Any) -> list[Any] | None:
    members = getattr(model, "estimators_", None)
    if not isinstance(members, (list, np.ndarray)):
        return None
    trees = [tree_of(member) for member in (members.ravel() if isinstance(members, np.ndarray) else members)]
    return trees if trees and all(trees) else None


@driver(handles=["class_count"], sets={"algorithm": "=SAMME", "random_state": "=0"})
def adaboost(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    fitted = _fit(estimator, inputs)
    model = fitted.own
    record = {"trees": _member_trees(model), **_answers(estimator, fitted, inputs)}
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
    try:
        predictions = estimator.fit({"X": X, "y": y * 1.0, **_MODEST}).predictions(X)
    except (TypeError, IndexError):
        # Only a classifier insists on whole numbers.
        return "logistic"
    return "logistic" if np.isin(predictions, (0, 1)).all() else "squared"


def _fit_sum(estimator: Estimator, inputs: dict[str, Any]) -> Model:
    loss = inputs["loss"]
    if loss != _loss_of(estimator):
        raise Untaken(f"{estimator.subject.__name__} is not for {loss} loss")
    labels = inputs["y"].astype(np.int64) if loss == "logistic" else inputs["y"]
    return _fit(for_its_error(estimator, inputs), {**inputs, "y": labels})


def _initial_score(model: Any) -> Any:
    start: Any = getattr(model, "init_", None)
    if hasattr(start, "class_prior_"):
        logarithms = np.log(start.class_prior_)
        return logarithms[1] - logarithms[0] if len(logarithms) == 2 else logarithms
    return getattr(start, "constant_", None)


@driver(handles=["loss", "class_count", "absolute_error"], sets=_PLAIN)
def gradient_boosting(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    fitted = _fit_sum(estimator, inputs)
    model, record = fitted.own, _answers(estimator, fitted, inputs)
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


@driver(
    handles=["loss", "class_count"],
    sets={**_PLAIN, "max_bins": "=255"},
    declarations=_histogram_precision,
)
def newton_boosting(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    return _answers(estimator, _fit_sum(estimator, inputs), inputs)
