from __future__ import annotations

from typing import Any


def fed(metric: Any, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
    """Return the metric once it has seen every row, as Python numbers."""
    columns = [y_true, y_pred] if sample_weight is None else [y_true, y_pred, sample_weight]
    for row in zip(*(column.tolist() for column in columns)):
        metric.update(*row)
    return metric


def streamed(metric_class: Any) -> Any:
    def operation(y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        return fed(metric_class(), y_true, y_pred, sample_weight).get()

    return operation


def records(table: Any) -> list[dict[int, Any]]:
    return [dict(enumerate(row)) for row in table.tolist()]


def taught(model: Any, X: Any, y: Any) -> Any:
    for row, target in zip(records(X), y.tolist()):
        model.learn_one(row, target)
    return model


def classified(model: Any, y: Any, queries: Any) -> tuple[list[Any], list[Any]]:
    """Return the class of each query, and its probabilities for the classes of `y` in rising order."""
    rows, classes = records(queries), sorted(set(y.tolist()))
    forecasts = map(model.predict_proba_one, rows)
    return list(map(model.predict_one, rows)), [[shares[label] for label in classes] for shares in forecasts]
