import math

import numpy as np
from sklearn._loss import HalfBinomialLoss

for margin in (20.0, 35.0):
    positive, negative = HalfBinomialLoss().loss(np.array([1.0, 0.0]), np.array([margin, -margin]))
    print(f"margin {margin}: label 1 gives {positive:.9e}, label 0 gives {negative:.9e}")
    print(f"right for both: {math.log1p(math.exp(-margin)):.9e}")
