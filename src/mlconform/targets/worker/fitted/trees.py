"""Trees, forests and boosters in scikit-learn's form."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..drivers._trees import tree_of
from ..errors import Unusable
from .fit import Fit, Settings, class_weight_of, classes_of, sklearn_is_before

_CLASS_CRITERIA = {"gini": "gini", "entropy": "entropy", "log_loss": "entropy"}
_CRITERIA = {"squared_error": "squared", "friedman_mse": "squared", "absolute_error": "absolute"}
_BOOSTED_LOSSES = {"squared_error": "squared", "absolute_error": "absolute", "log_loss": "logistic"}


def _tree(model: Any, classifies: bool) -> dict[str, Any]:
    if getattr(model, "n_outputs_", 1) > 1:
        raise Unusable("A tree with several outputs is outside the spec, so there is no verdict.")
    if not classifies:
        tree = tree_of(model)
    else:
        # The columns are already in the order of the classes, whatever those are called.
        shape = np.shape(getattr(getattr(model, "tree_", None), "value", ()))
        tree = tree_of(type("Bare", (), {"tree_": getattr(model, "tree_", None)}), shape[-1] if shape else 0)
    if tree is None:
        raise Unusable(
            f"{type(model).__name__} shows no tree_ as scikit-learn's trees do, so it has no audit."
        )
    records = {"weight": "weighted_n_node_samples", "rows": "n_node_samples"}
    kept = {name: own for name, own in records.items() if hasattr(model.tree_, own)}
    return {**tree, **{name: np.asarray(getattr(model.tree_, own)) for name, own in kept.items()}}


def growth(model: Any, settings: Settings, classifies: bool) -> dict[str, Any]:
    """Return the rules by which one tree grows. A limit on rows may be a share of them."""
    settings.require(monotonic_cst=None)
    settings.ignore("max_features")
    criterion = settings.choose(
        "criterion", _CLASS_CRITERIA if classifies else _CRITERIA, "gini" if classifies else "squared_error"
    )
    subset = getattr(model, "max_features_", None)
    if settings.take("max_features") is not None and subset is None:
        raise settings.refusal("max_features")
    random_cuts = settings.choose("splitter", {"best": False, "random": True}, "best")
    return {
        "criterion": criterion,
        "max_depth": settings.take("max_depth"),
        "min_leaf": settings.take("min_samples_leaf", 1),
        "min_split": settings.take("min_samples_split", 2),
        "min_gain": settings.take("min_impurity_decrease", 0.0),
        "min_share": settings.take("min_weight_fraction_leaf", 0.0),
        "most_leaves": settings.take("max_leaf_nodes"),
        "leaf_price": settings.take("ccp_alpha", 0.0),
        "subset": None if subset == getattr(model, "n_features_in_", None) else subset,
        "random_cuts": random_cuts,
        # Before version 1.9, this criterion compared another number with the least gain.
        "other_gain": settings.peek("criterion") == "friedman_mse" and sklearn_is_before(1, 9),
    }


def _rules_of_members(ensemble: Settings, member: Any, classifies: bool) -> dict[str, Any]:
    """Read the rules from the ensemble, which is what the user set, and the subset's size from a member."""
    rules = growth(member, ensemble, classifies)
    return {**rules, "random_cuts": getattr(member, "splitter", "best") == "random"}


def _rules_of_base(model: Any, settings: Settings, classifies: bool) -> dict[str, Any]:
    settings.ignore("estimator base_estimator")
    member = model.estimators_[0]
    if not hasattr(member, "tree_"):
        raise settings.refusal("estimator", "The members must be trees.")
    own = Settings.of(member)
    own.require(class_weight=None)
    rules = growth(member, own, classifies)
    own.finish(Fit("", "", {}, {}))
    settings.taken.update(own.taken)
    return rules


def _with_classes(fit: Fit, model: Any) -> Fit:
    fit.classes = classes_of(model)
    fit.problem["classifies"] = fit.classes is not None
    if getattr(model, "warm_start", False):
        fit.doubts.append("with warm_start, the earlier trees may have had other settings or data")
    return fit


def single_tree(model: Any, settings: Settings) -> Fit:
    classifies = hasattr(model, "classes_")
    answer, rules = {"trees": [_tree(model, classifies)]}, growth(model, settings, classifies)
    operation = (
        ("prune_tree" if rules["leaf_price"] else "decision_tree") if classifies else "regression_tree"
    )
    fit = _with_classes(Fit("trees", operation, {"growth": rules, "members": 1}, answer), model)
    fit.class_weight = class_weight_of(settings, fit.classes)
    return fit


def _sampled(model: Any, settings: Settings, rules: dict[str, Any], operation: str, draws: bool) -> Fit:
    classifies = hasattr(model, "classes_")
    settings.ignore("oob_score")
    answer: dict[str, Any] = {"trees": [_tree(member, classifies) for member in model.estimators_]}
    problem = {
        "growth": rules,
        "members": settings.take("n_estimators"),
        "sample": settings.take("max_samples"),
    }
    if draws:
        if not hasattr(model, "estimators_samples_"):
            raise Unusable(f"{settings.owner} does not show estimators_samples_, so its trees have no audit.")
        answer["drawn"] = model.estimators_samples_
        # Newer versions draw the rows by their weights. Older ones multiply the weights by the counts.
        problem["draws_by_weight"] = hasattr(model, "_sample_weight")
        problem["replaces"] = bool(settings.peek("bootstrap"))
    fit = _with_classes(Fit("trees", operation, problem, answer), model)
    if hasattr(model, "oob_score_"):
        fit.unchecked.append("the out-of-bag estimates")
    return fit


def forest(model: Any, settings: Settings) -> Fit:
    rules = _rules_of_members(settings, model.estimators_[0], hasattr(model, "classes_"))
    fit = _sampled(model, settings, rules, "random_forest", settings.take("bootstrap", True))
    if settings.peek("class_weight") == "balanced_subsample":
        settings.take("class_weight")
        fit.problem["balances_samples"] = "drawn" in fit.answer
        fit.class_weight = None if "drawn" in fit.answer else "balanced"
    else:
        fit.class_weight = class_weight_of(settings, fit.classes, hasattr(model, "_sample_weight"))
    return fit


def bagging(model: Any, settings: Settings) -> Fit:
    settings.ignore("bootstrap_features")
    rules = _rules_of_base(model, settings, hasattr(model, "classes_"))
    settings.take("bootstrap"), settings.take("max_features")
    fit = _sampled(model, settings, rules, "bagging", draws=True)
    for tree, columns in zip(fit.answer["trees"], model.estimators_features_):
        # A member that has every column once is given them in their own order.
        if len(columns) < model.n_features_in_ or model.bootstrap_features or sklearn_is_before(1, 1):
            tree["feature"] = np.where(tree["feature"] < 0, -1, np.asarray(columns)[tree["feature"]])
            tree["columns"] = np.unique(columns)
    return fit


def adaboost(model: Any, settings: Settings) -> Fit:
    if not hasattr(model, "classes_"):
        raise Unusable("AdaBoost for regression is outside the spec, so there is no verdict.")
    settings.choose("algorithm", {"SAMME": 0}, "SAMME")
    problem = {"growth": _rules_of_base(model, settings, True), "members": settings.take("n_estimators")}
    problem["rate"] = settings.take("learning_rate", 1.0)
    # Before version 1.4, decision_function had another scale.
    problem["has_other_scores"] = sklearn_is_before(1, 4)
    trees = [_tree(member, True) for member in model.estimators_]
    answer = {"trees": trees, "member_weights": np.asarray(model.estimator_weights_[: len(trees)])}
    return _with_classes(Fit("adaboost", "adaboost", problem, answer), model)


def gradient_boosting(model: Any, settings: Settings) -> Fit:
    settings.ignore("alpha validation_fraction")
    rules = _rules_of_members(settings, model.estimators_[0, 0], False)
    rules["other_gain"] = model.estimators_[0, 0].criterion == "friedman_mse" and sklearn_is_before(1, 9)
    rate, columns = settings.take("learning_rate"), model.estimators_.shape[1]
    problem = {
        "loss": settings.choose("loss", _BOOSTED_LOSSES),
        "growth": rules,
        "rate": rate,
        "rounds": settings.take("n_estimators"),
        "start": settings.choose("init", {None: "best", "zero": "given"}),
        "columns": columns,
    }
    if settings.take("subsample", 1.0) < 1:
        problem["unseen"] = f"subsample={model.subsample}"
    if settings.take("n_iter_no_change") is not None:
        problem.update(unseen=f"n_iter_no_change={model.n_iter_no_change}", rounds=None)
    trees = [_tree(member, False) for member in model.estimators_.ravel()]
    start = model._raw_predict_init(np.zeros((1, model.n_features_in_), dtype=np.float32))[0]
    answer = {"trees": [{**tree, "value": rate * tree["value"]} for tree in trees], "start": start}
    return _with_classes(Fit("boosting", "gradient_boosting", problem, answer), model)


def _histogram_tree(nodes: Any) -> dict[str, Any]:
    leaf = nodes["is_leaf"].astype(bool)
    inner = {name: np.where(leaf, -1, nodes[name].astype(int)) for name in ("feature_idx", "left", "right")}
    inner["feature"] = inner.pop("feature_idx")
    kept = {"threshold": "num_threshold", "value": "value", "rows": "count"}
    return {**inner, **{name: nodes[own].copy() for name, own in kept.items()}}


def histogram_boosting(model: Any, settings: Settings) -> Fit:
    settings.ignore(
        "quantile scoring validation_fraction n_iter_no_change categorical_features early_stopping"
    )
    settings.require(monotonic_cst=None, interaction_cst=None)
    if getattr(model, "is_categorical_", None) is not None:
        raise settings.refusal("categorical_features")
    share = settings.take("max_features", 1.0)
    rules = {
        "max_depth": settings.take("max_depth"),
        "min_leaf": settings.take("min_samples_leaf"),
        "most_leaves": settings.take("max_leaf_nodes"),
        "subset": None if share == 1 else math.ceil(share * model.n_features_in_),
    }
    problem = {
        "loss": settings.choose("loss", {"squared_error": "squared", "log_loss": "logistic"}),
        "growth": rules,
        "rate": settings.take("learning_rate"),
        "rounds": settings.take("max_iter"),
        "penalty": settings.take("l2_regularization"),
        "min_child_weight": 1e-3,
        "start": "best",
        "columns": model.n_trees_per_iteration_,
        "bins": settings.take("max_bins"),
        "class_curvature": "diagonal",
        "rounds_columns": False,
    }
    if model.do_early_stopping_:
        problem["rounds"] = None
        if model.validation_fraction is not None:
            problem["unseen"] = f"early_stopping={model.early_stopping!r}"
    trees = [_histogram_tree(each.nodes) for members in model._predictors for each in members]
    answer = {"trees": trees, "start": np.ravel(model._baseline_prediction)}
    fit = _with_classes(Fit("boosting", "newton_boosting", problem, answer, single_precision=True), model)
    fit.class_weight = class_weight_of(settings, list(range(len(fit.classes or ()))))
    fit.unrecorded = ["sample_weight"]
    return fit
