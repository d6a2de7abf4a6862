import numpy as np
from sklearn.linear_model import LogisticRegression

X, y, weights = np.array([[-1], [1], [0], [0], [-2]]), np.array([0, 0, 0, 1, 1]), [4, 0, 3, 3, 4]
for solver in ("sag", "saga"):
    model = LogisticRegression(C=np.inf, solver=solver, tol=1e-12, max_iter=100_000, random_state=0)
    weighted = model.fit(X, y, sample_weight=weights).coef_.item()
    repeated = model.fit(X.repeat(weights, axis=0), y.repeat(weights)).coef_.item()
    print(f"{solver}: w = {weighted:.3f} with weights, and {repeated:.3f} with the rows repeated")
