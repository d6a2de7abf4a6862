"""Finds the model inside a pipeline or a search, and takes the data as far as that."""

from __future__ import annotations

import inspect
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..errors import Unusable, describe_error
from .columns import Table, is_frame, matched, numeric, positions
from .fit import lineage

# These give the next step other rows while fitting than afterwards.
_UNREPEATABLE = {"TargetEncoder", "NMF", "MiniBatchNMF", "LeaveOneOutEncoder", "CatBoostEncoder"}
_LIBRARIES = ("statsmodels", "xgboost", "lightgbm", "sklearn")


@dataclass
class Way:
    """How far the data has come towards the last step."""

    model: Any
    X: Any
    y: Any
    names: list[str] | None = None
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def library_of(model: Any) -> str:
    packages = [base.__module__.partition(".")[0] for base in type(model).__mro__]
    return next((name for name in _LIBRARIES if name in packages), "")


def is_fitted_by_library(model: Any) -> bool:
    """A bare booster, or the results of statsmodels, has no method fit."""
    return getattr(type(model), "fit", type(model)).__module__.partition(".")[0] in _LIBRARIES


def for_first_step(pipeline: Any, X: Any) -> Any:
    names, width = getattr(pipeline, "feature_names_in_", None), getattr(pipeline, "n_features_in_", None)
    if is_frame(X) and names is not None:
        return X[[list(X.columns)[at] for at in positions(list(names), list(X.columns))]]
    if not isinstance(X, Table):
        return X
    if names is None and width is None and X.shape[1] == 1:
        return X.columns[0]
    table = matched(X, None if names is None else list(names), width)
    return table[:] if names is None else table.as_frame()


def _parts(step: Any) -> list[Any]:
    inner = [
        each[1] for name in ("steps", "transformers_", "transformer_list") for each in getattr(step, name, ())
    ]
    return [step, *(part for each in inner for part in _parts(each))]


def refusal(who: str, error: Exception, X: Any, first_row: int) -> Unusable:
    """A library's error seldom names the cell. Some steps do take text or gaps, so ours is only a suspect."""
    problem = f"{who} fails on this data: {describe_error(error).splitlines()[0]}"
    try:
        own = matched(X, None, None)
        numeric(own, getattr(own, "names", None), first_row)
    except Unusable as suspect:
        problem += f"\nThis may be why: {suspect}"
    return Unusable(problem)


def _through_pipeline(way: Way, first_row: int) -> None:
    *steps, (title, last) = way.model.steps
    given = way.X = for_first_step(way.model, way.X)
    for name, step in steps:
        if step is None or isinstance(step, str):
            continue
        for part in _parts(step):
            approximate = getattr(part, "_fit_svd_solver", "") == "randomized"
            if type(part).__name__ in _UNREPEATABLE or hasattr(part, "fit_resample") or approximate:
                way.doubts.append(f"the step {type(part).__name__} gave the fit other rows than it gives now")
        try:
            way.X = step.transform(way.X) if hasattr(step, "transform") else way.X
        except Exception as error:
            raise refusal(f"The step {name}", error, given, first_row) from None
    try:
        way.names = list(way.model[:-1].get_feature_names_out(getattr(given, "columns", None)))
    except (AttributeError, TypeError, ValueError):
        way.names = None
    way.notes.append(f"This is the pipeline's last step, `{title}`, on the rows that the others give it.")
    way.model = last


def unwrapped(model: Any, X: Any, y: Any, first_row: int) -> Way:
    way = Way(model, X, y)
    while True:
        model = way.model
        if library_of(model) != "statsmodels":
            _require_fitted(model)
        if hasattr(model, "best_estimator_"):
            way.model = model.best_estimator_
            way.notes.append(f"This is the best estimator of the search, {type(model).__name__}.")
        elif hasattr(model, "best_params_"):
            raise Unusable("The search has refit=False, so it holds no fitted model.")
        elif "Pipeline" in lineage(model):
            _through_pipeline(way, first_row)
        elif "TransformedTargetRegressor" in lineage(model):
            way.model, way.y = model.regressor_, model.transformer_.transform(np.reshape(way.y, (len(y), -1)))
            way.notes.append("The predictions are those of the transformed target.")
        else:
            return way


def _require_fitted(model: Any) -> None:
    if isinstance(model, type):
        raise Unusable(f"{model.__name__} is a class. Give a fitted model, or check the class with check.")
    if not any(hasattr(model, name) for name in ("predict", "transform", "best_params_")):
        raise Unusable(f"A {type(model).__name__} is no fitted model: it has no method predict.")
    if fitting_base(model) and "Pipeline" not in lineage(model):
        from sklearn.exceptions import NotFittedError
        from sklearn.utils.validation import check_is_fitted

        try:
            check_is_fitted(model)
        except NotFittedError:
            raise Unusable(f"This {type(model).__name__} is not fitted yet.") from None


def fitting_base(model: Any) -> str:
    """Name the nearest class of a library that the model is, or inherits its fit from."""
    own = (base for base in type(model).__mro__ if base.__module__.partition(".")[0] in _LIBRARIES)
    return next((base.__name__ for base in own if hasattr(base, "fit") and not inspect.isabstract(base)), "")
