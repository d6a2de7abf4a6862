import mlpack
import numpy as np

X, y = np.array([[3.0], [2], [1], [0]]), np.array([1, 1, 0, 0])
mlpack.decision_tree_train(training=X, labels=y, minimum_leaf_size=1)
print("after the call:", X.ravel(), y)
print("before it:      [3. 2. 1. 0.] [1 1 0 0]")
