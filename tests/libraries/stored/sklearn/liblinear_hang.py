import multiprocessing

import numpy as np
from sklearn.linear_model import LogisticRegression

y = np.arange(10) % 2
X = 1e8 + np.random.RandomState(142).randint(-12, 12, (10, 56)) / 8 + 3 * y[:, None]
model = LogisticRegression(solver="liblinear", C=10, max_iter=100)
fit = multiprocessing.get_context("fork").Process(target=model.fit, args=(X, y), daemon=True)
fit.start()
fit.join(10)
print("still running after 10 s" if fit.is_alive() else "returned", "(right: 100 iterations at most)")
