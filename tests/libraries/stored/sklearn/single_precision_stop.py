import numpy as np
from sklearn.linear_model import LogisticRegression

X = np.array([[-1e5, 2], [4e5, 0], [-1e6, 1], [-8e5, 1], [3e5, -1], [5e5, -2], [-2e5, 0], [7e5, 1]])
y = [0, 1, 0, 1, 1, 1, 1, 0]
for dtype in ("float32", "float64"):
    model = LogisticRegression(tol=1e-10, max_iter=10_000).fit(X.astype(dtype), y)
    print(f"{dtype}: the second weight is {model.coef_[0, 1]:.3f}")
exact = LogisticRegression(tol=1e-10, solver="newton-cholesky").fit(X, y)
print(f"right: {exact.coef_[0, 1]:.3f}")
