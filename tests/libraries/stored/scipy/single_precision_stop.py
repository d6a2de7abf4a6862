import numpy as np
from scipy.sparse.linalg import lsqr

X = np.array([[2e8, -2, 3], [0, -3, -2], [-2e8, -1, 2], [1e8, 1, -3], [2e8, -3, -2]])
y = np.array([13, 0, 7, 4, -2])
for dtype in ("float32", "float64"):
    weights = lsqr(X, y.astype(dtype), damp=1, atol=0, btol=0, conlim=0, iter_lim=100)[0]
    print(f"{dtype}: the second weight is {weights[1]:.3f}")
print(f"right: {np.linalg.solve(X.T @ X + np.eye(3), X.T @ y)[1]:.3f}")
