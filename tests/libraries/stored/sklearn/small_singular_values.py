import numpy as np
from sklearn.linear_model import LinearRegression

x = np.arange(2000.0, 2005.0)
parabola = np.column_stack([x, x**2]), (x - 2002) ** 2
two_units = np.array([[0, 0], [1e7, 0], [0, 1], [1e7, 1]]), np.array([0.0, 0, 1, 1])
for X, y in (parabola, two_units):
    print("default:    ", LinearRegression().fit(X, y).predict(X).round(3) + 0)
    print("tol = 1e-15:", LinearRegression(tol=1e-15).fit(X, y).predict(X).round(3) + 0)
    print("right:      ", y)
