import mlpack
import numpy as np

X, y = np.arange(12.0)[:, None], np.repeat([0, 1], 6)
model = mlpack.adaboost_train(training=X.copy(), labels=y.copy())["output_model"]
print("mlpack:", mlpack.adaboost_classify(input_model=model, test=X)["predictions"])
print("right: ", y)
