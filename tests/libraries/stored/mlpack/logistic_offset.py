import mlpack
import numpy as np

X, y = 1e6 + np.array([[0.0], [0], [0], [1], [1], [1]]), [0, 0, 1, 0, 1, 1]
model = mlpack.logistic_regression_train(training=X, labels=y)["output_model"]
shares = mlpack.logistic_regression_probabilities(input_model=model, test=X[2:4])["probabilities"]
print("mlpack:", shares[:, 1].round(4))
print("right: ", np.round([1 / 3, 2 / 3], 4))
