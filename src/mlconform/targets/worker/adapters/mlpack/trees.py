"""The classification tree, and the ensembles of it."""

from __future__ import annotations

import sys
from typing import Any

import mlpack

from ...errors import Untaken
from ._models import contents, seed_from, tree_from

DECLARATIONS = {
    "adaboost.several_votes": "m1",
    "decision_tree.root_depth": "1",
    "decision_tree.gain_limit": "node",
    "random_forest.root_depth": "1",
}

# The least gain and the tolerance may not be 0.
_ALMOST_ZERO = sys.float_info.min


def _answers(kind: str, result: dict[str, Any], rows: Any) -> dict[str, Any]:
    asked = {"input_model": result["output_model"]}
    return {
        field: getattr(mlpack, f"{kind}_{binding}")(test=rows.copy(), **asked)[field]
        for field, binding in (("predictions", "classify"), ("probabilities", "probabilities"))
    }


def decision_tree(
    X: Any,
    y: Any,
    max_depth: int = 0,
    min_samples_leaf: int = 1,
    min_gain: float = 0.0,
    sample_weight: Any = None,
    queries: Any = None,
) -> dict[str, Any]:
    if min_gain >= 1:
        raise Untaken("minimum_gain_split must be below 1")
    rows = (X if queries is None else queries).copy()
    result = mlpack.decision_tree_train(
        training=X,
        labels=y,
        weights=None if sample_weight is None else sample_weight[:, None],
        maximum_depth=max_depth,
        minimum_leaf_size=min_samples_leaf,
        minimum_gain_split=max(min_gain, _ALMOST_ZERO),
    )
    return {"tree": tree_from(contents(result)["tree"]), **_answers("decision_tree", result, rows)}


def random_forest(
    X: Any,
    y: Any,
    n_estimators: int,
    max_depth: int = 0,
    max_features: int = 0,
    queries: Any = None,
    seed: int = 0,
    with_probabilities: bool = True,
) -> dict[str, Any]:
    rows = (X if queries is None else queries).copy()
    options = {"num_trees": n_estimators, "maximum_depth": max_depth, "subspace_dim": max_features}
    result = mlpack.random_forest_train(training=X, labels=y, seed=seed_from(seed), **options)
    trees = [tree_from(root) for root in contents(result)["rf"]["trees"]]
    return {"trees": trees, **_answers("random_forest", result, rows)}


def bagging(
    X: Any, y: Any, n_estimators: int, queries: Any = None, seed: int = 0, with_probabilities: bool = True
) -> dict[str, Any]:
    return random_forest(X, y, n_estimators, max_features=X.shape[1], queries=queries, seed=seed)


def adaboost(X: Any, y: Any, rounds: int, class_count: int = 2, queries: Any = None) -> dict[str, Any]:
    rows = (X if queries is None else queries).copy()
    result = mlpack.adaboost_train(training=X, labels=y, iterations=rounds, tolerance=_ALMOST_ZERO)
    model = contents(result)
    return {
        "trees": [tree_from(root, model["mappings"]) for root in model["value0"]["wl"]],
        "member_weights": model["value0"]["alpha"],
        "predictions": mlpack.adaboost_classify(input_model=result["output_model"], test=rows)["predictions"],
    }
