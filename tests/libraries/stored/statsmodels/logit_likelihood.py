import math

import statsmodels.api as sm

model = sm.Logit([1, 1], [[-800.0], [0.0]])
print("log-likelihood:", model.loglike([1.0]), "right:", -800 - math.log(2))
