"""Votes, averages and stacks of scikit-learn, whose members are read like any other model."""

from __future__ import annotations

from typing import Any

import numpy as np

from .fit import Fit, Settings, classes_of


def _rows(X: Any, some: Any) -> Any:
    return X.iloc[some] if hasattr(X, "iloc") else X[some]


def _titles(model: Any) -> list[str]:
    return [title for title, member in model.estimators if member != "drop"]


def voting(model: Any, X: Any, asked: Any) -> tuple[Fit, list[tuple[str, Any, Any]]]:
    """Return the fit, and each member with its title and its rows."""
    settings, classes, at = Settings.of(model), classes_of(model), _rows(X, asked)
    settings.ignore("estimators flatten_transform")
    soft, weights = settings.take("voting") == "soft", settings.take("weights")
    if weights is not None:
        weights = [weight for weight, (_, member) in zip(weights, model.estimators) if member != "drop"]
    outputs = [member.predict_proba(at) if soft else member.predict(at) for member in model.estimators_]
    if classes and not soft:
        outputs = [np.eye(len(classes))[labels] for labels in outputs]
    operation = "majority_vote" if classes and not soft else "average_predictions"
    answer = {"outputs": np.array(outputs), "weights": weights, "columns": X.shape[1]}
    fit = Fit("combined", operation, {"classifies": classes is not None}, answer, classes=classes)
    fit.shown = {"labels" if classes else "predictions": model.predict(at)}
    fit.shown.update({"probabilities": model.predict_proba(at)} if soft else {})
    return settings.finish(fit), [
        (title, member, X) for title, member in zip(_titles(model), model.estimators_)
    ]


def _out_of_fold(model: Any, X: Any, y: Any, sample_weight: Any) -> Any:
    """The model does not keep these predictions, so its members are fitted to the folds again."""
    from sklearn.model_selection import cross_val_predict

    if model.cv == "prefit":
        return model.transform(X)
    classes, columns = classes_of(model), []
    given = {} if sample_weight is None else {"params": {"sample_weight": sample_weight}}
    members = [member for _, member in model.estimators if member != "drop"]
    for member, method in zip(members, model.stack_method_):
        found = cross_val_predict(member, X, y, cv=model.cv, method=method, **given)
        columns.append(found[:, 1:] if method == "predict_proba" and len(classes or ()) == 2 else found)
    return np.column_stack(columns + [X] * model.passthrough)


def stacking(
    model: Any, X: Any, asked: Any, y: Any, sample_weight: Any
) -> tuple[Fit, list[tuple[str, Any, Any]]]:
    settings, classes, at = Settings.of(model), classes_of(model), _rows(X, asked)
    settings.ignore("estimators final_estimator stack_method")
    settings.take("cv")
    settings.take("passthrough")
    combiner, inputs = model.final_estimator_, model.transform(at)
    output = np.eye(len(classes))[combiner.predict(inputs)] if classes else combiner.predict(inputs)
    answer = {"outputs": np.array([output]), "weights": None, "columns": X.shape[1]}
    fit = Fit("combined", "stacking", {"classifies": classes is not None}, answer, classes=classes)
    fit.shown = {"labels" if classes else "predictions": model.predict(at)}
    members = [(title, member, X) for title, member in zip(_titles(model), model.estimators_)]
    if model.cv == "prefit":
        members = []
        fit.unchecked.append("the members, which were fitted beforehand")
    # A class is known by its number here. A label's rank is that, if all the classes occur.
    y = np.unique(y, return_inverse=True)[1].ravel() if classes else np.ravel(y).astype(float)
    first, second = (_out_of_fold(model, X, y, sample_weight) for _ in range(2))
    if np.allclose(first, second, rtol=1e-9, atol=1e-12):
        members.append(("the combiner", combiner, first))
    else:
        fit.problem["left_open"] = (
            "the combiner: the members or the folds are random, so its rows are not known"
        )
    return settings.finish(fit), members
