import numpy as np
from numpy.polynomial.polynomial import polyfit

t = np.arange(-2.0, 3.0)
for dtype in ("float32", "float64"):
    cubic = polyfit((1e7 * t).astype(dtype), (t**3).astype(dtype), 3)[3]
    print(f"{dtype}: the cubic coefficient is {cubic:.3g}")
print("right: 1e-21")
