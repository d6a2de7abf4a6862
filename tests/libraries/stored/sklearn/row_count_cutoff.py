import numpy as np
from sklearn.linear_model import LinearRegression

X = np.tile(np.array([[4096, 1], [4096, -1], [-4096, 1], [-4096, -1]], dtype=np.float32), (1000, 1))
y = X[:, 0] / 4096 + X[:, 1]
print("second weight:", round(float(LinearRegression().fit(X, y).coef_[1]), 3), "right:", 1.0)
