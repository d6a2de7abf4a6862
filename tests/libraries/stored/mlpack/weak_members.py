import mlpack
import numpy as np

y = np.repeat([0, 1, 2, 3], 30)
model = mlpack.adaboost_train(training=y[:, None] * 1.0, labels=y.copy())["output_model"]
print("mlpack:", mlpack.adaboost_classify(input_model=model, test=np.arange(4.0)[:, None])["predictions"])
print("right:  [0 1 2 3], since the one feature is the class")
