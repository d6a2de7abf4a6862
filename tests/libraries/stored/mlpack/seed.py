import mlpack
import numpy as np

for _ in range(2):
    parts = mlpack.preprocess_split(input_=np.arange(10.0)[:, None], test_ratio=0.5, seed=1)
    print("mlpack:", parts["test"].ravel())
print("right: the same rows twice")
