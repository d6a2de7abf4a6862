import math

import numpy as np
import statsmodels.api as sm

loss = -sm.families.Binomial().loglike(np.array([1]), np.array([1e-15]))
print(f"loss: {loss:.8f} right: {15 * math.log(10):.8f}")
