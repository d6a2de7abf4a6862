import mlpack
import numpy as np

X = np.array([[1.0, 2.0], [3.0, 5.0]])
mlpack.lars_train(input_=X, responses=np.array([0.0, 1.0]), lambda1=0.1)
print("X afterwards:", X.tolist())
print("right:        [[1.0, 2.0], [3.0, 5.0]]")
