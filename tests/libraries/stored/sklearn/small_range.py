import numpy as np
from sklearn.preprocessing import minmax_scale

print("got:  ", minmax_scale(np.array([0, 5e-7, 1e-6], dtype="float32")))
print("right: [0.  0.5 1. ]")
