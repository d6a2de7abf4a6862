from __future__ import annotations

from typing import Any

import lightgbm
import numpy as np

from ...drivers._nested import flattened

DECLARATIONS = {"newton_boosting.gain_scale": "whole"}

_OBJECTIVES = {"squared": "regression", "logistic": "binary", "absolute": "regression_l1"}
# These give each value a bin of its own, and lift the limits that the spec's problem does not have.
_PLAIN = {
    "max_bin": 1023,
    "min_data_in_bin": 1,
    "min_data_in_leaf": 0,
    "feature_pre_filter": False,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}


def _read(node: dict[str, Any]) -> Any:
    if "leaf_value" in node:
        return node["leaf_value"]
    return node["split_feature"], node["threshold"], node["left_child"], node["right_child"]


def newton_boosting(
    X: Any,
    y: Any,
    rounds: int,
    penalty: float,
    loss: str = "squared",
    class_count: int | None = None,
    split_cost: float = 0.0,
    min_child_weight: float = 0.0,
    initial_score: float | None = None,
    sample_weight: Any = None,
    learning_rate: float = 1.0,
    max_depth: int = 1,
    queries: Any = None,
) -> dict[str, Any]:
    options = {
        **_PLAIN,
        "objective": "multiclass" if class_count else _OBJECTIVES[loss],
        "num_class": class_count or 1,
        "learning_rate": learning_rate,
        "max_depth": max_depth,
        "num_leaves": max(2, min(2**max_depth, len(y))),
        "lambda_l2": penalty,
        "min_gain_to_split": split_cost,
        # It refuses to have both this limit and the one on rows at 0.
        "min_sum_hessian_in_leaf": min_child_weight or 1e-12,
    }
    starts = None if initial_score is None else np.full(len(y) * (class_count or 1), initial_score)
    booster = lightgbm.train(options, lightgbm.Dataset(X, y, weight=sample_weight, init_score=starts), rounds)
    rows = X if queries is None else queries
    scores = booster.predict(rows, raw_score=True)
    if class_count:
        return {"class_scores": scores, "class_probabilities": booster.predict(rows)}
    trees = [flattened(tree["tree_structure"], _read) for tree in booster.dump_model()["tree_info"]]
    if initial_score is not None:
        # A start that is given is no part of the model.
        return {"scores": scores + initial_score, "initial_score": initial_score, "trees": trees}
    # Its own start is folded into the leaves of the first tree, so the trees cannot be shown.
    return {"scores": scores, "probabilities" if loss == "logistic" else "predictions": booster.predict(rows)}


def gradient_boosting(
    X: Any,
    y: Any,
    rounds: int,
    absolute_error: bool = False,
    sample_weight: Any = None,
    learning_rate: float = 1.0,
    max_depth: int = 1,
    queries: Any = None,
) -> dict[str, Any]:
    """With no penalty, second-order boosting of a loss of constant curvature is gradient boosting."""
    given = {"sample_weight": sample_weight, "learning_rate": learning_rate, "max_depth": max_depth}
    return newton_boosting(
        X, y, rounds, 0.0, "absolute" if absolute_error else "squared", queries=queries, **given
    )
