from __future__ import annotations

from typing import Any

from river import preprocessing

from ._streaming import records


def min_max_scale(X: Any, queries: Any = None) -> dict[str, Any]:
    scaler = preprocessing.MinMaxScaler()
    for row in records(X):
        scaler.learn_one(row)
    tables = {"scaled": X, "transformed": X if queries is None else queries}
    return {
        field: [list(scaler.transform_one(row).values()) for row in records(table)]
        for field, table in tables.items()
    }
