"""Votes, averages, stacking, bagging and forests."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..calling.models import Estimator, linear_coefficients
from ..errors import Untaken
from ._fitting import answers, rows_to_predict
from ._members import Forecaster, LeastSquares, Voter
from ._registry import driver
from ._trees import UNLIMITED, by_class, tree_of


def _members(estimator: Estimator, kind: Any, count: int) -> list[Any]:
    if not estimator.takes("members"):
        raise Untaken("the class takes no members. Name their parameter with --map estimators=NAME")
    members = [kind(column) for column in range(count)]
    return [(f"m{one.column}", one) for one in members] if "estimators" in estimator.parameters else members


def _listed_weights(inputs: dict[str, Any]) -> dict[str, Any]:
    """A class expects the members' weights as a list, like the members."""
    return {"weights": inputs["weights"].tolist()} if "weights" in inputs else {}


@driver(handles=["votes"], sets={"voting": "=hard"})
def majority_vote(estimator: Estimator, inputs: dict[str, Any]) -> Any:
    votes = inputs["votes"]
    labels = np.arange(max(votes.max(), 1) + 1)
    data = {"X": np.tile(labels[:, None], len(votes)), "y": labels, **_listed_weights(inputs)}
    return estimator.fit({**inputs, **data, "members": _members(estimator, Voter, len(votes))}).predictions(
        votes.T
    )


@driver(handles=["predictions"])
def average_predictions(estimator: Estimator, inputs: dict[str, Any]) -> Any:
    X = inputs["predictions"].T
    members = _members(estimator, Forecaster, X.shape[1])
    return estimator.fit(
        {**inputs, "X": X, "y": X[:, 0], "members": members, **_listed_weights(inputs)}
    ).predictions(X)


@driver()
def stacking(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    columns = inputs["X"].shape[1]
    members = _members(estimator, LeastSquares, columns)
    model = estimator.fit({**inputs, "members": members, "combiner": LeastSquares()})
    record = linear_coefficients(getattr(model.own, "final_estimator_", None), columns)
    return {**record, "predictions": model.predictions(rows_to_predict(inputs))}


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


def _is_for(estimator: Estimator, regression: bool) -> bool:
    names = [base.__name__ for base in getattr(estimator.subject, "__mro__", [estimator.subject])]
    return regression == (
        any("regress" in name.lower() for name in names) or bool(estimator.value("regression"))
    )


def _subset_size(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    count, columns = inputs.get("max_features"), inputs["X"].shape[1]
    if not count or not isinstance(estimator.value("max_features"), float):
        return {}
    # A fraction that gives this count whether it is rounded down or to the nearest.
    fraction = count / columns
    return {"max_features": fraction if fraction * columns >= count else fraction + 1e-9}


@driver("bagging", handles=["regression"], sets=UNLIMITED)
@driver("random_forest", handles=["regression"], sets={**UNLIMITED, "max_depth": "max_depth"})
def ensemble(estimator: Estimator, inputs: dict[str, Any]) -> dict[str, Any]:
    X, y, regression = inputs["X"], inputs["y"], inputs["regression"]
    if not _is_for(estimator, regression):
        raise Untaken(f"the class is no {'regressor' if regression else 'classifier'}")
    targets = y.astype(float) if regression else y
    model = estimator.fit(
        {"max_depth": len(y) + 1, **inputs, "y": targets, **_subset_size(estimator, inputs)}
    )
    classes = None if regression else int(y.max()) + 1
    fields = ["predictions"] if regression else ["predictions", "probabilities"]
    record = {**_structure(model.own, X.shape, classes), **answers(model, rows_to_predict(inputs), fields)}
    if classes and "probabilities" in record:
        shares = np.asarray(record["probabilities"], dtype=float)
        shares = np.column_stack([1 - shares, shares]) if shares.ndim == 1 else shares
        record["probabilities"] = by_class(shares, getattr(model.own, "classes_", None), classes)
    if inputs.get("oob"):
        record["oob_score"] = getattr(model.own, "oob_score_", None)
        record["oob_predictions"] = getattr(model.own, "oob_prediction_", None) if regression else None
        record["oob_probabilities"] = getattr(model.own, "oob_decision_function_", None)
    return record
