import math

import statsmodels.api as sm

model = sm.Logit([1], [[40.0]])
print("slope:", model.score_factor([1.0])[0], "right:", 1 / (1 + math.exp(40)))
