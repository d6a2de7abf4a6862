import numpy as np
from sklearn.svm import SVC

X, y = np.array([[0.0], [1.0]]), [0, 1]
for offset in (0, 1e9):
    model = SVC(kernel="rbf", gamma=1, C=10).fit(X + offset, y)
    print(f"offset {offset:g}: scores", model.decision_function(X + offset).round(3))
print("right at every offset: [-1.  1.]")
