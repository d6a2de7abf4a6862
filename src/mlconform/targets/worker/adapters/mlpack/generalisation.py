from __future__ import annotations

from typing import Any

import mlpack

from ...errors import Untaken
from ._models import contents, seed_from


def _again(result: dict[str, Any], rows: Any, **options: bool) -> Any:
    if rows is None:
        return None
    return mlpack.preprocess_scale(input_=rows, input_model=result["output_model"], **options)["output"]


def standardize(X: Any, queries: Any = None) -> dict[str, Any]:
    result = mlpack.preprocess_scale(input_=X, scaler_method="standard_scaler")
    scaler = contents(result)["value0"]
    record = {"standardized": result["output"], "mean": scaler["itemMean"], "scale": scaler["itemStdDev"]}
    return {**record, "transformed": _again(result, queries)}


def min_max_scale(X: Any, ends: Any = (0, 1), queries: Any = None) -> dict[str, Any]:
    low, high = ends
    if low % 1 or high % 1:
        raise Untaken("min_value and max_value are whole numbers")
    result = mlpack.preprocess_scale(
        input_=X, scaler_method="min_max_scaler", min_value=int(low), max_value=int(high)
    )
    scaler = contents(result)["value0"]
    return {
        "scaled": result["output"],
        "minimum": scaler["itemMin"],
        "maximum": scaler["itemMax"],
        "transformed": _again(result, queries),
        "restored": _again(result, result["output"].copy(), inverse_scaling=True),
    }


def split(rows: Any, validation_share: float, test_share: float, seed: int = 0) -> Any:
    first = mlpack.preprocess_split(input_=rows[:, None], test_ratio=test_share, seed=seed_from(seed))
    share = validation_share / (1 - test_share)
    second = mlpack.preprocess_split(input_=first["training"], test_ratio=share, seed=seed_from(seed + 2**30))
    return tuple(part.ravel() for part in (second["training"], second["test"], first["test"]))
