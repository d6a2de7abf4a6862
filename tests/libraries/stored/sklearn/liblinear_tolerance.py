from sklearn.svm import LinearSVC

X, y = [[1.4], [-1.7]], [1, 0]
for tol in (1e-6, 1e-12):
    print(f"tol {tol}: w = {LinearSVC(C=1e6, tol=tol).fit(X, y).coef_.item():.4f}, right {2 / 3.1:.4f}")
