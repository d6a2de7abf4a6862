"""XGBoost and LightGBM, through the settings and the trees that their boosters report."""

from __future__ import annotations

import importlib
import json
import re
from typing import Any

import numpy as np

from ..drivers._nested import flattened
from ..errors import Unusable
from .columns import is_sparse
from .fit import Fit, Settings, class_weight_of, classes_of
from .wrappers import library_of

_XGBOOST_LOSSES = {
    "reg:squarederror": "squared",
    "binary:logistic": "logistic",
    "multi:softprob": "logistic",
    "multi:softmax": "logistic",
}
_LIGHTGBM_LOSSES = {"regression": "squared", "binary": "logistic", "multiclass": "logistic"}
# Settings of LightGBM that change the trees in ways that the spec does not have, at their plain values.
_LIGHTGBM_PLAIN = {
    "boosting": "gbdt",
    "sigmoid": 1,
    "reg_sqrt": 0,
    "linear_tree": 0,
    "path_smooth": 0,
    "max_delta_step": 0,
    "use_quantized_grad": 0,
    "zero_as_missing": 0,
    "cegb_penalty_split": 0,
    **dict.fromkeys(["monotone_constraints", "interaction_constraints", "feature_contri"], ""),
    **dict.fromkeys(
        ["forcedsplits_filename", "cegb_penalty_feature_lazy", "cegb_penalty_feature_coupled"], ""
    ),
}
_CONTINUED = "training went on from an earlier model, which may have had other settings or data"


def _value(text: Any) -> Any:
    try:
        number = float(text)
    except (TypeError, ValueError):
        return text
    return int(number) if number.is_integer() else number


def _classes(model: Any, loss: str) -> list[Any] | None:
    return classes_of(model) if loss == "logistic" else None


def _xgboost_tree(saved: dict[str, Any]) -> dict[str, Any]:
    if any(saved["split_type"]):
        raise Unusable("The setting enable_categorical=True is not understood, so there is no verdict.")
    # One list holds the thresholds of the splits and the values of the leaves, as float32 in decimal.
    numbers = np.array(saved["split_conditions"], dtype=np.float32).astype(float)
    left, right = np.array(saved["left_children"]), np.array(saved["right_children"])
    return {
        "feature": np.where(left < 0, -1, saved["split_indices"]),
        "threshold": numbers,
        "left": left,
        "right": right,
        "value": numbers,
        "absent_left": np.array(saved["default_left"], dtype=bool),
        "weight": np.array(saved["sum_hessian"]),
        "gain": np.array(saved["loss_changes"]) / 2,
    }


def _xgboost_settings(model: Any, learner: dict[str, Any]) -> Settings:
    values = {**learner["learner_train_param"], **learner["gradient_booster"].get("tree_train_param", {})}
    values.update(learner["gradient_booster"].get("gbtree_model_param", {}))
    values.update(learner["gradient_booster"].get("gbtree_train_param", {}))
    values.update(
        learner["objective"].get("reg_loss_param", {}),
        num_target=learner["learner_model_param"]["num_target"],
    )
    # Its numbers are float32, written with more digits than the user gave.
    values = {name: _value(text) for name, text in values.items()}
    values = {k: float(str(np.float32(v))) if isinstance(v, float) else v for k, v in values.items()}
    if callable(getattr(model, "objective", None)):
        values["objective"] = model.objective
    missing = getattr(model, "missing", np.nan)
    values["missing"] = None if missing is None or np.isnan(missing) else missing
    return Settings(type(model).__name__, values, values)


def xgboost(model: Any) -> Fit:
    booster = model.get_booster() if hasattr(model, "get_booster") else model
    config = json.loads(booster.save_config())["learner"]
    settings = _xgboost_settings(model, config)
    loss = settings.choose("objective", _XGBOOST_LOSSES)
    settings.require(booster="gbtree", num_parallel_tree=1, num_target=1, max_delta_step=0, missing=None)
    settings.require(monotone_constraints="()", interaction_constraints="", process_type="default")
    settings.require(multi_strategy="one_output_per_tree")
    learner = json.loads(booster.save_raw("json"))["learner"]
    columns = max(int(learner["learner_model_param"]["num_class"]), 1)
    start = np.resize(
        np.array(json.loads(learner["learner_model_param"]["base_score"]), dtype=float), columns
    )
    if loss == "logistic" and columns == 1:
        start = np.log(start / (1 - start))
    by_column = min(settings.take(f"colsample_by{unit}") for unit in ("tree", "level", "node"))
    method = settings.take("tree_method")
    rules = {
        "max_depth": settings.take("max_depth") or None,
        "most_leaves": settings.take("max_leaves") or None,
    }
    problem = {
        "loss": loss,
        "growth": {**rules, "subset": 1 if by_column < 1 else None, "any_cut": method == "approx"},
        "rate": settings.take("learning_rate"),
        "rounds": None if "best_iteration" in learner["attributes"] else getattr(model, "n_estimators", None),
        "penalty": settings.take("reg_lambda"),
        "l1": settings.take("reg_alpha"),
        # It compares the gain without its half, and never splits for less than 1e-6.
        "split_cost": max(settings.take("gamma"), 1e-6) / 2,
        "prunes": method == "exact",
        "min_child_weight": settings.take("min_child_weight"),
        "start": "given",
        "columns": columns,
        "class_curvature": "doubled",
        "bins": None if method == "exact" else settings.take("max_bin"),
        "at_threshold": "right",
        "zeros_are_absent": True,
    }
    if settings.take("subsample") < 1:
        problem["unseen"] = f"subsample={settings.peek('subsample')}"
    trees = [_xgboost_tree(saved) for saved in learner["gradient_booster"]["model"]["trees"]]
    answer = {"trees": trees, "start": start}
    if hasattr(model, "get_booster") and "best_iteration" in learner["attributes"]:
        answer["trees"] = trees[: (int(learner["attributes"]["best_iteration"]) + 1) * columns]
    fit = Fit("boosting", "newton_boosting", problem, answer, single_precision=True)
    fit.classes, fit.unrecorded = _classes(model, loss), ["offset"]
    problem.update(classifies=loss == "logistic", class_count=max(columns, 2), offset_name="base_margin")
    if len(trees) > (getattr(model, "n_estimators", None) or len(trees)) * columns:
        fit.doubts.append(_CONTINUED)
    if settings.take("scale_pos_weight", 1) != 1:
        if loss != "logistic":
            raise settings.refusal("scale_pos_weight")
        fit.class_weight = [1.0, settings.peek("scale_pos_weight")]
    if getattr(model, "callbacks", None):
        fit.doubts.append("the setting callbacks may have changed other settings between rounds")
    # Training gives a booster its metric, and loading does not.
    if not config["metrics"]:
        fit.doubts.append("XGBoost's own model files leave out the training settings, which a pickle keeps")
    return settings.finish(fit)


def _lightgbm_node(node: dict[str, Any]) -> Any:
    if "leaf_value" in node:
        return node["leaf_value"]
    if node["decision_type"] != "<=":
        raise Unusable("The setting categorical_feature is not understood, so there is no verdict.")
    return node["split_feature"], node["threshold"], node["left_child"], node["right_child"]


def _lightgbm_tree(root: dict[str, Any]) -> dict[str, Any]:
    records = []

    def read(node: dict[str, Any]) -> Any:
        kind = "leaf" if "leaf_value" in node else "internal"
        rows, weight = (node.get(f"{kind}_{name}") for name in ("count", "weight"))
        records.append((rows, weight, node.get("split_gain", 0) / 2))
        return _lightgbm_node(node)

    tree = flattened(root, read)
    # A tree of one leaf has no records.
    if len(records) > 1:
        tree.update(zip(("rows", "weight", "gain"), zip(*records)))
    return {name: np.array(values, dtype=float if name == "value" else None) for name, values in tree.items()}


def lightgbm(model: Any) -> Fit:
    booster = getattr(model, "booster_", model)
    listed = re.findall(r"^\[(\w+): (.*)\]$", booster.model_to_string(num_iteration=1), re.MULTILINE)
    values = {name: _value(text) for name, text in listed}
    settings = Settings(type(model).__name__, values, values)
    loss = settings.choose("objective", _LIGHTGBM_LOSSES)
    settings.require(**_LIGHTGBM_PLAIN)
    dump = booster.dump_model()
    columns = dump["num_tree_per_iteration"]
    by_column = min(settings.take("feature_fraction"), settings.take("feature_fraction_bynode"))
    rules = {
        "max_depth": max(settings.take("max_depth"), 0) or None,
        "most_leaves": settings.take("num_leaves"),
        "subset": 1 if by_column < 1 else None,
        "random_cuts": bool(settings.take("extra_trees")),
    }
    problem = {
        "loss": loss,
        "growth": rules,
        "rate": settings.take("learning_rate"),
        "rounds": None,
        "penalty": settings.take("lambda_l2"),
        "l1": settings.take("lambda_l1"),
        "split_cost": settings.take("min_gain_to_split") / 2,
        "min_child_weight": settings.take("min_sum_hessian_in_leaf"),
        # It estimates a side's rows from its share of the curvature.
        "least_rows_by_curvature": settings.take("min_data_in_leaf"),
        "start": "in_first_tree" if settings.take("boost_from_average") else "given",
        "columns": columns,
        "bins": settings.take("max_bin"),
        "inherits_columns": True,
        "rounds_columns": False,
    }
    shares = [settings.peek(f"{side}bagging_fraction") for side in ("", "pos_", "neg_")]
    if min(shares) < 1 and settings.peek("bagging_freq"):
        problem["unseen"] = f"subsample={min(shares)}"
    if settings.peek("data_sample_strategy") == "goss":
        problem["unseen"] = "data_sample_strategy='goss'"
    answer = {"trees": [_lightgbm_tree(each["tree_structure"]) for each in dump["tree_info"]]}
    fit = Fit("boosting", "newton_boosting", problem, {**answer, "start": np.zeros(columns)})
    fit.classes, fit.single_precision = _classes(model, loss), True
    problem.update(classifies=loss == "logistic", class_count=max(columns, 2), offset_name="init_score")
    # A first tree that holds the best constant is marked as not shrunk. With an offset, none holds it.
    if problem["rate"] == 1 or all(each["shrinkage"] != 1 for each in dump["tree_info"][:columns]):
        fit.unrecorded = ["offset"]
    if len(dump["tree_info"]) > settings.peek("num_iterations") * columns:
        fit.doubts.append(_CONTINUED)
    if fit.classes:
        own = Settings(settings.owner, {"class_weight": getattr(model, "class_weight", None)}, {})
        fit.class_weight = class_weight_of(own, fit.classes)
        settings.taken.update(own.taken)
    if loss == "logistic" and columns == 1:
        # These two weigh the gradients, and leave the starting score alone.
        problem["positive_weight"] = (
            "even" if settings.take("is_unbalance") else settings.take("scale_pos_weight")
        )
    return settings.finish(fit)


def scores_without_offset(model: Any, rows: Any) -> Any:
    if library_of(model) == "lightgbm":
        return model.predict(rows if is_sparse(rows) else rows * 1.0, raw_score=True)
    rows = rows if hasattr(model, "fit") else importlib.import_module("xgboost").DMatrix(rows)
    return model.predict(rows, output_margin=True, validate_features=False)
