"""Reads a fitted model's `tree_` into the spec's tree format."""

from __future__ import annotations

from typing import Any

import numpy as np

UNLIMITED = {"max_depth": "=1000", "min_samples_leaf": "=1", "min_samples_split": "=2"}
_ARRAYS = ("feature", "threshold", "children_left", "children_right", "value")


def by_class(columns: Any, labels: Any, classes: int) -> Any:
    """Spread columns that stand for `labels` over all classes, so that column k is class k."""
    columns = np.asarray(columns, dtype=float)
    if labels is None or columns.ndim != 2 or columns.shape[1] != len(labels):
        return columns
    spread = np.zeros((len(columns), classes))
    spread[:, np.asarray(labels, dtype=int)] = columns
    return spread


def tree_of(model: Any, classes: int | None = None) -> dict[str, Any] | None:
    """Return the tree, or None if the model has no `tree_` in scikit-learn's form.

    With `classes`, the values are the shares of that many classes. Without, they are numbers.
    """
    tree = getattr(model, "tree_", None)
    if not all(np.ndim(getattr(tree, name, 0)) for name in _ARRAYS):
        return None
    feature, threshold, left, right, value = (np.asarray(getattr(tree, name)) for name in _ARRAYS)
    value = value.reshape(len(feature), -1)
    if classes is None:
        value = value[:, 0]
    else:
        # Older versions store counts.
        value = by_class(value / value.sum(axis=1, keepdims=True), getattr(model, "classes_", None), classes)
    feature = np.where(left < 0, -1, feature)
    return {"feature": feature, "threshold": threshold, "left": left, "right": right, "value": value}
