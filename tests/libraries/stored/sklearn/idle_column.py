import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

X, y = np.array([[0.7, 3], [0.7, 1], [0.7, -2], [0.7, -0.7]]), [0, 0, 1, 0]
for name, rows in (("with the constant", X), ("right, without it", X[:, 1:])):
    print(f"{name}: {LinearDiscriminantAnalysis().fit(rows, y).predict_proba(rows)[2, 0]:.3f}")
