"""Neighbours, generative classifiers and networks with scikit-learn's interface."""

from __future__ import annotations

from typing import Any

import numpy as np

from .fit import Fit, Settings, classes_of

_METRICS = {"euclidean": 2, "l2": 2, "manhattan": 1, "cityblock": 1, "l1": 1, "minkowski": None}
_ACTIVATIONS = {"tanh": "tanh", "logistic": "sigmoid", "relu": "relu", "identity": "identity"}


def _classifier(kind: str, operation: str, problem: dict[str, Any], model: Any) -> Fit:
    return Fit(kind, operation, {**problem, "classifies": True}, {}, classes=classes_of(model))


def neighbours(model: Any, settings: Settings, regresses: bool = False) -> Fit:
    settings.require(metric_params=None)
    settings.ignore("p")
    power = settings.choose("metric", _METRICS, "minkowski") or settings.choose("p", {1: 1, 2: 2}, 2)
    problem = {
        "k": settings.take("k") if "k" in settings else settings.take("n_neighbors"),
        "metric": "euclidean" if power == 2 else "manhattan",
        "weights": settings.choose(
            "weights", {"uniform": "uniform", None: "uniform", "distance": "distance"}
        ),
    }
    if problem["k"] is None:
        raise settings.refusal("n_neighbors")
    if regresses:
        return Fit("neighbours", "knn_regression", problem, {})
    return _classifier("neighbours", "knn", problem, model)


def neighbours_regression(model: Any, settings: Settings) -> Fit:
    return neighbours(model, settings, regresses=True)


def _generative(model: Any, operation: str, inputs: dict[str, Any], **conventions: str) -> Fit:
    """scikit-learn's conventions are known. Another class may have any of the spec's."""
    inherits = any(
        base.__module__.startswith("sklearn.") and hasattr(base, "fit") for base in type(model).__mro__
    )
    return _classifier(
        "generative", operation, {"inputs": inputs, "conventions": conventions if inherits else {}}, model
    )


def gaussian_bayes(model: Any, settings: Settings) -> Fit:
    inputs = {"priors": settings.take("priors"), "var_smoothing": settings.take("var_smoothing", 0.0)}
    return _generative(model, "gaussian_naive_bayes", inputs, ddof="0")


def _counting_bayes(model: Any, settings: Settings, operation: str) -> Fit:
    alpha = settings.take("smoothing") if "smoothing" in settings else settings.take("alpha", 1.0)
    if np.ndim(alpha):
        raise settings.refusal("alpha", "It must be one number.")
    alpha = alpha if settings.peek("force_alpha", True) else max(alpha, 1e-10)
    inputs = {
        "smoothing": alpha,
        "priors": settings.take("class_prior"),
        "fit_prior": settings.take("fit_prior"),
    }
    return _generative(model, operation, inputs, smoothed_prior="no")


def multinomial_bayes(model: Any, settings: Settings) -> Fit:
    return _counting_bayes(model, settings, "multinomial_naive_bayes")


def bernoulli_bayes(model: Any, settings: Settings) -> Fit:
    fit = _counting_bayes(model, settings, "bernoulli_naive_bayes")
    fit.problem["inputs"]["binarize"] = settings.take("binarize", 0.0)
    if fit.problem["inputs"]["binarize"] is None:
        fit.doubts.append("with binarize=None, the columns may hold other numbers than 0 and 1")
    return fit


def discriminant(model: Any, settings: Settings) -> Fit:
    settings.ignore("n_components store_covariance")
    settings.require(covariance_estimator=None)
    if isinstance(settings.peek("shrinkage"), str):
        raise settings.refusal("shrinkage", "It must be a number.")
    inputs = {"priors": settings.take("priors"), "shrinkage": settings.take("shrinkage") or 0.0}
    # The other solvers pool the classes' covariances by the priors, and not by their numbers of rows.
    pooling = (
        {} if settings.take("solver") == "svd" else {"pooling": "priors", "shrinkage_target": "mean_variance"}
    )
    return _generative(model, "linear_discriminant", inputs, **pooling)


def scaler(model: Any, settings: Settings) -> Fit:
    settings.ignore("clip")
    if "feature_range" in settings:
        return Fit("scaler", "min_max_scale", {"ends": list(settings.take("feature_range"))}, {})
    problem = {
        "centres": bool(settings.take("with_mean", True)),
        "scales": bool(settings.take("with_std", True)),
    }
    return Fit("scaler", "standardize", problem, {})


def network(model: Any, settings: Settings) -> Fit:
    # The spec defines a network's predictions from its weights, and no optimum for them.
    settings.ignore("alpha nesterovs_momentum early_stopping validation_fraction beta_1 beta_2 epsilon")
    settings.ignore("n_iter_no_change")
    settings.require(loss="squared_error")
    settings.take("hidden_layer_sizes")
    classes = classes_of(model)
    problem = {"activation": settings.choose("activation", _ACTIVATIONS), "classifies": classes is not None}
    answer = {"weights": list(model.coefs_), "intercepts": list(model.intercepts_)}
    fit = Fit("network", "mlp_forward", problem, answer, classes=classes)
    fit.single_precision = model.coefs_[0].dtype == np.float32
    if getattr(model, "n_iter_", 0) >= settings.peek("max_iter", np.inf):
        fit.notes.append("Training ran out of steps at max_iter, so the loss may still have been falling.")
    return fit
