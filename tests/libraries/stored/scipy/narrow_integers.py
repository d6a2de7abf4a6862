import numpy as np
from scipy.linalg import lstsq

print("got:  ", lstsq(np.array([[3]], "int8"), np.array([1], "int8"))[0].item())
print("right:", 1 / 3)
