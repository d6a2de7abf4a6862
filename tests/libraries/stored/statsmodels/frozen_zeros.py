import numpy as np
from statsmodels.api import OLS

X = np.array([[1, -0.1, 1], [1, 1, 0.6], [1, -0.1, 0.7], [1, 1, -0.7], [1, 1, -0.7], [1, 2, 0.1]])
y, alpha = np.array([-6.0, -1, -1, -4, -2, -7]), np.array([0, 0.2, 0.2])
weights = None
for name in ("first fit", "started again"):
    fit = OLS(y, X).fit_regularized(alpha=alpha, maxiter=1000, start_params=weights)
    weights = fit.params
    objective = np.mean((y - X @ weights) ** 2) / 2 + alpha @ abs(weights)
    print(f"{name}: {weights.round(3)}, objective {objective:.4f}, converged {fit.converged}")
