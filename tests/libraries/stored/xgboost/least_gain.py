import numpy as np
import xgboost

X, y = np.array([[0.0], [1.0]]), np.array([0.0, 0.0001])
booster = xgboost.train({}, xgboost.DMatrix(X.repeat(50, axis=0), y.repeat(50)), 100)
print("XGBoost:", booster.predict(xgboost.DMatrix(X)))
print("right:  ", y)
