import lightgbm
import numpy as np

y, weights = np.array([0.0, 10.0, 20.0]), np.array([2, 4, 3])
for name, targets, weight in (("weights", y, weights), ("right, with copies", y.repeat(weights), None)):
    rows = np.zeros((len(targets), 1))
    data = lightgbm.Dataset(rows, targets, weight=weight)
    booster = lightgbm.train({"objective": "regression_l1", "verbosity": -1}, data, 1)
    print(f"{name}:", booster.predict(rows)[0])
