from __future__ import annotations

from typing import Any

from river import preprocessing

from ._streaming import records


def _scaled(scaler: Any, X: Any, queries: Any, field: str) -> dict[str, Any]:
    for row in records(X):
        scaler.learn_one(row)
    tables = {field: X, "transformed": X if queries is None else queries}
    return {
        name: [list(scaler.transform_one(row).values()) for row in records(table)]
        for name, table in tables.items()
    }


def standardize(X: Any, queries: Any = None) -> dict[str, Any]:
    return _scaled(preprocessing.StandardScaler(), X, queries, "standardized")


def min_max_scale(X: Any, queries: Any = None) -> dict[str, Any]:
    return _scaled(preprocessing.MinMaxScaler(), X, queries, "scaled")
