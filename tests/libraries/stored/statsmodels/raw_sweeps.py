import numpy as np
from statsmodels.api import OLS

for offset in (0, 100):
    X = np.array([[1, offset - 1], [1, offset + 1]], dtype=float)
    fit = OLS(np.array([2.0, 1.0]), X).fit_regularized(alpha=[0, 0.09])
    print(f"at the offset {offset}:", fit.fittedvalues.round(2))
