from __future__ import annotations

from typing import Any

import numpy as np
import xgboost

from ._models import saved_model

DECLARATIONS = {"newton_boosting.gain_scale": "whole"}

_OBJECTIVES = {"squared": "reg:squarederror", "logistic": "binary:logistic", "absolute": "reg:absoluteerror"}


def _tree(saved: dict[str, Any]) -> dict[str, Any]:
    # One list holds the thresholds of the splits and the values of the leaves, as float32 in decimal.
    numbers = np.array(saved["split_conditions"], dtype=np.float32).astype(float)
    left, right = np.array(saved["left_children"]), saved["right_children"]
    feature = np.where(left < 0, -1, saved["split_indices"])
    return {"feature": feature, "threshold": numbers, "left": left, "right": right, "value": numbers}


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
    tree_method: str = "hist",
) -> dict[str, Any]:
    logistic = loss == "logistic"
    options = {
        "objective": _OBJECTIVES[loss],
        "tree_method": tree_method,
        # With a bin for each value, the histograms lose no threshold.
        "max_bin": max(len(X), 256),
        "eta": learning_rate,
        "max_depth": max_depth,
        "lambda": penalty,
        "gamma": split_cost,
        "min_child_weight": min_child_weight,
    }
    if class_count:
        options.update(objective="multi:softprob", num_class=class_count)
    if initial_score is not None:
        options["base_score"] = 1 / (1 + np.exp(-initial_score)) if logistic else initial_score
    booster = xgboost.train(options, xgboost.DMatrix(X, y, weight=sample_weight), rounds)
    rows = xgboost.DMatrix(X if queries is None else queries)
    scores, answers = booster.predict(rows, output_margin=True), booster.predict(rows)
    if class_count:
        return {"class_scores": scores, "class_probabilities": answers}
    model, start = saved_model(booster)
    return {
        "scores": scores,
        "probabilities" if logistic else "predictions": answers,
        "initial_score": start,
        "trees": [_tree(saved) for saved in model["trees"]],
    }


def gradient_boosting(
    X: Any,
    y: Any,
    rounds: int,
    absolute_error: bool = False,
    sample_weight: Any = None,
    learning_rate: float = 1.0,
    max_depth: int = 1,
    queries: Any = None,
    tree_method: str = "hist",
) -> dict[str, Any]:
    """With no penalty, and a loss of constant curvature, the two methods are the same."""
    given = {"sample_weight": sample_weight, "learning_rate": learning_rate, "max_depth": max_depth}
    loss = "absolute" if absolute_error else "squared"
    return newton_boosting(X, y, rounds, 0.0, loss, queries=queries, tree_method=tree_method, **given)
