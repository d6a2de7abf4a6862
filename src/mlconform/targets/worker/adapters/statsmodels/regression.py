from __future__ import annotations

from typing import Any

from statsmodels.regression.linear_model import OLS, WLS

from ._models import coefficients, column_penalties, design

DECLARATIONS = {"ridge.loss_scale": "mean", "ridge.penalized_intercept": "yes"}

_SWEEPS = 1000


def _model(X: Any, y: Any, fit_intercept: bool, sample_weight: Any) -> Any:
    columns = design(X, fit_intercept)
    return OLS(y, columns) if sample_weight is None else WLS(y, columns, weights=sample_weight)


def _record(fit: Any, fit_intercept: bool, queries: Any) -> dict[str, Any]:
    return {
        **coefficients(fit.params, fit_intercept),
        "fitted": fit.fittedvalues,
        "predictions": None if queries is None else fit.predict(design(queries, fit_intercept)),
    }


def least_squares(
    X: Any,
    y: Any,
    fit_intercept: bool = True,
    sample_weight: Any = None,
    queries: Any = None,
    method: str = "pinv",
) -> dict[str, Any]:
    return _record(_model(X, y, fit_intercept, sample_weight).fit(method=method), fit_intercept, queries)


def ridge(
    X: Any, y: Any, penalty: float, fit_intercept: bool = True, sample_weight: Any = None, queries: Any = None
) -> dict[str, Any]:
    fit = _model(X, y, fit_intercept, sample_weight).fit_regularized(alpha=penalty, L1_wt=0)
    return _record(fit, fit_intercept, queries)


def elastic_net(
    X: Any,
    y: Any,
    penalty: float,
    l1_ratio: float,
    fit_intercept: bool = True,
    sample_weight: Any = None,
    queries: Any = None,
) -> dict[str, Any]:
    alpha = column_penalties(penalty, X, fit_intercept)
    model = _model(X, y, fit_intercept, sample_weight)
    fit = model.fit_regularized(alpha=alpha, L1_wt=l1_ratio, maxiter=_SWEEPS)
    return _record(fit, fit_intercept, queries)


def lasso(
    X: Any, y: Any, penalty: float, fit_intercept: bool = True, sample_weight: Any = None, queries: Any = None
) -> dict[str, Any]:
    return elastic_net(X, y, penalty, 1.0, fit_intercept, sample_weight, queries)
