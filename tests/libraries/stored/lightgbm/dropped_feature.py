import lightgbm
import numpy as np

X, y = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0.0, 5, 15, 10])
options = {"learning_rate": 1, "min_data_in_leaf": 1, "min_data_in_bin": 1, "verbosity": -1}
booster = lightgbm.train(options, lightgbm.Dataset(X, y), 100)
print("LightGBM:", booster.predict(X).round(6))
print("right:   ", y)
