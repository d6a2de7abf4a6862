from __future__ import annotations

from typing import Any

from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

polynomial_features = PolynomialFeatures
least_squares = LinearRegression
ridge = Ridge


def polynomial_regression(x: Any, y: Any, degree: int, queries: Any = None) -> dict[str, Any]:
    model = make_pipeline(PolynomialFeatures(degree, include_bias=False), LinearRegression()).fit(
        x[:, None], y
    )
    return {
        "weights": model[-1].coef_,
        "intercept": model[-1].intercept_,
        "predictions": None if queries is None else model.predict(queries[:, None]),
    }
