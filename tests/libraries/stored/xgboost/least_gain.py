import numpy as np
import xgboost

X, y = np.array([[0.0], [1.0]]), np.array([0.0, 0.001])
options = {"eta": 1, "lambda": 0, "gamma": 0, "min_child_weight": 0}
booster = xgboost.train(options, xgboost.DMatrix(X, y), 100)
print("XGBoost:", booster.predict(xgboost.DMatrix(X)))
print("right:  ", y)
