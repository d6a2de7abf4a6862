import numpy as np
import statsmodels.api as sm

y = np.array([0.0, 1.0, 2.0])
fit = sm.OLS(y, sm.add_constant(1e8 + y)).fit()
print("fitted:", fit.fittedvalues.round(3), "right:", y)
