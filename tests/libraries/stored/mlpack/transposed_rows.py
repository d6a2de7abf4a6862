import mlpack
import numpy as np

X, y = np.array([[1.0, 2.0], [0.0, 1.0]]), np.array([1.0, 0.0])
options = {"lambda1": 1e-9, "no_intercept": True, "no_normalize": True}
model = mlpack.lars_train(input_=X.copy(), responses=y, **options)["output_model"]
for name, rows in (("the rows", X), ("their transpose", X.T)):
    print(
        f"{name}:", mlpack.lars_predict(input_model=model, test=rows.copy())["predictions"].ravel().round(3)
    )
print("right:", y)
