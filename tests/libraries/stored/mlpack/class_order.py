import mlpack
import numpy as np

X = np.array([[0.0], [1.0], [10.0], [11.0]])
result = mlpack.nbc(training=X, labels=np.array([1, 1, 0, 0]), test=X[:1].copy())
print("class", result["predictions"][0], "with the probabilities", result["probabilities"][0].round(3))
print("right: [0. 1.]")
