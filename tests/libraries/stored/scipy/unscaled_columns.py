import numpy as np
from scipy import linalg

# Each system is square and regular, so the right fit is y itself.
for offset, degree in ((1e8, 1), (2000, 2)):
    x = offset + np.arange(degree + 1.0)
    A, y = np.vander(x, increasing=True), np.array([1.0, 0, 1])[: degree + 1]
    for name, B in (("as given", A), ("scaled", A / linalg.norm(A, axis=0))):
        solution, _, rank, _ = linalg.lstsq(B, y)
        print(f"degree {degree}, {name}: rank {rank}, largest error {abs(B @ solution - y).max():.0e}")
