import math

import statsmodels.api as sm

X = [[1.0, -100.0], [1.0, 0.0], [1.0, 2.0]]
fit = sm.GLM([0, 1, 8], X, family=sm.families.Poisson()).fit()
print("intercept and weight:", fit.params.round(4), "right:", [0, round(math.log(8) / 2, 4)])
print("converged:", fit.converged)
