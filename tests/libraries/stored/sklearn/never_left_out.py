import numpy as np
from sklearn.ensemble import BaggingRegressor, RandomForestRegressor

X, y = np.arange(5)[:, None], np.arange(100, 105)
for kind in (RandomForestRegressor, BaggingRegressor):
    model = kind(n_estimators=2, oob_score=True, random_state=0).fit(X, y)
    out = np.array([any(row not in drawn for drawn in model.estimators_samples_) for row in range(5)])
    right = 1 - np.mean((model.oob_prediction_[out] - y[out]) ** 2) / np.var(y[out])
    print(f"{kind.__name__}: {model.oob_prediction_}, score {model.oob_score_:.2f}, right {right:.2f}")
