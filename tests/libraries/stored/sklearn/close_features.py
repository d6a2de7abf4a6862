import numpy as np
from sklearn.tree import DecisionTreeClassifier

X, y = np.array([[1], [2], [3], [4]]), [0, 0, 1, 1]
for unit in (1, 1e-8):
    print(f"unit {unit}:", DecisionTreeClassifier().fit(X * unit, y).predict(X * unit), "right:", y)
