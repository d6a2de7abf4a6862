import numpy as np
import xgboost

X, y = np.array([[-0.001], [0.001]]), np.array([1, 2])
options = {"booster": "gblinear", "objective": "count:poisson"}
booster = xgboost.train(options, xgboost.DMatrix(X, y), 1000)
print("XGBoost:", booster.predict(xgboost.DMatrix(X)))
print("right:  ", y)
