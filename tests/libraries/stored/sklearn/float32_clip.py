import math

import numpy as np
from sklearn.metrics import log_loss

print(log_loss([1, 0], np.array([1, 0.5], dtype=np.float32)), "right:", math.log(2) / 2)
