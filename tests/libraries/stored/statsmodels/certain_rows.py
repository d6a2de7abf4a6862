import math

import statsmodels.api as sm

model = sm.GLM([0, 1], [[-800.0], [0.0]], sm.families.Binomial())
print("log-likelihood:", model.loglike([1.0]), "right:", -math.log(2))
