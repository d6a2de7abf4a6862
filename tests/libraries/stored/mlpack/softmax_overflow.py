import mlpack
import numpy as np

X, y = np.repeat([[0.0], [1.0]], 3, axis=0), np.array([0, 0, 1, 0, 1, 1])
result = mlpack.softmax_regression(training=X, labels=y, test=np.array([[1e4]]))
print("got:  ", result["probabilities"][0])
print("right: [0. 1.]")
