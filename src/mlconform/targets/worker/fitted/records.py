"""What a library's model records of the data of its fit. Each record is a sum over the rows."""

from __future__ import annotations

from typing import Any

import numpy as np


def moments(X: Any, y: Any, weights: Any = None, offset: Any = None) -> Any:
    """Return the weighted products of 1 and each column with 1, the offset and the labels."""
    ones = np.ones(len(y))
    targets = np.column_stack([ones, 0 * ones if offset is None else offset, y])
    targets = targets if weights is None else targets * weights[:, None]
    return np.vstack([targets.sum(axis=0), X.T @ targets])


def records_of(model: Any) -> dict[str, Any]:
    """Read scikit-learn's attributes. What a tree records stays with the tree."""
    kept = vars(model)
    records = {}
    if "shape_fit_" in kept:
        records["rows"] = model.shape_fit_[0]
    if "_n_samples" in kept:
        records["rows"] = model._n_samples
    if kept.get("_sample_weight") is not None:
        records["weight"] = model._sample_weight.sum()
    if "n_samples_seen_" in kept:
        records["rows" if "data_min_" in kept else "weight"] = np.max(model.n_samples_seen_)
    if "class_count_" in kept:
        records["class_totals"] = model.class_count_
    if "singular_" in kept:
        records["scatter"] = np.square(model.singular_, dtype=float).sum()
    if "_fit_X" in kept:
        records.update(rows=len(model._y), moments=moments(model._fit_X, model._y))
    return records
