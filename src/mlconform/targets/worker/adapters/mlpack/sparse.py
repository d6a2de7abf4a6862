"""Least-angle regression, which follows the path of fits down to the penalty."""

from __future__ import annotations

from typing import Any

import mlpack

from ._models import contents

DECLARATIONS = {"lasso.loss_scale": "half_sum", "elastic_net.loss_scale": "half_sum"}


def elastic_net(
    X: Any, y: Any, penalty: float, l1_ratio: float, fit_intercept: bool = True, predicts: bool = False
) -> dict[str, Any]:
    """In version 4.8 `lars_predict` fails on nearly every call, which would hide all else."""
    rows = X.copy()
    options = {"lambda1": float(penalty * l1_ratio), "lambda2": float(penalty * (1 - l1_ratio))}
    result = mlpack.lars_train(
        input_=X, responses=y, no_intercept=not fit_intercept, no_normalize=True, **options
    )
    model = contents(result)
    fit = {"weights": model["betaPath"][-1], "intercept": model["interceptPath"][-1]}
    if predicts:
        fit["fitted"] = mlpack.lars_predict(input_model=result["output_model"], test=rows)[
            "predictions"
        ].ravel()
    return fit


def lasso(
    X: Any, y: Any, penalty: float, fit_intercept: bool = True, predicts: bool = False
) -> dict[str, Any]:
    return elastic_net(X, y, penalty, 1.0, fit_intercept, predicts)
