"""The results of statsmodels' linear, logistic and Poisson models."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..errors import Unusable
from .columns import Table, is_frame, matched
from .fit import Fit, Settings, lineage
from .linear import operation_of
from .records import moments

_LOSSES = {
    "OLS": "squared",
    "WLS": "squared",
    "Logit": "logistic",
    "MNLogit": "logistic",
    "Poisson": "poisson",
}
_FAMILIES = {
    "Gaussian": ("squared", "identity"),
    "Binomial": ("logistic", "logit"),
    "Poisson": ("poisson", "log"),
}


def _loss(results: Any, settings: Settings) -> str:
    model = results.model
    if "GLM" in lineage(model):
        loss, link = settings.choose("family", _FAMILIES)
        settings.choose("link", {link: 0})
        return loss
    if type(model).__name__ not in _LOSSES:
        raise Unusable(f"statsmodels' {type(model).__name__} is outside the spec, so there is no verdict.")
    return _LOSSES[type(model).__name__]


def _settings(results: Any) -> Settings:
    model = results.model
    values: dict[str, Any] = {}
    if "GLM" in lineage(model):
        values.update(family=type(model.family).__name__, link=type(model.family.link).__name__.lower())
    if getattr(results, "constraints", None) is not None:
        values["constraints"] = "..."
    if "Regularized" in type(results).__name__ or type(results).__name__.startswith("L1"):
        raise Unusable("The results of fit_regularized do not keep its alpha, so there is no verdict.")
    return Settings(type(model).__name__, values, {})


def _row_weights(model: Any) -> Any:
    parts: list[Any] = [getattr(model, name, None) for name in ("var_weights", "freq_weights")]
    parts = [model.weights] if type(model).__name__ == "WLS" else parts
    parts = [part for part in parts if part is not None]
    weights = np.prod(parts, axis=0) if parts else np.ones(1)
    return None if (weights == 1).all() else weights


def _offset(model: Any) -> Any:
    """The model keeps the logarithm of an exposure."""
    parts = [getattr(model, name, None) for name in ("offset", "exposure")]
    given = [np.asarray(part, dtype=float) for part in parts if part is not None]
    return sum(given) if given else None


def _records(model: Any, fit: Fit, ones: int | None) -> dict[str, Any]:
    if model.exog is None:
        fit.doubts.append("remove_data has dropped any weights, offset and exposure of the fit")
        return {}
    sums = moments(model.exog, model.endog, fit.row_weights, fit.offset)
    return {"rows": len(model.exog), "moments": sums if ones is None else np.delete(sums, ones + 1, axis=0)}


def _solver(results: Any) -> str:
    if "RegressionModel" in lineage(results.model):
        return "direct"
    converged = (getattr(results, "mle_retvals", None) or {}).get(
        "converged", getattr(results, "converged", True)
    )
    return "iterative" if converged else "capped"


def _columns(results: Any, X: Any) -> tuple[Any, int | None]:
    """Return the features without the model's column of ones, and where that stood."""
    model = results.model
    names, ones = list(model.exog_names), getattr(model.data, "const_idx", None)
    if ones is not None and model.exog is not None and not (model.exog[:, ones] == 1).all():
        ones = None
    others = [at for at in range(len(names)) if at != ones]
    if hasattr(model, "formula"):
        if not (is_frame(X) or isinstance(X, Table)):
            raise Unusable("A model that was made from a formula needs its data as a data frame.")
        frame = X if is_frame(X) else X.as_frame()
        design, kept = results._transform_predict_exog(frame)[0], len(frame)
        if len(design) < kept or np.isnan(design).any():
            used = [name for name in frame.columns if str(name) in str(model.formula)]
            return Table.of(frame[used]), ones
        return Table(names, list(np.asarray(design).T)).only(others), ones
    if is_frame(model.data.orig_exog) and (is_frame(X) or isinstance(X, Table)):
        return matched(X, [names[at] for at in others], len(others)), ones
    if ones is not None and np.shape(X)[1:] != (len(names),):
        return matched(X, None, len(others)), ones
    return matched(X, None, len(names)), None


def statsmodels(results: Any, X: Any) -> tuple[Fit, Any]:
    if not hasattr(results, "params"):
        raise Unusable("Give the results that statsmodels' fit() returns, and not the model.")
    model, settings = results.model, _settings(results)
    loss = _loss(results, settings)
    X, ones = _columns(results, X)
    weights = np.asarray(results.params, dtype=float).reshape(len(model.exog_names), -1).T
    problem: dict[str, Any] = {"loss": loss, "fit_intercept": ones is not None, "several": "softmax"}
    if loss == "logistic":
        if (
            getattr(model.data.orig_endog, "ndim", 1) == 2
            and model.data.orig_endog.shape[1] > 1
            and len(weights) == 1
        ):
            raise Unusable("A binomial response in two columns is not understood, so there is no verdict.")
        if len(weights) > 1:
            # The first class is the one that the others are measured against.
            weights = np.vstack([0 * weights[:1], weights])
        elif model.endog is not None and (model.endog % 1).any():
            raise Unusable("A response of shares between 0 and 1 is not understood, so there is no verdict.")
        problem.update(classifies=True, class_count=max(len(weights), 2))
    if len(weights) == 1:
        problem["offset_name"] = "offset"
    answer = {"weights": weights, "intercept": np.zeros(len(weights))}
    if ones is not None:
        answer = {"weights": np.delete(weights, ones, axis=1), "intercept": weights[:, ones]}
    fit = Fit("linear", operation_of(problem, len(weights)), problem, answer)
    fit.solver, fit.row_weights, fit.offset = _solver(results), _row_weights(model), _offset(model)
    fit.records = _records(model, fit, ones)
    if hasattr(model, "formula") and "(" in str(model.formula).partition("~")[0]:
        fit.doubts.append(f"the labels may not be those that the formula makes, {model.endog_names}")
    return settings.finish(fit), X
