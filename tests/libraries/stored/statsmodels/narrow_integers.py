import numpy as np
from statsmodels.api import OLS, WLS

for dtype in ("int8", "float64"):
    X, y = np.array([[20], [-4]], dtype), np.array([-1, 0], dtype)
    lasso = OLS(y, X).fit_regularized(alpha=0.05).params[0]
    weighted = WLS(y, np.ones(2), weights=np.array([20, 120], dtype)).fit().params[0]
    print(f"{dtype}: the lasso's weight is {lasso:.4f}, and the mean by WLS {weighted:.5f}")
