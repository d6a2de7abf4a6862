import lightgbm
import numpy as np

y, scores, weights = [0, 1, 1], [0.1, 0.6, 0.9], [1, 1, 0]
options = {"objective": "binary", "metric": "average_precision", "verbosity": -1}
rows = lightgbm.Dataset(np.zeros((3, 1)), y, weight=weights, init_score=scores, params=options)
print("LightGBM:", lightgbm.Booster(options, rows).eval_train()[0][2])
print("right:   ", 1.0)
