"""Linear models with scikit-learn's interface, as: sum of weighted losses + l2 |w|^2 / 2 + l1 |w|_1.

The squared loss is half the squared residual. With `per`, both penalties are for each unit of "weight", or
for each of the "rows".
"""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from .fit import Fit, Settings, class_weight_of, classes_of, is_sklearn, lineage, sklearn_is_before

_CHOOSING = "alphas n_alphas max_n_alphas eps cv scoring gcv_mode store_cv_results store_cv_values"
_OTHER_PENALTIES = (
    "lam",
    "lambd",
    "lambda_",
    "lmbda",
    "l2",
    "l2_penalty",
    "reg",
    "reg_lambda",
    "regularization",
)
_L1_SHARES = {"l2": 0.0, "l1": 1.0, "elasticnet": "l1_ratio", None: None, "none": None}
MACHINE_LOSSES = {
    "hinge": "hinge",
    "squared_hinge": "squared_hinge",
    "epsilon_insensitive": "epsilon",
    "squared_epsilon_insensitive": "squared_epsilon",
}
_SGD_LOSSES = {**MACHINE_LOSSES, "log_loss": "logistic", "log": "logistic", "squared_error": "squared"}


def operation_of(problem: dict[str, Any], columns: int = 1) -> str:
    loss, l1, l2 = problem["loss"], np.any(problem.get("l1", 0)), np.any(problem.get("l2", 0))
    if loss == "squared":
        return ("elastic_net" if l2 else "lasso") if l1 else "ridge" if l2 else "least_squares"
    if loss in MACHINE_LOSSES.values():
        return "linear_svm" if "hinge" in loss else "svr"
    return "softmax_regression" if loss == "logistic" and columns > 1 else f"{loss}_regression"


def coefficients(model: Any) -> dict[str, Any]:
    """Return one row of weights, and one intercept, for each score. A model may show neither."""
    weights = getattr(model, "coef_", None)
    if weights is None or not (hasattr(model, "intercept_") or not getattr(model, "fit_intercept", True)):
        return {}
    weights = np.atleast_2d(weights.toarray() if hasattr(weights, "toarray") else weights)
    if weights.shape[1] == 1 and np.size(getattr(model, "intercept_", 0)) == 1 and not is_sklearn(model):
        weights = weights.T
    return {"weights": weights, "intercept": np.resize(getattr(model, "intercept_", 0.0), len(weights))}


def solver_of(model: Any, settings: Settings) -> str:
    steps, cap = getattr(model, "n_iter_", None), settings.peek("max_iter")
    if steps is None:
        # Ridge's conjugate gradients do not count their steps.
        return "direct" if is_sklearn(model) and not cap else "unknown"
    # A Newton solver that hands over to L-BFGS counts one step fewer.
    spare = settings.peek("solver") == "newton-cholesky"
    return "capped" if cap and 0 < cap <= np.max(steps, initial=0) + spare else "iterative"


def linear_fit(model: Any, settings: Settings, classifies: bool = False, **problem: Any) -> Fit:
    settings.require(positive=False)
    problem.setdefault("fit_intercept", bool(settings.take("fit_intercept", True)))
    problem["tolerance"], answer = settings.peek("tol"), coefficients(model)
    fit = Fit("linear", operation_of(problem, len(answer.get("weights", "1"))), problem, answer)
    fit.solver, fit.unrecorded = solver_of(model, settings), ["sample_weight"]
    fit.single_precision = bool(answer) and answer["weights"].dtype == np.float32
    if classifies:
        fit.problem["classifies"], fit.classes = True, classes_of(model)
        by_weight = problem["loss"] != "squared" and "eta0" not in settings and _balances_weights(model)
        fit.class_weight = class_weight_of(settings, fit.classes, by_weight)
    return fit


def _balances_weights(model: Any) -> bool:
    return hasattr(model, "__sklearn_tags__") and not sklearn_is_before(1, 7)


def _chosen(model: Any, settings: Settings, name: str, default: float) -> Any:
    """A class that picks its own penalty by cross-validation is audited at the one that it picked."""
    if name in settings or not hasattr(model, f"{name}_"):
        return settings.take(name, default)
    settings.ignore(_CHOOSING)
    settings.taken[name] = getattr(model, f"{name}_")
    return settings.taken[name]


def _penalty(model: Any, settings: Settings, usual: str) -> tuple[Any, Any, bool]:
    """Return the penalty, its setting, and whether that has scikit-learn's name and so its scale."""
    for name in (usual, *_OTHER_PENALTIES, "alpha", "penalty"):
        if name in settings or hasattr(model, f"{name}_"):
            value = _chosen(model, settings, name, 0.0)
            if isinstance(value, str) or value is None:
                break
            if np.size(value) > 1:
                return np.asarray(value, dtype=float), None, True
            value, power = float(np.ravel(value)[0]), -1 if name == "C" else 1
            # In a class that is named for no penalty, alpha is as often the length of a step.
            is_named = re.search("Ridge|Lasso|Elastic|PoissonRegressor|Tweedie", " ".join(lineage(model)))
            return value**power, (name, value, power), name == usual and (name != "alpha" or bool(is_named))
    return 0.0, None, True


def least_squares(model: Any, settings: Settings, classifies: bool = False) -> Fit:
    settings.ignore("alpha_per_target")
    l2, strength, known = _penalty(model, settings, "alpha")
    fit = linear_fit(model, settings, classifies, loss="squared", l2=l2, any_scale=not known)
    fit.strength = strength
    return fit


def ridge_classifier(model: Any, settings: Settings) -> Fit:
    return least_squares(model, settings, classifies=True)


def elastic_net(model: Any, settings: Settings) -> Fit:
    settings.ignore("eps fit_path criterion noise_variance")
    settings.require(jitter=None)
    share = getattr(model, "l1_ratio_", None)
    share = settings.take("l1_ratio", 1.0) if share is None else share
    settings.ignore("l1_ratio")
    alpha, strength, known = _penalty(model, settings, "alpha")
    penalties = {"l1": alpha * share, "l2": alpha * (1 - share), "per": "weight", "any_scale": not known}
    fit = linear_fit(model, settings, loss="squared", **penalties)
    fit.strength = strength
    return fit


def poisson(model: Any, settings: Settings) -> Fit:
    loss = settings.choose("power", {0: "squared", 1: "poisson"}, 1)
    settings.choose("link", {"auto": 0, "log" if loss == "poisson" else "identity": 0}, "auto")
    l2, strength, known = _penalty(model, settings, "alpha")
    fit = linear_fit(model, settings, loss=loss, l2=l2, per="weight", any_scale=not known)
    fit.strength = strength
    return fit


def _l1_share(model: Any, settings: Settings) -> float | None:
    """Return None if the penalty is switched off."""
    named = "penalty" in settings and not isinstance(settings.peek("penalty"), (int, float))
    share: Any = settings.choose("penalty", _L1_SHARES) if named else "l1_ratio"
    settings.ignore("l1_ratio l1_ratios")
    if share != "l1_ratio":
        return share
    return float(np.ravel(_chosen(model, settings, "l1_ratio", 0.0))[0] or 0.0)


def _split(penalty: Any, share: float | None) -> dict[str, Any]:
    return {} if share is None else {"l1": penalty * share, "l2": penalty * (1 - share)}


def _liblinear(settings: Settings) -> dict[str, Any]:
    """Its intercept is the weight of a constant column, and is penalised like any other."""
    return {"constant": float(settings.take("intercept_scaling", 1.0))}


def logistic(model: Any, settings: Settings) -> Fit:
    settings.ignore("Cs use_legacy_attributes intercept_scaling")
    settings.require(refit=True)
    share = _l1_share(model, settings)
    penalty, strength, known = _penalty(model, settings, "C")
    liblinear = settings.peek("solver") == "liblinear"
    usual = "ovr" if liblinear else "softmax"
    several = settings.choose("multi_class", {"auto": usual, "ovr": "ovr", "multinomial": "softmax"}, "auto")
    if several == "softmax" and np.size(penalty) > 1:
        penalty, strength = 1 / penalty[0], ("C", float(penalty[0]), -1)
    elif np.size(penalty) > 1:
        penalty = 1 / penalty
    if settings.peek("multi_class") == "multinomial" and len(model.classes_) == 2:
        raise settings.refusal("multi_class", "With two classes, leave it out.")
    problem = {
        **_split(penalty, share),
        **(_liblinear(settings) if liblinear else {}),
        "any_scale": not known,
    }
    fit = linear_fit(model, settings, True, loss="logistic", several=several, **problem)
    fit.strength = None if share is None else strength
    fit.problem["own_class_weight"] = liblinear
    if liblinear:
        fit.settings["solver"] = "liblinear"
    if hasattr(model, "C_") and isinstance(fit.class_weight, str) and sklearn_is_before(1, 8):
        fit.doubts.append("class_weight='balanced' is worked out in another way by this version")
    return fit


def linear_machine(model: Any, settings: Settings) -> Fit:
    """LinearSVC and LinearSVR. A class without liblinear's setting has the spec's free intercept."""
    regresses = "epsilon" in settings
    loss = settings.choose("loss", MACHINE_LOSSES, "epsilon_insensitive" if regresses else "hinge")
    settings.require(multi_class="ovr")
    penalty, strength, known = _penalty(model, settings, "C")
    if not strength:
        raise settings.refusal("C", "A support vector machine needs its C.")
    problem = {**_split(penalty, _l1_share(model, settings)), "any_scale": not known}
    problem.update(_liblinear(settings) if "intercept_scaling" in settings else {})
    problem.update(epsilon=settings.take("epsilon", 0.0), several="ovr", own_class_weight=True)
    fit = linear_fit(model, settings, not regresses, loss=loss, **problem)
    fit.strength = strength
    return fit


def stochastic(model: Any, settings: Settings) -> Fit:
    settings.ignore("n_iter_no_change average validation_fraction epsilon")
    settings.require(early_stopping=False)
    if settings.peek("learning_rate") in ("pa1", "pa2"):
        raise settings.refusal("learning_rate")
    if settings.peek("loss") == "perceptron":
        return perceptron(model, settings)
    loss, alpha = settings.choose("loss", _SGD_LOSSES), settings.take("alpha")
    problem = {**_split(alpha, _l1_share(model, settings)), "several": "ovr", "own_class_weight": True}
    if loss in ("hinge", "epsilon") and (problem.get("l1") or not problem.get("l2")):
        raise settings.refusal("penalty", "This loss is certified with the penalty l2 only.")
    if "epsilon" in loss:
        problem["epsilon"] = settings.take("epsilon")
    fit = linear_fit(model, settings, hasattr(model, "classes_"), loss=loss, per="rows", **problem)
    fit.strength, fit.solver = ("alpha", alpha, 1), "stochastic"
    return fit


def perceptron(model: Any, settings: Settings) -> Fit:
    settings.ignore("alpha l1_ratio n_iter_no_change validation_fraction class_weight average loss")
    settings.require(penalty=None, early_stopping=False)
    problem = {"fit_intercept": bool(settings.take("fit_intercept", True)), "classifies": True}
    return Fit("perceptron", "perceptron", problem, coefficients(model), classes=classes_of(model))
