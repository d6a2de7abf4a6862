import numpy as np
from sklearn.linear_model import Ridge

X = np.array([[2e7, -2, 3], [0, -3, -2], [-2e7, -1, 2], [1e7, 1, -3], [2e7, -3, -2]], dtype="float32")
for solver, column in (("lsqr", 1), ("sparse_cg", 0)):
    for name in (solver, "auto"):
        weight = Ridge(1e-3, solver=name, tol=1e-14, max_iter=1000).fit(X, X[:, column]).coef_[column]
        print(f"{name}: the weight of the column that equals y is {weight:.3f}")
