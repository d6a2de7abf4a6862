import warnings

import numpy as np
from sklearn.linear_model import LogisticRegression, PoissonRegressor

warnings.simplefilter("error")  # No warning is given.
x = np.arange(4.0)[:, None]
for kind, y in ((LogisticRegression, [0, 0, 1, 1]), (PoissonRegressor, [0, 1, 2, 4])):
    for tol in (1e-4, 1e-8):
        moved, right = (kind(tol=tol).fit(x + offset, y).coef_.item() for offset in (1e4, 0))
        print(f"{kind.__name__}, tol {tol}: slope {moved:.3g} at offset 1e4, and {right:.3g} at offset 0")
