import mlpack
import numpy as np

X = np.array([[-1.0], [1.0]])
scores = mlpack.linear_svm(training=X, labels=[0, 1], lambda_=10.0, test=X.copy())["probabilities"]
slope = np.diff(scores[:, 1] - scores[:, 0])[0] / 2
print(f"mlpack: w = {slope:.4f}")
print("right:  w = 0.2")
