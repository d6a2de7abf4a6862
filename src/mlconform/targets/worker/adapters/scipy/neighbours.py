from __future__ import annotations

from typing import Any

from scipy import spatial, stats


def _search(X: Any, k: int, queries: Any) -> dict[str, Any]:
    # A list of ranks keeps the second axis when k is 1.
    distances, neighbours = spatial.KDTree(X).query(queries, k=list(range(1, k + 1)))
    return {"neighbours": neighbours, "distances": distances, "paired": True}


def knn(X: Any, y: Any, k: int, queries: Any) -> dict[str, Any]:
    found = _search(X, k, queries)
    return {**found, "predictions": stats.mode(y[found["neighbours"]], axis=1).mode}


def knn_regression(X: Any, y: Any, k: int, queries: Any) -> dict[str, Any]:
    found = _search(X, k, queries)
    return {**found, "predictions": y[found["neighbours"]].mean(axis=1)}
