import numpy as np
import statsmodels.api as sm

model = sm.MNLogit([0, 1], [[0.0], [800.0]])
print("probabilities:", model.predict(np.array([[1.0]]))[1], "right: [0. 1.]")
