import lightgbm
import numpy as np

X, y = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0.0, 5, 15, 10])
booster = lightgbm.train({"verbosity": -1}, lightgbm.Dataset(X.repeat(25, axis=0), y.repeat(25)), 200)
print("LightGBM:", booster.predict(X).round(3))
print("right:   ", y)
