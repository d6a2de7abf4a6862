import mlpack
import numpy as np

X, y = 1e5 + np.array([[0.0], [1], [2]]), np.array([0.0, 1, 2])
model = mlpack.linear_regression_train(training=X, training_responses=y)["output_model"]
print("mlpack:", mlpack.linear_regression_predict(input_model=model, test=X)["output_predictions"].round(4))
print("right: ", y)
