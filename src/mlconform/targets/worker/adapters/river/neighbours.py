from __future__ import annotations

from typing import Any

from river import neighbors

from ._streaming import classified, records, taught


def _whole_window(X: Any) -> Any:
    """The default search is approximate."""
    return neighbors.LazySearch(window_size=len(X))


def knn(X: Any, y: Any, k: int, queries: Any, voter_weights: str = "uniform") -> dict[str, Any]:
    model = neighbors.KNNClassifier(k, _whole_window(X), weighted=voter_weights == "distance")
    predictions, probabilities = classified(taught(model, X, y), y, queries)
    return {"predictions": predictions, "probabilities": probabilities}


def knn_regression(X: Any, y: Any, k: int, queries: Any, voter_weights: str = "uniform") -> Any:
    method = "weighted_mean" if voter_weights == "distance" else "mean"
    model = taught(neighbors.KNNRegressor(k, _whole_window(X), aggregation_method=method), X, y)
    return [model.predict_one(row) for row in records(queries)]
