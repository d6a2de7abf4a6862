import math

from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier

print("rbf_kernel:", rbf_kernel([[1e9]], [[1e9 + 1]], gamma=1).item(), "right:", math.exp(-1))
X, y = [[1e9], [1e9 + 1]], [0, 1]
for algorithm in ("auto", "brute", "kd_tree"):
    print(f"{algorithm}:", KNeighborsClassifier(1, algorithm=algorithm).fit(X, y).predict(X), "right:", y)
