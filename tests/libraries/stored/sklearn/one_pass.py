from sklearn.linear_model import LogisticRegression

X, y = [[-1], [-1], [0]], [0, 0, 1]
for solver in ("sag", "saga", "newton-cg"):
    model = LogisticRegression(C=10, solver=solver, tol=1e-12, max_iter=100_000, random_state=0).fit(X, y)
    print(f"{solver}: w = {model.coef_.item():.3f} after {model.n_iter_.item()} iterations")
