"""Chooses the reader for a model, matches its columns, and asks it for its predictions."""

from __future__ import annotations

import copy
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..errors import Unusable, describe_error
from . import boosters, combined, linear, machines, others, trees
from .columns import is_frame, is_sparse, matched, numeric
from .fit import Fit, Settings, lineage
from .records import records_of
from .statistical import statsmodels
from .wrappers import Way, fitting_base, for_first_step, is_fitted_by_library, library_of, refusal, unwrapped

# A reader, the operation that names it under --as, and the names of the classes that it reads. The first
# match counts. scikit-learn's classes must match whole, and any other may have more words around the name.
_READERS: list[tuple[Callable[[Any, Settings], Fit], str, str]] = [
    (linear.perceptron, "perceptron", "Perceptron"),
    (linear.stochastic, "", "SGDClassifier|SGDRegressor"),
    (
        linear.logistic,
        "logistic_regression softmax_regression",
        "LogisticRegression(CV)?|Logistic|Logit|Softmax",
    ),
    (linear.poisson, "poisson_regression", "PoissonRegressor|TweedieRegressor|Poisson"),
    (linear.elastic_net, "lasso elastic_net", "(Lasso|LassoLars|ElasticNet)(CV|IC)?"),
    (linear.ridge_classifier, "", "RidgeClassifier(CV)?"),
    (linear.least_squares, "least_squares ridge", "Ridge(CV)?|LinearRegression|LeastSquares|OLS"),
    (linear.linear_machine, "", "LinearSV[CR]"),
    (machines.machine, "linear_svm kernel_svm svr", "(Nu)?SV[CRM]|SupportVector"),
    (trees.histogram_boosting, "", "HistGradientBoosting(Classifier|Regressor)"),
    (trees.gradient_boosting, "", "GradientBoosting(Classifier|Regressor)"),
    (trees.adaboost, "", "AdaBoost(Classifier|Regressor)"),
    (trees.forest, "", "(RandomForest|ExtraTrees)(Classifier|Regressor)"),
    (trees.bagging, "", "Bagging(Classifier|Regressor)"),
    (trees.single_tree, "decision_tree regression_tree", "(Decision|Extra)Tree(Classifier|Regressor)?"),
    (others.neighbours_regression, "knn_regression", "(KNeighbou?rs|KNN)Regress(or|ion)"),
    (others.neighbours, "knn", "KNeighbou?rsClassifier|KNN|KNearest"),
    (others.gaussian_bayes, "gaussian_naive_bayes", "Gaussian(NB|NaiveBayes)"),
    (others.multinomial_bayes, "multinomial_naive_bayes", "Multinomial(NB|NaiveBayes)"),
    (others.bernoulli_bayes, "bernoulli_naive_bayes", "Bernoulli(NB|NaiveBayes)"),
    (others.discriminant, "linear_discriminant", "LinearDiscriminant(Analysis)?|LDA"),
    (others.scaler, "standardize min_max_scale", "(Standard|MinMax)Scaler"),
    (others.network, "mlp_forward", "MLP(Classifier|Regressor)"),
]
_BOOSTERS = ("xgboost", "lightgbm")
_ALL_ASKED, _ASKED, _ASKED_OF_SLOW = 5000, 2000, 100
_METHODS = {"scores": "decision_function", "probabilities": "predict_proba"}


@dataclass
class Reading:
    """A fit with the features that reach it, and their names if they have any."""

    fit: Fit
    X: Any
    y: Any
    names: list[str] | None
    # The models that this one combines.
    members: list[Reading] = field(default_factory=list)


def _expected_columns(model: Any) -> tuple[list[Any] | None, int | None]:
    names, width = getattr(model, "feature_names_in_", None), getattr(model, "n_features_in_", None)
    if library_of(model) == "lightgbm":
        names = getattr(model, "booster_", model).feature_name()
        return None if names[0] == "Column_0" else names, len(names)
    if library_of(model) == "xgboost" and not hasattr(model, "get_booster"):
        return model.feature_names, model.num_features()
    if width is None and linear.coefficients(model):
        width = linear.coefficients(model)["weights"].shape[1]
    return None if names is None else list(names), width


def _reader(model: Any, operation: str) -> Callable[[Any, Settings], Fit]:
    name, known = type(model).__name__, fitting_base(model)
    for read, operations, pattern in _READERS:
        if re.fullmatch(pattern, known) if known else operation in operations.split():
            return read
        if not known and not operation and operations and re.search(pattern, name):
            return read
    if known or operation:
        raise Unusable(f"{name} is no model of the spec that can be audited, so there is no verdict.")
    raise Unusable(f"The name {name} does not say what it fits. Name the operation, with --as or operation=.")


def _one_against_the_rest(model: Any, operation: str) -> Fit:
    fits = [_read(member, operation) for member in model.estimators_]
    fit = fits[0]
    if any(each.kind != "linear" or not each.answer or each.problem != fit.problem for each in fits):
        raise Settings.of(model).refusal("estimator", "Its members must be linear models of one problem.")
    if fit.class_weight is not None:
        raise Settings.of(model.estimators_[0]).refusal("class_weight", "It is read outside OneVsRest only.")
    fit.answer = {name: np.concatenate([each.answer[name] for each in fits]) for name in fit.answer}
    fit.problem["several"], fit.classes = "ovr", model.classes_.tolist()
    fit.solver = "capped" if any(each.solver == "capped" for each in fits) else fit.solver
    fit.name = f"OneVsRestClassifier of {fit.name}"
    return fit


def _read(model: Any, operation: str) -> Fit:
    if library_of(model) in _BOOSTERS:
        return getattr(boosters, library_of(model))(model)
    if "OneVsRestClassifier" in lineage(model):
        return _one_against_the_rest(model, operation)
    read, settings = _reader(model, operation), Settings.of(model)
    try:
        return settings.finish(read(model, settings))
    except AttributeError as error:
        raise Unusable(f"{settings.owner} does not show all that an audit reads: {error}.") from None


def _spaced(rows: int, most: int) -> Any:
    return (
        np.arange(rows) if rows <= max(most, _ALL_ASKED) else np.linspace(0, rows - 1, most).astype(np.int64)
    )


def _ask(model: Any, fit: Fit, X: Any, has_offset: bool) -> None:
    """What follows from weights or trees is judged on every row. The methods are held to it on a sample."""
    rows = X.shape[0]
    most = _ASKED_OF_SLOW if fit.kind in ("machine", "neighbours") else _ASKED
    whole = not fit.answer and fit.kind in ("linear", "machine")
    fit.asked = _spaced(rows, rows if whole else most)
    at = X[fit.asked]
    at = at.toarray() if is_sparse(at) and "HistGradient" in fit.name else at
    if library_of(model) in _BOOSTERS and (has_offset or not hasattr(model, "fit")):
        fit.shown = {"scores": boosters.scores_without_offset(model, at)}
        return
    if fit.kind == "scaler":
        fit.shown = {"predictions": model.transform(at.toarray() if is_sparse(at) else at)}
        return
    classifies = fit.problem.get("classifies")
    methods = {**(_METHODS if classifies else {}), "labels" if classifies else "predictions": "predict"}
    if fit.kind == "machine":
        methods.pop("probabilities", None)
    if fit.problem.get("has_other_scores"):
        del methods["scores"]
    if classifies and getattr(model, "decision_function_shape", "") == "ovr":
        # That shape blends votes and scores. The other one has the score of each machine.
        scoring = copy.copy(model)
        scoring.decision_function_shape = "ovo"
        fit.shown["scores"] = getattr(scoring, methods.pop("scores"))(at)
    for name, method in methods.items():
        if hasattr(model, method):
            try:
                fit.shown[name] = np.asarray(getattr(model, method)(at))
            except Exception as error:
                raise Unusable(f"{fit.name}.{method} fails on this data: {describe_error(error)}") from None


def _combined(way: Way, sample_weight: Any, first_row: int) -> Reading:
    model, X = way.model, for_first_step(way.model, way.X)
    X = X if is_frame(X) else matched(X, None, getattr(model, "n_features_in_", None))
    asked = _spaced(X.shape[0], _ASKED_OF_SLOW)
    try:
        if hasattr(model, "final_estimator_"):
            fit, members = combined.stacking(model, X, asked, way.y, sample_weight)
        else:
            fit, members = combined.voting(model, X, asked)
    except (TypeError, ValueError) as error:
        raise refusal(type(model).__name__, error, X, first_row) from None
    fit.asked, fit.notes, readings = asked, way.notes, []
    for title, member, rows in members:
        reading = read_model(member, rows, way.y, sample_weight, "", first_row)
        _relabel(reading, fit.classes)
        reading.fit.name, reading.fit.doubts = (
            f"`{title}` ({reading.fit.name})",
            way.doubts + reading.fit.doubts,
        )
        readings.append(reading)
    return Reading(fit, np.zeros((X.shape[0], 1), dtype=np.int8), way.y, None, readings)


def _relabel(reading: Reading, classes: list[Any] | None) -> None:
    """A member was fitted to the numbers of the classes, and not to their names."""
    fit = reading.fit
    if classes and fit.classes != classes:
        fit.classes = classes
        fit.shown["labels"] = np.array(classes, dtype=object)[fit.shown["labels"].astype(int)]
        for member in reading.members:
            _relabel(member, classes)


def read_model(
    model: Any, X: Any, y: Any, sample_weight: Any, operation: str, first_row: int, has_offset: bool = False
) -> Reading:
    """Raise Unusable, with the cause, where there can be no verdict."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        way = unwrapped(model, X, y, first_row)
        model, library, names = way.model, library_of(way.model), None
        if {"_BaseVoting", "_BaseStacking"} & set(lineage(model)):
            return _combined(way, sample_weight, first_row)
        if library == "statsmodels":
            fit, X = statsmodels(model, way.X)
        else:
            fit, (names, width) = _read(model, operation), _expected_columns(model)
            X = matched(way.X, names, width)
        names = getattr(X, "names", None) or names or way.names
        names = [str(name) for name in names] if names and len(names) == X.shape[1] else None
        X = numeric(X, names, first_row)
        if not X.shape[0]:
            raise Unusable("The data has no rows.")
        if library != "statsmodels":
            _ask(model, fit, X, has_offset)
            kept = (
                getattr(model, "__dict__", {}).get(name) for name in ("coef_", "theta_", "_fit_X", "scale_")
            )
            fit.single_precision |= any(getattr(each, "dtype", None) == np.float32 for each in kept)
    fit.by_library = is_fitted_by_library(model)
    if fit.by_library and library == "sklearn":
        fit.records = records_of(model)
    fit.notes, fit.doubts = way.notes + fit.notes, way.doubts + fit.doubts
    return Reading(fit, X, np.zeros(X.shape[0], dtype=np.int8) if fit.kind == "scaler" else way.y, names)
