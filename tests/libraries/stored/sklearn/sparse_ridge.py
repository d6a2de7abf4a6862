import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

X = np.array(
    [[0.0, -1, 1, 0], [-2, -2, 0, -3], [-2, 4, 0, -1], [-1, -1, 1, -1], [-3, 2, 1, 2], [0, 0, 1, -2]]
)
y = [5, 1, -14, 0, -8, -2]
for rows in (X, sparse.csr_matrix(X)):
    model = Ridge(100).fit(rows, y)
    print(f"{model.solver_}: the second fitted value is {model.predict(rows)[1]:.7f}")
