import numpy as np
from sklearn.svm import SVC

X, y = np.array([[0.2], [1.2], [0.0], [-0.5]]), [0, 0, 1, 1]
for offset in (0, 1e3, 1e4):
    print(f"offset {offset:g}: w = {SVC(kernel='linear', tol=1e-6).fit(X + offset, y).coef_.item():.4f}")
print(f"right at every offset: w = {-2 / 1.7:.4f}")
