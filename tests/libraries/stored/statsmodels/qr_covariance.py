import numpy as np
import statsmodels.api as sm

y = np.array([-2.0, 1.0, 2.0])
try:
    slope = sm.OLS(y, sm.add_constant(1e9 + y)).fit(method="qr").params[1]
except np.linalg.LinAlgError as error:
    slope = repr(error)
print("slope:", slope, "right: 1.0")
