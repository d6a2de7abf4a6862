import mlpack
import numpy as np

for lambda1 in (0.0, 1e-9):
    options = {"lambda1": lambda1, "lambda2": 1.0, "no_intercept": True, "no_normalize": True}
    model = mlpack.lars_train(input_=np.ones((1, 1)), responses=np.ones(1), **options)["output_model"]
    weight = mlpack.lars_predict(input_model=model, test=np.ones((1, 1)))["predictions"].item()
    print(f"lambda1 = {lambda1}: the weight is {weight:.3f}")
print("right: 0.5 for both")
